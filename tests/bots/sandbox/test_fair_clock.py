"""On a busy host, a sandboxed bot is charged for its own time, and only for that."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from helpers import eventually, faults, forfeits
from hosts import Host

pytestmark = pytest.mark.floods

SPIN = """
import os, signal, threading, time

def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""
# Each takes three times a clock of 200 ms.
TOO_SLOW = {
    "thread": "spin(0.6)",
    "threads": "[(t := threading.Thread(target=spin, args=[0.01]), t.start(), t.join()) "
    "for _ in range(60)]",
    "children": "[os.waitpid(child(), 0) for _ in range(30)]",
    "unwaited": "signal.signal(signal.SIGCHLD, signal.SIG_IGN); [unwaited() for _ in range(30)]",
    "asleep": "time.sleep(0.6)",
}
CHILDREN = """
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"

def child():
    if not (pid := os.fork()):
        spin(0.02)
        os._exit(0)
    return pid

def unwaited():
    ended, running = os.pipe()
    child()
    os.close(running)
    os.read(ended, 1)
    os.close(ended)
"""


@contextmanager
def busy_loops(per_core=6):
    count = per_core * len(os.sched_getaffinity(0))
    spin = ["sh", "-c", "while :; do :; done"]
    loops = [subprocess.Popen(spin, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


@pytest.fixture(params=["root+cgroups", "root"])
def either_host(request):
    with Host(request.param) as host:
        yield host


def test_a_sound_bot_plays_on_and_slow_ones_time_out(either_host):
    """The sound bot thinks about its first five moves. Without a reserve, each must be in time."""
    host, top = either_host, SPIN + CHILDREN + "thoughts = iter([0.12] * 5)"
    bots = [host.bot("sound", top, "spin(next(thoughts, 0))")]
    bots += [host.bot(name, top, TOO_SLOW[name]) for name in ("threads", "unwaited", "asleep")]
    clock = ["--move-ms", 200, "--reserve-ms", 0]
    with busy_loops():
        host.do("play", *bots, "--sandbox", "--seed", 1, "--replays", "games", *clock)
    [lost] = forfeits(host.folder / "games")
    assert {f.get("seat", 0): f["fault"] for f in lost} == dict.fromkeys([1, 2, 3], "FAULT_TIMEOUT")


@pytest.mark.long
def test_a_bot_that_uses_most_of_its_clock_passes_check_and_20_games(either_host):
    bot = either_host.bot("sound", SPIN, "spin(0.06)")
    with busy_loops():
        either_host.do("check", bot, "--sandbox")
        result = either_host.json("play", bot, *["random"] * 3, "--sandbox", "--games", 20)
    assert [(row["games"], row["forfeits"]) for row in result["standings"]] == [(20, 0)] * 4


@pytest.mark.long
@pytest.mark.parametrize("per_core", [0, 6])
@pytest.mark.parametrize("way", TOO_SLOW)
def test_three_times_the_clock_is_too_much(either_host, way, per_core):
    bot = either_host.bot(way, SPIN + CHILDREN, TOO_SLOW[way])
    words = ["--sandbox", "--seed", 1, "--replays", "games", "--move-ms", 200, "--reserve-ms", 1000]
    with busy_loops(per_core):
        either_host.do("play", bot, "random", *words)
    assert faults(either_host.folder / "games") == [["FAULT_TIMEOUT"]]


def test_doctor_says_that_the_host_is_overloaded(host):
    host.club.set(memory_mb=60, processes=20, disk_mb=1, output_mb=1)
    run = host.start("doctor", "--ladder", host.club.folder)
    while "cores" not in (line := run.stdout.readline()):
        assert line
    with busy_loops():
        said = run.stdout.readline() + run.stdout.readline()
    run.communicate()
    assert "warning" in said and "This machine is overloaded" in said and run.returncode == 0


def test_a_build_is_not_charged_for_a_busy_or_suspended_host(host):
    host.club.set(build_seconds=2)
    bot = host.bot("bot", build="python build.py")
    (bot / "build.py").write_text(
        f"{SPIN}\nopen('/proc/self/comm', 'w').write('building')\nspin(1)"
    )
    run = host.start("submit", bot, "--owner", "ola", "--ladder", host.club.folder)
    [build] = eventually(lambda: processes_called("building"))
    with busy_loops():
        time.sleep(3)
    for pid in (run.pid, build):
        os.kill(pid, signal.SIGSTOP)
    time.sleep(3)
    for pid in (build, run.pid):
        os.kill(pid, signal.SIGCONT)
    said = run.communicate()[0]
    assert run.returncode == 0, said


def processes_called(name):
    return [
        process.pid for process in psutil.process_iter(["name"]) if process.info["name"] == name
    ]
