"""The simulators' speed, in random playouts of round 1 at four seats, and the environments'.

A kit is timed by the files in `playouts/LANGUAGE`, which take the place of its bot. That program
deals 100 games. For each number on its input it plays out so many copies of them in turn, and
prints a line: the seconds that this took, and how many cards seat 0 banked in all.
"""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from ryzykanci import Bot, Move, State, View
from ryzykanci_referee.bench.trials import SEATS
from ryzykanci_referee.bots.launch import command
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed

PLAYOUT_TIMERS = Path(__file__).with_name("playouts")
STATE, ENV = "Python's State", "env"
_DEALS, _GAMES_AT_ONCE = 100, 1024
_SECONDS = 0.25
"""Of one turn. Short turns let both sides of a ratio meet the same machine."""


@dataclass(frozen=True)
class Simulator:
    name: str
    seconds_for: Callable[[int], float]
    """So many playouts, or so many steps of one game."""
    against: str = STATE
    unit: str = "playouts"
    least: int = 64


@dataclass(frozen=True)
class Speed:
    name: str
    unit: str
    a_second: float
    against: str
    ratio: float
    lowest_ratio: float
    highest_ratio: float


@contextmanager
def simulators(kits: Sequence[Program], tell: Callable[[str], None]) -> Iterator[list[Simulator]]:
    """`kits` are built with their timers."""
    with ExitStack() as stack:
        found = [Simulator(STATE, _python_state()), Simulator("Python's evaluate", _evaluate())]
        found += [Simulator(kit.name, stack.enter_context(kit_timer(kit))) for kit in kits]
        if find_spec("pettingzoo"):
            many = f"vector_env, {_GAMES_AT_ONCE:,} games"
            found.append(Simulator(ENV, _env(), ENV, "steps"))
            found.append(Simulator(many, _vector_env(), ENV, "steps", _GAMES_AT_ONCE))
        else:
            tell("The environments are left out. They need the extra `rl`.")
        yield found


def speeds(entries: Sequence[Simulator], turns: int) -> list[Speed]:
    """A ratio is the median of those within each turn."""
    sizes = [_warmed_up(entry) for entry in entries]
    rates: dict[str, list[float]] = {entry.name: [] for entry in entries}
    for _ in range(turns):
        for entry, size in zip(entries, sizes, strict=True):
            rates[entry.name].append(size / entry.seconds_for(size))
    found = []
    for entry in entries:
        own = rates[entry.name]
        ratios = [a / b for a, b in zip(own, rates[entry.against], strict=True)]
        spread = median(ratios), min(ratios), max(ratios)
        found.append(Speed(entry.name, entry.unit, median(own), entry.against, *spread))
    return found


def _warmed_up(entry: Simulator) -> int:
    """The size of a turn, once a just-in-time compiler has had a few."""
    size, full_turns = entry.least, 0
    while full_turns < 4:
        if entry.seconds_for(size) < _SECONDS:
            size *= 2
        else:
            full_turns += 1
    return size


@contextmanager
def kit_timer(kit: Program) -> Iterator[Callable[[int], float]]:
    pipe, env = subprocess.PIPE, os.environ | kit.env
    with subprocess.Popen(
        command(kit), cwd=kit.folder, env=env, stdin=pipe, stdout=pipe, text=True
    ) as process:

        def seconds_for(playouts: int) -> float:
            assert process.stdin and process.stdout
            print(playouts, file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise Failed(f"The {kit.name} kit's timer ended early.")
            return float(line.split()[0])

        yield seconds_for


def _python_state() -> Callable[[int], float]:
    starts, random = cycle([State(SEATS, deal) for deal in range(_DEALS)]), Random(1)

    def seconds_for(playouts: int) -> float:
        started = time.perf_counter()
        for start in islice(starts, playouts):
            start.copy().play_out(random, last_round=1)
        return time.perf_counter() - started

    return seconds_for


class _Evaluator(Bot):
    def __init__(self, state: State) -> None:
        self.knowledge.observe(state.history(state.seat))
        self.view, self.moves = state.view(state.seat), state.legal_moves

    def choose(self, view: View, moves: list[Move]) -> Move:
        return moves[0]


def _evaluate() -> Callable[[int], float]:
    """One move at a time, so that each playout pays for a sample of its own."""
    a_call, random = 1024, Random(1)
    bots = cycle([_Evaluator(State(SEATS, deal)) for deal in range(_DEALS)])

    def seconds_for(playouts: int) -> float:
        started = time.perf_counter()
        for done, bot in zip(range(0, playouts, a_call), bots, strict=False):
            move = random.choice(bot.moves)
            bot.evaluate(bot.view, [move], min(a_call, playouts - done), "random")
        return time.perf_counter() - started

    return seconds_for


def _any_legal(masks: Any, random: Any) -> Any:
    return (random.random(masks.shape, "float32") + masks).argmax(axis=-1)


def _env() -> Callable[[int], float]:
    """A step with its observation. Here and below, choosing the action is not timed."""
    from numpy.random import default_rng

    from ryzykanci.environment import env

    game, random = env(SEATS), default_rng(1)
    game.reset(seed=1)

    def seconds_for(steps: int) -> float:
        seconds, observed = 0.0, game.last()[0]
        for _ in range(steps):
            action = _any_legal(observed["action_mask"], random)
            started = time.perf_counter()
            game.step(action)
            if any(game.terminations.values()):
                game.reset()
            observed = game.last()[0]
            seconds += time.perf_counter() - started
        return seconds

    return seconds_for


def _vector_env() -> Callable[[int], float]:
    from numpy.random import default_rng

    from ryzykanci.environment import vector_env

    games, choose = vector_env(_GAMES_AT_ONCE, SEATS), partial(_any_legal, random=default_rng(1))
    observed = games.reset(seed=1)[0]

    def seconds_for(steps: int) -> float:
        nonlocal observed
        seconds = 0.0
        for _ in range(steps // _GAMES_AT_ONCE):
            actions = choose(observed["action_mask"])
            started = time.perf_counter()
            observed = games.step(actions)[0]
            seconds += time.perf_counter() - started
        return seconds

    return seconds_for
