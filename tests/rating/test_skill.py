import math
import random

import pytest
import trueskill

from helpers import PATIENT, raw_bot, summary
from ryzykanci_referee.rating.chain import update
from ryzykanci_referee.rating.skill import Rating, rate
from ryzykanci_referee.rating.standings import Standing, Standings

REFERENCE = trueskill.TrueSkill(tau=0, draw_probability=0.01)


def test_a_game_is_one_trueskill_update_by_places():
    ratings, places = [Rating(20, 3), Rating(30, 5), Rating(25, 1), Rating()], [2, 4, 1, 3]
    expected = REFERENCE.rate([(trueskill.Rating(*r),) for r in ratings], places)
    for ours, (theirs,) in zip(rate(ratings, places), expected, strict=True):
        assert ours == pytest.approx((theirs.mu, theirs.sigma), abs=1e-5)


def test_the_chain_agrees_with_the_library():
    luck = random.Random(1)
    for _ in range(500):
        seats = range(luck.randint(2, 5))
        ratings = [(luck.uniform(10, 40), luck.choice([0.1, 1, 8])) for _ in seats]
        ranks = sorted(luck.randrange(8) for _ in seats)
        expected = REFERENCE.rate([(trueskill.Rating(*r),) for r in ratings], ranks)
        for ours, (theirs,) in zip(update(ratings, ranks), expected, strict=True):
            assert ours == pytest.approx((theirs.mu, theirs.sigma), abs=1e-4)


def test_a_sure_win_changes_nothing():
    ratings = [Rating(1000, 0.5), Rating(-1000, 0.5)]
    assert rate(ratings, [1, 2]) == ratings


def test_tied_equals_get_the_same_update():
    winner, *tied = rate([Rating()] * 5, [1, 2, 2, 2, 2])
    assert len(set(tied)) == 1
    assert winner.mu > 25 > tied[0].mu


def test_tied_equals_get_the_same_update_in_a_real_game(tmp_path):
    broken = raw_bot(tmp_path / "broken", "sys.exit(1)")
    winner, *tied = summary("play", broken, broken, "random", broken, broken, *PATIENT)["standings"]
    assert winner["name"] == "random"
    assert len({(s["mu"], s["sigma"]) for s in tied}) == 1


def test_seat_order_does_not_matter_in_a_tie():
    ratings, places = [Rating(20, 3), Rating(30, 5), Rating(20, 3), Rating(22, 2)], [2, 2, 2, 1]
    after = rate(ratings, places)
    assert after[0] == after[2]
    assert rate(ratings[::-1], places[::-1]) == after[::-1]


@pytest.mark.parametrize("places", [[2, 1], [1, 1]])
def test_a_huge_upset_is_rated(places):
    strong, weak = rate([Rating(1000, 0.5), Rating(-1000, 0.5)], places)
    assert strong.mu < 1000 and weak.mu > -1000
    assert all(math.isfinite(r.mu) and 0 < r.sigma <= 0.5 for r in (strong, weak))


def test_stronger_bots_that_join_late_rise_to_the_top():
    luck = random.Random(1)
    skills = {f"bot {n}": n for n in range(9)}
    standings = Standings({name: Standing(name) for name in skills})
    for field, games in ((list(skills)[:6], 10_000), (list(skills), 3000)):
        for _ in range(games):
            players = luck.sample(field, 4)
            shown = [skills[name] + luck.gauss(0, 3) for name in players]
            standings.rate(players, [1 + sum(other > own for other in shown) for own in shown])
    assert [standing.name for standing in standings.table()] == list(skills)[::-1]


def test_close_ratings_cannot_be_told_apart():
    assert not Rating(25, 1).apart_from(Rating(27, 1))
    assert Rating(25, 1).apart_from(Rating(28, 1))
