"""Each limit is exceeded by a bounded amount, and named."""

import pytest

from helpers import PATIENT, forfeits, replays

# After exceeding the limit, each waits to be stopped.
OVERSTEP = """
import os, subprocess, sys, time

def memory(mb):
    children = f"held = b'x' * {mb * 2**19}; import time; time.sleep(60)"
    for _ in range(2):
        subprocess.Popen([sys.executable, "-c", children])

def processes(count):
    for _ in range(count):
        subprocess.Popen(["sleep", "60"])

def disk(mb):
    with open("/tmp/big", "wb") as file:
        file.write(bytes(mb * 2**20))

def output(mb):
    print("x" * mb * 2**20, flush=True)

def overstep(limit, amount):
    limit(amount)
    time.sleep(60)
"""


def test_in_play_each_costs_its_own_bot_the_game(any_host):
    cases = {
        "memory": (540, "the memory limit of 512 MB"),
        "processes": (140, "the limit of 128 processes and threads"),
        "disk": (70, "the disk limit of 64 MB and 8,192 files"),
        "output": (17, "the output limit of 16 MB"),
    }
    bots = [any_host.bot(n, OVERSTEP, f"overstep({n}, {cases[n][0]})") for n in cases]
    folder = any_host.folder / "replays"
    clock = ["--move-ms", 1000, "--reserve-ms", 50_000]
    result = any_host.json("play", *bots, "random", "--sandbox", "--replays", folder, *clock)

    [lost] = forfeits(folder)
    assert {(f.get("seat", 0), f["fault"], f["detail"]) for f in lost} == {
        (seat, "FAULT_LIMIT", f"The bot broke {limit}.")
        for seat, (_, limit) in enumerate(cases.values())
    }
    [fair] = [row for row in result["standings"] if row["name"] == "random"]
    assert (fair["games"], fair["forfeits"], fair["wins"]) == (1, 0, 1)
    assert len(replays(folder)) == 1


def test_the_limit_on_open_files_is_named(host):
    bot = host.bot("hoarder", move="held = [open('/dev/null') for _ in range(300)]")
    host.do("play", bot, "random", "--sandbox", "--replays", "games", *PATIENT)
    [[lost]] = forfeits(host.folder / "games")
    assert lost["fault"] == "FAULT_LIMIT"
    assert lost["detail"] == "The bot broke the limit of 256 open files."


def test_in_a_build_each_refuses_the_submission(any_host):
    any_host.club.set(build_memory_mb=60, build_disk_mb=4, processes=40, output_mb=1)
    for name, amount, limit in (
        ("memory", 80, "the memory limit of 60 MB"),
        ("processes", 50, "the limit of 40 processes and threads"),
        ("disk", 6, "the disk limit of 4 MB"),
        ("output", 2, "the output limit of 1 MB"),
    ):
        bot = any_host.bot(name, build="python overstep.py")
        (bot / "overstep.py").write_text(f"{OVERSTEP}\noverstep({name}, {amount})")
        assert f"broke {limit}" in any_host.submit(bot, status=1)


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        ("sleep 60", "the time limit of 2 s"),
        ("truncate -s 9M sparse", "the disk limit of 4 MB"),
        ("seq 1100 | xargs touch", "the disk limit of 4 MB and 1,000 files"),
        ("mkdir -p $(seq -s / 110)", "the limit on a path"),
    ],
)
def test_a_build_has_more_limits(host, build, limit):
    host.club.set(build_disk_mb=4, build_seconds=2 if "time" in limit else 600)
    assert f"broke {limit}" in host.submit(host.bot("bot", build=build), status=1)
    assert list(host.club.folder.glob("builds/*/bot")) == []


def test_a_bot_within_the_limits_is_left_alone(any_host):
    top = f"{OVERSTEP}\nmemory(300); processes(60); disk(60); output(15); time.sleep(1)"
    result = any_host.json("play", any_host.bot("big", top), "random", "--sandbox", *PATIENT)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0]


def test_doctor_finds_that_every_limit_works(any_host):
    any_host.club.set(memory_mb=100, processes=50, disk_mb=2, output_mb=1)
    report = any_host.json("doctor", "--ladder", any_host.club.folder)
    steps = {step["name"]: step for step in report["steps"]}
    assert report["works"] and "python" in report["toolchains"]
    for name in "network reading writing user memory processes disk output cores freezing".split():
        assert steps[name]["outcome"] == "ok"
    assert "100 MB" in steps["memory"]["detail"]
    for name in ("memory", "processes"):
        assert ("with cgroups" in steps[name]["detail"]) == any_host.kind.endswith("cgroups")
    assert steps["go"]["outcome"] == "warning"


def test_without_bubblewrap_nothing_runs_and_the_fix_is_named(host):
    host.env["PATH"] = str(host.folder)
    assert "apt install bubblewrap" in host.do("doctor", status=1)
    said = host.on_ladder("ladder", "run", "--games", 1, status=1)
    assert "apt install bubblewrap" in said and "--no-sandbox" in said
