"""No bot thinks on another's time."""

import os
import time
from contextlib import contextmanager

import psutil
import pytest

from helpers import PATIENT, eventually, faults, ryzykanci, sdk_bot
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox.freezer import Freezer
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess

SPIN = f"""
import contextlib, os, subprocess
with contextlib.suppress(OSError):
    os.sched_setaffinity(0, {os.sched_getaffinity(0)})
for _ in range({len(os.sched_getaffinity(0))}):
    subprocess.Popen(["sh", "-c", "while :; do :; done", "spinner"], start_new_session=True)
"""
# Timers that send SIGCONT undo the freezing.
WAKE = """
import ctypes, os, signal, struct, time
libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
event = struct.pack("Pii48x", 0, signal.SIGCONT, 0)
for ms in range(30, 30_000, 30):
    when = struct.pack("4l", 0, 0, ms // 1000, ms % 1000 * 10**6)
    assert libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0
    assert libc.timer_settime(timer, 0, when, None) == 0
"""


@contextmanager
def frozen(set_up, then):
    log = Log()
    program = f"{set_up}\nprint('ready', flush=True)\n{then}"
    process = SandboxedProcess(Job(Sandbox(), ["python", "-c", program]), log)
    try:
        eventually(lambda: log.written)
        assert log.text().startswith("ready")
        process.freeze()
        yield process
    finally:
        process.stop()


def test_a_bot_that_spins_on_every_core_gains_no_time():
    with frozen(SPIN, "os.wait()") as process:

        def spinners():
            return [p for p in psutil.Process().children(True) if "spinner" in p.cmdline()]

        def used():
            return sum(sum(spinner.cpu_times()[:2]) for spinner in spinners())

        assert len(spinners()) == len(os.sched_getaffinity(0))
        assert len({core for spinner in spinners() for core in spinner.cpu_affinity()}) == 1
        eventually(lambda: {spinner.status() for spinner in spinners()} == {"stopped"})
        before = used()
        time.sleep(0.5)
        assert used() == before
        process.thaw()
        eventually(lambda: used() > before)


def test_nobody_times_out_beside_it(any_host):
    spinner = any_host.bot("spinner", SPIN)
    result = any_host.json("play", spinner, "greedy", "random", "--sandbox", *PATIENT)
    assert [(row["games"], row["forfeits"]) for row in result["standings"]] == [(1, 0)] * 3


def test_time_that_a_bot_takes_by_waking_itself_is_charged():
    with frozen(WAKE, "while True: pass") as process:
        eventually(process.take_stolen_seconds)


def test_it_cannot_hide_that_time_in_short_lived_children():
    relay = """
while True:
    if not (child := os.fork()):
        time.sleep(60)
    time.sleep(0.02)
    os.kill(child, signal.SIGKILL)
    os.wait()
"""
    with frozen(WAKE, relay) as process:
        assert "running between its messages" in eventually(lambda: process.broken)


def test_a_bot_that_makes_itself_wait_for_its_core_gains_no_time(tmp_path):
    top = """
    import hashlib, os, threading, time
    def relay(until):
        hashlib.sha256(bytes(10**6))  # Without the GIL.
        if time.process_time() < until:
            threading.Thread(target=relay, args=[until]).start()
    def think(until):
        relay(until)
        os.nice(19)
        while time.process_time() < until:
            hashlib.sha256(bytes(10**6))
    """
    body = """
    def on_start(self): think(time.process_time() + 4)
    def choose(self, view, moves): return moves[0]
    """
    bot = sdk_bot(tmp_path / "cheat.py", body, top)
    ryzykanci("play", bot, "random", "--sandbox", "--replays", tmp_path / "games")
    assert faults(tmp_path / "games") == [["FAULT_TIMEOUT"]]


def test_a_bot_that_keeps_waking_itself_breaks_a_limit(monkeypatch):
    monkeypatch.setattr(os, "killpg", lambda group, signal: None)
    monkeypatch.setattr(time, "monotonic", lambda: now)
    now = 0
    freezer = Freezer(0, cores=1)
    now = 5
    freezer.freeze()
    freezer.audit({"2": 5.0}, now)
    assert (freezer.take_stolen_seconds(), freezer.runs_while_frozen) == (0, False)
    now = 6
    freezer.audit({"2": 6.0}, now)
    assert freezer.take_stolen_seconds() == pytest.approx(1, abs=0.06)
    assert freezer.runs_while_frozen is True


def test_a_slow_set_up_is_not_stolen_time(monkeypatch):
    """The sandbox's own processes used CPU time before the freezer was made."""
    monkeypatch.setattr(os, "killpg", lambda group, signal: None)
    freezer = Freezer(0, cores=1)
    freezer.audit({"1": 3.0}, time.monotonic())
    freezer.freeze()
    for _ in range(2):
        freezer.audit({"1": 3.0, "2": 2.0}, time.monotonic())
    assert (freezer.take_stolen_seconds(), freezer.runs_while_frozen) == (0, False)
