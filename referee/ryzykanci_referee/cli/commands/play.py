"""`ryzykanci play`"""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Annotated

from typer import Argument, Option

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.human import HumanSeat
from ryzykanci_referee.cli.narration import narrate, print_result
from ryzykanci_referee.cli.report import new_tally, report_run, write_logs
from ryzykanci_referee.cli.terminal import (
    announce,
    err,
    game_progress,
    indented,
    out,
    remark,
    stop_signals,
)
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.seat import BotSeat, Seat
from ryzykanci_referee.replays.files import unpack
from ryzykanci_referee.runs.table import play_table
from ryzykanci_referee.runs.tally import Tally

HUMAN = "human"


def play(
    bots: Annotated[
        list[str],
        Argument(
            metavar="BOT BOT...",
            help="2 to 5, in seat order: a bundled name, a .py file, a folder with a bot.toml, "
            "`human` for yourself, or `attach` for a bot that you start.",
        ),
    ],
    games: Annotated[
        int, Option(min=1, help="One game is shown move by move. Several give a summary.")
    ] = 1,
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
    """Play games at one table, in a fixed seat order."""
    options.check_seats(len(bots), "Name that many bots, or use `ryzykanci tournament` for more.")
    players = [options.find_player(word, HUMAN, options.ATTACH) for word in bots]
    names = unique_names([p if isinstance(p, str) else p.name for p in players])
    game_settings = options.chosen_game_settings(move_ms, reserve_ms, deck)
    seed = options.chosen_seed(seed)
    box = options.chosen_sandbox(sandbox)
    players = [p if isinstance(p, str) else options.built(p, box) for p in players]
    tally = new_tally(names, games, replays, overwrite, logs)
    narrated = games == 1 and not as_json
    quiet = games == 1 or any(isinstance(player, str) for player in players)

    started = time.perf_counter()
    with stop_signals() as stop, nullcontext(None) if quiet else game_progress(games) as progress:

        def show(record: Record) -> None:
            if progress:
                progress(tally.games)
            elif narrated and HUMAN in players:
                print_result(record.result, names)
            elif narrated and record.replay:
                narrate(decode_replay(unpack(record.replay)))

        seats = _seats(players, names, game_settings.clock, tally, stop.is_set, as_json)
        play_table(
            seats, games, seed, game_settings.cards, tally, show, narrated or replays is not None
        )
    if tally.games < games:
        remark(f"\nStopped after {tally.games:,} of {games:,} games.", "yellow")
    write_logs(tally, logs)
    if logs is None:
        _show_output(tally)
    report_run(tally, time.perf_counter() - started, seed, as_json, table=games > 1)


def _seats(
    players: Sequence[Program | str],
    names: Sequence[str],
    clock: Clock,
    tally: Tally,
    should_stop: Callable[[], bool],
    as_json: bool,
) -> dict[str, Seat]:
    seats: dict[str, Seat] = {}
    for seat, (name, player) in enumerate(zip(names, players, strict=True)):
        if player == HUMAN:
            seats[name] = HumanSeat(seat, names, err if as_json else out, should_stop)
        else:
            program = player if isinstance(player, Program) else None
            seats[name] = BotSeat(program, seat, clock, tally.logs[name], should_stop, announce)
    return seats


def _show_output(tally: Tally) -> None:
    """What the bots printed, unless a forfeit's report will show it."""
    forfeited = {name for name, _ in tally.forfeits}
    for name, log in tally.logs.items():
        if log.written and name not in forfeited:
            remark(f"\nThe end of what {name} printed (--logs DIR saves more):")
            remark(indented(log.tail(40 if tally.games == 1 else 5)), "dim")
