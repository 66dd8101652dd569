"""Showing a game at the terminal."""

import re
from collections.abc import Iterator, Sequence

from rich.text import Text

from ryzykanci import Character, Event, Forfeited, GameResult, Moved, RoundStarted, State, score
from ryzykanci.rules.cards import listed
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.cli.report import new_table, print_table
from ryzykanci_referee.cli.terminal import indented, out, plain, say
from ryzykanci_referee.replays.narrator import Narrator, verdict
from ryzykanci_referee.text import counted, one_line

_COLOURS = ("bright_black", "red", "green", "cyan", "blue", "magenta", "yellow")
_CARDS = {
    re.compile(rf"\b{character}\b('s (\d gems?|\w+))?"): colour
    for character, colour in zip(Character, _COLOURS, strict=True)
}


def coloured(line: str, style: str = "") -> Text:
    text = plain(line, style)
    for pattern, colour in _CARDS.items():
        text.highlight_regex(pattern, colour)
    return text


def event_lines(narrator: Narrator, event: Event) -> list[Text]:
    lines = narrator.tell(event)
    if isinstance(event, RoundStarted):
        return [plain(f"\n{lines[0]}", "bold"), *(coloured(f"  {line}") for line in lines[1:])]
    return [coloured(("  " if isinstance(event, Moved) else "    ") + line) for line in lines]


def narrate(replay: Replay, seat: int | None = None) -> None:
    names = [one_line(name) for name in replay.players]
    _print_events(replay, replay.events, names, seat)
    print_result(replay.result, names)


def narrate_until(replay: Replay, seat: int | None, move: int) -> None:
    """The game before the move with this index in the events, the table then, and that move."""
    names = [one_line(name) for name in replay.players]
    narrator = _print_events(replay, replay.events[:move], names, seat)
    state = narrator.state
    say(f"\nThe table before event {move}:", "bold")
    for line in _table_lines(state, names, seat):
        out.print(coloured(f"  {line}"))
    say("\nNext:", "bold")
    _print_event(narrator, replay.events[move], seat)


def _table_lines(state: State, names: Sequence[str], viewer: int | None) -> Iterator[str]:
    yield from (f"Threat: {threat} takes {threat.description}." for threat in state.threats)
    yield f"Intimidated: {state.intimidated or 'nobody'}"
    for seat, name in enumerate(names):
        hand, treasure = state.hands[seat], state.treasures[seat]
        out_of_round = "" if seat in state.active else ", out of the round"
        yield f"{name}: {counted(score(treasure), 'point')}{out_of_round}"
        is_shown = viewer in (None, seat)
        if is_shown and treasure:
            yield f"  Treasure: {listed(treasure)}"
        if seat in state.active:
            yield f"  Row: {listed(state.expeditions[seat])}"
            yield f"  Hand: {listed(hand) if is_shown else counted(len(hand), 'card')}"


def _print_events(
    replay: Replay, events: Sequence[Event], names: Sequence[str], seat: int | None
) -> Narrator:
    narrator = Narrator(replay.opening(), names, seat)
    say("Seat " + ", seat ".join(f"{number}: {name}" for number, name in enumerate(names)))
    for event in events:
        _print_event(narrator, event, seat)
    return narrator


def _print_event(narrator: Narrator, event: Event, seat: int | None) -> None:
    for line in event_lines(narrator, event):
        out.print(line)
    if isinstance(event, Moved | Forfeited) and seat in (None, event.seat):
        note = event.note if isinstance(event, Moved) else event.detail
        if note:
            say(indented(note, "      | "), "dim")


def print_result(result: GameResult, names: Sequence[str]) -> None:
    table = new_table(
        "Score", "Gems", "Artifacts", "Maps", "Cards", "", first="Place", second="Player"
    )
    for name, s in sorted(zip(names, result.seats, strict=True), key=lambda pair: pair[1].place):
        numbers = s.score, s.gem_points, s.artifact_points, s.map_points, s.treasure_size
        status = "forfeited" if s.forfeited else "disqualified" if s.disqualified else ""
        table.add_row(str(s.place), plain(name, "bold"), *map(str, numbers), status)
    say()
    print_table(table)
    say(f"\n{verdict(result, names)}", "bold")
