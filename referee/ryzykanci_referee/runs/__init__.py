"""Whole runs of games: one table, or a tournament."""
