"""Is the new version better? On simulated games, and on real ones."""

from collections import Counter
from random import Random

import pytest
from simulate_matchmaking import matchmaking, play_match

from ladders import Club, plan, planned_and_played
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.ladder.db.models import Kind, Review, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.play.matchmaking import Candidate
from ryzykanci_referee.ladder.results import comparison
from ryzykanci_referee.ladder.results.comparison import STANDARD, deals_of, pair
from ryzykanci_referee.ladder.results.ratings import Outcome
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.ladder.views.comparison import baseline_of, comparison_of, costliest_losses
from ryzykanci_referee.rating.sequential import SequentialTest, Verdict
from ryzykanci_referee.rating.skill import Rating

OWN, FIELD = 0, {number: (number - 6) / 4 for number in range(1, 12)}
WEAK, STRONG = range(1, 9), range(4, 12)


def simulated(strength, opponents, deals, random):
    """Most of the luck belongs to a bot and a deal, so a deal's games are far from independent."""
    strengths, played = FIELD | {OWN: strength}, []
    while len(played) < deals:
        table, games = [OWN, *random.sample(opponents, 3)], []
        for _ in range(4):
            form = {bot: strengths[bot] + random.gauss(0, 1) for bot in table}
            for _ in table:
                ranked = sorted(table, key=lambda bot: -form[bot] - random.gauss(0, 0.5))
                games.append([Outcome(bot, ranked.index(bot) + 1, False, 0, None) for bot in table])
        played += deals_of(OWN, games)
    return played


def verdicts(monkeypatch, runs, gain, deals):
    """The first verdict of each run, as for an owner who looks after every deal."""

    class Watched(SequentialTest):
        first = Verdict.UNDECIDED

        def add(self, difference):
            super().add(difference)
            if self.first is Verdict.UNDECIDED:
                self.first = self.verdict

    monkeypatch.setattr(comparison, "SequentialTest", Watched)
    random, found = Random(1), Counter()
    for _ in range(runs):
        old, new = simulated(0, STRONG, deals, random), simulated(gain, WEAK, deals, random)
        found[pair(new, old).test.first] += 1
    return found


@pytest.mark.parametrize(
    ("runs", "deals"), [(40, 200), pytest.param(200, 600, marks=pytest.mark.long)]
)
def test_equal_versions_are_rarely_called_different_though_one_met_weaker_bots(
    monkeypatch, runs, deals
):
    found = verdicts(monkeypatch, runs, 0, deals)
    assert found[Verdict.BETTER] + found[Verdict.WORSE] <= STANDARD.alpha * runs, found


@pytest.mark.parametrize(("gain", "verdict"), [(1, Verdict.BETTER), (-1, Verdict.WORSE)])
def test_a_clear_difference_is_found(monkeypatch, gain, verdict):
    assert verdicts(monkeypatch, 10, gain, 200) == {verdict: 10}


