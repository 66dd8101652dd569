import sys
import time
from itertools import count
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from ryzykanci_referee import host
from ryzykanci_referee.bots.process import stopwatch, tree
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.stopwatch import Stopwatch
from ryzykanci_referee.errors import Overloaded, Stopped


@pytest.fixture
def watch():
    with Process([sys.executable, "-c", "import time; time.sleep(999)"], None, {}, Log()) as asleep:
        yield Stopwatch(asleep)


def test_waiting_ends_at_the_limit_or_when_stopped(watch):
    with pytest.raises(TimeoutError):
        watch.wait(SimpleQueue(), 0.01, lambda: False)
    with pytest.raises(Stopped):
        watch.wait(SimpleQueue(), 1000, lambda: True)


@pytest.mark.parametrize(("share", "outcome"), [(0.01, Overloaded), (0.5, TimeoutError)])
def test_an_endless_wait_for_a_core_is_the_hosts_fault_only_if_we_wait_too(
    watch, monkeypatch, share, outcome
):
    monkeypatch.setattr(stopwatch, "_MIN_PATIENCE", 0)
    monkeypatch.setattr(Stopwatch, "_charge", lambda *_: 0)
    monkeypatch.setattr(host, "core_share", lambda cores: share)
    with pytest.raises(outcome):
        watch.wait(SimpleQueue(), 0.01, lambda: False)


def test_slow_readings_do_not_stop_a_sleepers_clock(watch, monkeypatch):
    """On a loaded host, a sleeper's idle threads wait for a core, also during each reading."""
    inbox, readings = SimpleQueue(), count(1)

    def slow_reading(pids):
        time.sleep(0.1)
        if (number := next(readings)) == 20:
            inbox.put("a late answer")
        return {1: tree.ThreadTime(ran=100, queued=0.02 * number)}

    monkeypatch.setattr(tree, "thread_times", slow_reading)
    monkeypatch.setattr(Stopwatch, "_idle_and_steal", lambda _: (0, 0))
    with pytest.raises(TimeoutError):
        watch.wait(inbox, 0.5, lambda: False)


def test_a_sleeper_that_is_awake_at_a_reading_does_not_get_its_limit_again(watch, monkeypatch):
    """Its idle threads wake now and then. On a loaded host, a reading often finds one waiting."""
    polls, awake = [], iter([True] * 3)

    def poll(inbox, seconds):
        polls.append(seconds)
        return [], seconds

    clock = SimpleNamespace(monotonic=lambda: sum(polls), perf_counter=float, thread_time=float)
    monkeypatch.setattr(stopwatch, "time", clock)
    monkeypatch.setattr(stopwatch, "poll", poll)
    monkeypatch.setattr(tree, "thread_times", lambda pids: {1: tree.ThreadTime(ran=100)})
    monkeypatch.setattr(tree, "is_runnable", lambda pids: next(awake, False))
    monkeypatch.setattr(host, "core_share", lambda cores: 0.1)
    monkeypatch.setattr(Stopwatch, "_idle_and_steal", lambda _: (0, 0))
    with pytest.raises(TimeoutError):
        watch.wait(SimpleQueue(), 100, lambda: False)
    assert list(awake) == [], "it may have been waiting for a core all that time"
    assert 100 <= sum(polls) < 150


@pytest.mark.parametrize(
    ("work", "answers_at", "charged"),
    [(1, 135, 135), (1, 110, 100), (0.001, 135, 105)],
    ids=["it sleeps through it", "it answers during it", "the referee is suspended in it"],
)
def test_a_reading_is_charged_only_if_the_bot_needed_that_time(
    watch, monkeypatch, work, answers_at, charged
):
    """The first reading begins at 100 s, and takes 30 s."""
    now = SimpleNamespace(wall=0, cpu=0)

    def poll(inbox, seconds):
        if now.wall >= answers_at:
            return ["an answer"], 0
        now.wall += seconds
        return [], seconds

    def slow_reading(pids):
        now.wall += 30
        now.cpu += work
        return {1: tree.ThreadTime(ran=100, queued=20)}

    clocks = {"monotonic": lambda: now.wall, "perf_counter": lambda: now.wall}
    monkeypatch.setattr(stopwatch, "time", SimpleNamespace(thread_time=lambda: now.cpu, **clocks))
    monkeypatch.setattr(stopwatch, "poll", poll)
    monkeypatch.setattr(tree, "thread_times", slow_reading)
    monkeypatch.setattr(host, "core_share", lambda cores: 0.1)
    monkeypatch.setattr(Stopwatch, "_idle_and_steal", lambda _: (0, 0))
    _, seconds = watch.wait(SimpleQueue(), 100, lambda: False)
    assert seconds == pytest.approx(charged - 20, abs=0.5)
