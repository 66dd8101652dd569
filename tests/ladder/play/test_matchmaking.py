import runpy
from collections import Counter
from dataclasses import replace
from random import Random

from helpers import ROOT
from ryzykanci_referee.ladder.play.matchmaking import Candidate, choose_table, deals_for
from ryzykanci_referee.rating.skill import Rating
from ryzykanci_referee.rating.systems import openskill

FIELD = [Candidate(n, n, Rating(10 + n, 0.3), games=1000, last_match=n) for n in range(30)]


def tables(field, count=400):
    random = Random(1)
    return [choose_table(field, 4, random) for _ in range(count)]


def test_a_newcomer_plays_first_but_a_failing_one_does_not():
    new = Candidate(99, 99, Rating(), last_match=50)
    assert sum(new in table for table in tables([*FIELD, new])) > 300
    failing = replace(new, suspect=True)
    assert sum(failing in table for table in tables([*FIELD, failing])) < 40


def test_most_tables_are_near_and_some_are_far():
    spreads = [max(c.id for c in table) - min(c.id for c in table) for table in tables(FIELD)]
    assert sum(spread <= 7 for spread in spreads) > 280
    assert sum(spread > 12 for spread in spreads) > 20


def test_one_owners_bots_sit_apart_where_they_can():
    field = [replace(bot, owner=bot.id // 7) for bot in FIELD]
    assert all(len({bot.owner for bot in table}) == 4 for table in tables(field))
    assert all(
        sorted(Counter(b.owner for b in table).values()) == [2, 2] for table in tables(field[:14])
    )
    assert {len(table) for table in tables(field[:3])} == {3}


def test_everyone_keeps_playing_among_newcomers():
    field = FIELD + [Candidate(n, n, Rating(), last_match=n) for n in range(30, 40)]
    random = Random(1)
    for match in range(100, 300):
        for bot in choose_table(field, 4, random):
            field[bot.id] = replace(bot, last_match=match)
    assert min(bot.last_match for bot in field) >= 100


def test_new_and_slow_versions_get_one_deal():
    assert deals_for(FIELD[:4]) == 16
    for change in ({"games": 10}, {"seconds_a_game": 5}, {"suspect": True}):
        assert deals_for([replace(FIELD[0], **change), *FIELD[1:4]]) == 1


def test_a_newcomer_is_placed_in_half_the_games_of_uniform_pairing():
    games = runpy.run_path(str(ROOT / "scripts/simulate_matchmaking.py"))["simulate"](4)
    assert 0 < 2 * sum(games["matchmaking"]) <= sum(games["uniform"])


def test_openskill_treats_tied_equals_alike():
    winner, *tied = openskill([Rating()] * 5, [1, 2, 2, 2, 2])
    assert len(set(tied)) == 1 and winner.mu > 25 > tied[0].mu
