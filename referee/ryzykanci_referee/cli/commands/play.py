"""`ryzykanci play`"""

from contextlib import nullcontext
from typing import Annotated

from typer import Argument, Option

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.human import HumanSeat
from ryzykanci_referee.cli.narration import narrate, print_result
from ryzykanci_referee.cli.report import report_run
from ryzykanci_referee.cli.terminal import (
    TERMINAL,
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
from ryzykanci_referee.runs.options import RunOptions, check_seats
from ryzykanci_referee.runs.run import ShouldStop
from ryzykanci_referee.runs.table import MORE_BOTS, Guest, Table
from ryzykanci_referee.runs.tally import Tally

HUMAN = "human"


def play(
    bots: Annotated[
        list[str],
        Argument(
            metavar="BOT",
            help="2 to 5, in seat order: `human` for yourself, `attach` for a bot that you start, "
            f"or {options.BOT_HELP}",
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
    results: options.Results = None,
    overwrite: options.Overwrite = False,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Play games at one table, in a fixed seat order."""
    check_seats(len(bots), MORE_BOTS)
    found = [options.find_player(word, HUMAN, options.ATTACH) for word in bots]
    chosen = RunOptions(
        seed=seed,
        move_ms=move_ms,
        reserve_ms=reserve_ms,
        deck=deck,
        sandbox=sandbox,
        replays=replays,
        results=results,
        overwrite=overwrite,
        logs=logs,
    )

    def take_seat(seat: int, log: Log, should_stop: ShouldStop) -> Seat:
        if found[seat] == HUMAN:
            return HumanSeat(seat, table.names, err if as_json else out, should_stop)
        return BotSeat(None, seat, table.game_settings.clock, log, should_stop, announce)

    players = [Guest(p, take_seat) if isinstance(p, str) else p for p in found]
    table: Table = Table(players, games, chosen, TERMINAL)
    tally, narrated = table.tally, games == 1 and not as_json
    quiet = games == 1 or any(isinstance(player, Guest) for player in players)

    with stop_signals() as stop, nullcontext(None) if quiet else game_progress(games) as progress:

        def show(record: Record) -> None:
            if progress:
                progress(tally.games)
            elif narrated and HUMAN in found:
                print_result(record.result, table.names)
            elif narrated and record.replay:
                narrate(decode_replay(unpack(record.replay)))

        table.play(stop.is_set, show, with_replays=narrated)
    if tally.games < games:
        remark(f"\nStopped after {tally.games:,} of {games:,} games.", "yellow")
    if logs is None:
        _show_output(tally)
    report_run(table, as_json, table=games > 1)
    if table.failure:
        raise table.failure


def _show_output(tally: Tally) -> None:
    """What the bots printed, unless a forfeit's report will show it."""
    forfeited = {name for name, _ in tally.forfeits}
    for name, log in tally.logs.items():
        if log.written and name not in forfeited:
            remark(f"\nThe end of what {name} printed (--logs DIR saves more):")
            remark(indented(log.tail(40 if tally.games == 1 else 5)), "dim")
