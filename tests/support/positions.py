"""Set up a game from a written position, or play one at random.

A card is written `character:symbol`, as in "guide:map hunter:3 reporter:ring".
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ryzykanci import Card, Character, PlayCard, Side, State, Symbol, Threat
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.replay import Replay

SEAT_COUNTS = (2, 3, 4, 5)


def card(text: str) -> Card:
    character, symbol = text.upper().split(":")
    return Card.of(
        Character[character], Symbol(int(symbol)) if symbol.isdigit() else Symbol[symbol]
    )


def cards(text: str) -> list[Card]:
    """In the order written."""
    return [card(word) for word in text.split()]


def pile(text: str) -> tuple[Card, ...]:
    """Sorted, as events and views give cards."""
    return tuple(sorted(cards(text)))


def play(text: str, side: Side = Side.RIGHT) -> PlayCard:
    return PlayCard(card(text), side)


def position(
    *seats: str,
    turn: int = 0,
    round: int = 1,
    threats: Sequence[Threat] | None = None,
    intimidated: Character | None = None,
    deck: str | None = None,
    discards: str | None = None,
    seed: int = 0,
) -> State:
    """A game at the start of seat `turn`'s turn, with no earlier events.

    Each seat is "hand", "hand | expedition" or "out". The cards that are not mentioned go to the
    deck; if that is given, to the discards; and if both are, to the last seat's treasure.
    """
    state = State(len(seats), seed)
    parts = [("" if seat == "out" else seat).partition("|") for seat in seats]
    state.hands = [sorted(cards(hand)) for hand, _, _ in parts]
    state.expeditions = [cards(row) for _, _, row in parts]
    state.active = tuple(s for s, seat in enumerate(seats) if seat != "out")
    state.deck, state.discards = tuple(cards(deck or "")), pile(discards or "")

    if too_many := all_cards(state) - Counter(STANDARD_DECK):
        raise ValueError(f"the deck has too few of {list(too_many)}")
    rest = tuple((Counter(STANDARD_DECK) - all_cards(state)).elements())
    if deck is None:
        state.deck = rest
    elif discards is None:
        state.discards = rest
    else:
        state.treasures[-1] = rest

    if threats is None:
        threats = list(Threat)[: len(state.active)]
    state.threats = tuple(sorted(threats))
    state.round, state.intimidated, state.events = round, intimidated, []
    state._start_turn(turn)
    return state


def all_cards(state: State) -> Counter[Card]:
    """Every card in the game, wherever it lies."""
    places: list[Iterable[Card]] = [*state.hands, *state.expeditions, *state.treasures]
    return Counter(card for place in (*places, state.deck, state.discards) for card in place)


def snapshot(state: State) -> dict[str, object]:
    """Everything about a game but its luck, in a form that later moves cannot change."""

    def frozen(value: object) -> object:
        if not isinstance(value, list):
            return value
        return tuple(tuple(item) if isinstance(item, list) else item for item in value)

    return {name: frozen(getattr(state, name)) for name in State.__slots__ if name != "chance"}


def playout(state: State, seed: int = 0) -> Iterator[State]:
    """Move `state` on at random, and yield it at each choice and at the end."""
    rng = random.Random(seed)
    while not state.is_over:
        yield state
        state.apply(rng.choice(state.legal_moves))
    yield state


def finish(state: State, seed: int = 0) -> State:
    """Play `state` to its end at random."""
    *_, end = playout(state, seed)
    return end


def random_game(seat_count: int, seed: int) -> State:
    return finish(State(seat_count, seed), seed)


def record(state: State) -> Replay:
    """The replay of a finished game."""
    seats = range(state.seat_count)
    return Replay(
        tuple(f"bot {seat}" for seat in seats), tuple(state.events), state.result(), tuple(seats)
    )
