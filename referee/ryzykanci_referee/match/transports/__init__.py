"""How the protocol's messages reach a bot, and what its mistakes are called there."""
