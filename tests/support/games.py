"""Games of random moves, and their stories unpacked."""

import random
from dataclasses import replace

from ryzykanci import Fault, Moved, State
from ryzykanci.rules.replay import Replay

NAMES = ("ania/hoarder", "greedy", "bartek/żubr", "saboteur", "random")


def random_game(seats, seed, names=NAMES, note="note of seat {seat}", forfeit=None):
    """With `forfeit`, seat 1 times out early on, with that detail."""
    rng, state = random.Random(seed), State(seats, seed)
    while not state.is_over:
        if forfeit and len(state.events) > 8 and not state.forfeited:
            state.forfeit(1, Fault.TIMEOUT, forfeit)
        state.apply(rng.choice(state.legal_moves))
    events = [
        replace(e, note=note.replace("{seat}", str(e.seat))) if isinstance(e, Moved) else e
        for e in state.events
    ]
    return Replay(tuple(names[:seats]), tuple(events), state.result(), (0,) * seats)


def steps_of(story, seat=None):
    """Each step as (told, middle, places)."""
    [view] = [view for view in story["views"] if view["seat"] == seat]
    steps = [[story["pieces"][index] for index in step] for step in view["steps"]]
    return [(told, middle, places) for told, middle, *places in steps]
