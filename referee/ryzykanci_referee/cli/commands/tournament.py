"""`ryzykanci tournament`"""

import time
from typing import Annotated

from typer import Argument, Option

from ryzykanci_bots import QUICK
from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.program import bundled
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.report import new_tally, report_run, write_logs
from ryzykanci_referee.cli.terminal import game_progress, remark, stop_signals
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.executors.factory import open_executor
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.schedule import Schedule
from ryzykanci_referee.runs.tournament import Tournament
from ryzykanci_referee.text import counted

GAMES_FOR_EACH_BOT = 600
USUAL_SEATS = 4


def tournament(
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="[BOT]...",
            help="Bundled names, .py files, or folders with a bot.toml.",
            show_default=" ".join(QUICK),
        ),
    ] = None,
    seats: Annotated[
        int | None,
        Option(help="Players at a table, 2 to 5.", show_default="4, or fewer with fewer bots"),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            help="Total games, rounded up so that every bot has each seat equally often.",
            show_default=f"{GAMES_FOR_EACH_BOT} for each bot",
        ),
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    seed: options.Seed = None,
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    replays: options.Replays = None,
    overwrite: options.Overwrite = False,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Play the same deals in every seat, and rate the bots with TrueSkill."""
    if seats is not None:
        options.check_seats(seats, "Change --seats.")
    if bots:
        programs = options.find_programs(bots)
    else:
        field = (QUICK * 2)[: max(len(QUICK), seats or 0)]
        programs = options.named_apart([bundled(name) for name in field])
    if len(programs) < (seats or 2):
        advice = (
            "Lower --seats, or add bots" if len(programs) > 1 else "Add another, such as greedy"
        )
        raise BadInput(
            f"{counted(len(programs), 'bot')} cannot fill {seats or 2} seats. "
            f"{advice}; one bot may be given twice."
        )
    seats = seats or min(USUAL_SEATS, len(programs))
    schedule = Schedule.of(
        len(programs), seats, games or GAMES_FOR_EACH_BOT * len(programs) // seats
    )
    game_settings = options.chosen_game_settings(move_ms, reserve_ms, deck)
    seed, jobs = options.chosen_seed(seed), options.chosen_jobs(jobs)
    programs = options.ready_for_executor(programs, sandbox, scheduler)
    tally = new_tally([p.name for p in programs], schedule.games, replays, overwrite, logs)

    executor = open_executor(jobs, scheduler, UserCache(), remark)
    size = f"{len(programs)} bots, {seats} seats, {schedule.games:,} games"
    remark(f"{size}, {counted(executor.jobs, 'job')}")
    started = time.perf_counter()
    failure = None
    with stop_signals() as stop, game_progress(schedule.games) as progress, executor:
        try:
            Tournament(programs, schedule, seed, game_settings, tally).play(
                executor, stop.is_set, progress
            )
        except HostFault as fault:
            failure = fault
    if tally.games < schedule.games:
        remark(
            f"\nStopped after {tally.games:,} of {schedule.games:,} games, "
            "so the bots have not had each seat equally often.",
            "yellow",
        )
    tally.add_logs(executor.late_logs)
    write_logs(tally, logs)
    report_run(tally, time.perf_counter() - started, seed, as_json)
    if failure:
        raise failure
