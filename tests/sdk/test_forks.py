"""A bot may start processes beside the SDK's channel."""

import pytest

from helpers import PATIENT, sdk_bot, summary

# Python 3.12 and later warn of every os.fork() in a process that has threads.
TOP = """
import multiprocessing, os, subprocess, sys, warnings
warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
"""
FORKS = """
def choose(self, view, moves):
    if view.round == 1:
        with multiprocessing.get_context("fork").Pool(2) as pool:
            pool.map(abs, range(4))
        subprocess.run(["true"], preexec_fn=lambda: None, check=True)
    return moves[0]
"""
CHILD_EXITS = """
def on_start(self):
    if not (child := os.fork()):
        sys.exit(3)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
def choose(self, view, moves):
    return moves[0]
"""
SPAWNS = """
def on_start(self):
    child = multiprocessing.get_context("spawn").Process(target=abs, args=[1])
    child.start()
    child.join()
    assert child.exitcode == 0
def choose(self, view, moves):
    return moves[0]
"""


@pytest.mark.parametrize("body", [FORKS, CHILD_EXITS, SPAWNS], ids=["fork", "exit", "spawn"])
def test_a_bot_that_starts_processes_forfeits_nothing(tmp_path, body):
    bot = sdk_bot(tmp_path / "a.py", body, TOP)
    result = summary("play", bot, "random", "--seed", 1, *PATIENT)
    assert result["bots"]["a"]["forfeits"] == 0
    assert "printed" not in result["stderr"], result["stderr"]
