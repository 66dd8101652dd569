"""The contest site and its API."""
