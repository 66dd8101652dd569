"""Downloads dependencies in advance, because a sandboxed build has no network."""
