"""`play` and `tournament`."""

import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest

from helpers import PATIENT, ROOT, in_process, raw_bot, replays, ryzykanci, sdk_bot, start, summary

FIRST = "def choose(self, view, moves): return self.random.choice(moves)"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_one_game_is_narrated():
    text = ryzykanci("play", "Greedy", "random", "greedy", "--seed", 0).stdout
    assert "Seat 0: greedy, seat 1: random, seat 2: greedy#2" in text
    assert re.findall(r"Round (\d)", text) == ["1", "2", "3"]
    assert " wins with " in text and "--seed 0" in text


def test_several_games_are_summed_up():
    text = ryzykanci("play", "greedy", "random", "--games", 10).stdout
    assert "Round" not in text
    assert re.search("Bot +Rating +Skill ± sigma +Games +Wins +Mean score +Forfeits", text)


def test_the_json_agrees_with_the_replays(tmp_path):
    result = summary("tournament", "--games", 10, "--replays", tmp_path, "--seed", 7, *PATIENT)
    games = replays(tmp_path)
    assert (result["games"], len(games), result["seed"]) == (12, 12, "7")
    assert result["decisions"] > 12 * 50 and result["seconds"] > 0
    assert [s["rank"] for s in result["standings"]] == [1, 2, 3]
    cautious = [s["mu"] - 3 * s["sigma"] for s in result["standings"]]
    assert cautious == sorted(cautious, reverse=True)
    for name, standing in result["bots"].items():
        seats = [game["players"].index(name) for game in games]
        results = [(game["result"], seat) for game, seat in zip(games, seats, strict=True)]
        assert Counter(seats) == {0: 4, 1: 4, 2: 4}
        assert standing["wins"] == sum(r.get("winner") == seat for r, seat in results)
        assert standing["mean_score"] == sum(r["seats"][seat]["score"] for r, seat in results) / 12
    # Each deal is played once in each rotation.
    assert Counter(str(game["events"][0]) for game in games).most_common()[-1][1] == 3


@pytest.mark.parametrize("games", [12, pytest.param(30, marks=pytest.mark.long)])
def test_a_seed_gives_the_same_bytes_whatever_jobs_and_max_games(tmp_path, games):
    standings = []
    for name, jobs, max_games in (("a", 1, 1), ("b", 2, 512), ("c", 2, 3)):
        (tmp_path / name).mkdir()
        body = f"max_games = {max_games}\n{FIRST} if view.round < 3 or view.seat else 1 / 0"
        bot = sdk_bot(tmp_path / "bot.py", body)
        words = [bot, "greedy", "random", "--games", games, "--jobs", jobs, "--seed", 0, *PATIENT]
        standings.append(summary("tournament", *words, "--replays", tmp_path / name)["standings"])
    assert files(tmp_path / "a") == files(tmp_path / "b") == files(tmp_path / "c")
    assert standings[0] == standings[1] == standings[2]


@pytest.mark.parametrize("seed", [None, -5, 10**60])
def test_the_printed_seed_repeats_a_run(tmp_path, seed):
    words = ["play", "random", "random", "--replays"]
    first = summary(*words, tmp_path / "a", *([] if seed is None else ["--seed", seed]))
    summary(*words, tmp_path / "b", "--seed", first["seed"])
    assert first["seed"].isdigit()
    assert files(tmp_path / "a") == files(tmp_path / "b")


def test_no_more_games_are_under_way_than_the_smallest_max_games(tmp_path):
    code = """
    open_games, most = set(), 0
    def handle(message):
        global most
        open_games.difference_update(over.game_id for over in message.finished)
        open_games.update(d.game_id for d in message.decisions)
        most = max(most, len(open_games))
        Path("most").write_text(f"{most} {len(open_games)}")
        assert all(len(d.legal_moves) > 1 for d in message.decisions)
        send(answers(message))
    """
    bots = [raw_bot(tmp_path / "many", code, 100), raw_bot(tmp_path / "few", code, 7)]
    assert summary("play", *bots, "--games", 30, *PATIENT)["bots"]["many"]["forfeits"] == 0
    assert [(bot / "most").read_text() for bot in bots] == ["7 0", "7 0"]


