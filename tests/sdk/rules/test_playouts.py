"""Properties of whole games, at every player count."""

import random
from collections import Counter
from dataclasses import fields, is_dataclass
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from positions import SEAT_COUNTS, all_cards, finish, playout
from ryzykanci import (
    BuryCard,
    Card,
    CardDrawn,
    GiveCard,
    HandReceived,
    Moved,
    ReturnCard,
    RoundStarted,
    State,
)
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import Deal
from ryzykanci.rules.events import history_seen_by

pytestmark = pytest.mark.parametrize("seat_count", SEAT_COUNTS)

SEEDS = st.integers(0, 2**64)


def games(count):
    seeded = settings(max_examples=count, derandomize=True, database=None, deadline=None)
    return lambda test: seeded(given(deal=SEEDS, moves=SEEDS)(test))


def leaves(value):
    """Every card, number and word in an event or a view, in order."""
    if is_dataclass(value):
        yield type(value)
        for field in fields(value):
            yield from leaves(getattr(value, field.name))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def cards_in(value):
    return [leaf for leaf in leaves(value) if isinstance(leaf, Card)]


@games(20)
def test_the_63_cards_are_conserved(seat_count, deal, moves):
    deck = Counter(STANDARD_DECK)
    for state in playout(State(seat_count, deal), moves):
        assert all_cards(state) == deck


@games(50)
def test_games_end_with_every_card_put_away(seat_count, deal, moves):
    # A round has at most 30 cards and 9 Guides' returns to play, 3 choices each, and 5 threats.
    longest = 3 * (39 * 3 + 5)
    *_, state = islice(playout(State(seat_count, deal), moves), longest + 1)
    assert state.is_over
    assert (state.round, state.active, state.threats) == (3, (), ())
    assert not any(state.hands + state.expeditions)


def audiences(event, collector, everyone):
    """For each card in an event, in order, the seats that may see it."""
    match event:
        case RoundStarted():
            holders = [{seat} for seat, hand in enumerate(event.hands) for _ in hand]
            return holders + [set()] * len(event.deck)
        case CardDrawn() | HandReceived() | Moved(move=BuryCard()):
            seats = {event.seat}
        case Moved(move=GiveCard()):
            seats = {event.seat, event.move.target_seat}
        case Moved(move=ReturnCard()):
            seats = {event.seat, collector}
        case _:
            seats = everyone
    return [seats] * len(cards_in(event))


@games(10)
def test_events_hide_the_secret_cards_and_nothing_else(seat_count, deal, moves):
    events = finish(State(seat_count, deal), moves).events
    everyone = set(range(seat_count))
    for seat in everyone:
        collector = None
        for event, seen in zip(events, history_seen_by(seat, events), strict=True):
            if isinstance(event, Moved) and isinstance(event.move, GiveCard):
                collector = event.seat
            audience = iter(audiences(event, collector, everyone))
            assert list(leaves(seen)) == [
                Card.HIDDEN if isinstance(leaf, Card) and seat not in next(audience) else leaf
                for leaf in leaves(event)
            ]


@games(4)
def test_a_view_holds_exactly_the_cards_that_its_seat_may_see(seat_count, deal, moves):
    for step, state in enumerate(playout(State(seat_count, deal), moves)):
        seat = step % seat_count
        visible = [state.hands[seat], state.treasures[seat], state.expeditions, state.discards]
        assert sorted(cards_in(state.view(seat))) == sorted(cards_in(visible))


@games(4)
def test_permuting_the_hidden_cards_does_not_change_a_view(seat_count, deal, moves):
    rng = random.Random(moves)
    for state in playout(State(seat_count, deal), moves):
        seat = rng.randrange(seat_count)
        others = [other for other in range(seat_count) if other != seat]
        hidden = [*state.deck, *(c for s in others for c in (*state.hands[s], *state.treasures[s]))]
        rng.shuffle(hidden)
        cards, twin = iter(hidden), state.copy()
        for other in others:
            twin.hands[other] = sorted(islice(cards, len(state.hands[other])))
            twin.treasures[other] = tuple(sorted(islice(cards, len(state.treasures[other]))))
        twin.deck, twin.chance = tuple(cards), Deal(deal + 1)
        assert twin.view(seat) == state.view(seat)


class Relabelled(Deal):
    """A seed's luck, with some cards of the first deal changing places."""

    def __init__(self, seed, swaps):
        super().__init__(seed)
        self.swaps = swaps

    def shuffle(self, state, cards):
        return [self.swaps.get(card, card) for card in super().shuffle(state, cards)]


@games(20)
def test_permuting_unseen_cards_does_not_change_what_a_seat_has_seen(seat_count, deal, moves):
    rng = random.Random(moves)
    seat = rng.randrange(seat_count)
    state = State(seat_count, deal)
    for _ in range(rng.randrange(1, 12)):
        if state.round == 1:
            state.apply(rng.choice(state.legal_moves))
    everyone, known, collector = set(range(seat_count)), set(), None
    for event in state.events:
        if isinstance(event, Moved) and isinstance(event.move, GiveCard):
            collector = event.seat
        shown = zip(cards_in(event), audiences(event, collector, everyone), strict=True)
        known.update(card for card, audience in shown if seat in audience)

    # Cards of one character can change places without making any move illegal. Maps have twins.
    swaps = {}
    for first in range(0, 63, 9):
        unseen = [card for card in STANDARD_DECK[first : first + 7] if card not in known]
        swaps.update(zip(unseen, unseen[1:] + unseen[:1], strict=True))
    twin = State(seat_count, Relabelled(deal, swaps))
    for event in state.events:
        if isinstance(event, Moved):
            values = vars(event.move).values()
            swapped = [swaps.get(v, v) if isinstance(v, Card) else v for v in values]
            twin.apply(type(event.move)(*swapped))

    assert twin.events != state.events
    assert history_seen_by(seat, twin.events) == history_seen_by(seat, state.events)
    assert twin.view(seat) == state.view(seat)
