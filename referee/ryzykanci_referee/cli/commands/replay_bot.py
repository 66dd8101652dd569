"""`ryzykanci replay --bot`"""

from collections.abc import Sequence
from contextlib import ExitStack

from ryzykanci import Moved
from ryzykanci.rules.cards import listed
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.rerun import Choice, rerun
from ryzykanci_referee.cli.narration import coloured
from ryzykanci_referee.cli.terminal import announce, indented, out, print_json, remark, say
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.connection import EXIT_SECONDS, Connection
from ryzykanci_referee.match.wire.answers import BotFault
from ryzykanci_referee.replays.narrator import move_words
from ryzykanci_referee.text import counted, one_line


def show_rerun(
    replay: Replay, program: Program | None, seat: int, clock: Clock, as_json: bool
) -> None:
    """With no `program`, the user starts the bot."""
    log = Log()
    with ExitStack() as stack:
        connection = Connection(program, seat, clock, log)
        stack.callback(connection.close, EXIT_SECONDS)
        if program is None:
            announce(connection.variables)
        try:
            connection.await_hello(clock.start_seconds)
        except BotFault as fault:
            raise Failed(f"{fault.detail}\n{log.tail()}") from None
        choices = list(rerun(replay, connection))

    names = [one_line(name) for name in replay.players]
    differences = [choice for choice in choices if choice.differs]
    if as_json:
        print_json(
            {"decisions": len(choices), "differences": [_in_words(c, names) for c in differences]}
        )
    else:
        for choice in differences:
            _show(choice, names)
        say(f"{len(differences)} of {counted(len(choices), 'decision')} differ.", "bold")
    if log.written:
        remark(f"\nThe end of its log:\n{indented(log.tail(40))}", "dim")


def _in_words(choice: Choice, names: Sequence[str]) -> dict[str, object]:
    state, recorded, now = choice.state, choice.recorded, choice.now
    if isinstance(recorded, Moved):
        then, then_note = move_words(recorded.move, state, names), recorded.note
    else:
        then, then_note = f"forfeit ({recorded.fault})", recorded.detail
    if isinstance(now, BotFault):
        words, note = f"forfeit ({now.fault})", now.detail
    else:
        words, note = move_words(now, state, names), choice.note
    return {
        "event": len(state.events),
        "then": then,
        "then_note": then_note,
        "now": words,
        "now_note": note,
    }


def _show(choice: Choice, names: Sequence[str]) -> None:
    words, view = _in_words(choice, names), choice.state.view(choice.state.seat)
    say(f"Event {words['event']}, round {view.round}", "bold")
    for label, things in (("threats", view.threats), ("row", view.expedition), ("hand", view.hand)):
        out.print(coloured(f"  {label + ':':9}{listed(things)}"))
    for when in ("then", "now"):
        out.print(coloured(f"  {when + ':':9}{words[when]}"))
        if note := words[f"{when}_note"]:
            say(indented(str(note), " " * 11 + "| "), "dim")
    say()
