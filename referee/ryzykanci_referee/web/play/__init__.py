"""Unrated games in the browser: a visitor against bots from the ladder."""
