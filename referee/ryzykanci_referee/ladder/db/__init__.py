"""The ladder's tables, its connection to SQLite or PostgreSQL, and the room on its disks."""
