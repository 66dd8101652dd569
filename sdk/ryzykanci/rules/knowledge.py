"""What one seat can know from its events, and whole games that agree with it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from random import Random

from ryzykanci.rules import choices
from ryzykanci.rules.cards import STANDARD_DECK, Card, Character
from ryzykanci.rules.chance import Deal
from ryzykanci.rules.choices import Moves
from ryzykanci.rules.events import (
    CardDrawn,
    Event,
    ExpeditionEnded,
    Forfeited,
    HandReceived,
    Moved,
    RoundStarted,
    Stuck,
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
from ryzykanci.rules.state import State, reshuffles_threats
from ryzykanci.rules.threats import Threat
from ryzykanci.rules.unseen import Impossible, Layout, Unseen
from ryzykanci.rules.view import Player, View

_LAYOUTS = 256


class Knowledge:
    """Everything that one seat can deduce from its events, in a game with these `cards`."""

    def __init__(self, cards: Sequence[Card] = STANDARD_DECK) -> None:
        self._cards = cards
        self._events: list[Event] = []
        self._limit = _LAYOUTS
        self._checked: View | None = None
        self._forget()

    @property
    def treasures(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's treasure, by seat, each sorted."""
        return tuple(self._treasures)

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's hand, by seat. A card that this seat cannot be sure of is `Card.HIDDEN`."""
        return self._unseen.known_hands()

    @property
    def deck(self) -> tuple[Card, ...]:
        """The deck, top first. All are `Card.HIDDEN`, except the cards that this seat buried."""
        return self._unseen.known_deck()

    def copy(self) -> "Knowledge":
        """An independent copy, which can observe other events than this one."""
        new = Knowledge.__new__(Knowledge)
        vars(new).update(vars(self))
        new._events, new._discards = self._events.copy(), self._discards.copy()
        new._treasures, new._rows = self._treasures.copy(), [row.copy() for row in self._rows]
        new._unseen = copy(self._unseen)  # It replaces its layouts, and never changes them.
        return new

    __copy__ = copy

    def observe(self, events: Iterable[Event]) -> None:
        """Add the seat's next events. The first event of a game is the start of round 1."""
        unread = list(events)
        if unread and not self._events and not _opens_game(unread[0]):
            raise ValueError(f"a game's events begin with the start of round 1, not: {unread[0]}")
        self._events += unread
        if unread:
            self._checked = None
        while True:
            try:
                for event in unread:
                    self._follow(event)
                return
            except IndexError:
                raise ValueError(f"this cannot follow from the events so far: {event}") from None
            except Impossible:
                if self._unseen.complete:
                    raise
            # The true layout was dropped as unlikely. Start again, and keep more layouts.
            self._limit *= 4
            self._forget()
            unread = self._events

    def sample(self, view: View, moves: Sequence[Move], random: Random) -> State:
        """A random game at this decision that agrees with the view and all observed events.

        Its future random outcomes are drawn from `random` too. Its own `events` start empty.
        """
        if not 0 <= view.seat < len(view.players):
            raise ValueError(f"the view's seat, {view.seat}, is not at its table")
        if self._events and view is not self._checked:
            self._check(view)
        state = State.__new__(State)
        state.seat, state.turn_seat, state.round = view.seat, view.turn_seat, view.round
        state.legal_moves, state.intimidated = tuple(moves), view.intimidated
        state.expeditions = [list(player.expedition) for player in view.players]
        state.active = tuple(seat for seat, player in enumerate(view.players) if player.active)
        state.threats, state.discarded_threats = view.threats, view.discarded_threats
        state.discards, state.forfeited, state.events = view.discards, self._forfeited, []
        state.chance = Deal(random.getrandbits(128))
        if not self._events:
            _deal_unseen(state, view, self._cards, random)
            return state
        state.hands, state.deck = self._unseen.sample(random)
        state.treasures, state.faced_threats = self._treasures.copy(), self._faced
        return state

    def _legal_moves(self, world: State) -> Moves:
        """All legal moves in a sample, found from the last event. With no events, its own."""
        events = (event for event in reversed(self._events) if not isinstance(event, Forfeited))
        hand, row = world.hands[world.seat].copy(), world.expeditions[world.seat]
        match next(events, None):
            case None:
                return world.legal_moves
            case _ if not hand:
                return choices.threats_to_face(world.threats, len(row))
            case CardDrawn():
                return choices.burials(hand)
            case Moved(_, GiveCard()) if self._gift:
                hand.remove(self._gift)
                return choices.returns(hand)
            case Moved(world.seat, PlayCard() as played):
                if effect := world.copy()._start_effect(played):
                    return effect
        return choices.plays(hand, row, world.intimidated)

    def _check(self, view: View) -> None:
        hands, seat = self.hands, view.seat
        if len(view.players) != len(hands):
            raise ValueError(f"the view has {len(view.players)} seats, the events {len(hands)}")
        players = zip(self._rows, hands, self._treasures, strict=True)
        expected = View(
            seat=seat,
            round=self._round,
            turn_seat=self._collector if self._gift else seat,
            hand=hands[seat],
            treasure=self._treasures[seat],
            players=tuple(
                Player(tuple(row), len(hand), len(treasure), other not in self._out)
                for other, (row, hand, treasure) in enumerate(players)
            ),
            threats=tuple(threat for threat in self._opened if threat not in self._faced),
            discarded_threats=self._discarded_threats,
            discards=tuple(sorted(self._discards)),
            deck_size=len(self.deck),
            intimidated=self._intimidated,
        )
        for name, value in vars(expected).items():
            # The events say whose turn it is only while a Collector waits for this seat.
            if getattr(view, name) != value and (name != "turn_seat" or self._gift):
                raise ValueError(
                    f"this view is not the one that follows from the events so far: see its {name}"
                )
        self._checked = view

    def _forget(self, seat_count: int = 0) -> None:
        self._unseen = Unseen(seat_count, self._limit)
        self._treasures: list[tuple[Card, ...]] = [()] * seat_count
        self._rows: list[list[Card]] = [[] for _ in range(seat_count)]
        self._discards = list(self._cards)
        self._round = 0
        self._opened: tuple[Threat, ...] = ()
        self._faced: tuple[Threat, ...] = ()
        self._discarded_threats: tuple[Threat, ...] = ()
        self._intimidated: Character | None = None
        self._out: tuple[int, ...] = ()
        self._forfeited: tuple[int, ...] = ()
        self._collector, self._gift = 0, Card.HIDDEN

    def _follow(self, event: Event) -> None:
        match event:
            case Moved(seat, move):
                self._follow_move(seat, move)
            case RoundStarted():
                self._start_round(event)
            case CardDrawn(seat, card):
                self._unseen.draw(seat, card)
            case HandReceived(seat, cards) if Card.HIDDEN not in cards:
                self._unseen.show(seat, cards)
            case Stuck(seat, cards):
                self._unseen.remove(seat, *cards)
                self._discards += cards
            case ExpeditionEnded(seat, lost, banked):
                self._rows[seat] = []
                self._out += (seat,)
                self._discards += lost
                self._treasures[seat] = tuple(sorted(self._treasures[seat] + banked))
                self._unseen.tidy()
            case Forfeited(seat):
                self._forfeited += (seat,)

    def _start_round(self, event: RoundStarted) -> None:
        if event.round not in (1, self._round + 1):
            raise ValueError(f"round {event.round} cannot start after round {self._round}")
        if event.round == 1:
            self._forget(len(event.hands))
        if event.round == 1 or event.reshuffled:
            self._unseen.shuffle_under(self._discards)
            self._discards = []
        used = tuple(sorted(self._discarded_threats + self._faced))
        self._discarded_threats = () if reshuffles_threats(len(event.hands), used) else used
        self._round, self._opened = event.round, event.threats
        self._faced, self._out, self._intimidated = (), (), None
        self._unseen.deal(event.first_seat, len(event.hands[0]))
        for seat, hand in enumerate(event.hands):
            if Card.HIDDEN not in hand:
                self._unseen.show(seat, hand)

    def _follow_move(self, seat: int, move: Move) -> None:
        unseen, row = self._unseen, self._rows[seat]
        match move:
            case PlayCard(card, side):
                unseen.remove(seat, card)
                row.insert(0 if side is Side.LEFT else len(row), card)
            case SwapHands(target):
                unseen.swap_hands(seat, target)
            case TakeBack(position):
                unseen.add(seat, row.pop(position))
            case SwapCards(here, target, there):
                theirs = self._rows[target]
                row[here], theirs[there] = theirs[there], row[here]
            case BuryCard(card):
                unseen.bury(seat, card)
            case GiveCard(_, Card.HIDDEN):
                self._collector = seat
                unseen.mix(seat)  # The card moves at the ReturnCard, which must be another card.
            case GiveCard(target, card):
                self._collector, self._gift = seat, card
                unseen.remove(seat, card)
                unseen.add(target, card)
            case ReturnCard(Card.HIDDEN):
                unseen.trade(self._collector, seat)
            case ReturnCard(card):
                unseen.remove(seat, self._gift, card)  # If the two are equal, the seat held both.
                unseen.add(seat, self._gift)
                unseen.add(self._collector, card)
                self._gift = Card.HIDDEN
            case Intimidate(character):
                self._intimidated = character
            case FaceThreat(threat):
                self._faced += (threat,)


