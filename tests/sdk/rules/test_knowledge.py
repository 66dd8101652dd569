import copy
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from helpers import PATIENT, sdk_bot, summary
from ryzykanci import (
    Bot,
    BuryCard,
    Card,
    CardDrawn,
    Character,
    Fault,
    GiveCard,
    HandReceived,
    Knowledge,
    Moved,
    PlayCard,
    ReturnCard,
    RoundStarted,
    Side,
    State,
    SwapHands,
    Symbol,
    Threat,
)
from ryzykanci.rules import knowledge as knowledge_module
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import Deal

HIDDEN = Card.HIDDEN
TWINS = tuple(Card.of(c, s) for c in Character for s in [Symbol.MAP] * 5 + [Symbol.RING] * 4)


def decisions(seat_count, seed, cards=STANDARD_DECK):
    """Each position of a random game, with the knowledge of the seat in turn."""
    state, random = State(seat_count, seed, cards), Random(seed)
    minds, heard = [Knowledge(cards) for _ in range(seat_count)], [0] * seat_count
    while not state.is_over:
        seat = state.seat
        minds[seat].observe(state.history(seat, heard[seat]))
        heard[seat] = len(state.events)
        yield state, minds[seat]
        state.apply(random.choice(state.legal_moves))


def sample(state, knowledge, random):
    return knowledge.sample(state.view(state.seat), state.legal_moves, random)


def everything(state):
    piles = [*state.hands, *state.expeditions, *state.treasures, state.deck, state.discards]
    return sorted(card for pile in piles for card in pile)


def holds_what_is_known(state, knowledge):
    return (
        tuple(state.treasures) == knowledge.treasures
        and all(
            Counter(filter(None, known)) <= Counter(hand) and len(known) == len(hand)
            for known, hand in zip(knowledge.hands, state.hands, strict=True)
        )
        and all(k in (HIDDEN, card) for k, card in zip(knowledge.deck, state.deck, strict=True))
    )


def could_be_sampled(state, knowledge):
    """Whether some layout gives exactly these hands and this deck."""
    unseen = copy.copy(knowledge._unseen)
    for seat, hand in enumerate(state.hands):
        unseen.remove(seat, *hand)
    for card in state.deck:
        unseen.draw(0, card)
    return True


@pytest.mark.parametrize("cards", [STANDARD_DECK, TWINS], ids=["standard", "twins"])
@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_samples_and_the_truth_agree_with_what_is_known(seat_count, cards):
    random, kinds = Random(0), set()
    for seed in range(8 if cards is STANDARD_DECK else 2):
        for state, knowledge in decisions(seat_count, seed, cards):
            world = sample(state, knowledge, random)
            assert world.view(state.seat) == state.view(state.seat)
            assert (world.seat, world.legal_moves) == (state.seat, state.legal_moves)
            assert world.faced_threats == state.faced_threats
            assert everything(world) == sorted(cards)
            assert holds_what_is_known(world, knowledge) and holds_what_is_known(state, knowledge)
            kinds.add(type(state.legal_moves[0]))
            if random.random() < 0.1:
                assert not knowledge._unseen.complete or could_be_sampled(state, knowledge)
                world.play_out(random)
                assert world.is_over and everything(world) == sorted(cards)
    assert len(kinds) == 9 or cards is TWINS


def test_memory_recovers_when_it_dropped_the_truth_as_unlikely(monkeypatch):
    monkeypatch.setattr(knowledge_module, "_LAYOUTS", 1)
    limits = set()
    for seed in range(4):
        for state, knowledge in decisions(5, seed):
            assert holds_what_is_known(state, knowledge)
            assert everything(sample(state, knowledge, Random(0))) == list(STANDARD_DECK)
            limits.add(knowledge._limit)
    assert max(limits) > 1


MINE = STANDARD_DECK[:6]
RECEIVED = STANDARD_DECK[9:15]


def after_giving_my_hand_to_seat_1(*events):
    """Seat 0's knowledge, and 300 draws of the hands and the deck."""
    six = (HIDDEN,) * 6
    knowledge = Knowledge()
    knowledge.observe(
        [
            RoundStarted(1, 0, tuple(Threat)[:3], (MINE, six, six), (HIDDEN,) * 45, False),
            Moved(0, SwapHands(1)),
            HandReceived(0, RECEIVED),
            HandReceived(1, six),
            *events,
        ]
    )
    random = Random(0)
    return knowledge, [knowledge._unseen.sample(random) for _ in range(300)]


def test_a_hand_is_followed_from_seat_to_seat():
    knowledge, _ = after_giving_my_hand_to_seat_1(Moved(2, SwapHands(1)))
    assert knowledge.hands == (RECEIVED, (HIDDEN,) * 6, MINE)


def test_the_collectors_cards_and_burials_are_remembered():
    knowledge, _ = after_giving_my_hand_to_seat_1(
        Moved(0, GiveCard(2, RECEIVED[0])),
        Moved(2, ReturnCard(Card.HUNTER_RING)),
        CardDrawn(0, Card.GUIDE_RING),
        Moved(0, BuryCard(Card.HUNTER_RING)),
        CardDrawn(1, HIDDEN),
        Moved(1, BuryCard(HIDDEN)),
    )
    assert knowledge.hands[2] == (RECEIVED[0], *[HIDDEN] * 5)
    assert knowledge.deck == (*[HIDDEN] * 43, Card.HUNTER_RING, HIDDEN)


