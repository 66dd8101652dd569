"""A first bot that does not start: its own error comes first, then advice if the cause is known."""

import json
import os
import sys

import pytest

from helpers import PATIENT, in_process, need, sdk_bot, summary
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings

NO_RUN = """
from ryzykanci import Bot, run
class Mine(Bot):
    def choose(self, view, moves):
        return moves[0]
"""
GOOD = f"{NO_RUN}\nif __name__ == '__main__':\n    run(Mine)\n"
LINES = "import sys\nfor line in sys.stdin:\n    'decision' in line[:12] and print(0)\n"
ON_LINES = 'run = "python bot.py"\nprotocol = "lines"'
WRITES_LOG = f"import logging\nlogging.basicConfig(filename='bot.log')\n{GOOD}"


def folder_of(folder, files):
    """A `run` among the files stands for a bot.toml."""
    files = {"bot.toml": f"run = {json.dumps(files.get('run', 'python bot.py'))}"} | files
    for name, text in files.items():
        if name != "run":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
    return folder


def checked(bot, *flags, status=1):
    return json.loads(in_process("check", bot, "--json", *PATIENT, *flags, status=status).stdout)[
        "steps"
    ]


def played(bot):
    return summary("play", bot, "random", "--seed", 1, *PATIENT)


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"bot.py": f"def f(:\n{GOOD}"}, "SyntaxError"),
        ({"bot.py": "def f(:", "bot.toml": ON_LINES}, "SyntaxError"),
        ({"bot.py": "input(); 1 / 0", "bot.toml": ON_LINES}, "ZeroDivisionError"),
        ({"statistics.py": "1 / 0", "run": "python statistics.py"}, "ZeroDivisionError"),
        ({"bot.py": "print('x: not found; Read-only file system'); [][0]"}, "IndexError"),
        ({"bot.py": "open('nowhere.txt')"}, "FileNotFoundError"),
    ],
)
def test_no_advice_without_a_known_cause(tmp_path, files, error):
    last = checked(folder_of(tmp_path, files))[-1]
    assert last["mend"] == ""
    assert last["log"].split("\n")[-1].startswith(error)
    assert f'File "{tmp_path}{os.sep}' in last["log"]


