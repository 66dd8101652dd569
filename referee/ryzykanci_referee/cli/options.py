"""The options that several commands share."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci_referee.bots.build import policy
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.bots.sandbox.probe import local_sandbox, require_sandbox
from ryzykanci_referee.cli.terminal import busy, warn
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.text import counted

ATTACH = "attach"
_A_DAY_MS = 86_400_000

Seed = Annotated[int | None, Option(help="Use the same deals as an earlier run with this seed.")]
MoveMs = Annotated[
    int, Option(min=1, max=_A_DAY_MS, help="A bot's time for each decision, in milliseconds.")
]
ReserveMs = Annotated[
    int,
    Option(min=0, max=_A_DAY_MS, help="Extra time for slow moves, in ms. Unused time refills it."),
]
Deck = Annotated[
    Path | None, Option(metavar="FILE", help="Play with the cards listed in this TOML file.")
]
Replays = Annotated[Path | None, Option(metavar="DIR", help="Write a replay of each game here.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the replays in --replays.")]
Logs = Annotated[Path | None, Option(metavar="DIR", help="Write what each bot printed here.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Sandboxed = Annotated[
    bool, Option("--sandbox", help="Build and run the bots as a ladder does, with its limits.")
]
Jobs = Annotated[
    int | None,
    Option(min=1, max=1024, help="Matches to play at once.", show_default="every usable core"),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play the matches on this Dask scheduler's workers."),
]
LADDER = Path("ladder")
LadderFolder = Annotated[
    Path, Option("--ladder", metavar="DIR", envvar="RYZYKANCI_LADDER", help="The ladder's folder.")
]
SiteUrl = Annotated[
    str,
    Option(
        help="The site's address.", show_default="the url setting, or else where it last listened"
    ),
]
OwnerName = Annotated[str, Option("--owner", metavar="NAME", help="The bots' owner.")]
BotName = Annotated[
    str | None, Option("--bot", metavar="NAME", help="Which bot, if the owner has several.")
]
LadderSandbox = Annotated[
    bool,
    Option("--sandbox/--no-sandbox", help="With --no-sandbox, bots have all your permissions."),
]


def chosen_seed(seed: int | None) -> int:
    """A negative seed counts as in two's complement, so that every seed prints as digits."""
    if seed is None:
        return secrets.randbits(128)
    return seed % 2 ** max(128, seed.bit_length() + 1) if seed < 0 else seed


def chosen_game_settings(move_ms: int, reserve_ms: int, deck: Path | None) -> GameSettings:
    return GameSettings(Clock(move_ms, reserve_ms), read_deck(deck) if deck else STANDARD_DECK)


def chosen_jobs(jobs: int | None) -> int:
    cores = usable_cores()
    if jobs is not None and jobs > cores:
        warn(
            f"--jobs {jobs} on {counted(cores, 'core')}: bots will share cores, so the clocks "
            f"will be unfair. Use --jobs {cores} or fewer."
        )
    return jobs or cores


def check_seats(seats: int, advice: str) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise BadInput(f"A table has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}. {advice}")


def find_player(word: str, *others: str) -> Program | str:
    """A program, or one of the other words that this command knows."""
    if word.lower() in others and not os.path.exists(word):
        return word.lower()
    return find_program(word)


def find_programs(words: Sequence[str]) -> list[Program]:
    return named_apart([find_program(word) for word in words])


def named_apart(programs: Sequence[Program]) -> list[Program]:
    names = unique_names([program.name for program in programs])
    return [replace(program, name=name) for program, name in zip(programs, names, strict=True)]


def chosen_sandbox(wanted: bool, memory_mb: int = Limits.memory_mb) -> Sandbox | None:
    if not wanted:
        return None
    require_sandbox(local_sandbox())
    return local_sandbox(memory_mb)


def built(program: Program, sandbox: Sandbox | None) -> Program:
    """Returns it ready to run, and shows that it is being built."""
    return policy.built(
        program, sandbox, partial(busy, f"Building {program.name}: {program.build}")
    )


def ready_for_executor(
    programs: Sequence[Program], sandbox: bool, scheduler: str | None
) -> list[Program]:
    """Built here, or packed for a scheduler's workers to build."""
    if scheduler is not None:
        return [
            policy.packed(program, local_sandbox() if sandbox else None) for program in programs
        ]
    box = chosen_sandbox(sandbox)
    return [built(program, box) for program in programs]
