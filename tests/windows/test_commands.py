"""The authors' commands on Windows Python, under Wine."""

import csv
import html
import json
import re
import subprocess
import sys

import pytest

from helpers import PATIENT, eventually, faults, replays, sdk_bot, summary
from sites import PASSWORD, Server, ok

if sys.platform != "linux":
    pytest.skip("Wine is used on Linux", allow_module_level=True)

from wine import Console, Windows, windows_path

pytestmark = pytest.mark.long

CTRL_C = "\x03"
FIRST_MOVE = "def choose(self, view, moves):\n    return moves[0]"
# print() ends its lines with CRLF there.
LINES = """
import json, sys
for line in sys.stdin:
    if "decision" in json.loads(line):
        print(0, "zażółć", flush=True)
"""
WAITS = "import pathlib, time\npathlib.Path('started').touch()\ntime.sleep(600)\n"


@pytest.fixture(scope="module")
def windows():
    with Windows() as windows:
        yield windows


@pytest.fixture
def pc(windows):
    yield windows.new_user()
    eventually(lambda: not windows.processes(), 30)


def folder_bot(pc, name, manifest, **files):
    """Saved as Notepad does, with a BOM and CRLF. `files` are Python files."""
    (folder := pc.folder / name).mkdir()
    texts = {"bot.toml": manifest} | {f"{stem}.py": text for stem, text in files.items()}
    for file, text in texts.items():
        (folder / file).write_text(text, "utf-8-sig", newline="\r\n")
    return folder


def lines_bot(pc, name, code=LINES):
    return folder_bot(pc, name, 'run = "python bot.py"\nprotocol = "lines"\n', bot=code)


def as_json(pc, *words, **options):
    return json.loads(pc.ryzykanci(*words, "--json", **options).stdout)


def scores(result):
    return {s["name"]: (s["wins"], s["mean_score"], s["forfeits"]) for s in result["standings"]}


def no_forfeits(result):
    return result["games"] > 0 and not any(s["forfeits"] for s in result["standings"])


def test_the_readme_plays_a_tournament_without_the_command_on_the_path(pc):
    said = pc.run("python", "-m", "ryzykanci_referee", "tournament").stdout
    assert "600 games" in said and "saboteur" in said


def test_a_new_bot_plays_and_its_games_are_replayed_and_reviewed(pc):
    assert 'ryzykanci check "mój bot"' in pc.ryzykanci("new", "mój bot").stdout
    assert all(s["outcome"] != "failed" for s in as_json(pc, "check", "mój bot")["steps"])
    words = ["--games", 2, "--seed", 1, "--replays", "gry żółte", "--logs", "logi", *PATIENT]
    assert no_forfeits(as_json(pc, "play", ".\\mój bot\\", "greedy", *words))
    assert (pc.folder / "logi/mój_bot.log").exists()
    game = windows_path(min((pc.folder / "gry żółte").glob("*.json")))
    assert "mój bot" in pc.ryzykanci("replay", game).stdout
    pc.ryzykanci("replay", game, "--html", "gra.html")
    assert "<html" in (pc.folder / "gra.html").read_text("utf-8")
    review = as_json(pc, "review", "gry żółte", "--jobs", 2, "--playouts", 20)
    assert review["mistakes"]
    for mistake in review["mistakes"]:
        assert (pc.folder / mistake["file"].replace("\\", "/")).exists()


