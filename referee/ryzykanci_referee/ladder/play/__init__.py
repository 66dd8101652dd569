"""Deciding which matches to play, and playing them: ladder, practice and finals."""
