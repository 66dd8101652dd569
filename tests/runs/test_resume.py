"""--resume, after Ctrl-C and after kill -9."""

import json
import os
import signal
from pathlib import Path

import pytest

from helpers import PATIENT, eventually, in_process, replays, sdk_bot, start

# It counts its games. While the file `hold` exists, it plays no more than 12.
HOLDS = """
def on_start(self):
    while os.path.exists("../hold") and os.path.getsize("started.txt") >= 12:
        open("../held", "w").close()
        time.sleep(0.02)
    with open("started.txt", "a") as file:
        file.write(".")

def choose(self, view, moves):
    return moves[int(float(os.environ["PICK"]) * (len(moves) - 1))]
"""
MANIFEST = 'run = "python bot.py"\n[parameters]\nPICK = { default = 0.0, min = 0.0, max = 1.0 }\n'
FILES = "--results", "r.csv", "--replays", "games"
RUNS = {
    "tournament": ("tournament", "mybot", "random", "greedy", "--seats", 2, "--games", 30, *FILES),
    "compare": ("compare", "mybot", "greedy", "--seats", 2, "--by", "score", "--games", 20, *FILES),
    "tune": ("tune", "mybot", "--against", "random", "--seats", 2, "--games", 60),
}


@pytest.fixture(autouse=True)
def mybot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "mybot").mkdir()
    (folder / "bot.toml").write_text(MANIFEST)
    (folder / "started.txt").touch()
    return sdk_bot(folder / "bot.py", HOLDS, "import os, time")


def games_started():
    return Path("mybot/started.txt").stat().st_size


def outcome(*words):
    """All that must not depend on an interruption."""
    result = json.loads(in_process(*words, "--json", *PATIENT).stdout)
    for key in ("seconds", "times", "games_played"):
        result.pop(key, None)
    files = "--results" in words and (Path("r.csv").read_text(), replays(Path("games")))
    return result, files


def held(*words):
    Path("hold").touch()
    process = start(*words, "--jobs", 1, *PATIENT)
    eventually(Path("held").exists)
    return process


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("tournament", signal.SIGKILL),
        pytest.param("compare", signal.SIGINT, marks=pytest.mark.long),
        pytest.param("tournament", signal.SIGINT, marks=pytest.mark.long),
        pytest.param("compare", signal.SIGKILL, marks=pytest.mark.long),
        pytest.param("tune", signal.SIGKILL, marks=pytest.mark.long),
        pytest.param("tune", signal.SIGINT, marks=pytest.mark.long),
    ],
)
def test_a_resumed_run_ends_as_an_unbroken_one_does(command, kind):
    process = held(*RUNS[command])
    assert "still going" in in_process(*RUNS[command], "--resume", *PATIENT, status=2).stderr
    process.send_signal(kind)
    Path("hold").unlink()
    _, stderr = process.communicate()
    assert ("--resume" in stderr) == (kind == signal.SIGINT)
    Path("mybot/started.txt").write_text("")
    resumed = outcome(*RUNS[command], "--resume")
    played_again = games_started()
    assert outcome(*RUNS[command], "--resume") == resumed and games_started() == played_again

    Path("mybot/started.txt").write_text("")
    overwrite = ["--overwrite"] * (command != "tune")
    assert outcome(*RUNS[command], "--seed", resumed[0]["seed"], *overwrite) == resumed
    assert 0 < played_again <= games_started() - 4


def test_a_comparison_goes_on_with_more_games_and_keeps_its_worst_deals():
    words = "compare", "mybot", "greedy", "--seats", 2, "--alpha", 1e-9, "--seed", 3, "--games"
    outcome(*words, 12)
    (longer, _), (unbroken, _) = outcome(*words, 16, "--resume"), outcome(*words, 16)
    assert games_started() == 12 + 4 + 16
    for result in longer, unbroken:
        for deal in result["worst_deals"]:
            deal["replays"] = [Path(path).read_text() for path in deal["replays"]]
    assert longer == unbroken and min(deal["deal"] for deal in longer["worst_deals"]) <= 6


