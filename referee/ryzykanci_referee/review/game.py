"""Reviewing a whole game."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from ryzykanci import State
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.review import chances
from ryzykanci_referee.review.judge import judge
from ryzykanci_referee.review.model import PLAYOUTS, Chances, Chart, GameReview
from ryzykanci_referee.review.turns import turns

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
    """Adds a chart for someone who sees every hand, and one for each seat that was judged."""
    public: dict[int, Chances] = {}
    all_hands: dict[int, Chances] = {}
    for event, state, round_is_over in _until(should_stop, positions(replay)):
        if round_is_over:
            public[event] = chances.from_treasures(event, state)
        else:
            all_hands[event] = chances.with_all_hands(event, state, review.playouts)
    public[0] = chances.from_treasures(0, replay.opening())
    charts = [_chart(None, public | all_hands)]
    for seat in review.seats:
        own = _until(should_stop, turns(replay, [seat]))
        known = {turn.event: chances.as_seat_knows(turn, review.playouts) for turn in own}
        charts.append(_chart(seat, known | public))
    return replace(review, charts=tuple(charts))


def positions(replay: Replay) -> Iterator[tuple[int, State, bool]]:
    """The game just after the first deal and after each move or forfeit: the index of that event,
    the state, and whether the event ended a round."""
    event, round_before = 0, 1
    for state, _ in replay.follow():
        yield event, state, state.is_over or state.round > round_before
        event, round_before = len(state.events), state.round


def _chart(viewer: int | None, by_event: dict[int, Chances]) -> Chart:
    return Chart(viewer, tuple(by_event[event] for event in sorted(by_event)))


def _until(should_stop: Callable[[], bool], items: Iterable[_T]) -> Iterator[_T]:
    for item in items:
        if should_stop():
            raise Stopped
        yield item
