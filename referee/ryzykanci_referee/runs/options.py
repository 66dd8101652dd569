"""What a run is told besides its bots."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.build import policy
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.probe import local_sandbox, require_sandbox
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.text import counted

USUAL_SEATS = 4
MAX_JOBS = 1024
MAX_MS = 86_400_000


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The flags of the same names."""

    seed: int | None = None
    move_ms: int = Clock.move_ms
    reserve_ms: int = Clock.reserve_ms
    deck: Path | None = None
    sandbox: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    replays: Path | None = None
    results: Path | None = None
    logs: Path | None = None
    overwrite: bool = False
    resume: bool = False
    keep_rows: bool = False
    """Keep the rows of `results` in memory too."""


def chosen_seed(seed: int | None) -> int:
    """A negative seed counts as in two's complement, so that every seed prints as digits."""
    if seed is None:
        return secrets.randbits(128)
    return seed % 2 ** max(128, seed.bit_length() + 1) if seed < 0 else seed


def chosen_game_settings(move_ms: int, reserve_ms: int, deck: Path | None) -> GameSettings:
    return GameSettings(Clock(move_ms, reserve_ms), read_deck(deck) if deck else STANDARD_DECK)


def chosen_jobs(jobs: int | None, reporter: Reporter) -> int:
    cores = usable_cores()
    if jobs is not None and jobs > cores:
        reporter.warn(
            f"--jobs {jobs} on {counted(cores, 'core')}: bots will share cores, so the clocks "
            f"will be unfair. Use --jobs {cores} or fewer."
        )
    return jobs or cores


def chosen_sandbox(wanted: bool, memory_mb: int = Limits.memory_mb) -> Sandbox | None:
    if not wanted:
        return None
    require_sandbox(local_sandbox())
    return local_sandbox(memory_mb)


def check_seats(seats: int, advice: str = "Change --seats.") -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise BadInput(f"A table has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}. {advice}")


def built(program: Program, sandbox: Sandbox | None, reporter: Reporter) -> Program:
    """Returns it ready to run, and shows that it is being built."""
    building = partial(reporter.busy, f"Building {program.name}: {program.build}")
    return policy.built(program, sandbox, building, reporter.warn, reporter.busy)


def ready_to_play(
    programs: Sequence[Program], options: RunOptions, reporter: Reporter
) -> list[Program]:
    """Built here, or packed for a scheduler's workers to build."""
    if options.scheduler is not None:
        box = local_sandbox() if options.sandbox else None
        return [policy.packed(program, box) for program in programs]
    box = chosen_sandbox(options.sandbox)
    return [built(program, box, reporter) for program in programs]
