"""A game as a list of steps: the table after each move, and the words that go with it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ryzykanci import (
    Card,
    Event,
    ExpeditionEnded,
    FaceThreat,
    Forfeited,
    HandReceived,
    Moved,
    PlayCard,
    RoundStarted,
    Side,
    State,
    Stuck,
    SwapCards,
    Threat,
    score,
)
from ryzykanci_referee.match.narrator import Narrator
from ryzykanci_referee.text import printable

THREATS = {int(threat): threat.description for threat in Threat}
_score = lru_cache(maxsize=256)(score)


@dataclass(frozen=True)
class Middle:
    """What lies between the players."""

    round: int
    threats: tuple[int, ...]
    faced: tuple[int, ...]
    intimidated: int | None
    deck: int
    discards: tuple[int, ...]


@dataclass(frozen=True)
class Place:
    """One seat's part of the table. A card that may not be seen is 0."""

    row: tuple[int, ...]
    """An expedition that has ended stays on show until the round ends."""
    hand: tuple[int, ...]
    treasure: tuple[int, ...]
    score: int
    """Every card is banked in plain sight, so this is no secret."""
    threat: int | None
    """The one that it has faced in this round."""
    lost: tuple[int, ...]
    """The positions in the row that the threat took."""
    stuck: tuple[int, ...]
    """The hand that it could not play, until it has faced a threat."""
    new_in_row: tuple[int, ...]
    new_in_hand: tuple[int, ...]
    forfeited: bool


@dataclass(frozen=True)
class Telling:
    actor: int | None
    """None for a deal."""
    lines: tuple[str, ...]
    note: str


@dataclass(frozen=True)
class Step:
    told: Telling
    middle: Middle
    places: tuple[Place, ...]


@dataclass(frozen=True)
class _Ended:
    row: tuple[Card, ...]
    threat: Threat | None = None
    lost: tuple[int, ...] = ()


class Chronicle:
    """Follows a game from its opening. `steps` has a list for each viewer: a seat, or None for
    someone who sees every hand. Notes and forfeits' details are told only of `private_seats`."""

    def __init__(
        self,
        opening: State,
        names: Sequence[str],
        viewers: Iterable[int | None],
        private_seats: Collection[int] = (),
    ) -> None:
        self._narrators = {seat: Narrator(opening.copy(), names, seat) for seat in viewers}
        self.steps: dict[int | None, list[Step]] = {seat: [] for seat in self._narrators}
        self._state, self._private_seats = opening, private_seats
        self._ended: dict[int, _Ended] = {}
        self._stuck: dict[int, tuple[Card, ...]] = {}
        self._hands = opening.hands
        """As the last step showed them."""
        self._told = 0

    def catch_up(self, events: Sequence[Event]) -> None:
        """`events` are all of the game's so far."""
        groups: list[list[Event]] = []
        for event in events[self._told :]:
            if isinstance(event, RoundStarted | Moved | Forfeited):
                groups.append([])
            groups[-1].append(event)
        self._told = len(events)
        for group in groups:
            self._add(group)

    def _add(self, events: Sequence[Event]) -> None:
        cause = events[0]
        new_in_rows = self._new_in_rows(cause)
        state = self._carry_out(events)
        self._stuck |= {event.seat: event.cards for event in events if isinstance(event, Stuck)}
        middle = Middle(
            state.round,
            tuple(sorted(state.threats + state.faced_threats)),
            state.faced_threats,
            state.intimidated,
            len(state.deck),
            state.discards,
        )
        seats = range(state.seat_count)
        face_up, face_down = (
            [self._place(state, s, seen, events, new_in_rows.get(s, ())) for s in seats]
            for seen in (True, False)
        )
        self._hands = [hand.copy() for hand in state.hands]
        actor = None if isinstance(cause, RoundStarted) else cause.seat
        for viewer, narrator in self._narrators.items():
            lines = tuple(line for event in events for line in narrator.tell(event))
            private = actor in self._private_seats and viewer in (None, actor)
            told = Telling(actor, lines, _aside(cause) if private else "")
            places = tuple(face_up[s] if viewer in (None, s) else face_down[s] for s in seats)
            self.steps[viewer].append(Step(told, middle, places))

    def _carry_out(self, events: Sequence[Event]) -> State:
        """The position to show after these events."""
        state = self._state
        match events:
            case [RoundStarted(), *_]:
                self._ended.clear()
                self._hands = state.hands
            case [Forfeited(seat, fault), *_]:
                state.forfeit(seat, fault)
            case [Moved(seat, FaceThreat() as move), ExpeditionEnded(_, lost), *_]:
                row = tuple(state.expeditions[seat])
                self._ended[seat] = _Ended(row, move.threat, lost_positions(row, lost, move))
                self._stuck.pop(seat, None)
                before = state.copy()
                state.apply(move)
                if state.round > before.round:
                    # The rules have dealt again already, which is a step of its own here.
                    before.treasures = state.treasures
                    before.discards = tuple(sorted(before.discards + lost))
                    before.threats, before.faced_threats = (), (*before.faced_threats, move.threat)
                    return before
            case [Moved(_, move), *_]:
                state.apply(move)
        return state

    def _new_in_rows(self, cause: Event) -> dict[int, tuple[int, ...]]:
        match cause:
            case Moved(seat, PlayCard(_, side)):
                return {seat: (0 if side is Side.LEFT else len(self._state.expeditions[seat]),)}
            case Moved(seat, SwapCards(position, target, target_position)):
                return {seat: (position,), target: (target_position,)}
        return {}

    def _place(
        self,
        state: State,
        seat: int,
        seen: bool,
        events: Sequence[Event],
        new_in_row: tuple[int, ...],
    ) -> Place:
        def shown(cards: Sequence[Card]) -> tuple[Card, ...]:
            return tuple(cards) if seen else (Card.HIDDEN,) * len(cards)

        ended = self._ended.get(seat) or _Ended(tuple(state.expeditions[seat]))
        hand = shown(state.hands[seat])
        swapped = any(isinstance(event, HandReceived) and event.seat == seat for event in events)
        return Place(
            row=ended.row,
            hand=hand,
            treasure=shown(state.treasures[seat]),
            score=_score(state.treasures[seat]),
            threat=ended.threat,
            lost=ended.lost,
            stuck=self._stuck.get(seat, ()),
            new_in_row=new_in_row,
            new_in_hand=_newcomers(hand, () if swapped else shown(self._hands[seat])),
            forfeited=seat in state.forfeited,
        )


def lost_positions(row: Sequence[Card], lost: Iterable[Card], move: FaceThreat) -> tuple[int, ...]:
    """Where the lost cards lay. Of two equal cards, it is the one that the threat reaches."""
    order = [*range(move.position, len(row))]
    if move.threat is Threat.TRAP:
        order.sort(key=lambda position: 0 < position < len(row) - 1)
    positions: list[int] = []
    for card in lost:
        positions.append(next(p for p in order if row[p] is card and p not in positions))
    return tuple(sorted(positions))


def _newcomers(hand: tuple[Card, ...], before: tuple[Card, ...]) -> tuple[int, ...]:
    if hand == before:
        return ()
    left = Counter(before)
    positions = []
    for position, card in enumerate(hand):
        left[card] -= 1
        if left[card] < 0:
            positions.append(position)
    return tuple(positions)


def _aside(event: Event) -> str:
    if isinstance(event, Moved):
        return printable(event.note)
    return printable(event.detail) if isinstance(event, Forfeited) else ""
