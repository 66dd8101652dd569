"""Finding a bot among a replay's players."""

import pytest

from ryzykanci.rules.replay import seats_named

PRACTICE = "Ada/mine v2", "Ada/mine v1", "Ada/mine v1#2", "random"


@pytest.mark.parametrize(
    ("word", "seats"), [("mine", [0, 1]), ("Ada/mine", [0, 1]), ("mine v1", [1]), ("mine#2", [2])]
)
def test_a_bot_is_found_without_the_version_that_a_practice_adds(word, seats):
    assert seats_named(PRACTICE, word) == seats


def test_a_name_that_only_looks_like_a_version_is_taken_first():
    assert seats_named(["Ada/mine", "Ben/mine v2"], "mine") == [0]
