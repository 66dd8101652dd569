"""Reviewing a whole game."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from ryzykanci import FaceThreat, PlayCard
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.review import chances
from ryzykanci_referee.review.judge import judge
from ryzykanci_referee.review.model import PLAYOUTS, Chances, Chart, GameReview
from ryzykanci_referee.review.turns import Turn, turns

_T = TypeVar("_T")


def _never() -> bool:
    return False


def review_game(
    replay: Replay,
    seats: Collection[int] | None = None,
    should_stop: Callable[[], bool] = _never,
    playouts: int = PLAYOUTS,
) -> GameReview:
    """The mistakes of these seats, or of all, and the charts."""
    return with_charts(find_mistakes(replay, seats, should_stop, playouts), replay, should_stop)


def find_mistakes(
    replay: Replay,
    seats: Collection[int] | None = None,
    should_stop: Callable[[], bool] = _never,
    playouts: int = PLAYOUTS,
) -> GameReview:
    """A review without charts."""
    replay.verify()
    everyone = range(len(replay.players))
    judged = tuple(sorted(set(everyone if seats is None else seats)))
    if missing := [seat for seat in judged if seat not in everyone]:
        raise ValueError(f"there is no seat {missing[0]} in a game of {len(everyone)}")
    verdicts = [
        judge(turn, playouts)
        for turn in _until(should_stop, turns(replay, judged))
        if turn.is_decision
    ]
    mistakes = sorted(filter(None, verdicts), key=lambda mistake: -mistake.cost)
    return GameReview(judged, playouts, len(verdicts), tuple(mistakes))


def with_charts(
    review: GameReview, replay: Replay, should_stop: Callable[[], bool] = _never
) -> GameReview:
    """Adds a chart for every seat, whether it was judged or not."""
    everyone, mistaken = range(len(replay.players)), {mistake.event for mistake in review.mistakes}
    public = {moment.event: moment for moment in between_rounds(replay)}
    by_seat = [public.copy() for _ in everyone]
    for turn in _until(should_stop, turns(replay, everyone)):
        if turn.event not in public and (is_charted(turn) or turn.event in mistaken):
            by_seat[turn.view.seat][turn.event] = chances.as_seat_knows(turn, review.playouts)
    charts = (
        Chart(seat, tuple(by_event[event] for event in sorted(by_event)))
        for seat, by_event in enumerate(by_seat)
    )
    return replace(review, charts=tuple(charts))


def is_charted(turn: Turn) -> bool:
    """Leaving out the characters' effects halves the time that a chart takes."""
    return isinstance(turn.played, PlayCard | FaceThreat)


def between_rounds(replay: Replay) -> Iterator[Chances]:
    """At the first deal, and after the last move of each round."""
    event, round_before = 0, 0
    for state, _ in replay.follow():
        if state.is_over or state.round > round_before:
            yield chances.from_treasures(event, state)
        event, round_before = len(state.events), state.round


def _until(should_stop: Callable[[], bool], items: Iterable[_T]) -> Iterator[_T]:
    for item in items:
        if should_stop():
            raise Stopped
        yield item