def for_sampling(
    knowledge: Knowledge, view: View, moves: Sequence[Move], random: Random
) -> tuple[State, dict[Layout, float]]:
    """What the simulator needs to draw samples itself. Not a method, since it is not public.

    That is one sample with all its legal moves, and the weighted layouts of the hidden cards.
    """
    world = knowledge.sample(view, moves, random)
    world.legal_moves = knowledge._legal_moves(world)
    return world, knowledge._unseen.layouts if knowledge.hands else {}


def _opens_game(event: Event) -> bool:
    return isinstance(event, RoundStarted) and event.round == 1


def _deal_unseen(state: State, view: View, cards: Sequence[Card], random: Random) -> None:
    """Fill in all that the view does not show, the others' treasure too."""
    seen = [*view.hand, *view.treasure, *view.discards]
    seen += [card for player in view.players for card in player.expedition]
    rest = list((Counter(cards) - Counter(seen)).elements())
    random.shuffle(rest)

    def dealt(seat: int, own: Sequence[Card], size: int) -> list[Card]:
        if seat != view.seat and size > len(rest):
            raise ValueError("this view holds more cards than the deck has")
        return list(own) if seat == view.seat else sorted(rest.pop() for _ in range(size))

    players = list(enumerate(view.players))
    state.hands = [dealt(seat, view.hand, p.hand_size) for seat, p in players]
    state.treasures = [tuple(dealt(seat, view.treasure, p.treasure_size)) for seat, p in players]
    if view.deck_size > len(rest):
        raise ValueError("this view holds more cards than the deck has")
    state.deck = tuple(rest[: view.deck_size])
    closed = [threat for threat in Threat if threat not in view.threats + view.discarded_threats]
    state.faced_threats = tuple(random.sample(closed, len(players) - len(state.active)))
