"""Processes are kept between legs, and that never changes or costs a game."""

import re
import sys

import psutil
import pytest

from helpers import PATIENT, eventually, in_process, need, processes_in, raw_bot, replays, sdk_bot
from ryzykanci import Fault
from ryzykanci_referee.bots.build import policy
from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.limits import MB, Limits, Sandbox
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.program import bundled
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, play_match
from ryzykanci_referee.match.pool import Pool

SETTINGS = GameSettings(Clock(1000, 20_000))
TOP = """
import os, sys, time, uuid
ME, games = uuid.uuid4().hex, 0
print("started", ME, flush=True)
"""
BODY = """
def on_start(self):
    global games
    games += 1
    self.number, self.moves = games, 0

def choose(self, view, moves):
    self.moves += 1
    {}
    return self.random.choice(moves)
"""
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


@pytest.fixture
def pool():
    yield (pool := Pool(1000 * MB))
    pool.clear()


@pytest.fixture
def bot(tmp_path):
    """Makes a bot that does `move` before each move. `games` counts its process's games."""

    def make(move="pass", top=""):
        return find_program(str(sdk_bot(tmp_path / "mine.py", BODY.format(move), TOP + top)))

    return make


@pytest.fixture
def sandboxed(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))

    def build(program, **limits):
        return UserCache().build(policy.packed(program, Sandbox(Limits(**limits))))

    return build


def play(program, pool, seed, settings=SETTINGS, **more):
    """Two deals against `random`, with the bot in seat 0."""
    more = {"seatings": ((0, 1),), "keep_replays": True} | more
    return play_match(Match((program, bundled("random")), seed, 2, settings, **more), pool=pool)


def starts(result):
    return result.logs["mine"].text().count("started")


def faults(result):
    return [forfeit.fault for record in result.records for forfeit in record.forfeits]


def events(result):
    return [record.replay for record in result.records]


def test_each_seat_starts_once_and_the_games_are_those_of_new_processes(bot, pool):
    mine = bot()
    kept = [play(mine, pool, seed, seatings=()) for seed in range(3)]
    assert list(map(starts, kept)) == [2, 0, 0]
    new = play(mine, None, 2, seatings=())
    assert starts(new) == 2 and events(new) == events(kept[2])


def test_no_process_sees_a_deal_twice(bot, pool):
    mine = bot()
    assert [starts(play(mine, pool, 1, first_deal=n)) for n in (0, 2, 3, 0)] == [1, 0, 1, 1]
    assert starts(play(mine, pool, 7, seatings=((0, 1), (0, 1)))) == 0  # Two of those three.
    assert starts(play(mine, pool, 7, seatings=((0, 1), (0, 1)))) == 1


def test_a_process_keeps_one_clock(bot, pool):
    mine = bot()
    play(mine, pool, 1)
    assert starts(play(mine, pool, 2, GameSettings(Clock(999, 20_000)))) == 1


def test_a_bot_that_dies_while_idle_loses_nothing(bot, pool, tmp_path):
    mine = bot()
    play(mine, pool, 1)
    for process in processes_in(tmp_path):
        process.kill()
    result = play(mine, pool, 2)
    assert starts(result) == 1 and events(result) == events(play(mine, None, 2))


@pytest.mark.parametrize("failure", ["os._exit(1)", "1 / 0", "time.sleep(999)"])
def test_a_bot_that_wears_out_in_mid_leg_plays_the_same_games(bot, pool, failure):
    mine = bot(f"if self.number > 2 and self.moves == 3: {failure}")
    settings = GameSettings(Clock(200, 1500)) if "sleep" in failure else SETTINGS
    play(mine, pool, 1, settings)
    result = play(mine, pool, 2, settings)
    assert faults(result) == [] and "A new one takes over" in result.logs["mine"].text()
    assert events(result) == events(play(mine, None, 2, settings))


def test_so_does_one_that_cannot_repeat_its_moves(bot, pool):
    move = "if self.number > 2 and self.moves == 12: os._exit(1)\n    self.random.seed()"
    mine = bot(move)
    results = [play(mine, pool, seed) for seed in range(3)]
    assert [faults(result) for result in results] == [[], [], []]
    assert sum(map(starts, results)) > 1


def test_a_real_fault_is_still_a_forfeit(bot, pool, tmp_path):
    mine = bot("if os.path.exists('broken'): 1 / 0")
    play(mine, pool, 1)
    (tmp_path / "broken").touch()
    assert faults(play(mine, pool, 2)) == [Fault.ERROR] * 2


