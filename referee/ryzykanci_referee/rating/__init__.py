"""From places to ratings and standings."""
