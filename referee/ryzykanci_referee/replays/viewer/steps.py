"""A game as a list of steps: the table after each move, and the words that go with it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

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
from ryzykanci.rules.events import seen_by
from ryzykanci_referee.replays.narrator import event_lines
from ryzykanci_referee.text import printable

THREATS = {int(threat): threat.description for threat in Threat}
_BACK = (Card.HIDDEN,)
_STARTS_STEP = (RoundStarted, Moved, Forfeited)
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
    """An expedition that has ended stays visible until the round ends."""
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
class Caption:
    actor: int | None
    """None for a deal."""
    lines: tuple[str, ...]
    note: str


@dataclass(frozen=True)
class Step:
    told: Caption
    middle: Middle
    places: tuple[Place, ...]


@dataclass(frozen=True)
class _Ended:
    row: tuple[Card, ...]
    threat: Threat
    lost: tuple[int, ...]


_Sides = tuple[Place, Place]
"""For those who may see the seat's cards, and for those who may not."""


class Chronicle:
    """Follows a game from its opening. `steps` has a list for each viewer: a seat, or None for
    someone who sees every hand. Notes and forfeits' details are shown only for `private_seats`."""

    def __init__(
        self,
        opening: State,
        names: Sequence[str],
        viewers: Iterable[int | None],
        private_seats: Collection[int] = (),
    ) -> None:
        self.steps: dict[int | None, list[Step]] = {seat: [] for seat in viewers}
        self._state, self._names, self._private_seats = opening, names, private_seats
        self._ended: dict[int, _Ended] = {}
        self._stuck: dict[int, tuple[Card, ...]] = {}
        self._hands: list[tuple[Card, ...]] = []
        """As the last step showed them."""
        self._told = 0
        # Most of a step is as it was in the last, and is then the same object.
        self._middle, self._caption = cache(Middle), cache(Caption)
        self._both_sides = cache(_both_sides)

    def catch_up(self, events: Sequence[Event]) -> None:
        """`events` are all of the game's so far."""
        groups: list[list[Event]] = []
        for event in events[self._told :]:
            if isinstance(event, _STARTS_STEP):
                groups.append([])
            groups[-1].append(event)
        self._told = len(events)
        for group in groups:
            self._add(group)

    def _add(self, events: Sequence[Event]) -> None:
        cause = events[0]
        new_in_rows, captions = self._new_in_rows(cause), self._captions(events)
        state = self._apply(events)
        self._stuck |= {event.seat: event.cards for event in events if isinstance(event, Stuck)}
        swapped = [event.seat for event in events if isinstance(event, HandReceived)]
        middle = self._middle(
            state.round,
            tuple(sorted(state.threats + state.faced_threats)),
            state.faced_threats,
            state.intimidated,
            len(state.deck),
            state.discards,
        )
        seats = range(state.seat_count)
        sides = [self._place(state, s, new_in_rows.get(s, ()), s in swapped) for s in seats]
        face_up, face_down = zip(*sides, strict=True)
        self._hands = list(map(tuple, state.hands))
        for viewer, steps in self.steps.items():
            places = face_up
            if viewer is not None:
                places = (*face_down[:viewer], face_up[viewer], *face_down[viewer + 1 :])
            steps.append(Step(captions[viewer], middle, places))

    def _captions(self, events: Sequence[Event]) -> dict[int | None, Caption]:
        """By viewer. Most events hide nothing, and so are put into words only once."""
        state, names, cause = self._state, self._names, events[0]
        actor = None if isinstance(cause, RoundStarted) else cause.seat
        private_note = _private_note(cause) if actor in self._private_seats else ""
        whole = [event_lines(event, state, names) for event in events]
        captions = {}
        for viewer in self.steps:
            lines: list[str] = []
            for event, all_of_it in zip(events, whole, strict=True):
                seen = event if viewer is None else seen_by(viewer, event, state.turn_seat)
                lines += all_of_it if seen is event else event_lines(seen, state, names)
            note = private_note if viewer in (None, actor) else ""
            captions[viewer] = self._caption(actor, tuple(lines), note)
        return captions

    def _apply(self, events: Sequence[Event]) -> State:
        """The position to show after these events."""
        state = self._state
        match events:
            case [RoundStarted(), *_]:
                self._ended.clear()
                self._hands = list(map(tuple, state.hands))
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

    def _place(self, state: State, seat: int, new_in_row: tuple[int, ...], swapped: bool) -> _Sides:
        hand, ended = tuple(state.hands[seat]), self._ended.get(seat)
        return self._both_sides(
            ended.row if ended else tuple(state.expeditions[seat]),
            hand,
            () if swapped else self._hands[seat],
            state.treasures[seat],
            ended,
            self._stuck.get(seat, ()),
            new_in_row,
            seat in state.forfeited,
        )


def step_numbers(events: Sequence[Event]) -> list[int]:
    """For each event of a game, the step that shows it."""
    return [count - 1 for count in accumulate(isinstance(e, _STARTS_STEP) for e in events)]


def _both_sides(
    row: tuple[Card, ...],
    hand: tuple[Card, ...],
    hand_before: tuple[Card, ...],
    treasure: tuple[Card, ...],
    ended: _Ended | None,
    stuck: tuple[Card, ...],
    new_in_row: tuple[int, ...],
    forfeited: bool,
) -> _Sides:
    def place(hand: tuple[Card, ...], pile: tuple[Card, ...], new: tuple[int, ...]) -> Place:
        threat, lost = (ended.threat, ended.lost) if ended else (None, ())
        points = _score(treasure)
        return Place(row, hand, pile, points, threat, lost, stuck, new_in_row, new, forfeited)

    return (
        place(hand, treasure, _new_positions(hand, hand_before)),
        place(_BACK * len(hand), _BACK * len(treasure), tuple(range(len(hand_before), len(hand)))),
    )


def lost_positions(row: Sequence[Card], lost: Iterable[Card], move: FaceThreat) -> tuple[int, ...]:
    """The positions of the lost cards. Of two equal cards, the one that the threat takes."""
    order = [*range(move.position, len(row))]
    if move.threat is Threat.TRAP:
        order.sort(key=lambda position: 0 < position < len(row) - 1)
    positions: list[int] = []
    for card in lost:
        positions.append(next(p for p in order if row[p] is card and p not in positions))
    return tuple(sorted(positions))


def _new_positions(hand: tuple[Card, ...], before: tuple[Card, ...]) -> tuple[int, ...]:
    if hand == before:
        return ()
    return tuple(
        [n for n, card in enumerate(hand) if hand[: n + 1].count(card) > before.count(card)]
    )


def _private_note(event: Event) -> str:
    if isinstance(event, Moved):
        return printable(event.note)
    return printable(event.detail) if isinstance(event, Forfeited) else ""