@only_on_linux
@pytest.mark.parametrize("when", ["start", "move"])
def test_a_bot_that_holds_a_lock_loses_nothing(bot, pool, when):
    top = "import fcntl\nfile = open('lock', 'w')\n"
    lock = "fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)"
    mine = bot(top=top + lock) if when == "start" else bot(lock, top)
    results = [play(mine, pool, seed, seatings=()) for seed in range(2)]
    assert [faults(result) for result in results] == [[], []]
    assert list(map(starts, results)) == [3, 2]


def test_a_bot_that_has_grown_is_not_kept(bot, pool):
    mine = bot("if self.moves == 1: leak.append(b'x' * 25 * 2**20)", "leak = []")
    assert [starts(play(mine, pool, seed)) for seed in range(4)] == [1, 0, 0, 1]


def test_idle_processes_stay_within_the_budget(bot, tmp_path):
    mine, pool = bot(top="held = b'x' * 100 * 2**20"), Pool(200 * MB)
    play(mine, pool, 1, seatings=())
    held = [p.memory_info().rss for p in processes_in(tmp_path)]
    assert sum(rss > 100 * MB for rss in held) == 1
    pool.clear()
    assert processes_in(tmp_path) == []


@only_on_linux
def test_an_idle_process_uses_no_core(bot, pool, tmp_path):
    play(bot(), pool, 1)
    [mine] = [p for p in processes_in(tmp_path) if "subreaper.py" not in str(p.cmdline())]
    eventually(lambda: mine.status() == psutil.STATUS_STOPPED)


def test_each_leg_has_a_full_reserve(tmp_path, pool):
    code = """
    def handle(message):
        if message.decisions:
            print("limit", message.time_limit_ms, flush=True)
        else:
            time.sleep(2)
        send(answers(message))
    """
    mine = find_program(str(raw_bot(tmp_path / "mine", code)))
    play(mine, pool, 1)
    [kept] = [kept for kept in pool._idle if kept.role.program == mine]
    assert kept.connection.reserve.ms < 20_000
    assert play(mine, pool, 2).logs["mine"].text().startswith("limit 21000")


def test_a_sandboxed_bot_that_leaks_past_its_limit_loses_nothing(bot, pool, sandboxed):
    mine = bot("if self.moves == 1: leak.append(b'x' * 15 * 2**20)", "leak = []")
    mine = sandboxed(mine, memory_mb=85, disk_mb=1)
    results = [play(mine, pool, seed) for seed in range(3)]
    assert [faults(result) for result in results] == [[], [], []]
    assert "A new one takes over" in "".join(result.logs["mine"].text() for result in results)


def test_an_idle_sandbox_is_frozen(bot, pool, sandboxed):
    top = "import subprocess\nsubprocess.Popen(['sh', '-c', 'while :; do :; done', 'spinner'])"
    mine = sandboxed(bot(top=top))
    play(mine, pool, 1)
    [spinner] = [p for p in psutil.Process().children(True) if "spinner" in p.cmdline()]
    eventually(lambda: spinner.status() == psutil.STATUS_STOPPED)
    assert starts(play(mine, pool, 2)) == 0


def test_a_tournament_keeps_what_a_bot_prints_at_its_exit(bot, tmp_path):
    bot(top="import atexit\natexit.register(print, 'ended', ME)")
    words = [tmp_path / "mine.py", "random", "greedy", "--seats", 2, "--games", 12, "--jobs", 1]
    in_process("tournament", *words, "--logs", tmp_path / "logs", *PATIENT)
    log = (tmp_path / "logs/mine.log").read_text()
    started, ended = (set(re.findall(rf"{word} (\w+)", log)) for word in ("started", "ended"))
    assert len(started) == 2 and ended == started


@pytest.mark.long
def test_the_budget_changes_no_replay(bot, tmp_path):
    bot()
    words = ["tournament", tmp_path / "mine.py", "random", "--games", 260, "--seed", 1, *PATIENT]
    for mb in ("0", "500"):
        folders = ["--replays", tmp_path / mb, "--logs", tmp_path / f"logs{mb}"]
        in_process(*words, *folders, "--jobs", 1, env={"RYZYKANCI_IDLE_MB": mb})
    assert replays(tmp_path / "0") == replays(tmp_path / "500")
    logs = [(tmp_path / f"logs{mb}/mine.log").read_text() for mb in ("0", "500")]
    assert [log.count("started") for log in logs] == [4, 2]


def test_a_bad_budget_is_refused():
    said = in_process("tournament", status=2, env={"RYZYKANCI_IDLE_MB": "2 GB"}).stderr
    assert "RYZYKANCI_IDLE_MB must be a whole number of MB" in said
