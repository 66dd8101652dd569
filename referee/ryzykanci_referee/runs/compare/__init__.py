"""Whether one bot is better than another, and which values make a bot best."""
