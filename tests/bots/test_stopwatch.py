import sys
from queue import SimpleQueue

import pytest

from ryzykanci_referee import host
from ryzykanci_referee.bots.process import stopwatch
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
