"""A recorded game, and following it through the rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

from ryzykanci.rules.cards import Card, check_deck, listed
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci.rules.events import Event, ExpeditionEnded, Forfeited, Moved, RoundStarted
from ryzykanci.rules.scoring import GameResult
from ryzykanci.rules.state import State
from ryzykanci.rules.threats import Threat


class BrokenRules(ValueError):
    """A replay that the rules cannot have produced. The message names the first wrong event."""


@dataclass(frozen=True)
class Replay:
    players: tuple[str, ...]
    events: tuple[Event, ...]
    result: GameResult
    random_seeds: tuple[int, ...]

    @property
    def cards(self) -> tuple[Card, ...]:
        """The deck that it was played with, which the first deal shows."""
        if not self.events or not isinstance(first := self.events[0], RoundStarted):
            raise BrokenRules("event 0 is wrong: a game begins with the start of round 1")
        cards = sorted([*first.deck, *(card for hand in first.hands for card in hand)])
        try:
            check_deck(cards)
        except ValueError as error:
            raise BrokenRules(f"event 0 is wrong: {error}") from None
        return tuple(cards)

    def opening(self) -> State:
        """The game before its first move, set up to repeat the recorded random outcomes."""
        if not MIN_SEATS <= len(self.players) <= MAX_SEATS:
            raise BrokenRules(f"it has {len(self.players)} players, not {MIN_SEATS} to {MAX_SEATS}")
        return State(len(self.players), _RecordedChance(self.events), self.cards)

    def follow(self) -> Iterator[tuple[State, Moved | Forfeited | None]]:
        """Each position with the recorded event that follows it, then the last position with None.

        The same State is changed each time, so copy it to keep it. Raises BrokenRules.
        """
        state = self.opening()
        for index, event in enumerate(self.events):
            if index < len(state.events):
                if event != state.events[index]:
                    raise _wrong(index, event, _difference(event, state.events[index]))
                continue
            if state.is_over:
                raise _wrong(index, event, "the game is over")
            if not isinstance(event, Forfeited | Moved) or (
                isinstance(event, Moved) and event.seat != state.seat
            ):
                raise _wrong(index, event, f"seat {state.seat} must move now")
            if isinstance(event, Moved) and event.move not in state.legal_moves:
                raise _wrong(index, event, "that move is not legal here")
            if isinstance(event, Forfeited) and (
                event.seat in state.forfeited or not 0 <= event.seat < state.seat_count
            ):
                raise _wrong(index, event, f"seat {event.seat} has no game to forfeit")
            yield state, event
            if isinstance(event, Moved):
                state.apply(event.move)
            else:
                state.forfeit(event.seat, event.fault, event.detail)
        if not state.is_over or len(state.events) > len(self.events):
            raise BrokenRules(f"event {len(self.events)} is missing: the game is not over")
        if self.result != state.result():
            raise BrokenRules(f"the result is wrong: {_result_error(self.result, state.result())}")
        yield state, None

    def verify(self) -> None:
        """Raise BrokenRules unless every event and the result follow from the rules."""
        for _ in self.follow():
            pass


def _wrong(index: int, event: Event, why: str) -> BrokenRules:
    return BrokenRules(f"event {index} is wrong ({event}): {why}")


def _difference(recorded: object, expected: object) -> str:
    if type(recorded) is not type(expected):
        return f"the rules give: {expected}"
    for field in fields(expected):  # type: ignore[arg-type]
        value = getattr(expected, field.name)
        if getattr(recorded, field.name) != value:
            if isinstance(expected, RoundStarted) and isinstance(value, tuple):
                return f"its {field.name} cannot come from what was left to draw"
            shown = listed(value) if isinstance(value, tuple) else value
            return f"{field.name} should be {shown}"
    raise AssertionError("they do not differ")


def _result_error(recorded: GameResult, expected: GameResult) -> str:
    for seat, (ours, theirs) in enumerate(zip(recorded.seats, expected.seats, strict=False)):
        if ours != theirs:
            return f"seat {seat}'s {_difference(ours, theirs)}"
    return f"the rules give {len(expected.seats)} seats, and {expected}"


class _RecordedChance:
    """Gives each outcome as recorded. If the record is impossible, it gives a possible outcome,
    and `follow` then reports the difference."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events

    def _next(self, state: State) -> Event | None:
        index = len(state.events)
        return self._events[index] if index < len(self._events) else None

    def shuffle(self, state: State, cards: Sequence[Card]) -> list[Card]:
        record = self._next(state)
        if not isinstance(record, RoundStarted) or len(record.hands) != state.seat_count:
            return list(cards)
        hands = [list(hand) for hand in record.hands]
        order = []
        for turn in range(sum(map(len, hands))):
            hand = hands[(state.turn_seat + turn) % state.seat_count]
            if turn < len(state.deck):
                if state.deck[turn] in hand:
                    hand.remove(state.deck[turn])
            elif hand:
                order.append(hand.pop())
        # After a short deal, the last cards of the old deck may still lie on top.
        undealt = max(0, len(state.deck) - sum(map(len, record.hands)))
        order += record.deck[undealt:]
        return order if Counter(order) == Counter(cards) else list(cards)

    def draw_threats(self, state: State, threats: Sequence[Threat], count: int) -> list[Threat]:
        record = self._next(state)
        opened = record.threats if isinstance(record, RoundStarted) else ()
        return sorted(threats, key=lambda threat: threat not in opened)[:count]

    def sandstorm(self, state: State, expedition: Sequence[Card]) -> list[Card]:
        record = self._next(state)
        lost = record.lost if isinstance(record, ExpeditionEnded) else ()
        possible = len(lost) == 2 and Counter(lost) <= Counter(expedition)
        return list(lost if possible else expedition[:2])
