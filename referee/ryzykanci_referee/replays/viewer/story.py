"""A replay as the viewer reads it, with nothing left for the page to work out."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from ryzykanci.rules.replay import Replay
from ryzykanci_referee.replays.viewer.ending import ending
from ryzykanci_referee.replays.viewer.steps import THREATS, Chronicle
from ryzykanci_referee.text import one_line


class _Pieces:
    def __init__(self) -> None:
        self.numbers: dict[object, int] = {}
        self._by_identity: dict[int, int] = {}
        """Much quicker than comparing them."""

    def number(self, pieces: Sequence[object]) -> list[int]:
        """They must outlive this object."""
        known = self._by_identity
        for piece in pieces:
            if id(piece) not in known:
                known[id(piece)] = self.numbers.setdefault(piece, len(self.numbers))
        return [known[id(piece)] for piece in pieces]


def story(
    replay: Replay,
    private_seats: Collection[int] | None = None,
    seat: int | None = None,
    with_seats: bool = True,
) -> dict[str, Any]:
    """JSON for a replay that follows the rules: every view of it, or only that of `seat`.

    `viewers` are the views to choose from. Without `with_seats`, `views` holds only the first.

    Notes and forfeits' details are included for `private_seats`, where None means all.
    Most of a table is the same in the next step and in the other views, so each part is sent once,
    in `pieces`, and a step lists the indexes of its words, its middle and each seat's place.
    """
    names = [one_line(name) for name in replay.players]
    seats = range(len(names))
    state = replay.opening()
    viewers = [None, *seats] if seat is None else [seat]
    private_seats = seats if private_seats is None else private_seats
    chronicle = Chronicle(state, names, viewers if with_seats else viewers[:1], private_seats)
    chronicle.catch_up(replay.events)

    pieces = _Pieces()
    views = [
        {
            "seat": viewer,
            "steps": [pieces.number((step.told, step.middle, *step.places)) for step in steps],
        }
        for viewer, steps in chronicle.steps.items()
    ]
    return {
        "names": names,
        "threats": THREATS,
        "pieces": [vars(piece) for piece in pieces.numbers],
        "viewers": viewers,
        "views": views,
        "ending": asdict(ending(state, names)),
    }
