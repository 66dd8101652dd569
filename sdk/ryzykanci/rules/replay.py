"""A recorded game, and following it through the rules."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from ryzykanci.rules.cards import Card, check_deck, listed
from ryzykanci.rules.chance import Deal, derive
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci.rules.decision import Decision, KnowledgeHistory
from ryzykanci.rules.events import Event, ExpeditionEnded, Forfeited, Moved, RoundStarted
from ryzykanci.rules.scoring import GameResult
from ryzykanci.rules.state import State
from ryzykanci.rules.threats import Threat


class BadReplay(ValueError):
    """A file that is not a replay, or a game that breaks the rules. The message says why."""


class BrokenRules(BadReplay):
    """A replay that the rules cannot have produced. The message names the first wrong event."""


@dataclass(frozen=True)
class Replay:
    """A finished game, with nothing hidden. `load_replay` reads one from a file."""

    players: tuple[str, ...]
    """Their names, by seat."""
    events: tuple[Event, ...]
    result: GameResult
    random_seeds: tuple[int, ...]
    """The seed of each seat's `Bot.random`."""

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

    def seats_of(self, bot: str) -> list[int]:
        """The seats of the players with this name, in any letter case. There may be none.

        If no player is called `mybot`, that finds `Ada/mybot` from a ladder, or `mybot@v2:DEPTH=3`,
        and raises ValueError if there are several. `mybot#2`, a second copy, is another name.
        """
        seats = seats_named(self.players, bot)
        if len({self.players[seat] for seat in seats}) > 1:
            raise ValueError(f"say which {bot}: {', '.join(self.players[seat] for seat in seats)}")
        return seats

    def decisions(self, seat: int | None = None, bot: str | None = None) -> Iterator[Decision]:
        """Each choice that a player made, in order: all, or those of `seat`, or those of `bot`.

        A move that was the only legal one is not a decision. Nor are the random moves that are
        made for a seat after it has forfeited. `bot` is a name, as in `seats_of`.
        """
        seats = range(len(self.players))
        if seat is not None and seat not in seats:
            hint = f"bot={seat!r}" if isinstance(seat, str) else f"a seat from 0 to {seats[-1]}"
            raise ValueError(f"there is no seat {seat!r}: give {hint}")
        named = seats if bot is None else self.seats_of(bot)
        return self._decisions([own for own in named if seat in (None, own)])

    def _decisions(self, seats: Sequence[int]) -> Iterator[Decision]:
        cards = self.cards
        histories = {seat: KnowledgeHistory(seat, self.events, cards) for seat in seats}
        for state, event in self.follow():
            was_asked = len(state.legal_moves) > 1 and state.seat not in state.forfeited
            if was_asked and isinstance(event, Moved) and event.seat in histories:
                yield Decision(state, event, self.players[event.seat], histories[event.seat])

    def opening(self) -> State:
        """The game before its first move. You can play it on, like a decision's `state`."""
        if not MIN_SEATS <= len(self.players) <= MAX_SEATS:
            raise BrokenRules(f"it has {len(self.players)} players, not {MIN_SEATS} to {MAX_SEATS}")
        return State(len(self.players), _RecordedChance(self.events), self.cards)

    def follow(self) -> Iterator[tuple[State, Moved | Forfeited | None]]:
        """Each position with the recorded event that follows it, then the last position with None.

        The same State is changed each time, so copy it to keep it. Raises BadReplay.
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
        """Raise BadReplay unless every event and the result follow from the rules."""
        for _ in self.follow():
            pass


def seats_named(players: Sequence[str], word: str) -> list[int]:
    """Those with exactly that name, or else in any letter case, or else with a part left out."""
    names = [name.casefold() for name in players]
    without_owners = [name.rpartition("/")[2] for name in names]
    without_settings = [re.sub("[@:][^#]*", "", name) for name in names]
    loose = [names, without_owners, without_settings]
    loose += [[re.sub(r" v\d+(?=#|$)", "", name) for name in spelt] for spelt in loose[:2]]
    spellings = [(players, word), *((spelt, word.casefold()) for spelt in loose)]
    for spelt, wanted in spellings:
        if seats := [seat for seat, name in enumerate(spelt) if name == wanted]:
            return seats
    return []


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
    """Gives each outcome as recorded, until the game leaves the record. Then a `Deal` gives them.

    If the record is impossible, it gives a possible outcome, and `follow` reports the difference.
    """

    def __init__(self, events: Sequence[Event]) -> None:
        self._events = [
            Moved(event.seat, event.move) if isinstance(event, Moved) and event.note else event
            for event in _without_forfeits(events)
        ]

    @cached_property
    def _deal(self) -> Deal:
        starts = [event for event in self._events if isinstance(event, RoundStarted)]
        return Deal(derive(0, *(int(card) for s in starts for hand in s.hands for card in hand)))

    def _next(self, state: State) -> Event | None:
        """None if the game has left the record."""
        so_far = _without_forfeits(state.events)
        index = len(so_far)
        on_record = index < len(self._events) and so_far == self._events[:index]
        return self._events[index] if on_record else None

    def shuffle(self, state: State, cards: Sequence[Card]) -> list[Card]:
        if (record := self._next(state)) is None:
            return self._deal.shuffle(state, cards)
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
        if (record := self._next(state)) is None:
            return self._deal.draw_threats(state, threats, count)
        opened = record.threats if isinstance(record, RoundStarted) else ()
        return sorted(threats, key=lambda threat: threat not in opened)[:count]

    def sandstorm(self, state: State, expedition: Sequence[Card]) -> list[Card]:
        if (record := self._next(state)) is None:
            return self._deal.sandstorm(state, expedition)
        lost = record.lost if isinstance(record, ExpeditionEnded) else ()
        possible = len(lost) == 2 and Counter(lost) <= Counter(expedition)
        return list(lost if possible else expedition[:2])


def _without_forfeits(events: Sequence[Event]) -> list[Event]:
    """A forfeit moves no card, so a game that lacks one is still on the record."""
    return [event for event in events if not isinstance(event, Forfeited)]
