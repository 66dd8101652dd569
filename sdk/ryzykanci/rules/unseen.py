"""Where the cards of the hands and the deck can be, for somebody who has not seen them all.

Whenever cards are mixed out of sight (a shuffle, or a hidden card leaving a hand), they go into a
*bag*, and each is replaced by a *share*: one of that bag's things, we do not know which. Bags may
hold shares of earlier bags. A card that shows itself is traced back through them and taken out.
If it can have come by several ways, each way is a layout of its own, weighted by how likely it is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from ryzykanci.rules.cards import Card

T = TypeVar("T")
Pile = tuple[int, ...]
"""Cards, and shares: `SHARE` plus the number of a bag."""

SHARE = 100


class Impossible(ValueError):
    """A card showed itself where no layout has it."""


class Layout(NamedTuple):
    hands: tuple[Pile, ...]
    deck: Pile
    bags: tuple[Pile, ...]


class Unseen:
    """Keeps the `limit` likeliest layouts. Cards outside the bags are the same in all of them."""

    def __init__(self, seat_count: int, limit: int) -> None:
        self.layouts = {Layout(((),) * seat_count, (), ()): 1.0}
        """Each with its weight."""
        self._limit = limit
        self.complete = True
        """False once a layout has been dropped for the limit."""

    def known_hands(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(_faces(hand) for hand in next(iter(self.layouts)).hands)

    def known_deck(self) -> tuple[Card, ...]:
        return _faces(next(iter(self.layouts)).deck)

    def sample(self, random: Random) -> tuple[list[list[Card]], tuple[Card, ...]]:
        """Sorted hands, and the deck."""
        [layout] = random.choices(list(self.layouts), list(self.layouts.values()))
        bags: list[list[Card]] = []

        def drawn(pile: Pile) -> list[Card]:
            return [it if isinstance(it, Card) else bags[it - SHARE].pop() for it in pile]

        for bag in layout.bags:
            bags.append(drawn(bag))
            random.shuffle(bags[-1])
        return [sorted(drawn(hand)) for hand in layout.hands], tuple(drawn(layout.deck))

    # What can happen

    def shuffle_under(self, cards: Sequence[Card]) -> None:
        def change(old: Layout) -> Layout:
            shares = (SHARE + len(old.bags),) * len(cards)
            return Layout(old.hands, old.deck + shares, (*old.bags, tuple(sorted(cards))))

        self._change(change)

    def deal(self, first_seat: int, size: int) -> None:
        def change(old: Layout) -> Layout:
            count = len(old.hands)
            hands = [
                old.deck[(s - first_seat) % count : size * count : count] for s in range(count)
            ]
            return Layout(tuple(map(_plus, hands)), old.deck[size * count :], old.bags)

        self._change(change)

    def add(self, seat: int, *cards: Card) -> None:
        self._change(lambda old: _with_hand(old, seat, _plus(old.hands[seat], *cards)))

    def remove(self, seat: int, *cards: Card) -> None:
        """These cards come out of the hand, face up."""
        for card in cards:
            self._keep(
                (_with_hand(Layout(old.hands, old.deck, bags), seat, rest), weight * chance)
                for old, weight in self.layouts.items()
                for rest, bags, chance in _ways_out(card, old.hands[seat], old.bags)
            )

    def show(self, seat: int, cards: Sequence[Card]) -> None:
        """The whole hand is seen, and stays."""
        self.remove(seat, *cards)
        self.add(seat, *cards)

    def draw(self, seat: int, card: Card) -> None:
        if card is Card.HIDDEN:
            self._change(lambda old: _with_hand(old, seat, _plus(old.hands[seat], old.deck[0])))
            self._change(lambda old: old._replace(deck=old.deck[1:]))
            return
        self._keep(
            (Layout(old.hands, old.deck[1:], bags), weight * chance)
            for old, weight in self.layouts.items()
            for _, bags, chance in _ways_out(card, old.deck[:1], old.bags)
        )
        self.add(seat, card)

    def bury(self, seat: int, card: Card) -> None:
        def bury_any(old: Layout) -> Layout:
            hand = old.hands[seat]
            return _with_hand(old, seat, hand[1:])._replace(deck=old.deck + hand[:1])

        if card is Card.HIDDEN:
            self.mix(seat)
            self._change(bury_any)
        else:
            self.remove(seat, card)
            self._change(lambda old: old._replace(deck=(*old.deck, card)))

    def swap_hands(self, one: int, other: int) -> None:
        self._change(
            lambda old: _with_hand(_with_hand(old, one, old.hands[other]), other, old.hands[one])
        )

    def trade(self, one: int, other: int) -> None:
        """Each gives the other a hidden card that it held before."""

        def change(old: Layout) -> Layout:
            ones, others = old.hands[one], old.hands[other]
            half = _with_hand(old, one, _plus(ones[1:], others[0]))
            return _with_hand(half, other, _plus(others[1:], ones[0]))

        self.mix(one)
        self.mix(other)
        self._change(change)

    def mix(self, seat: int) -> None:
        """Make the things in a hand all alike, so that the first can stand for any."""

        def change(old: Layout) -> Layout:
            hand = old.hands[seat]
            if hand[0] == hand[-1] and hand[0] >= SHARE:
                return old._replace(bags=(*old.bags, ()))  # So that bags are numbered alike.
            shares = (SHARE + len(old.bags),) * len(hand)
            return _with_hand(old, seat, shares)._replace(bags=(*old.bags, hand))

        self._change(change)

    def tidy(self) -> None:
        """Let the layouts merge that differ only by the way in which a share came."""
        self._change(_tidied)

    def _change(self, change: Callable[[Layout], Layout]) -> None:
        self._keep((change(layout), weight) for layout, weight in self.layouts.items())

    def _keep(self, layouts: Iterable[tuple[Layout, float]]) -> None:
        merged: dict[Layout, float] = {}
        for layout, weight in layouts:
            merged[layout] = merged.get(layout, 0) + weight
        if not merged:
            raise Impossible("a card turned up where it cannot have been")
        if len(merged) > self._limit:
            merged = dict(sorted(merged.items(), key=lambda item: -item[1])[: self._limit])
            self.complete = False
        self.layouts = merged


def _ways_out(
    card: Card, pile: Pile, bags: tuple[Pile, ...]
) -> Iterator[tuple[Pile, tuple[Pile, ...], float]]:
    """Each way for a thing in the pile to be this card: what is left, the bags, and the chance."""
    if card in pile:  # If it was really its twin, the same cards are left.
        yield _minus(pile, card), bags, pile.count(card) / len(pile)
        return
    for share in dict.fromkeys(pile):
        if share >= SHARE:
            for bag, others, chance in _ways_out(card, bags[share - SHARE], bags):
                chance *= pile.count(share) / len(pile)
                yield _minus(pile, share), _replaced(others, share - SHARE, bag), chance


def _tidied(layout: Layout) -> Layout:
    """A bag that holds only shares of one other bag says nothing, so its shares become those."""
    same: dict[int, int] = {}

    def renamed(pile: Pile) -> Pile:
        return tuple([same.get(it, it) for it in pile])

    bags = []
    for share, bag in enumerate(layout.bags, SHARE):
        bag = _plus(renamed(bag))
        if bag and bag[0] == bag[-1] and bag[0] >= SHARE:
            same[share], bag = bag[0], ()
        bags.append(bag)
    hands = tuple([_plus(renamed(hand)) for hand in layout.hands])
    return Layout(hands, renamed(layout.deck), tuple(bags))


def _faces(pile: Pile) -> tuple[Card, ...]:
    return tuple(it if isinstance(it, Card) else Card.HIDDEN for it in pile)


def _plus(pile: Pile, *more: int) -> Pile:
    return tuple(sorted(pile + more))


def _minus(pile: Pile, thing: int) -> Pile:
    index = pile.index(thing)
    return pile[:index] + pile[index + 1 :]


def _replaced(things: tuple[T, ...], index: int, thing: T) -> tuple[T, ...]:
    return (*things[:index], thing, *things[index + 1 :])


def _with_hand(layout: Layout, seat: int, hand: Pile) -> Layout:
    return Layout(_replaced(layout.hands, seat, hand), layout.deck, layout.bags)
