"""The speed of the simulators (random playouts of round 1, four seats) and of the environments.

A kit is timed by the files in `playouts/LANGUAGE`, which replace its bot. That program deals
100 games. For each number N on its input, it plays out N copies of those games and prints one
line: the seconds taken, and the total number of cards that seat 0 banked.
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
from random import Random
from statistics import median
from typing import Any

from ryzykanci import Bot, Move, State, View
from ryzykanci_referee.bench.trials import SEATS
from ryzykanci_referee.bots.launch import command
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed

STATE, ENV = "Python's State", "env"
_DEALS, _GAMES_AT_ONCE = 100, 1024
_SECONDS = 0.25
"""The length of a sample. It is short, so that both sides of a ratio get the same machine load."""


@dataclass(frozen=True)
class Timer:
    name: str
    seconds_for: Callable[[int], float]
    """Times the given number of playouts, or of steps."""
    against: str = STATE
    unit: str = "playouts"
    min_size: int = 64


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
def timers(kits: Sequence[Program], tell: Callable[[str], None]) -> Iterator[list[Timer]]:
    """`kits` must already be built with their playout timers."""
    with ExitStack() as stack:
        found = [Timer(STATE, _python_state()), Timer("Python's evaluate", _evaluate())]
        found += [Timer(kit.name, stack.enter_context(_kit_timer(kit))) for kit in kits]
        if find_spec("pettingzoo"):
            many = f"vector_env, {_GAMES_AT_ONCE:,} games"
            found.append(Timer(ENV, _env(), ENV, "steps"))
            found.append(Timer(many, _vector_env(), ENV, "steps", _GAMES_AT_ONCE))
        else:
            tell("The environments are left out. They need the extra `rl`.")
        yield found


def measure(entries: Sequence[Timer], samples: int) -> list[Speed]:
    """The simulators take turns. A ratio is computed within each turn, and the median is kept."""
    sizes = [_warmed_up(entry) for entry in entries]
    rates: dict[str, list[float]] = {entry.name: [] for entry in entries}
    for _ in range(samples):
        for entry, size in zip(entries, sizes, strict=True):
            rates[entry.name].append(size / entry.seconds_for(size))
    found = []
    for entry in entries:
        own = rates[entry.name]
        ratios = [a / b for a, b in zip(own, rates[entry.against], strict=True)]
        spread = median(ratios), min(ratios), max(ratios)
        found.append(Speed(entry.name, entry.unit, median(own), entry.against, *spread))
    return found


def _warmed_up(entry: Timer) -> int:
    """Returns the size of a sample, after running a few to warm up just-in-time compilers."""
    size, full_samples = entry.min_size, 0
    while full_samples < 4:
        if entry.seconds_for(size) < _SECONDS:
            size *= 2
        else:
            full_samples += 1
    return size


@contextmanager
def _kit_timer(kit: Program) -> Iterator[Callable[[int], float]]:
    pipe, env = subprocess.PIPE, os.environ | kit.env
    with subprocess.Popen(
        command(kit), cwd=kit.folder, env=env, stdin=pipe, stdout=pipe, text=True
    ) as process:

        def seconds_for(playouts: int) -> float:
            assert process.stdin and process.stdout
            print(playouts, file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                raise Failed(f"The {kit.name} kit's timer exited early.")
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
    """One move at a time, so that the time of each playout includes sampling a world."""
    per_call, random = 1024, Random(1)
    bots = cycle([_Evaluator(State(SEATS, deal)) for deal in range(_DEALS)])

    def seconds_for(playouts: int) -> float:
        started = time.perf_counter()
        for done, bot in zip(range(0, playouts, per_call), bots, strict=False):
            move = random.choice(bot.moves)
            bot.evaluate(bot.view, [move], min(per_call, playouts - done), "random")
        return time.perf_counter() - started

    return seconds_for


def _any_legal(masks: Any, random: Any) -> Any:
    return (random.random(masks.shape, "float32") + masks).argmax(axis=-1)


def _env() -> Callable[[int], float]:
    """Times steps with their observations. In both environments, choosing actions is not timed."""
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
