"""Running the real command and real bots from tests."""

import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.packaging.parameter_table import with_defaults
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import bundled
from ryzykanci_referee.cli import app
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.leg import play_leg
from ryzykanci_referee.match.seat import BotSeat

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "ryzykanci_referee"]
# No test may fail because the machine is busy.
PATIENT = ["--move-ms", "1000", "--reserve-ms", "20000"]
# For a bot that has imported psutil. By name, since an orphan's forebears are not the test's own.
KILL_WORKER = (
    "[p.kill() for p in psutil.Process().parents()[:2] "
    "if 'ryzykanci_referee.executors.worker' in p.cmdline()]"
)


def ryzykanci(*words, status=0, env=None, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        **options,
    )
    assert done.returncode == status, done.stdout + done.stderr
    if status:
        assert "ryzykanci_referee/" not in done.stderr, done.stderr
    return done


def in_process(*words, status=0, env=None):
    """Like `ryzykanci`, without the second that a new Python takes. Not for signals or stdin."""
    words = list(map(str, words))
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "replace") for _ in range(2))
    with (
        patch.dict(os.environ, env or {}),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        app.run(app.make_app(words[0]), words)
    stdout, stderr = (stream.detach().getvalue().decode() for stream in (out, err))
    assert ended.value.code == status, stdout + stderr
    return subprocess.CompletedProcess(words, status, stdout, stderr)


def command(*words, **options):
    """In this process, unless `options` need one of its own. Bots and workers are always real."""
    return (ryzykanci if options.keys() - {"status"} else in_process)(*words, **options)


def summary(*words, **options):
    """The --json output, with `bots`: the standings by name."""
    done = command(*words, "--json", **options)
    result = json.loads(done.stdout)
    return result | {"bots": {s["name"]: s for s in result["standings"]}, "stderr": done.stderr}


def start(*words, env=None, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | (env or {}),
        start_new_session=True,
        **options,
    )


def raw_bot(folder, code="", max_games=1):
    """A bot without the SDK. `code` replaces functions of raw_bot.py."""
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "tests/support/raw_bot.py", folder / "raw.py")
    shutil.copytree(ROOT / "sdk/ryzykanci/v1", folder / "ryzykanci/v1")
    (folder / "ryzykanci/__init__.py").touch()
    with (folder / "raw.py").open("a") as file:
        file.write(f"\nMAX_GAMES = {max_games}\n{textwrap.dedent(code)}\nmain()\n")
    (folder / "bot.toml").write_text('run = "python raw.py"\n')
    return folder


def lines_bot(folder, code="", max_games=1):
    """A bot with protocol = "lines". `code` replaces functions of lines_bot.py."""
    folder.mkdir(parents=True)
    source = (ROOT / "tests/support/lines_bot.py").read_text()
    (folder / "bot.py").write_text(f"{source}\n{textwrap.dedent(code)}\nmain()\n", "utf-8")
    (folder / "bot.toml").write_text(
        f'protocol = "lines"\nmax_games = {max_games}\nrun = "python bot.py"\n'
    )
    return folder


def sdk_bot(path, body, top=""):
    """A one-file bot whose class has this body."""
    body = textwrap.indent(textwrap.dedent(body), "    ")
    top = textwrap.dedent(top)
    path.write_text(
        f"from ryzykanci import *\n{top}\nclass Mine(Bot):\n{body}\nrun(Mine)\n", "utf-8"
    )
    return path


def with_playouts(folder, playouts):
    """Gives a bot's folder a fixed effort."""
    manifest = folder / "bot.toml"
    values = {"PLAYOUTS": str(playouts or 0)}
    manifest.write_text(with_defaults(manifest.read_text(), manifest, values))
    return folder


def fixed_expert(folder, playouts):
    folder.mkdir()
    (folder / "bot.toml").write_text('run = "python -m ryzykanci_bots.expert_bot"\n')
    return with_playouts(folder, playouts)


def replays(folder):
    return [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))]


def forfeits(folder):
    """Each replay's forfeit events."""
    return [[e["forfeited"] for e in r["events"] if "forfeited" in e] for r in replays(folder)]


def faults(folder):
    return [[forfeit["fault"] for forfeit in game] for game in forfeits(folder)]


def faults_under(clock, bot, games):
    """Each game's (seat, fault) pairs, from a leg against `random` in this process."""
    seats = [
        BotSeat(p, s, clock, Log())
        for s, p in enumerate([find_program(str(bot)), bundled("random")])
    ]
    records = []
    dealt = (Game.dealt(deal, 2, deal, STANDARD_DECK) for deal in range(games))
    play_leg(seats, dealt, lambda g: records.append(g.record(("a", "b"), False)))
    return [[(f.seat, f.fault) for f in record.forfeits] for record in records]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def processes_in(folder):
    """Live processes that work in this folder or below it."""
    return [
        p
        for p in psutil.process_iter(["cwd", "status"])
        if p.info["cwd"]
        and Path(p.info["cwd"]).is_relative_to(folder)
        and p.info["status"] != "zombie"
    ]


def need(what, present=None):
    """Skip without a system tool, but fail in CI."""
    if not (shutil.which(what) if present is None else present):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is missing")
