"""Stored games and what follows from them: ratings, standings, grades and exports."""
