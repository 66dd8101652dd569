"""Reviews of stored games, which people ask for on the site."""