def test_a_seed_gives_the_same_tournament_as_on_linux(pc):
    words = ["tournament", "greedy", "random", "--games", 40, "--seed", 7, "--jobs", 2, *PATIENT]
    there = as_json(pc, *words, "--results", "wyniki łódź.csv", "--html", "raport.html")
    assert scores(there) == scores(summary(*words))
    with (pc.folder / "wyniki łódź.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [len(row) > 1 for row in csv.reader(file)] == [True] * 81
    assert "greedy" in (pc.folder / "raport.html").read_text("utf-8")


def test_ctrl_c_stops_a_tournament_and_resume_finishes_it(pc):
    body = "def choose(self, view, moves):\n    time.sleep(os.path.exists('slow') / 500)\n"
    sdk_bot(pc.folder / "żółw.py", body + "    return moves[0]", "import os, time")
    (slow := pc.folder / "slow").touch()
    results = pc.folder / "results.csv"
    words = ["tournament", "żółw.py", "random", "--games", 400, "--results", results.name, *PATIENT]
    console = Console(pc, "ryzykanci", *words)
    eventually(lambda: results.exists() and results.read_bytes().count(b"\n") > 1, 200)
    console.type(CTRL_C)
    console.wait()
    assert "Stopped after" in console.text and "Traceback" not in console.text
    assert results.read_bytes().count(b"\n") < 801
    slow.unlink()
    resumed = as_json(pc, *words, "--resume")
    assert resumed["games"] == 400 and no_forfeits(resumed)
    assert results.read_bytes().count(b"\n") == 801


def test_compare_and_tune(pc):
    assert "better" in pc.ryzykanci("compare", "greedy", "random", "--seed", 1, *PATIENT).stdout
    manifest = (
        'run = "python bot.py"\n[parameters]\nBIAS = { default = 0.5, min = 0.0, max = 1.0 }\n'
    )
    bot = folder_bot(pc, "strojony", manifest)
    body = "def choose(self, view, moves):\n    return moves[-(self.random.random() < BIAS)]"
    sdk_bot(bot / "bot.py", body, "import os\nBIAS = float(os.environ['BIAS'])")
    words = ["--against", "random", "--games", 400, "--seats", 2, "--seed", 1, "--write", *PATIENT]
    tuned = as_json(pc, "tune", "strojony", *words)
    assert tuned["games"] > 0 and 0 <= tuned["best"]["BIAS"] <= 1
    assert b"\r\r" not in (bot / "bot.toml").read_bytes()
    assert no_forfeits(as_json(pc, "play", "strojony:BIAS=0.25", "random", *PATIENT))


def test_evaluate_gives_the_same_games_as_on_linux(pc):
    body = """
    def choose(self, view, moves):
        wins = [estimate.win for estimate in self.evaluate(view, moves, 20)]
        return moves[wins.index(max(wins))]
    """
    bot = sdk_bot(pc.folder / "szukacz.py", body)
    words = ["expert:PLAYOUTS=20", "--games", 4, "--seed", 3, *PATIENT]
    there = as_json(pc, "play", bot.name, *words)
    assert no_forfeits(there) and scores(there) == scores(summary("play", bot, *words))


def test_a_lines_bot_plays_as_it_does_on_linux(pc):
    bot = lines_bot(pc, "wiersze ąę")
    assert all(s["outcome"] != "failed" for s in as_json(pc, "check", bot.name)["steps"])
    words = ["random", "--games", 20, "--seed", 5, *PATIENT]
    there = as_json(pc, "tournament", bot.name, *words, "--replays", "games")
    assert no_forfeits(there) and scores(there) == scores(summary("tournament", bot, *words))
    assert '"zażółć"' in json.dumps(replays(pc.folder / "games"), ensure_ascii=False)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (LINES.replace("print(0,", "print('thinking',"), "`thinking zażółć` on standard output"),
        ("import sys\nfor line in sys.stdin: pass", "forgotten to flush"),
        ("import sys, time\ninput()\nprint(0)\ntime.sleep(600)", "stopped reading"),
        ("raise SystemExit(3)", "exited with status 3 before it read"),
    ],
    ids=["debug text", "no answer", "stops reading", "exits"],
)
def test_a_lines_bots_mistakes_are_named(pc, code, named):
    lines_bot(pc, "bot", code)
    done = pc.ryzykanci("check", "bot", "--reserve-ms", 3000, status=1)
    assert named in " ".join(done.stdout.split())


def test_a_build_runs_once_and_again_after_a_change(pc):
    manifest = r"""
    build = 'python "make it.py" && echo built>>..\builds.txt'
    run = 'python out\bot.py'
    """
    make = "import shutil\nshutil.copytree('src', 'out', dirs_exist_ok=True)"
    bot = folder_bot(pc, "zbuduj mnie", manifest, **{"make it": make})
    (bot / "src").mkdir()
    for builds, body in ((1, FIRST_MOVE), (1, None), (2, FIRST_MOVE.replace("0", "-1"))):
        if body:
            sdk_bot(bot / "src/bot.py", body)
        assert no_forfeits(as_json(pc, "play", bot.name, "random", *PATIENT))
        assert (pc.folder / "builds.txt").read_text().count("built") == builds


