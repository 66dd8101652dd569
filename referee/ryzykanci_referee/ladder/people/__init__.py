"""Accounts, owners of bots, class lists and deadlines."""