def test_a_trade_between_others_moves_exactly_one_known_card():
    _, worlds = after_giving_my_hand_to_seat_1(
        Moved(1, GiveCard(2, HIDDEN)), Moved(2, ReturnCard(HIDDEN))
    )
    stayed = {tuple(card for card in hands[1] if card in MINE) for hands, _ in worlds}
    assert stayed == set(combinations(MINE, 5))
    assert all(len(set(hands[2]) & set(MINE)) == 1 for hands, _ in worlds)


def test_a_buried_card_is_deduced_from_those_that_were_played():
    played = [*MINE[:5], Card.HUNTER_RING]
    _, worlds = after_giving_my_hand_to_seat_1(
        CardDrawn(1, HIDDEN),
        Moved(1, BuryCard(HIDDEN)),
        *[Moved(1, PlayCard(card, Side.RIGHT)) for card in played],
    )
    assert {deck[-1] for _, deck in worlds} == {MINE[5]}


def test_reshuffled_cards_lie_under_the_old_deck():
    game = decisions(4, 3)
    state, knowledge = next(game)
    while state.round < 3:
        discards = state.discards
        state, knowledge = next(game)
    assert state.events[-1].reshuffled
    under = Counter(discards + state.events[-2].lost)
    decks = {sample(state, knowledge, Random(seed)).deck for seed in range(50)}
    assert len(decks) == 50 and all(Counter(deck) <= under for deck in decks)


@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_games_that_differ_only_out_of_sight_give_the_same_worlds(seat_count):
    class Swapped(Deal):
        def shuffle(self, state, cards):
            order = super().shuffle(state, cards)
            order[1], order[-1] = order[-1], order[1]
            return order

    ends = []
    games = State(seat_count, 5), State(seat_count, Swapped(5))
    assert games[0].hands[1] != games[1].hands[1]
    for state in games:
        knowledge = Knowledge()
        knowledge.observe(state.history(0))
        world = sample(state, knowledge, Random(1))
        world.play_out(Random(2))
        ends.append(world.events)
    assert ends[0] == ends[1]


def test_the_luck_to_come_is_the_samplers():
    state, knowledge = next(decisions(2, 1))
    threats = set()
    for seed in range(10):
        world = sample(state, knowledge, Random(seed))
        world.play_out(Random(0), last_round=1)
        assert world.round == 2 and isinstance(world.events[-1], RoundStarted)
        threats.add(world.threats)
    assert len(threats) > 5


def test_a_history_may_be_read_from_any_event_on():
    state = State(3, 2)
    state.play_out(Random(2))
    assert any(isinstance(getattr(event, "move", None), ReturnCard) for event in state.events)
    for seat in range(3):
        whole = state.history(seat)
        assert all(state.history(seat, n) == whole[n:] for n in range(len(whole) + 2))


def test_a_forfeit_is_part_of_the_world():
    state, knowledge = State(3, 1), Knowledge()
    state.forfeit(2, Fault.CRASH)
    knowledge.observe(state.history(0))
    assert sample(state, knowledge, Random(0)).result().seats[2].forfeited


@pytest.mark.parametrize("seat_count", [2, 5])
def test_a_bot_with_no_events_samples_from_the_view(seat_count):
    class Mine(Bot):
        def choose(self, view, moves):
            raise NotImplementedError

    for state, _ in decisions(seat_count, 1):
        world = Mine().sample(state.view(state.seat), list(state.legal_moves))
        assert world.view(state.seat) == state.view(state.seat)
        world.play_out(Random(0))
        assert world.is_over and everything(world) == list(STANDARD_DECK)


def test_events_or_a_view_from_elsewhere_are_refused():
    state, knowledge = next(decisions(2, 1))
    with pytest.raises(ValueError, match="begin with the start of round 1"):
        Knowledge().observe([CardDrawn(0, HIDDEN)])
    with pytest.raises(ValueError, match="follows from the events"):
        knowledge.sample(replace(state.view(0), hand=MINE), state.legal_moves, Random(0))
    with pytest.raises(ValueError, match="cannot have been"):
        knowledge.observe([Moved(0, PlayCard(state.deck[0], Side.RIGHT))] * 3)


def test_a_bot_under_the_referee_samples_with_no_set_up(tmp_path):
    body = """
    def choose(self, view, moves):
        if self.random.random() < 0.3:  # So that events pile up.
            world = self.sample(view, moves)
            assert world.view(self.seat) == view and list(world.legal_moves) == moves
        return self.random.choice(moves)
    def on_end(self, result):
        scores = [score(pile) for pile in self.knowledge.treasures]
        print(scores == [seat.score for seat in result.seats])
    """
    bot = sdk_bot(tmp_path / "mine.py", body)
    result = summary("play", bot, "random", "random", "--games", 20, "--logs", tmp_path, *PATIENT)
    assert result["bots"]["mine"]["forfeits"] == 0
    assert (tmp_path / "mine.log").read_text().split() == ["True"] * 20
