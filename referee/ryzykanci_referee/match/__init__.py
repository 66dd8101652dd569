"""Playing games between bot processes."""
