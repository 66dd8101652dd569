"""Recorded games: their files, and how they are shown as text and in the viewer."""
