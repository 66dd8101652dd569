"""The simulators' speed, in random playouts of round 1 at four seats.

A kit is timed by the files in `playouts/LANGUAGE`, which take the place of its bot. That program
deals 100 games. For each number on its input it plays out so many copies of them in turn, and
prints a line: the seconds that this took, and how many cards seat 0 banked in all.
"""

from pathlib import Path

PLAYOUT_TIMERS = Path(__file__).with_name("playouts")
