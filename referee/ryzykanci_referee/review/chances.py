"""Each seat's chance to win at one moment of a game."""

from random import Random
from statistics import fmean

from ryzykanci import State
from ryzykanci.simulator import Worlds
from ryzykanci_bots.expert_bot import WEIGHTS
from ryzykanci_referee.review.model import PLAYOUTS, Chances
from ryzykanci_referee.review.turns import Turn

_DIGITS = 3
_DECK_ORDERS = 32


def as_seat_knows(turn: Turn, playouts: int = PLAYOUTS) -> Chances:
    """Just after the seat's move, from what it knew when it chose."""
    worlds = turn.sample(_world_count(playouts), Random(f"chances {turn.event}"))
    return _mean(turn.event, turn.after(turn.played, worlds))


def with_all_hands(event: int, state: State, playouts: int = PLAYOUTS) -> Chances:
    """For someone who sees every hand, but not the order of the deck or any later luck."""
    random, count = Random(f"all hands {event}"), _world_count(playouts)
    states = [state.copy() for _ in range(_DECK_ORDERS)]
    for shuffled in states:
        shuffled.deck = tuple(random.sample(sorted(state.deck), len(state.deck)))
    worlds = Worlds.of([states[n % _DECK_ORDERS] for n in range(count)], random.getrandbits(64))
    worlds.play_out(WEIGHTS, state.round)
    return _mean(event, worlds)


def from_treasures(event: int, state: State) -> Chances:
    """Between rounds and at the end, from what everyone has seen banked."""
    return _mean(event, Worlds.of([state]))


def _world_count(playouts: int) -> int:
    return max(_DECK_ORDERS, playouts // 8)


def _mean(event: int, worlds: Worlds) -> Chances:
    wins, each = worlds.array("win"), range(len(worlds))
    means = (fmean([wins[world, seat] for world in each]) for seat in range(worlds.seat_count))
    return Chances(event, tuple(round(mean, _DIGITS) for mean in means))
