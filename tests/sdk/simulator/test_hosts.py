"""The simulator in a process that forks, or that has few addresses."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

SCORES = """
from ryzykanci.simulator import Worlds

def scores():
    worlds = Worlds.deal(512, 5)
    features = len(worlds.features())
    worlds.play_out()
    return features, worlds.array("scores").tolist()
"""


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def test_it_plays_the_same_games_in_a_forked_child_and_under_ulimit_v():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))"
    fork = "import os\nscores()\nos.wait() if os.fork() else print(scores())"
    assert printed(f"{limit}{SCORES}print(scores())") == printed(SCORES + fork) != ""
