"""The steps that a page draws agree with the rules, and hold only what their viewer may see."""

import json
import random

import pytest

from games import NAMES, random_game, steps_of
from ryzykanci import (
    Card,
    ExpeditionEnded,
    FaceThreat,
    Forfeited,
    Moved,
    RoundStarted,
    State,
    Threat,
    score,
)
from ryzykanci.rules.events import history_seen_by
from ryzykanci_referee.replays.viewer.ending import ending
from ryzykanci_referee.replays.viewer.prompts import prompt
from ryzykanci_referee.replays.viewer.steps import lost_positions
from ryzykanci_referee.replays.viewer.story import story

SEATS = [2, 3, 4, 5]
FACES = [card for card in Card if card]


@pytest.mark.parametrize("seats", SEATS)
def test_the_table_before_each_move_is_that_of_the_rules(seats):
    for seed in range(6):
        replay = random_game(seats, seed, forfeit="slow" if seed % 3 == 0 else None)
        steps = steps_of(story(replay))
        causes = [e for e in replay.events if isinstance(e, RoundStarted | Moved | Forfeited)]
        assert [told["actor"] for told, _, _ in steps] == [getattr(e, "seat", None) for e in causes]
        for state, _ in replay.follow():
            so_far = sum(isinstance(e, RoundStarted | Moved | Forfeited) for e in state.events)
            _, middle, places = steps[so_far - 1]
            assert sorted(set(middle["threats"]) - set(middle["faced"])) == list(state.threats)
            assert (middle["round"], middle["deck"]) == (state.round, len(state.deck))
            assert middle["discards"] == state.discards
            assert middle["intimidated"] == state.intimidated
            for seat, place in enumerate(places):
                assert (place["threat"] is None) == (seat in state.active)
                assert list(() if place["threat"] else place["row"]) == state.expeditions[seat]
                assert list(place["hand"]) == state.hands[seat]
                assert place["treasure"] == state.treasures[seat]
                assert place["score"] == score(state.treasures[seat])
                assert place["forfeited"] == (seat in state.forfeited)


@pytest.mark.parametrize("seats", SEATS)
def test_every_card_is_somewhere_and_the_crossed_out_ones_are_those_lost(seats):
    for seed in range(6):
        replay = random_game(seats, seed)
        ends = (event for event in replay.events if isinstance(event, ExpeditionEnded))
        for told, middle, places in steps_of(story(replay)):
            held = sum(
                len(p["hand"] + p["treasure"] + (() if p["threat"] else p["row"])) for p in places
            )
            assert held + middle["deck"] + len(middle["discards"]) == 63
            if told["actor"] is not None and (place := places[told["actor"]])["threat"]:
                assert sorted(place["row"][at] for at in place["lost"]) == list(next(ends).lost)
        assert next(ends, None) is None


def test_of_two_equal_cards_the_one_that_the_threat_reaches_is_crossed_out():
    twin, other = Card(38), Card(11)
    row = [other, twin, twin]
    assert lost_positions(row, [other, twin], FaceThreat(Threat.TRAP)) == (0, 2)
    row = [twin, other, twin]
    assert lost_positions(row, [other, twin], FaceThreat(Threat.ROPE_BRIDGE, 1)) == (1, 2)


@pytest.mark.parametrize("seats", SEATS)
def test_the_scoring_adds_up_and_uses_each_card_once(seats):
    for seed in range(25):
        replay = random_game(seats, seed)
        *_, (state, _) = replay.follow()
        finishers = ending(state, NAMES[:seats]).finishers
        assert [f.place for f in finishers] == sorted(s.place for s in replay.result.seats)
        for finisher in finishers:
            assert sum(h.points for h in finisher.heaps) == replay.result.seats[finisher.seat].score
            cards = sorted(card for heap in finisher.heaps for card in heap.cards)
            assert cards == list(state.treasures[finisher.seat])


@pytest.mark.parametrize(
    ("treasures", "forfeited", "whys"),
    [
        ([[13], [21]], (), ["by 2 points", "2 points behind a, who made 2 more from gems"]),
        ([[12], [21, 31]], (), ["tie-break", "with more cards"]),
        ([[14], [21]], (), ["tie-break", "with more points from gems"]),
        ([[13], [23], [32], [41]], (), ["exact tie", "exact tie", "d scored less", "lowest score"]),
        ([[13], [23]], (), ["exact tie", "exact tie"]),
        ([[13], [21]], (0,), ["placed last", "Everyone else forfeited"]),
    ],
)
def test_each_place_is_explained(treasures, forfeited, whys):
    state = State(len(treasures), 0)
    state.treasures, state.forfeited = [tuple(map(Card, t)) for t in treasures], forfeited
    for finisher in ending(state, "abcd"[: len(treasures)]).finishers:
        assert whys[finisher.seat] in finisher.why


def test_notes_and_fault_details_go_only_to_those_who_may_read_them():
    replay = random_game(3, 1, forfeit="secret traceback")
    secrets = ["note of seat 0", "note of seat 1", "note of seat 2", "secret traceback"]

    def told(**options):
        text = json.dumps(story(replay, **options))
        return [secret in text for secret in secrets]

    assert told() == [True, True, True, True]
    assert told(private_seats=()) == [False, False, False, False]
    assert told(private_seats=[1]) == [False, True, False, True]
    assert told(seat=0) == [True, False, False, False]
    assert told(seat=0, private_seats=[1]) == [False, False, False, False]


@pytest.mark.parametrize("seats", SEATS)
def test_a_seats_story_shows_and_names_only_cards_that_it_saw(seats):
    for seed in range(2):
        replay = random_game(seats, seed)
        for seat in range(seats):
            own = story(replay, seat=seat)
            assert [view["seat"] for view in own["views"]] == [seat]
            steps = steps_of(own, seat)
            assert steps == steps_of(story(replay), seat)
            step, seen = -1, set()
            for event in history_seen_by(seat, replay.events):
                step += isinstance(event, RoundStarted | Moved)
                words = repr(event)
                seen |= {(step, card) for card in FACES if str(card) in words}
            known = set()
            for step, (told, _, places) in enumerate(steps):
                known |= {card for at, card in seen if at == step}
                assert {card for card in FACES if str(card) in " ".join(told["lines"])} <= known
                for other, place in enumerate(places):
                    private = place["hand"] + place["treasure"]
                    assert all(private) if other == seat else not any(private)


@pytest.mark.parametrize("seats", SEATS)
def test_a_prompt_offers_every_legal_move_by_clicks_of_its_own(seats):
    for seed in range(10):
        rng, state = random.Random(seed), State(seats, seed)
        while moves := state.legal_moves:
            asked = prompt(state.view(state.seat), moves, NAMES, stuck=False)
            assert {option.move for option in asked.options} == set(range(len(moves)))
            clicks = [option.clicks for option in asked.options]
            assert len(set(clicks)) == len(clicks)
            assert not {c[0] for c in clicks if len(c) == 2} & {c[0] for c in clicks if len(c) == 1}
            assert max(map(len, clicks)) <= len(asked.asks)
            move, seat = rng.choice(moves), state.seat
            before = score(state.treasures[seat])
            state.apply(move)
            if isinstance(move, FaceThreat):
                target = asked.options[moves.index(move)].clicks[-1]
                [words] = [button.words for button in asked.buttons if button.target == target]
                promised = [int(w) for w in words.split("You bank")[1].split() if w.isdigit()]
                assert promised[0] <= score(state.treasures[seat]) - before <= promised[-1]
