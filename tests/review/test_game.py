"""The review of one game."""

import json
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from games import random_game
from positions import cards, finish, play, position, record
from ryzykanci import Card, FaceThreat, Forfeited, Knowledge, Moved, State, Threat
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import Deal
from ryzykanci.rules.replay import BrokenRules
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.review.chances import as_seat_knows
from ryzykanci_referee.review.game import find_mistakes, review_game
from ryzykanci_referee.review.judge import judge, measure_gain
from ryzykanci_referee.review.model import Chances, Chart, GameReview, Mistake
from ryzykanci_referee.review.turns import Turn, turns

QUICK = 24


def decisions(replay, seat):
    return {
        len(state.events)
        for state, event in replay.follow()
        if isinstance(event, Moved) and event.seat == seat and len(state.legal_moves) > 1
    }


@pytest.mark.parametrize("seats", [2, 5])
def test_a_random_seat_makes_mistakes_with_legal_better_moves(seats):
    replay = random_game(seats, 1)
    review = find_mistakes(replay, [1], playouts=QUICK)
    legal = {len(state.events): state.legal_moves for state, _ in replay.follow()}
    assert review.decisions == len(decisions(replay, 1)) and review.mistakes
    for mistake in review.mistakes:
        assert replay.events[mistake.event] == Moved(1, mistake.played, "note of seat 1")
        assert mistake.better in legal[mistake.event] and mistake.better is not mistake.played
        assert mistake.cost >= 3 * mistake.error - 0.001
        parts = mistake.win_better - mistake.win_played + mistake.points / 100
        assert mistake.cost == pytest.approx(parts, abs=0.001)
    assert [m.cost for m in review.mistakes] == sorted(m.cost for m in review.mistakes)[::-1]


@pytest.mark.long
def test_a_seat_is_judged_alike_alone_and_with_the_others():
    replay = random_game(2, 2)
    everyone = find_mistakes(replay, playouts=QUICK).mistakes
    alone = find_mistakes(replay, [1], playouts=QUICK).mistakes
    assert alone and alone == tuple(m for m in everyone if m.seat == 1) != everyone


class OtherHiddenCards(Deal):
    """Deals seat 0 of two the same first hand as a Deal does, and all other cards differently."""

    def shuffle(self, state, cards):
        order = list(super().shuffle(state, cards))
        hidden = [at for at in range(len(order)) if at % 2 or at >= 18]
        for at, card in zip(hidden, [order[at] for at in reversed(hidden)], strict=True):
            order[at] = card
        return order


def test_hidden_cards_and_the_future_change_nothing():
    judged, hands = [], []
    for seed, chance in enumerate([Deal(5), OtherHiddenCards(5)]):
        state = State(2, chance)
        hands.append([hand.copy() for hand in state.hands])
        state.apply(state.legal_moves[0])
        turn = next(turns(record(finish(state, seed)), [0]))
        verdicts = [judge(replace(turn, played=move), 100) for move in turn.moves]
        judged.append((verdicts, as_seat_knows(turn)))
    assert hands[0][0] == hands[1][0] and hands[0][1] != hands[1][1]
    assert judged[0] == judged[1] and any(verdicts)


def last_threat(played):
    """Seat 0 ends the game. The Jaguar takes its two maps, and the other threats take nothing."""
    threats = [Threat.JAGUAR, Threat.SWAMP, Threat.VOLCANO]
    row = "guide:map reporter:map"
    state = position(f"professor:1 | {row}", "out", round=3, threats=threats)
    state.treasures[1], state.deck = tuple(cards("collector:2")), state.deck[:10]
    state.apply(play("professor:1"))
    return Turn(9, Knowledge(), state.view(0), state.legal_moves, FaceThreat(played), ())