def test_a_script_is_found_without_its_extension(pc):
    bot = folder_bot(pc, "bot", 'run = "./start"')
    sdk_bot(bot / "bot.py", FIRST_MOVE)
    (bot / "start").write_text("#!/bin/sh\nexec python bot.py\n")
    (bot / "start.cmd").write_text("@python bot.py\r\n")
    assert no_forfeits(as_json(pc, "play", "bot", "random", *PATIENT))


@pytest.mark.parametrize("command", ["play", "check"])
def test_ctrl_c_stops_a_build(pc, command):
    bot = folder_bot(pc, "bot", 'build = "python waits.py"\nrun = "python bot.py"', waits=WAITS)
    console = Console(pc, "ryzykanci", command, "bot", *["random"] * (command == "play"))
    eventually((bot / "started").exists)
    console.type(CTRL_C)
    assert console.wait() != 0 and "Traceback" not in console.text


@pytest.mark.parametrize(
    ("manifest", "named"),
    [
        ('run = "ruby bot.rb"', "`ruby` was not found"),
        ('run = "./bot"', "cannot run ./bot: No such file"),
        ('run = "./notes.py"', "cannot run ./notes.py: "),
    ],
)
def test_a_program_that_cannot_start_is_the_bots_fault(pc, manifest, named):
    folder_bot(pc, "bot", manifest, notes="")
    done = pc.ryzykanci("check", "bot", status=1)
    assert named in done.stdout and "This machine" not in done.stdout + done.stderr


def test_a_crash_is_named(pc):
    sdk_bot(pc.folder / "bot.py", FIRST_MOVE, "import os\nos._exit(0xC0000005 - 2**32)")
    assert "0xC0000005 (access violation)" in pc.ryzykanci("check", "bot.py", status=1).stdout


def test_a_bot_knows_its_user_and_its_input_is_empty(pc):
    top = "import getpass, sys\nassert getpass.getuser()\nassert sys.stdin.read() == ''"
    sdk_bot(pc.folder / "bot.py", FIRST_MOVE, top)
    assert no_forfeits(as_json(pc, "play", "bot.py", "random", *PATIENT))


def test_a_bot_that_never_answers_forfeits(pc):
    sdk_bot(pc.folder / "bot.py", "def choose(self, view, moves):\n    while True: pass")
    words = ["--reserve-ms", 3000, "--replays", "games", "--json"]
    pc.ryzykanci("play", "bot.py", "random", *words)
    assert faults(pc.folder / "games") == [["FAULT_TIMEOUT"]]


def test_a_bots_orphan_does_not_outlive_the_run(pc):
    (pc.folder / "waits.py").write_text(WAITS)
    top = """
    import os, subprocess, sys, time
    starter = "import subprocess, sys; subprocess.Popen([sys.executable, 'waits.py'])"
    subprocess.run([sys._base_executable, "-c", starter])
    while not os.path.exists("started"):
        time.sleep(0.05)
    """
    sdk_bot(pc.folder / "bot.py", FIRST_MOVE, top)
    assert no_forfeits(as_json(pc, "play", "bot.py", "random", *PATIENT))
    eventually(lambda: not pc.processes(), 30)


def test_a_busy_bot_does_not_outlive_a_killed_referee(pc):
    sdk_bot(pc.folder / "bot.py", FIRST_MOVE, WAITS)
    nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    run = pc.start("ryzykanci", "play", "bot.py", "random", **nowhere)
    eventually((pc.folder / "started").exists)
    [referee] = [
        p
        for p in pc.processes()
        if p.cmdline()[0].startswith("C:\\Python") and "play" in p.cmdline()
    ]
    referee.kill()
    run.wait()
    eventually(lambda: not pc.processes(), 30)


def test_redirected_output_keeps_every_character(pc):
    sdk_bot(pc.folder / "żółć.py", FIRST_MOVE)
    pc.run("cmd", "/c", "ryzykanci tournament żółć.py random --games 4 >out.txt")
    text = (pc.folder / "out.txt").read_text("utf-8")
    assert "żółć" in text and "skill − 3 sigma" in text