def test_only_the_opponents_in_common_count_and_each_deal_counts_once():
    new = [{"a": 1.0, "b": 0.0}, {"a": 0.75, "c": 1.0}, {"a": 1.0}]
    old = [{"a": 0.5, "d": 0.0}, {"a": 0.5, "b": 0.0}, {"e": 0.0}]
    paired = pair(new, old)
    assert (paired.test.deals, paired.test.mean, paired.new_ahead) == (2, 0.25, 0.625)
    assert (paired.spare_new, paired.spare_old) == ([new[2]], [old[2]])


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Version 1 (id 4) plays at random, and version 2 (id 5) is `greedy`. Both meet `random`."""
    club = Club(tmp_path_factory.mktemp("comparison"))
    club.set(seats=2)
    ladder = club.open()
    greedy = pack(bundled_source("greedy"), ladder.settings.limits)
    (club.parent / "greedy.zip").write_bytes(greedy.archive)
    club.add("Ada", club.bot("mine"))
    club.do("submit", club.parent / "greedy.zip", "--owner", "Ada", "--replaces", "mine")
    said = [club.do("versions", "--owner", "Ada").stdout]
    for version, deals in ((4, 120), (5, 2), (5, 118)):
        match = planned_and_played(ladder, [version, 1], deals)
        with ladder.writing() as session:
            store_match(session, *match, False)
        said.append(club.do("versions", "--owner", "Ada").stdout)
    return club, ladder, [" ".join(text.split()) for text in said], match[1]


def compared(ladder, new=5, old=4):
    with ladder.reading() as session:
        return comparison_of(session, session.get_one(Version, new), session.get_one(Version, old))


def test_the_verdict_comes_only_with_enough_games(played):
    club, ladder, said, _ = played
    assert "do not show whether" in said[0] and "Version 1 has played no ladder games" in said[0]
    assert "too early to tell whether version 2 is better than version 1" in said[1]
    assert "too early" in said[2] and "In 2 deals each" in said[2] and "too few deals" in said[2]
    assert "Version 2 is better than version 1." in said[3] and "95% interval" in said[3]
    shown = club.json("versions", "--owner", "Ada")["versions"][1]["comparison"]
    assert (shown["verdict"], shown["by"], shown["deals"]) == ("better", "deals", 120)
    assert 0 < shown["difference"]["low"] < shown["difference"]["mean"]
    assert compared(ladder, 4, 5).summary == "Version 1 is worse than version 2."


def test_only_so_many_games_are_read(played, monkeypatch):
    monkeypatch.setattr(comparison, "MOST_GAMES", 4)
    with played[1].reading() as session, session.no_autoflush:
        new, old = session.get_one(Version, 5), session.get_one(Version, 4)
        new.mu = old.mu
        found = comparison_of(session, new, old)
    assert (found.deals, found.growing) == (2, False)
    assert "do not show" in found.summary and "Waiting will not" in found.evidence


def test_ratings_that_are_far_apart_decide_when_few_deals_are_paired(played, monkeypatch):
    monkeypatch.setattr(comparison, "MOST_GAMES", 4)
    found = compared(played[1])
    assert (found.summary, found.by) == ("Version 2 is better than version 1.", "ratings")
    assert 0 < found.difference.low < found.difference.mean and "95% interval" in found.evidence
    assert compared(played[1], 4, 5).verdict is Verdict.WORSE
    each_its_own = iter(range(10))
    monkeypatch.setattr(comparison, "deals_of", lambda *_: [{(next(each_its_own), 1): 1.0}])
    assert compared(played[1]).verdict is Verdict.UNDECIDED  # As after a change of the clock.


def first_verdict_of_ratings(gain, random):
    """On a young ladder, whose ratings move most. The owner looks after every match."""
    strengths = [random.gauss(0, 1) for _ in range(8)]
    field = [Candidate(bot, None, Rating()) for bot in range(8)]
    replaced_after = random.choice([12, 48, 120])
    while field[0].games < replaced_after:
        play_match(field, strengths, matchmaking, random)
    old, field[0], strengths[0] = field[0].rating, Candidate(0, None, Rating()), strengths[0] + gain
    verdict = Verdict.UNDECIDED
    while verdict is Verdict.UNDECIDED and field[0].games < 200:
        play_match(field, strengths, matchmaking, random)
        verdict = comparison.verdict_of_ratings(field[0].rating, old)
    return verdict


@pytest.mark.parametrize("runs", [20, pytest.param(300, marks=pytest.mark.long)])
def test_ratings_rarely_part_equal_versions_and_find_a_great_gain(runs):
    random = Random(1)
    equal, gained = (
        Counter(first_verdict_of_ratings(gain, random) for _ in range(runs)) for gain in (0, 2)
    )
    assert equal[Verdict.UNDECIDED] >= (1 - STANDARD.alpha) * runs, equal
    assert gained[Verdict.BETTER] >= runs / 2 and not gained[Verdict.WORSE], gained


def test_the_costliest_losses(played):
    club, ladder, *_ = played
    gaps = club.sql(
        "SELECT other.score - own.score, own.game_id FROM seats own JOIN seats other ON "
        "other.game_id = own.game_id AND other.seat != own.seat WHERE own.version_id = 4"
    )
    worst = sorted(gaps, reverse=True)[:5]
    with ladder.writing() as session:
        session.add(Review(game_id=worst[1][1], asked_at=now(), waiting=False, result=b"done"))
        session.add(Review(game_id=worst[2][1], asked_at=now()))
        session.flush()
        losses = costliest_losses(session, 4)
    assert [(loss.behind, loss.game_id) for loss in losses] == worst
    assert [loss.reviewed for loss in losses] == [False, True, False, False, False]


def test_practice_the_finals_and_another_clock_do_not_count(played):
    club, ladder, _, result = played

    def store(version, **more):
        with ladder.writing() as session:
            store_match(session, plan(club.open(), [version, 1], 118, **more), result, False)
            return costliest_losses(session, 4)

    before, losses = compared(ladder), store(5)  # So that version 2 has deals to spare.
    for kind in (Kind.PRACTICE, Kind.FINALS, Kind.YARDSTICKS):
        assert store(4, kind=kind) == losses
    club.set(move_ms=999)
    store(4)
    assert compared(ladder).difference == before.difference
    club.set(move_ms=1000)
    store(4)
    assert compared(ladder).deals == 238


def test_the_baseline_is_the_latest_earlier_version_that_has_played(played):
    club, ladder, *_ = played
    for comment in ("# third", "# fourth"):
        club.add("Ada", club.bot("mine", top=comment))
    with ladder.reading() as session:
        first, *_, fourth = session.get_one(Version, 4).bot.versions
        assert baseline_of(first) is None
        assert (baseline_of(fourth).number, baseline_of(fourth, 3).number) == (2, 3)


def test_the_queries_work_in_postgresql(tmp_path, postgres):
    ladder = Club(tmp_path, postgres.new_database()).open()
    match = planned_and_played(ladder, [1, 2, 3])
    with ladder.writing() as session:
        store_match(session, *match, False)
        assert sum(len(costliest_losses(session, version)) for version in (1, 2, 3)) >= 6
    assert compared(ladder, 1, 2).deals == 1
