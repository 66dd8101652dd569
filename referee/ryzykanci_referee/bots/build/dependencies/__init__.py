"""Filling the caches that stand in for the network in a sandboxed build."""
