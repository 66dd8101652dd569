"""A bot's source files: its bot.toml, and the archives that it is uploaded in."""
