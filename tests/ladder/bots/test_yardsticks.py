import json
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a ladder needs Linux")


def graded_against(club, folder):
    club.do("export", folder)
    [row] = json.loads((folder / "owners.json").read_text("utf-8"))
    return {key for key in row if key.startswith("vs_") and key.count("_") == 1}


@pytest.mark.long
def test_expert_is_entered_plays_is_withdrawn_and_comes_back_with_its_rating(club, tmp_path):
    club.add("ola", club.bot("mine"))
    for name in "expert", "Expert":
        assert "vs_expert" in club.do("yardstick", name).stdout
    for name in "greedy", "saboteur":
        club.do("yardstick", name, "--withdraw")
    club.set(move_ms=5, seats=3)
    club.do("run", "--games", 3, "--jobs", 1)
    expert = club.standings()["expert"]
    assert expert["games"] >= 3 and (expert["owner"], expert["forfeits"]) == (None, 0)
    assert graded_against(club, tmp_path / "with") == {"vs_random", "vs_expert"}

    club.do("yardstick", "expert", "--withdraw")
    assert set(club.standings()) == {"random", "mine"}
    assert graded_against(club, tmp_path / "without") == {"vs_random"}
    club.do("yardstick", "expert")
    assert club.standings()["expert"] == expert and club.problems() == []


def test_only_a_bundled_bot_can_be_one(club):
    assert "Did you mean expert?" in club.do("yardstick", "exprt", status=2).stderr
    assert "not a yardstick" in club.do("yardstick", "search", "--withdraw", status=2).stderr
