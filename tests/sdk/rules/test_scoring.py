import pytest

from positions import cards, finish
from ryzykanci import Card, Character, Fault, SeatResult, State, Symbol, score
from ryzykanci.rules.scoring import game_result, points

EXAMPLE = cards("guide:map guide:map guide:2 reporter:ring hunter:ring professor:ring")


def gems(*worths):
    """A pile of gem cards."""
    return [Card.of(Character.REPORTER, Symbol(worth)) for worth in worths]


def outcome(*treasures, forfeited=()):
    """The winner, the places and the disqualified seats."""
    result = game_result(treasures, forfeited)
    disqualified = [s for s, seat in enumerate(result.seats) if seat.disqualified]
    return result.winner, [seat.place for seat in result.seats], disqualified


@pytest.mark.parametrize(
    ("treasure", "total"), [("", 0), ("guide:1", 1), ("guide:2", 2), ("guide:3 hunter:3", 6)]
)
def test_gems_score_their_number(treasure, total):
    assert points(cards(treasure)) == (total, 0, 0)


@pytest.mark.parametrize("kind", [Symbol.ANKH, Symbol.CHALICE, Symbol.RING, Symbol.STATUETTE])
def test_artifacts_score_one_each_and_four_more_for_each_set_of_three(kind):
    artifacts = [Card.of(character, kind) for character in Character]
    assert [points(artifacts[:n])[1] for n in range(8)] == [0, 1, 2, 7, 8, 9, 14, 15]


def test_different_artifacts_are_no_set():
    assert score(cards("guide:ring hunter:ring guide:ankh guide:chalice guide:statuette")) == 5


@pytest.mark.parametrize(
    ("treasure", "total"),
    [
        ("guide:map", 1),
        ("guide:map guide:map", 4),
        ("guide:map guide:3 guide:ring", 3),
        ("guide:map hunter:map hunter:1 reporter:1", 3),
    ],
)
def test_a_map_scores_every_card_of_its_colour(treasure, total):
    assert points(cards(treasure))[2] == total


def test_the_worked_example_scores_15():
    assert score(EXAMPLE) == 15
    assert game_result([EXAMPLE, []]).seats[0] == SeatResult(
        place=1,
        score=15,
        gem_points=2,
        artifact_points=7,
        map_points=6,
        treasure_size=6,
        disqualified=False,
        forfeited=False,
    )


def test_the_highest_score_wins():
    assert outcome(gems(1), gems(3, 1), gems(2)) == (1, [3, 1, 2], [])


def test_a_tie_goes_to_fewer_cards_whatever_their_gems():
    assert outcome(cards("guide:ring guide:ankh"), gems(2)) == (1, [2, 1], [])


def test_a_tie_on_cards_goes_to_fewer_gem_points():
    assert outcome(gems(1), cards("guide:ring")) == (1, [2, 1], [])


def test_level_leaders_are_disqualified_and_the_lowest_score_wins():
    thirty, twenty_five, ten = gems(*[3] * 10), gems(*[3] * 8, 1), gems(3, 3, 3, 1)
    assert outcome(thirty, thirty, twenty_five, ten) == (3, [3, 3, 2, 1], [0, 1])


def test_a_leader_on_score_alone_is_not_disqualified():
    assert outcome(gems(3), gems(3), gems(1, 2)) == (2, [2, 2, 1], [0, 1])


@pytest.mark.parametrize(
    ("loser", "winner"),
    [("guide:ring guide:ankh", "guide:2"), ("guide:1", "guide:ring")],
    ids=["fewer cards", "fewer gem points"],
)
def test_a_tie_for_the_lowest_score_is_broken_the_same_way(loser, winner):
    assert outcome(gems(3), gems(3), cards(loser), cards(winner)) == (3, [3, 3, 2, 1], [0, 1])


def test_seats_level_on_the_lowest_score_are_disqualified_in_their_turn():
    piles = gems(3), gems(1), gems(2), gems(1), gems(3)
    assert outcome(*piles) == (2, [2, 2, 1, 2, 2], [0, 1, 3, 4])


def test_there_is_no_winner_if_nobody_is_left():
    assert outcome(gems(2), gems(2)) == (None, [1, 1], [0, 1])
    assert outcome(gems(2), gems(1), gems(2), gems(1)) == (None, [1, 1, 1, 1], [0, 1, 2, 3])


def test_others_who_are_level_share_a_place():
    assert outcome(gems(2), gems(3), gems(2), gems(1)) == (1, [2, 1, 2, 4], [])


def test_after_the_lowest_score_the_others_are_placed_from_the_highest():
    piles = gems(3, 3), gems(3, 3), gems(1), gems(2), gems(3)
    assert outcome(*piles) == (2, [4, 4, 1, 3, 2], [0, 1])


def test_forfeits_share_the_last_place_whatever_they_scored():
    assert outcome(gems(3), gems(1), gems(2), forfeited=[0, 2]) == (1, [2, 1, 2], [])


def test_a_forfeit_cannot_disqualify_a_leader():
    assert outcome(gems(3), gems(3), gems(1), forfeited=[0]) == (1, [3, 1, 2], [])


def test_a_forfeit_cannot_win_with_the_lowest_score_and_comes_after_the_disqualified():
    assert outcome(gems(3), gems(3), [], forfeited=[2]) == (None, [1, 1, 3], [0, 1])


def test_there_is_no_winner_if_everyone_forfeits():
    assert outcome(gems(3), gems(1), forfeited=[0, 1]) == (None, [1, 1], [])


def test_a_games_result_counts_its_treasure_and_its_forfeits():
    state = State(3, 0)
    state.forfeit(1, Fault.CRASH)
    seats = finish(state).result().seats
    assert [seat.score for seat in seats] == [score(pile) for pile in state.treasures]
    assert [seat.forfeited for seat in seats] == [False, True, False]
    assert seats[1].place == 3
