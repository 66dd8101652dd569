"""The ladder's tables, and its connection to SQLite or PostgreSQL."""