def test_other_bots_or_settings_are_refused_and_nothing_is_lost(mybot):
    bots, flags = ("tournament", "mybot", "random"), ("--games", 2, "--seed", 1, *PATIENT)
    assert "no run of `tournament` to resume" in in_process(*bots, "--resume", status=2).stderr
    in_process(*bots, *flags, "--results", "r.csv")
    before = Path("r.csv").read_text(), Path("r.csv.resume").read_text()

    def refusal(*words):
        return in_process(*words, "--resume", "--results", "r.csv", status=2).stderr

    assert "its bots were mybot and random" in refusal("tournament", "random", "mybot", *flags)
    assert "its bots were" in refusal("tournament", "mybot:PICK=1", "random", *flags)
    assert "its --games was 2, and now it is 4" in refusal(*bots, *flags, "--games", 4)
    assert "its --seed was 1" in refusal(*bots, *flags, "--seed", 2)
    assert "its --move-ms was 1000" in refusal(*bots, *flags, "--move-ms", 999)
    assert "its --replays was not given" in refusal(*bots, *flags, "--replays", "games")
    assert "begun by `tournament`" in refusal("compare", *bots[1:], *flags)
    assert "give that again" in in_process(*bots, *flags, "--resume", status=2).stderr
    code = mybot.read_text()
    mybot.write_text(f"{code}# An edit.\n")
    assert "bot.py of mybot changed" in refusal(*bots, *flags)
    assert (Path("r.csv").read_text(), Path("r.csv.resume").read_text()) == before

    mybot.write_text(code)
    in_process(*bots, *flags, "--resume", "--results", "r.csv")
    assert Path("r.csv").read_text() == before[0] and games_started() == 2


def test_a_damaged_match_is_played_again_and_a_damaged_plan_is_refused():
    words = "tournament", "mybot", "random", "mybot", "--seats", 2, "--games", 6, *FILES
    whole, journal = outcome(*words), Path("r.csv.resume")
    journal.write_bytes(journal.read_bytes()[:-20])
    played = games_started()
    assert outcome(*words, "--resume") == whole and games_started() - played in (2, 4)
    journal.write_bytes(journal.read_bytes()[1:])
    assert "r.csv.resume is damaged" in in_process(*words, "--resume", status=2).stderr


def test_a_run_needs_no_cache_folder():
    Path("file").touch()
    words = "tournament", "random", "random", "--games", 2, *PATIENT
    done = in_process(*words, env={"RYZYKANCI_CACHE": os.path.abspath("file/cache")})
    assert "2 games" in done.stdout and done.stderr.count("cannot be resumed") == 1


ONE_DEAL = "--games", 2, "--jobs", 1, *PATIENT


def test_code_is_checked_whatever_its_name_and_whenever_it_was_edited(mybot):
    helper = mybot.with_name("game-tree.py")
    helper.write_text("import pathlib; pathlib.Path('game-tree.py').write_text('# Edited.')")
    mybot.write_text(f"exec(open('game-tree.py').read())\n{mybot.read_text()}")
    words = "tournament", "mybot", "mybot:PICK=1", *ONE_DEAL
    in_process(*words)
    refusal = in_process(*words, "--resume", status=2).stderr
    assert ": game-tree.py of mybot changed" in refusal


def test_a_file_is_not_the_bundled_bot_of_that_name(mybot):
    in_process("tournament", "greedy", "random", *ONE_DEAL)
    other = mybot.rename("mybot/greedy.py")
    done = in_process("tournament", other, "random", *ONE_DEAL, "--resume", status=2)
    assert "the code of greedy changed" in done.stderr


def test_an_undone_edit_finds_its_run_and_changed_output_only_gives_a_warning(mybot):
    words, code = ("tournament", "mybot", "random", *ONE_DEAL), mybot.read_text()
    Path("mybot/old.csv").touch()
    first = outcome(*words)
    mybot.write_text(f"{code}# An edit.\n")
    outcome(*words)
    mybot.write_text(code)
    Path("mybot/old.csv").unlink()
    assert outcome(*words, "--resume") == first
    done = in_process(*words, "--resume", "--results", "r.csv")
    assert "Warning: old.csv of mybot and started.txt of mybot changed" in done.stderr
    again = in_process(*words, "--resume", "--results", "r.csv", status=2).stderr
    assert "add --overwrite." in again


def test_results_that_were_replaced_have_no_run_to_resume():
    words = "tournament", "random", "random", *ONE_DEAL, "--results", "r.csv"
    in_process(*words)
    in_process("play", "random", "random", "--results", "r.csv", "--overwrite", *PATIENT)
    assert "no run of `tournament`" in in_process(*words, "--resume", status=2).stderr
