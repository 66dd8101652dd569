"""Time that a bot spends waiting for a core is the host's fault."""

import os
import subprocess
from pathlib import Path

import pytest

from helpers import faults_under, need, raw_bot
from ryzykanci import Fault
from ryzykanci_referee.match.clock import Clock

pytestmark = [
    pytest.mark.floods,
    pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="the kernel does not say"),
]

THINK = """
def think(seconds):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {%d})
    spin(seconds)
    os.sched_setaffinity(0, cores)
"""


@pytest.fixture
def crowded_bot(tmp_path):
    """Makes a bot whose `think(seconds)` gets an eighth of a core."""
    need("taskset")
    core = max(os.sched_getaffinity(0))
    spin = ["taskset", "-c", str(core), "sh", "-c", "while :; do :; done"]
    crowd = [subprocess.Popen(spin, start_new_session=True) for _ in range(7)]
    yield lambda code: raw_bot(tmp_path / "bot", THINK % core + code)
    for process in crowd:
        process.kill()
        process.wait()


def thinks(seconds, messages):
    return (
        f"def handle(m): think({seconds} if count('messages') <= {messages} else 0); "
        "send(answers(m))"
    )


@pytest.mark.long
def test_a_start_is_not_charged_for_it(crowded_bot):
    assert faults_under(Clock(start_seconds=5), crowded_bot("think(0.8)"), 1) == [[]]


def test_one_long_thought_is_not_charged_for_it(crowded_bot):
    assert faults_under(Clock(100, 2000), crowded_bot(thinks(0.5, 1)), 1) == [[]]


@pytest.mark.long
def test_thoughts_that_are_in_time_do_not_empty_the_reserve(crowded_bot):
    assert faults_under(Clock(200, 1000), crowded_bot(thinks(0.17, 11)), 1) == [[]]


@pytest.mark.parametrize(
    "stuck", [pytest.param("think(999)", marks=pytest.mark.long), "time.sleep(999)"]
)
def test_a_stuck_bot_still_times_out(crowded_bot, stuck):
    bot = crowded_bot(f"def handle(message): {stuck}")
    assert faults_under(Clock(100, 600), bot, 1) == [[(0, Fault.TIMEOUT)]]


def test_waiting_for_its_own_threads_is_no_excuse(tmp_path):
    code = """
    import hashlib, threading
    def think(until):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        while time.process_time() < until:
            hashlib.sha256(bytes(10**6))  # Without the GIL.
    def handle(message):
        if count("messages") == 1:
            until = time.process_time() + 4
            for _ in range(7):
                threading.Thread(target=think, args=[until]).start()
            think(until)
        send(answers(message))
    """
    bot = raw_bot(tmp_path / "bot", code)
    assert faults_under(Clock(100, 2000), bot, 1) == [[(0, Fault.TIMEOUT)]]
