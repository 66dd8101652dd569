"""Building bots, and caching the builds."""