def test_a_reader_that_stops_early_causes_no_traceback(pc):
    reader = "import subprocess as s; p = s.Popen('ryzykanci play greedy random', stdout=s.PIPE)"
    assert "Traceback" not in pc.run("python", "-c", f"{reader}; p.stdout.close(); p.wait()").stderr


def test_doctor_and_the_sandbox_point_to_linux(pc):
    assert "WSL 2" in pc.ryzykanci("doctor", status=1).stdout
    assert "WSL 2" in pc.ryzykanci("play", "greedy", "random", "--sandbox", status=1).stderr
    assert "tournament" in pc.ryzykanci("--help").stdout


def test_a_console_types_its_line_to_a_program_that_is_slow_to_read(pc):
    program = "import time; print('Name', flush=True); time.sleep(1); print(input().upper())"
    console = Console(pc, "python", "-c", program)
    console.type("Łucja\r", after="Name")
    assert console.wait(30) == 0 and "ŁUCJA" in console.text


def test_login_and_submit_to_a_server_on_linux(pc, club):
    with Server(club) as server:
        site = server.user("Łucja")
        console = Console(pc, "ryzykanci", "login", server.url)
        console.type("Łucja\r", after="Nickname")
        console.type(f"{PASSWORD}\r", after="Password")
        assert console.wait() == 0 and "Signed in as Łucja" in console.text
        piped = pc.ryzykanci("login", server.url, input=f"Łucja\r\n{PASSWORD}\r\n")
        assert "Signed in as Łucja" in piped.stdout

        bot = folder_bot(pc, "mój bot", 'run = "python kod/bot.py"')
        (bot / "kod").mkdir()
        sdk_bot(bot / "kod/bot.py", FIRST_MOVE)
        assert "Accepted" in pc.ryzykanci("submit", "mój bot", "--server", server.url).stdout
        assert "mój bot" in json.dumps(ok(site.get("/api/v1/submissions")), ensure_ascii=False)


def test_the_commands_of_the_start_page_work(pc, club, tmp_path):
    pc.folder = tmp_path / "plain"  # Wine's cmd cannot read Polish letters in activate.bat.
    pc.folder.mkdir()
    pc.ryzykanci("new", "mybot")
    with Server(club) as server:
        page = server.stranger().get("/start").text
        commands = html.unescape(re.search(r'<pre id="windows">(.*?)</pre>', page, re.DOTALL)[1])
        commands = commands.replace("py -m", "C:\\Python\\python -m")  # conda has no `py`.
        console = Console(pc, "cmd", env={"WINEPATH": ""})
        console.type(commands.replace("\n", "\r") + "\rexit\r", after=">")
        console.wait(800)
    assert (pc.folder / "venv/Scripts/ryzykanci.exe").exists(), console.text
    assert "mybot is fit to play" in console.text and "Error" not in console.text, console.text


def test_a_bots_requirements_are_installed(pc):
    bot = folder_bot(pc, "mój bot", 'run = "python bot.py"')
    sdk_bot(bot / "bot.py", FIRST_MOVE, "import bitarray")
    (bot / "requirements.txt").write_text("bitarray\r\n", "utf-16")  # As PowerShell's > saves it.
    assert no_forfeits(as_json(pc, "play", bot.name, "random", *PATIENT))
    assert "is fit to play" in pc.ryzykanci("check", bot.name, *PATIENT).stdout


def test_check_catches_what_only_windows_allows(pc):
    bot = folder_bot(pc, "bot", r"run = 'python kod\bot.py'")
    (bot / "kod").mkdir()
    sdk_bot(bot / "kod/bot.py", FIRST_MOVE)
    assert "is fit to play" in pc.ryzykanci("check", "bot", *PATIENT).stdout
    (bot / "data.txt").touch()
    sdk_bot(bot / "kod/bot.py", FIRST_MOVE, "open('Data.txt')")
    assert "data.txt" in pc.ryzykanci("check", "bot", *PATIENT, status=1).stdout
    sdk_bot(bot / "kod/bot.py", FIRST_MOVE, "open('log.txt', 'w')")
    assert "log.txt" in pc.ryzykanci("check", "bot", *PATIENT, status=1).stdout