@pytest.mark.parametrize("bots", [6, pytest.param(200, marks=pytest.mark.long)])
def test_more_bots_than_seats(bots):
    result = summary("tournament", *["random"] * bots, "--seats", 2, "--games", 1, *PATIENT)
    assert result["games"] == bots
    assert [(s["games"], s["forfeits"]) for s in result["standings"]] == [(2, 0)] * bots


def test_a_path_wins_over_a_bundled_name_and_may_have_spaces_and_accents(tmp_path):
    folder = tmp_path / "mój żółw"
    raw_bot(folder / "greedy", "count('starts')")
    sdk_bot(folder / "Łoś [red].py", FIRST)
    done = ryzykanci("play", "greedy", "Łoś [red].py", "--games", 2, cwd=folder)
    assert (folder / "greedy/starts").exists()
    assert "Łoś [red]" in done.stdout and "forfeited" not in done.stderr


def test_another_deck(tmp_path):
    deck = tmp_path / "deck.toml"
    deck.write_text(
        (ROOT / "docs/deck.toml").read_text("utf-8").replace('"ring"', '"map"'), "utf-8"
    )
    summary("tournament", "greedy", "random", "--games", 1, "--deck", deck, "--replays", tmp_path)
    game = tmp_path / "game-000001.json"
    assert '_RING"' not in game.read_text()
    assert "deck of its own" in in_process("replay", game, "--verify", "--deck", deck).stdout
    in_process("replay", game, "--verify", "--deck", ROOT / "docs/deck.toml", status=1)


def test_old_replays_are_kept_unless_told_otherwise(tmp_path):
    words = ["play", "random", "random", "--replays", tmp_path]
    ryzykanci(*words, "--games", 2)
    before = files(tmp_path)
    assert "--overwrite" in in_process(*words, status=2).stderr
    assert files(tmp_path) == before
    ryzykanci(*words, "--overwrite")
    assert list(files(tmp_path)) == ["game-000001.json"]
    (tmp_path / "package.json").touch()
    in_process(*words, "--overwrite", status=2)


def test_a_person_plays_and_sees_only_their_seat(tmp_path):
    typed = "what\n0\n99\n" + "1\n" * 200
    text = ryzykanci("play", "human", "greedy", "--replays", tmp_path, input=typed).stdout
    assert text.count("Type a number") == 3
    assert text.count("greedy is dealt 9 cards") == 3 and "worth" not in text
    assert "Your hand: " in text and "Gems" in text
    in_process("replay", tmp_path / "game-000001.json", "--verify")


@pytest.mark.parametrize("typed", ["", "1\nq\n"])
def test_a_person_can_leave(typed):
    assert "Stopped after 0" in ryzykanci("play", "human", "random", input=typed).stderr


def test_an_attached_bot_has_no_clock(tmp_path):
    body = "def on_start(self): time.sleep(2.5)\n" + FIRST
    bot = sdk_bot(tmp_path / "slow.py", body, "import time")
    run = start("play", "attach", "random", "--json")
    variables = {}
    while len(variables) < 2:
        variables |= dict(re.findall(r"(RYZYKANCI_\w+)=(\S+)", run.stderr.readline()))
    subprocess.run([sys.executable, bot], env=os.environ | variables, check=True)
    result = json.loads(run.communicate()[0])
    assert {s["name"]: s["forfeits"] for s in result["standings"]} == {"attach": 0, "random": 0}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play gredy random", "no bot called gredy. Did you mean greedy?"),
        ("play random", "2 to 5 seats, not 1"),
        ("play random random random random random random", "2 to 5 seats, not 6"),
        ("tournament --seats 6", "2 to 5 seats, not 6"),
        ("tournament greedy", "1 bot cannot fill 2 seats"),
        ("tournament greedy random --seats 3", "Lower --seats"),
        ("tournament human greedy", "no bot called human"),
        ("tournament --games 0", "--games"),
        ("play random random --deck nowhere.toml", "nowhere.toml: No such file"),
        ("play random random --replays README.md", "README.md"),
        ("play README.md random", "README.md: not a bot"),
        ("play docs random", "docs: there is no bot.toml"),
        ("replay README.md", "README.md: not a replay"),
    ],
)
def test_a_wrong_call(words, message, monkeypatch):
    monkeypatch.chdir(ROOT)
    done = in_process(*words.split(), status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_wrong_call_ends_the_real_process_with_status_2():
    done = ryzykanci("play", "random", status=2)
    assert "2 to 5 seats, not 1" in done.stderr and done.stdout == ""
