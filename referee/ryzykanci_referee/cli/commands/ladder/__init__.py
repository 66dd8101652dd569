"""`ryzykanci ladder …` and `ryzykanci submit`."""