CAUSES = {
    "no run": ({"bot.py": NO_RUN}, "End bot.py with run(YourBot)"),
    "run not reached": ({"bot.py": GOOD.replace("__main__", "main")}, "before it reached its call"),
    "random.py": ({"bot.py": GOOD, "random.py": GOOD}, "Rename random.py: it hides Python's"),
    "it is copy.py": ({"copy.py": GOOD, "run": "python copy.py"}, "Rename copy.py"),
    "CRLF log": (
        {
            "bot.py": f"import sys; sys.stderr.reconfigure(newline='\\r\\n')\n{GOOD}",
            "random.py": GOOD,
        },
        "Rename random.py",
    ),
    "queue/": ({"a/b.py": GOOD, "a/queue/__init__.py": "", "run": "python a/b.py"}, "a/queue/:"),
    "ryzykanci.py": ({"ryzykanci.py": GOOD, "run": "python ryzykanci.py"}, "hides the SDK's"),
    "google.py": ({"bot.py": GOOD, "google.py": ""}, "Rename google.py"),
    "import's case": ({"bot.py": "import util", "Util.py": ""}, "called Util.py, not util.py"),
    "util.py.txt": ({"bot.py": "import util", "util.py.txt": ""}, "Rename util.py.txt"),
    "file's case": ({"bot.py": "open('W.txt')", "w.txt": ""}, "called w.txt, not W.txt"),
    "backslash": ({"bot.py": r"open(r'a\w.txt')", "a/w.txt": ""}, "folders only with /"),
    "accents": ({"bot.py": "open('o\u0301.txt')", "\u00f3.txt": ""}, "accents"),
    "drive": ({"bot.py": r"open(r'C:\Users\a\w.txt')"}, r"C:\Users\a\w.txt is outside"),
    "drive in run": ({"run": r"python C:\a\bot.py"}, r"C:\a\bot.py is outside"),
    "own python": ({"run": r"venv\Scripts\python.exe bot.py"}, "Begin `run` with `python`"),
    "winsound": ({"bot.py": "import winsound"}, "only on some systems"),
    "package": ({"bot.py": "import sklearn"}, "list scikit-learn in requirements.txt"),
    "own module": ({"bot.py": "import util", "lib/util.py": ""}, "from lib import util"),
    "misspelt": ({"bot.py": "import stratgy", "strategy.py": ""}, "Did you mean strategy?"),
    "list's case": ({"bot.py": "import dice", "Requirements.txt": "dice"}, "Rename Requirements"),
    "list.txt.txt": ({"bot.py": "import dice", "requirements.txt.txt": "dice"}, "Rename require"),
    "list unused": (
        {"run": "./go", "go": f"#!{sys.executable}\nimport dice", "requirements.txt": "dice"},
        "only if `run` begins with `python`",
    ),
    "bot.exe": ({"run": "bot.exe", "bot.exe": "MZ\0"}, "compiled for Windows"),
    "start.bat": ({"run": "start.bat", "start.bat": "python bot.py"}, "only on Windows"),
    "no ./": ({"run": "my-bot", "my-bot": "#!/bin/sh"}, "write ./my-bot"),
    "no python": ({"run": "bot.py", "bot.py": GOOD}, 'run = "python bot.py"'),
    "no build": ({"run": "./bot"}, "add a `build`"),
    "script's tool": ({"run": "./go", "go": "#!/bin/sh\nno-such-tool"}, "`no-such-tool` was not"),
    "env's tool": ({"run": "./go", "go": "#!/usr/bin/env no-such-tool"}, "`no-such-tool` was not"),
    "no tool": ({"run": "no-such-tool x"}, "`no-such-tool` was not found"),
    "reads lines": ({"bot.py": LINES}, 'add protocol = "lines"'),
    "parses a line": ({"bot.py": "import sys; int(sys.stdin.readline())"}, 'protocol = "lines"'),
    "input()": ({"bot.py": f"input()\n{GOOD}"}, "no keyboard"),
    "SDK on lines": ({"bot.py": GOOD, "bot.toml": ON_LINES}, 'Remove protocol = "lines"'),
    "lines": ({"bot.py": "input(); import util", "Util.py": "", "bot.toml": ON_LINES}, "Util.py"),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_check_names_the_cause(tmp_path, cause):
    files, advice = CAUSES[cause]
    mend = checked(folder_of(tmp_path, files))[-1]["mend"]
    assert advice in mend
    assert ("YourBot" in mend) == (cause == "no run")


@pytest.mark.parametrize("command", ["check", "play", "tournament", "compare"])
def test_every_command_shows_the_error_and_then_the_advice(tmp_path, command):
    bot = folder_of(tmp_path, {"bot.py": "print('\x1b[31mred\x1b[0m'); import util", "Util.py": ""})
    rival = [] if command == "check" else ["random", "--games", 2]
    flags = ["--jobs", 1, "--seats", 2] if command in ("tournament", "compare") else []
    done = in_process(command, bot, *rival, *flags, *PATIENT, status=int(command == "check"))
    said = done.stdout + done.stderr
    assert said.index(" red\n") < said.index("No module named 'util'") < said.index("Util.py")


def test_an_error_above_a_long_trace_is_shown(tmp_path):
    bot = folder_of(tmp_path, {"bot.py": "print('Oops', *range(40), sep='\\n'); exit(1)"})
    assert checked(bot)[-1]["log"].startswith("Oops")
    assert "Oops" in played(bot)["stderr"]


@pytest.mark.parametrize(
    ("text", "mode", "advice"),
    [("#!/bin/sh\r\n", 0o755, "LF line endings"), ("#!/bin/sh\n", 0o644, "chmod +x ./go")],
)
def test_play_names_what_an_upload_would_repair(tmp_path, text, mode, advice):
    (folder_of(tmp_path, {"run": "./go", "go": text}) / "go").chmod(mode)
    assert advice in played(tmp_path)["stderr"]


def test_a_bot_written_on_windows_plays(tmp_path):
    files = {"bot.toml": 'name = "a"\r\nrun = "py src\\bot.py"\r\n', "Src/Bot.py": GOOD}
    assert played(folder_of(tmp_path, files))["bots"]["a"]["forfeits"] == 0


def test_a_build_written_on_windows_is_told_why(tmp_path):
    for build in (r"cat src\bot.c", "cat SRC/bot.c"):
        folder_of(tmp_path, {"bot.toml": f'run = "x"\nbuild = "{build}"', "src/bot.c": ""})
        assert " src/bot.c" in checked(tmp_path)[-1]["detail"].split("\n")[-1]


def test_a_bot_that_crashes_only_in_the_middle_seats(tmp_path):
    body = """
        def choose(self, view, moves):
            assert (self.seat, self.seat_count) not in [(1, 4), (2, 4)]
            return moves[0]
    """
    last = checked(sdk_bot(tmp_path / "a.py", body))[-1]
    assert last["name"] == "seats" and "as seat 2 of 4" in last["detail"]


def test_a_slow_bot_is_tried_in_every_seat_too(tmp_path, monkeypatch):
    monkeypatch.setattr("ryzykanci_referee.check.steps._SLOW", 0)
    body = """
        max_games = 1
        def on_end(self, result):
            open(__file__ + ".seats", "a").write(f"{self.seat}/{self.seat_count} ")
        def choose(self, view, moves):
            return moves[0]
    """
    bot = find_program(str(sdk_bot(tmp_path / "a.py", body)))
    check = Check(lambda: bot, lambda same: same, GameSettings(Clock(1000, 20_000), STANDARD_DECK))
    assert next(step for step in check.steps() if step.name == "seats").outcome == "ok"
    seats = {f"{seat}/{count}" for count in range(2, 6) for seat in range(count)}
    assert set((tmp_path / "a.py.seats").read_text().split()) == seats


REJECTED = {
    "log": ({"bot.py": WRITES_LOG}, "own folder is read-only"),
    "mkdir": ({"bot.py": "import os; os.mkdir('out')"}, "own folder is read-only"),
    "sqlite": (
        {"bot.py": f"import sqlite3; sqlite3.connect('a.db').execute('vacuum')\n{LINES}"}
        | {"bot.toml": ON_LINES},
        "own folder: a.db",
    ),
    "built": (
        {"bot.toml": 'build = "true"\nprotocol = "lines"\nrun = "sh go.sh"', "bot.py": LINES}
        | {"go.sh": f"echo >>log.txt; exec '{sys.executable}' bot.py"},
        "own folder: log.txt",
    ),
    "our package": ({"bot.py": f"import psutil\n{GOOD}"}, "list psutil in requirements.txt"),
    "bad requirement": ({"bot.py": GOOD, "requirements.txt": "./mine"}, "is a path"),
    "pip in build": (
        {"bot.py": GOOD, "bot.toml": 'build = "pip3 install --help"\nrun = "python bot.py"'},
        "installed for you",
    ),
    "left out": ({"bot.py": "open('.idea/w')", ".idea/w": ""}, ".idea/w is left out"),
    "above": ({"run": "python ../bot.py", "../bot.py": GOOD}, "../bot.py is outside"),
    "read above": ({"bot.py": "open('../w')", "../w": ""}, "../w is outside"),
}


@pytest.mark.parametrize("case", REJECTED)
def test_check_rejects_what_works_only_at_home(tmp_path, case):
    files, words = REJECTED[case]
    (tmp_path / "bot").mkdir()
    last = checked(folder_of(tmp_path / "bot", files))[-1]
    assert words in last["detail"] + last["mend"]
    assert "sitecustomize" not in last["log"]


def test_check_rejects_what_is_too_large_to_upload(tmp_path):
    with (folder_of(tmp_path, {"bot.py": GOOD}) / "weights").open("wb") as file:
        file.truncate(201 * 2**20)
    assert "limit of 200 MB" in checked(tmp_path)[-1]["detail"]


def test_check_rejects_an_absolute_path_and_warns_of_paths_in_the_code(tmp_path):
    folder_of(tmp_path, {"bot.py": "", "run": f"python {tmp_path}/bot.py"})
    assert checked(tmp_path)[-1]["mend"].endswith("as ./bot.py")
    code = f"""#include "Cards.h"\n#include "deck.h"\nread("{tmp_path}/w", "src\\\\deck.h");"""
    folder_of(tmp_path, {"src/a.c": code, "src/cards.h": "", "src/deck.h": "", "run": "./bot"})
    first, second, third = (s["mend"] for s in checked(tmp_path) if s["outcome"] == "warning")
    assert "called cards.h, not Cards.h" in first
    assert "on this computer" in second and "only with /" in third


def test_check_allows_what_a_ladder_does(tmp_path):
    code = """
import rich.markdown, tempfile  # Rich needs markdown-it-py and Pygments.
import psutil  # Needed by a package that only this bot has.
tempfile.TemporaryFile().write(b"x")
try:
    open("optional.log", "w")
except OSError:
    pass
"""
    files = {
        "bot.py": code + LINES,
        "bot.toml": f'{ON_LINES}\nenv.PYTHONPATH = "vendor"',
        "requirements.txt": "rich\nabacus",
        "vendor/abacus-1.dist-info/METADATA": "Name: abacus\nVersion: 1\nRequires-Dist: psutil",
    }
    assert {step["outcome"] for step in checked(folder_of(tmp_path, files), status=0)} == {"ok"}


def test_a_one_file_bot_gets_the_same_verdict_at_home_and_on_a_ladder(club):
    bot = club.parent / "one/mybot.py"
    folder_of(bot.parent, {"mybot.py": f"import helpers\n{GOOD}", "helpers.py": "", "w.txt": ""})
    (bot.parent / "bot.toml").unlink()
    checked(bot, status=0)
    club.do("submit", bot, "--owner", "a")
    (bot.parent / "helpers.py").write_text("open('w.txt')")
    assert "w.txt is not uploaded" in checked(bot)[-1]["mend"]
    said = club.do("submit", bot, "--owner", "a", status=1).stdout
    assert said.index("FileNotFoundError") < said.index("w.txt is not in the upload")


@pytest.mark.parametrize("case", ["log", "our package"])
def test_the_sandbox_gives_the_same_advice(tmp_path, monkeypatch, case):
    need("bwrap")
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    files, words = REJECTED[case]
    assert words in checked(folder_of(tmp_path / "bot", files), "--sandbox")[-1]["mend"]


def test_a_frozen_list_that_a_ladder_would_pass_over_is_only_a_warning(tmp_path):
    frozen = "ryzykanci==0.1.0\nmine @ file:///home/ada/mine\n"
    steps = checked(folder_of(tmp_path, {"bot.py": GOOD, "requirements.txt": frozen}), status=0)
    [warning] = [step for step in steps if step["outcome"] != "ok"]
    assert "mine @ file" in warning["detail"] and "without its packages" in warning["mend"]


def test_a_node_bot_with_no_build_is_told_to_add_one(tmp_path):
    need("node")
    files = {"bot.js": "require('@club/dice')", "run": "node bot.js"}
    files["package.json"] = json.dumps({"dependencies": {"@club/dice": "1"}})
    assert 'build = "npm install"' in checked(folder_of(tmp_path, files))[-1]["mend"]


def test_check_warns_of_a_neighbour_that_stops_a_one_file_bot_only_at_home(tmp_path):
    folder_of(tmp_path, {"mybot.py": GOOD, "random.py": GOOD, "other.py": ""})
    steps = checked(tmp_path / "mybot.py", status=0)
    [warning] = [step for step in steps if step["outcome"] != "ok"]
    assert warning["mend"] == "Rename random.py."


def test_check_warns_of_requirements_that_a_script_would_not_get(tmp_path):
    files = {"bot.toml": 'run = "./go"\nprotocol = "lines"', "requirements.txt": "dice"}
    steps = checked(folder_of(tmp_path, files | {"go": f"#!{sys.executable}\n{LINES}"}), status=0)
    [warning] = [step for step in steps if step["outcome"] != "ok"]
    assert "only if `run` begins with `python`" in warning["mend"]


def test_a_step_adds_no_advice_to_a_cause_that_is_named(tmp_path):
    code = "import json, sys\nfor n, line in enumerate(sys.stdin):\n"
    code += "    message = json.loads(line)\n    assert 'decision' in message or not small\n"
    code += "    if 'decision' in message:\n"
    code += "        small = len(message['decision']['view']['players']) == 2\n        print(0)\n"
    last = checked(folder_of(tmp_path, {"bot.py": code, "bot.toml": ON_LINES}))[-1]
    assert last["name"] == "seats" and last["mend"].endswith("after a `finished` line.")
