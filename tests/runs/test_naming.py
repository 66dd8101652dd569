"""BOT@REVISION:NAME=VALUE, in every command that takes a bot."""

import json
import subprocess

import pytest

from helpers import PATIENT, in_process, need, replays, sdk_bot, summary
from ladders import Club
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.bots.builds import stored_program
from ryzykanci_referee.runs.naming import find_bot

MANIFEST = """\
build = "echo ${DEPTH:-none} >> ../builds || true"
run = "python bot.py"
env = { STYLE = "calm" }

[parameters]
DEPTH = { default = 2, min = 1, max = 9 }
GREED = { default = 0.5, min = 0.0, max = 2.0 }
"""
TELLS = """
def choose(self, view, moves):
    self.note(" ".join(os.environ[name] for name in ("DEPTH", "GREED", "STYLE")))
    return moves[0]
"""


@pytest.fixture
def mybot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "mybot").mkdir()
    (folder / "bot.toml").write_text(MANIFEST)
    sdk_bot(folder / "bot.py", TELLS, "import os")
    return folder


@pytest.fixture
def tagged(mybot):
    """In v1, the default DEPTH was 2. Now it is 7."""
    need("git")
    commit = "git -c user.name=test -c user.email=test -c commit.gpgsign=false commit -qm a"
    subprocess.run(f"git init -q; git add mybot; {commit}; git tag v1", shell=True, check=True)
    (mybot / "bot.toml").write_text(MANIFEST.replace("default = 2", "default = 7"))


def notes(games):
    """By player."""
    moves = ((game, e["moved"]) for game in games for e in game["events"] if "moved" in e)
    return {game["players"][m["seat"]]: m["note"] for game, m in moves if m["note"]}


def test_all_values_of_a_bot_share_one_build_which_sees_none_of_them(mybot, tmp_path):
    bots = "mybot", "mybot:DEPTH=3.0, GREED=1", "mybot:STYLE=bold"
    result = summary("play", *bots, "--replays", "games", *PATIENT)
    assert notes(replays(tmp_path / "games")) == {
        "mybot": "2 0.5 calm",
        "mybot:DEPTH=3.0,GREED=1": "3 1.0 calm",
        "mybot:STYLE=bold": "2 0.5 bold",
    }
    assert "mybot:STYLE=bold" in result["bots"]
    assert (tmp_path / "builds").read_text() == "none\n"


@pytest.mark.parametrize("sandbox", [[], ["--sandbox"]])
def test_a_tournament_ranks_revisions_and_values(mybot, tagged, tmp_path, sandbox):
    if sandbox:
        need("bwrap")
    bots, expected = ("mybot", "mybot@v1:GREED=2"), ["7 0.5 calm", "2 2.0 calm"]
    summary("tournament", *bots, "--games", 1, "--replays", "games", *sandbox, *PATIENT)
    assert notes(replays(tmp_path / "games")) == dict(zip(bots, expected, strict=True))


def test_check_and_replay_take_them_too(mybot, tagged):
    checked = json.loads(in_process("check", "mybot@v1:DEPTH=4", "--json", *PATIENT).stdout)
    assert checked["fit"] and checked["steps"][0]["detail"].startswith("mybot@v1:DEPTH=4 runs")
    in_process("play", "random", "random", "--seed", 1, "--replays", "games", *PATIENT)
    words = "games/game-000001.json", "--seat", 0, "--bot", "mybot@v1:GREED=1.5", "--json"
    differences = json.loads(in_process("replay", *words, *PATIENT).stdout)["differences"]
    assert {difference["now_note"] for difference in differences} == {"2 1.5 calm"}


def test_a_ladder_runs_the_defaults_or_the_values_that_were_submitted(mybot, tagged, tmp_path):
    club = Club(tmp_path)
    submitted = club.json("submit", "mybot@v1:GREED=2,STYLE=bold", "--owner", "Ada")
    assert submitted["status"] == "accepted"  # So it found all three variables.
    program = stored_program(club.open(), submitted["digest"], submitted["name"])
    assert program.variables == {"DEPTH": "2", "GREED": "2.0", "STYLE": "bold"}
    assert "mybot" in submitted["name"] and "GREED" not in submitted["name"]
    assert "from 1 to 9" in club.do("submit", "mybot:DEPTH=0", "--owner", "Ada", status=2).stderr


def test_a_yardstick_with_values_is_a_new_version(tmp_path):
    club = Club(tmp_path)
    for word in "expert", "expert:PLAYOUTS=500":
        club.do("yardstick", word)
    query = (
        "SELECT digest, active FROM versions v JOIN bots b ON b.id = bot_id WHERE name = 'expert'"
    )
    assert {
        bool(active): stored_program(club.open(), digest, "expert").variables
        for digest, active in club.sql(query)
    } == {False: {}, True: {"PLAYOUTS": "500"}}
    assert "PLAYOUTS?" in club.do("yardstick", "expert:PLAYOUT=5", status=2).stderr


def test_a_bundled_bot_takes_its_effort():
    program = find_bot("Expert:PLAYOUTS=500")
    assert (program.name, program.variables) == ("expert:PLAYOUTS=500", {"PLAYOUTS": "500"})


def test_a_bot_that_declares_nothing_takes_any_variable(mybot):
    assert find_bot("mybot/bot.py:A=b=c,D=").variables == {"A": "b=c", "D": ""}


def test_a_path_that_exists_wins(mybot):
    odd = mybot.rename("my:DEPTH=5")
    assert find_bot("my:DEPTH=5").variables["DEPTH"] == "2"
    assert find_bot("my:DEPTH=5:DEPTH=6").folder == odd.absolute()
    assert find_bot("my:DEPTH=5:DEPTH=6").variables["DEPTH"] == "6"


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("mybot:GRED=1", "no parameter GRED. Did you mean GREED?"),
        ("mybot:depth=1", "no parameter depth. Did you mean DEPTH?"),
        ("expert:PLAYOUT=5", "no parameter PLAYOUT. Did you mean PLAYOUTS?"),
        ("expert:PLAYOUTS=-5", "PLAYOUTS must be at least 0, not -5"),
        ("mybot:DEPTH=10", "DEPTH must be from 1 to 9, not 10"),
        ("mybot:DEPTH=2.5", "DEPTH must be a whole number"),
        ("mybot:GREED=nan", "GREED must be a number"),
        ("mybot:GREED=1e999", "GREED must be a number"),
        ("mybot:GREED=", "GREED must be a number"),
        ("mybot:GREED=0,5", "decimal point, not a comma"),
        ("mybot:GREED", "'GREED' is not NAME=VALUE"),
        ("mybot:GREED=1,GREED=2", "GREED is given twice"),
        ("mybot:GREED=1:DEPTH=2", "GREED must be a number"),
        ("mybo:GREED=1", "no bot called mybo\\."),
    ],
)
def test_a_wrong_value_is_refused_by_name(mybot, word, message):
    with pytest.raises(BadInput, match=message):
        find_bot(word)


@pytest.mark.parametrize(
    "command", ["play greedy", "tournament greedy", "compare greedy", "check", "tune", "bench"]
)
@pytest.mark.parametrize(
    ("word", "message"), [("mybot@v9:DEPTH=1", "no revision v9"), ("mybot@v1:DPTH=1", "DPTH")]
)
def test_every_command_refuses_before_it_builds(mybot, tagged, tmp_path, command, word, message):
    assert message in in_process(*command.split(), word, status=2).stderr
    assert not (tmp_path / "builds").exists()