def test_a_threat_that_takes_points_is_a_mistake_and_an_equal_one_is_not():
    mistake = judge(last_threat(Threat.JAGUAR))
    assert mistake.better in (FaceThreat(Threat.SWAMP), FaceThreat(Threat.VOLCANO))
    assert mistake.points == 2 and mistake.win_better > mistake.win_played
    assert judge(last_threat(Threat.SWAMP)) is judge(last_threat(Threat.VOLCANO)) is None


def test_the_stated_error_is_the_spread_of_repeated_samples():
    turn = next(turns(random_game(3, 1), [0]))
    other = next(move for move in turn.moves if move.card is not turn.played.card)
    gains = [measure_gain(turn, other, 100, Random(seed)) for seed in range(40)]
    centre = sum(gain.mean for gain in gains) / len(gains)
    assert 0.5 < sum(((g.mean - centre) / g.error) ** 2 for g in gains) / len(gains) < 1.7


def test_the_moves_after_a_forfeit_are_not_judged_and_cannot_win():
    replay = random_game(2, 1, forfeit="too slow")
    [forfeit] = [at for at, event in enumerate(replay.events) if isinstance(event, Forfeited)]
    review = review_game(replay, [1], playouts=QUICK)
    assert review.decisions == sum(event < forfeit for event in decisions(replay, 1))
    assert all(mistake.event < forfeit for mistake in review.mistakes)
    assert {c.wins for chart in review.charts for c in chart.chances if c.event > forfeit} == {
        (1, 0)
    }


def test_the_charts_run_from_equal_chances_to_the_winner_with_any_deck():
    deck = [Card.of(card.character, STANDARD_DECK[2].symbol) for card in STANDARD_DECK]
    replay = record(finish(State(4, 1, deck)))
    review = review_game(replay, [2], playouts=QUICK)
    assert [chart.viewer for chart in review.charts] == [0, 1, 2, 3]
    for chart in review.charts:
        assert chart.chances[0] == Chances(0, (0.25,) * 4)
        assert chart.chances[-1].wins == tuple(seat == replay.result.winner for seat in range(4))
    assert {c.event for c in review.charts[2].chances} > {m.event for m in review.mistakes} != set()
    assert GameReview.from_json(review.to_json()) == review


def test_it_stops_when_asked_and_refuses_a_wrong_game_or_seat():
    replay, asked = random_game(2, 1), count()
    with pytest.raises(Stopped):
        review_game(replay, should_stop=lambda: next(asked) == 2, playouts=QUICK)
    with pytest.raises(BrokenRules, match="is missing"):
        review_game(replace(replay, events=replay.events[:-1]))
    with pytest.raises(ValueError, match="no seat 2"):
        review_game(replay, [2])


FORMAT_1 = (
    '{"format":1,"seats":[1],"playouts":1200,"decisions":30,"mistakes":[{"event":7,"seat":1,'
    '"played":["FaceThreat",3,1],"better":["FaceThreat",8,0],"cost":0.25,"error":0.01,'
    '"win_played":0.1,"win_better":0.3,"points":5.0}],'
    '"charts":[{"viewer":1,"chances":[[0,0.5,0.5]]}]}'
)


def test_a_stored_review_is_still_read():
    moves = FaceThreat(Threat.ROPE_BRIDGE, 1), FaceThreat(Threat.JAGUAR)
    mistake = Mistake(7, 1, *moves, 0.25, 0.01, 0.1, 0.3, 5.0)
    chart = Chart(1, (Chances(0, (0.5, 0.5)),))
    assert GameReview.from_json(FORMAT_1) == GameReview((1,), 1200, 30, (mistake,), (chart,))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(json.loads(FORMAT_1) | {"format": 99}), "format is 99"),
        (FORMAT_1.replace("FaceThreat", "Resign"), "Resign"),
        ('{"format":1}', "no 'mistakes'"),
        ("[", "Expecting value"),
    ],
)
def test_other_text_is_refused(text, cause):
    with pytest.raises(ValueError, match=f"not a review: .*{cause}"):
        GameReview.from_json(text)
