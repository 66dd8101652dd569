"""The rules of Ryzykanci: no I/O, and one copy for the referee and for bots alike."""
