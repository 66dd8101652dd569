"""A comparison of versions after the organiser has changed the terms of play."""

from ladders import Club, plan, planned_and_played
from ryzykanci_referee.ladder.db.models import Version
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.ladder.views.comparison import comparison_of

OLD, NEW = 4, 5


def test_nobody_is_told_to_wait_for_games_that_cannot_be_paired(tmp_path):
    club = Club(tmp_path)
    for comment in ("# old", "# new"):
        club.add("Ada", club.bot("mine", top=comment))
    _, result = planned_and_played(club.open(), [OLD, 1], 2)

    def after_a_match_of(version):
        ladder = club.open()
        with ladder.writing() as session:
            store_match(session, plan(ladder, [version, 1], 2), result, False)
            return comparison_of(session, *(session.get_one(Version, i) for i in (NEW, OLD)))

    assert "too early" in after_a_match_of(OLD).summary
    club.set(move_ms=999)
    found = after_a_match_of(NEW)
    assert not found.growing and "do not show" in found.summary
