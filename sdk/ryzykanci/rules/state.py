"""A whole game, with nothing hidden, stopped at a choice."""

from bisect import insort
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from random import Random
from typing import Any

from ryzykanci.rules import choices
from ryzykanci.rules.cards import STANDARD_DECK, Card, Character, check_deck
from ryzykanci.rules.chance import Chance, Deal
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS, Moves
from ryzykanci.rules.events import (
    CardDrawn,
    Event,
    ExpeditionEnded,
    Fault,
    Forfeited,
    HandReceived,
    Moved,
    RoundStarted,
    Stuck,
    history_seen_by,
)
from ryzykanci.rules.moves import (
    BuryCard,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    Side,
    SwapCards,
    SwapHands,
    TakeBack,
)
from ryzykanci.rules.scoring import GameResult, game_result
from ryzykanci.rules.threats import Threat
from ryzykanci.rules.view import Player, View

ROUNDS = 3


class IllegalMove(ValueError):
    """A move that the rules do not allow now."""


def hand_size(seat_count: int, cards_left: int) -> int:
    """How many cards each player is dealt."""
    return min(9 if seat_count == 2 else 6, cards_left // seat_count)


def reshuffles_threats(seat_count: int, used: Sequence[Threat]) -> bool:
    """Whether too few threats are unused for a new round, so that the used ones go back."""
    return len(_THREATS) - len(used) < seat_count


class State:
    """A game between `seat_count` players, with nothing hidden, waiting for the next move.

    `chance` is a seed, or an object that decides each random outcome. Read the attributes freely,
    but change them only through `apply` and `forfeit`.
    """

    __slots__ = (
        "active",
        "chance",
        "deck",
        "discarded_threats",
        "discards",
        "events",
        "expeditions",
        "faced_threats",
        "forfeited",
        "hands",
        "intimidated",
        "legal_moves",
        "round",
        "seat",
        "threats",
        "treasures",
        "turn_seat",
    )

    seat: int
    """Who chooses now."""
    turn_seat: int
    """Whose turn it is: `seat`, unless that one is answering a Collector."""
    legal_moves: Moves
    """One or more, all of one kind. Empty once the game is over."""
    round: int
    hands: list[list[Card]]
    """By seat, each sorted."""
    expeditions: list[list[Card]]
    """By seat, each left to right."""
    treasures: list[tuple[Card, ...]]
    """By seat, each sorted."""
    active: tuple[int, ...]
    """The seats that have not faced a threat in this round."""
    intimidated: Character | None
    deck: tuple[Card, ...]
    """Top first."""
    discards: tuple[Card, ...]
    threats: tuple[Threat, ...]
    """Still open."""
    faced_threats: tuple[Threat, ...]
    """Used in this round."""
    discarded_threats: tuple[Threat, ...]
    """Used in earlier rounds and not shuffled back."""
    forfeited: tuple[int, ...]
    events: list[Event]
    chance: Chance

    def __init__(
        self, seat_count: int, chance: int | Chance, cards: Sequence[Card] = STANDARD_DECK
    ) -> None:
        if not MIN_SEATS <= seat_count <= MAX_SEATS:
            raise ValueError(f"a game has {MIN_SEATS} to {MAX_SEATS} players, not {seat_count}")
        self.chance = Deal(chance) if isinstance(chance, int) else chance
        self.round = 0
        self.treasures = [()] * seat_count
        self.deck = self.faced_threats = self.discarded_threats = self.forfeited = ()
        self.discards = _sorted_deck(tuple(cards))
        self.events = []
        self._start_round(first_seat=0)

    @property
    def seat_count(self) -> int:
        """How many players there are."""
        return len(self.treasures)

    @property
    def is_over(self) -> bool:
        """Whether the last round has ended."""
        return not self.legal_moves

    def copy(self) -> "State":
        """An independent copy of this game, with the same future random outcomes."""
        new = State.__new__(State)
        new.seat, new.turn_seat, new.round = self.seat, self.turn_seat, self.round
        new.legal_moves, new.chance = self.legal_moves, self.chance
        new.active, new.intimidated = self.active, self.intimidated
        new.deck, new.discards, new.forfeited = self.deck, self.discards, self.forfeited
        new.threats, new.faced_threats = self.threats, self.faced_threats
        new.discarded_threats = self.discarded_threats
        new.hands = [hand.copy() for hand in self.hands]
        new.expeditions = [row.copy() for row in self.expeditions]
        new.treasures, new.events = self.treasures.copy(), self.events.copy()
        return new

    __copy__ = copy

    def apply(self, move: Move) -> None:
        """Make a move and go on to the next choice. An illegal move raises IllegalMove."""
        if move not in self.legal_moves:
            if not isinstance(move, Move):
                raise TypeError(f"{move!r} is not a move")
            why = "the game is over" if self.is_over else f"seat {self.seat} may not do that now"
            raise IllegalMove(f"cannot {move}: {why}")
        self.events.append(_moved(self.seat, move))
        _APPLY[type(move)](self, move)

    def play_out(self, random: Random, last_round: int = ROUNDS) -> None:
        """Make random moves for everyone until `last_round` is over."""
        lot = random.random
        while (moves := self.legal_moves) and self.round <= last_round:
            move = moves[int(lot() * len(moves))]
            self.events.append(_moved(self.seat, move))
            _APPLY[type(move)](self, move)

    def forfeit(self, seat: int, fault: Fault, detail: str = "") -> None:
        """Give a seat the last place. The game goes on, and its moves must still be made."""
        if self.is_over or seat in self.forfeited or not 0 <= seat < self.seat_count:
            raise IllegalMove(f"seat {seat} has no game to forfeit")
        self.forfeited += (seat,)
        self.events.append(Forfeited(seat, fault, detail))

    def result(self) -> GameResult:
        """Scores and places. Before the end of the game, they count the treasure banked so far."""
        return game_result(self.treasures, self.forfeited)

    def view(self, seat: int) -> View:
        """What a seat may see of the table."""
        if not 0 <= seat < self.seat_count:
            raise ValueError(f"there is no seat {seat}")
        players = tuple(
            Player(tuple(row), len(self.hands[s]), len(self.treasures[s]), s in self.active)
            for s, row in enumerate(self.expeditions)
        )
        return View(
            seat=seat,
            round=self.round,
            turn_seat=self.turn_seat,
            hand=tuple(self.hands[seat]),
            treasure=self.treasures[seat],
            players=players,
            threats=self.threats,
            discarded_threats=self.discarded_threats,
            discards=self.discards,
            deck_size=len(self.deck),
            intimidated=self.intimidated,
        )

    def history(self, seat: int, start: int = 0) -> list[Event]:
        """The events so far, from number `start` on, as a seat may see them."""
        # Who may see a returned card follows from the move before it.
        first = max(0, start - 1)
        while 0 < first < len(self.events) and not isinstance(self.events[first], Moved):
            first -= 1
        return history_seen_by(seat, self.events[first:])[start - first :]

    # Rounds and turns

    def _start_round(self, first_seat: int) -> None:
        seat_count = self.seat_count
        self.round += 1
        self.seat = self.turn_seat = first_seat
        self._open_threats()
        short = len(self.deck) < seat_count * hand_size(seat_count, len(STANDARD_DECK))
        if short:
            self.deck += tuple(self.chance.shuffle(self, self.discards))
            self.discards = ()
        dealt = seat_count * hand_size(seat_count, len(self.deck))
        self.hands = [
            sorted(self.deck[(seat - first_seat) % seat_count : dealt : seat_count])
            for seat in range(seat_count)
        ]
        self.deck = self.deck[dealt:]
        self.expeditions = [[] for _ in range(seat_count)]
        self.active = tuple(range(seat_count))
        self.intimidated = None
        hands = tuple(map(tuple, self.hands))
        reshuffled = short and self.round > 1
        self.events.append(
            RoundStarted(self.round, first_seat, self.threats, hands, self.deck, reshuffled)
        )
        self._start_turn(first_seat)

    def _open_threats(self) -> None:
        count = self.seat_count
        used = tuple(sorted(self.discarded_threats + self.faced_threats))
        unused = [threat for threat in _THREATS if threat not in used]
        if reshuffles_threats(count, used):
            opened = unused + self.chance.draw_threats(self, used, count - len(unused))
            used = ()
        else:
            opened = self.chance.draw_threats(self, unused, count)
        self.threats, self.faced_threats, self.discarded_threats = tuple(sorted(opened)), (), used

    def _start_turn(self, seat: int) -> None:
        self.seat = self.turn_seat = seat
        hand = self.hands[seat]
        self.legal_moves = choices.plays(hand, self.expeditions[seat], self.intimidated)
        if not self.legal_moves:
            self.events.append(Stuck(seat, tuple(hand)))
            self._discard(hand)
            hand.clear()
            self._offer_threats()

    def _end_turn(self) -> None:
        self._start_turn(_next_active(self.active, self.turn_seat))

    def _offer_threats(self) -> None:
        self.legal_moves = choices.threats_to_face(self.threats, len(self.expeditions[self.seat]))

    def _discard(self, cards: Sequence[Card]) -> None:
        self.discards = tuple(sorted((*self.discards, *cards)))

    # Moves

    def _play_card(self, move: PlayCard) -> None:
        hand, row = self.hands[self.seat], self.expeditions[self.seat]
        hand.remove(move.card)
        if move.side is _LEFT:
            row.insert(0, move.card)
        else:
            row.append(move.card)
        if not hand:
            self._offer_threats()
            return
        self.legal_moves = self._start_effect(move)
        if not self.legal_moves:
            self._end_turn()

    def _start_effect(self, played: PlayCard) -> Moves:
        """The choices that the effect of the card just played offers."""
        seat, character = self.seat, played.card.character
        if character is _ADVENTURER:
            return choices.hand_swaps(_without(self.active, seat))
        if character is _GUIDE:
            return choices.take_backs(self._earlier_positions(played))
        if character is _AERONAUT:
            rows = [(s, len(self.expeditions[s])) for s in _without(self.active, seat)]
            return choices.card_swaps(self._earlier_positions(played), rows)
        if character is _PROFESSOR and self.deck:
            card, self.deck = self.deck[0], self.deck[1:]
            insort(self.hands[seat], card)
            self.events.append(CardDrawn(seat, card))
            return choices.burials(self.hands[seat])
        if character is _COLLECTOR:
            return choices.gifts(self.hands[seat], _without(self.active, seat))
        if character is _HUNTER:
            return choices.INTIMIDATIONS
        return ()

    def _earlier_positions(self, played: PlayCard) -> range:
        """The positions in the row of the cards that were there before this one."""
        size = len(self.expeditions[self.seat])
        return range(1, size) if played.side is _LEFT else range(size - 1)

    def _swap_hands(self, move: SwapHands) -> None:
        hands, seat, target = self.hands, self.seat, move.target_seat
        hands[seat], hands[target] = hands[target], hands[seat]
        self.events.append(HandReceived(seat, tuple(hands[seat])))
        self.events.append(HandReceived(target, tuple(hands[target])))
        self._end_turn()

    def _take_back(self, move: TakeBack) -> None:
        insort(self.hands[self.seat], self.expeditions[self.seat].pop(move.position))
        self._end_turn()

    def _swap_cards(self, move: SwapCards) -> None:
        mine, theirs = self.expeditions[self.seat], self.expeditions[move.target_seat]
        here, there = move.position, move.target_position
        mine[here], theirs[there] = theirs[there], mine[here]
        self._end_turn()

    def _bury_card(self, move: BuryCard) -> None:
        self.hands[self.seat].remove(move.card)
        self.deck += (move.card,)
        self._end_turn()

    def _give_card(self, move: GiveCard) -> None:
        self.hands[self.seat].remove(move.card)
        self.seat = move.target_seat
        self.legal_moves = choices.returns(self.hands[self.seat])
        insort(self.hands[self.seat], move.card)

    def _return_card(self, move: ReturnCard) -> None:
        self.hands[self.seat].remove(move.card)
        insort(self.hands[self.turn_seat], move.card)
        self._end_turn()

    def _intimidate(self, move: Intimidate) -> None:
        self.intimidated = move.character
        self._end_turn()

    def _face_threat(self, move: FaceThreat) -> None:
        seat, threat = self.seat, move.threat
        row = self.expeditions[seat]
        if threat is _SANDSTORM and len(row) > 2:
            lost = self.chance.sandstorm(self, row)
        else:
            lost = threat.takes(row, move.position)
        for card in lost:
            row.remove(card)
        self.events.append(ExpeditionEnded(seat, tuple(sorted(lost)), tuple(sorted(row))))
        self._discard(lost)
        self.treasures[seat] = tuple(sorted((*self.treasures[seat], *row)))
        row.clear()
        self.threats = tuple([other for other in self.threats if other is not threat])
        self.faced_threats += (threat,)
        self.active = _without(self.active, seat)
        if self.active:
            self._end_turn()
        elif self.round < ROUNDS:
            self._start_round((seat + 1) % self.seat_count)
        else:
            self.legal_moves = ()


_APPLY: dict[type, Callable[[State, Any], None]] = {
    PlayCard: State._play_card,
    SwapHands: State._swap_hands,
    TakeBack: State._take_back,
    SwapCards: State._swap_cards,
    BuryCard: State._bury_card,
    GiveCard: State._give_card,
    ReturnCard: State._return_card,
    Intimidate: State._intimidate,
    FaceThreat: State._face_threat,
}

# Looking up an enum's member is slow enough to show in a profile.
_, _ADVENTURER, _GUIDE, _AERONAUT, _PROFESSOR, _COLLECTOR, _HUNTER = Character
_LEFT, _SANDSTORM, _THREATS = Side.LEFT, Threat.SANDSTORM, tuple(Threat)


@cache
def _moved(seat: int, move: Move) -> Moved:
    return Moved(seat, move)


@cache
def _without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(other for other in seats if other != seat)


@cache
def _next_active(active: tuple[int, ...], seat: int) -> int:
    return next((other for other in active if other > seat), active[0])


@lru_cache(maxsize=8)
def _sorted_deck(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    check_deck(cards)
    return tuple(sorted(cards))
