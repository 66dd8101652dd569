import pytest

from helpers import PATIENT, summary


@pytest.mark.parametrize(
    ("command", "games"), [("play", 100), pytest.param("tournament", 2000, marks=pytest.mark.long)]
)
def test_greedy_beats_three_random_bots(command, games):
    result = summary(command, "greedy", *["random"] * 3, "--games", games, "--seed", 1, *PATIENT)
    assert result["games"] == games
    assert result["bots"]["greedy"]["wins"] >= 0.75 * games


@pytest.mark.parametrize("games", [30, pytest.param(300, marks=pytest.mark.long)])
def test_saboteur_harms_the_leader_more_than_greedy_does(games):
    words = ["--games", games, "--seed", 1, *PATIENT]
    attacked = summary("play", "greedy", "saboteur", *words)["bots"]
    left_alone = summary("play", "greedy", "greedy", *words)["bots"]
    assert attacked["saboteur"]["forfeits"] == 0
    assert attacked["greedy"]["mean_score"] < left_alone["greedy"]["mean_score"]
