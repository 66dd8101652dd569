"""`ryzykanci submit`"""
