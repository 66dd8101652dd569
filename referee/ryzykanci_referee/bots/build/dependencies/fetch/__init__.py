"""Fetching packages by name. No file of a bot is used, and no package's code is run."""
