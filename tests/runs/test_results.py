"""--results, decision times, who finishes ahead of whom, and --html."""

import csv
from html.parser import HTMLParser

import pytest

from helpers import PATIENT, in_process, replays, sdk_bot, summary


def rows_in(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "words",
    [
        ("play", "greedy", "random", "--games", 5),
        ("tournament", "greedy", "random", "saboteur", "--seats", 2, "--games", 12),
        ("compare", "greedy", "random", "--seats", 3, "--games", 6),
    ],
    ids=lambda words: words[0],
)
def test_a_row_for_each_seat_of_each_game_agrees_with_the_replays(tmp_path, words):
    path = tmp_path / "new/results.csv"
    in_process(*words, "--results", path, "--replays", tmp_path, *PATIENT)
    games, rows = replays(tmp_path), rows_in(path)
    assert [(r["game"], r["seat"], r["bot"], r["score"], r["place"], r["won"]) for r in rows] == [
        tuple(map(str, (n, seat, name, own["score"], own["place"], int(result["winner"] == seat))))
        for n, game in enumerate(games, 1)
        for result in [game["result"]]
        for seat, (name, own) in enumerate(zip(game["players"], result["seats"], strict=True))
    ]
    pairs = {(row["deal"], str(games[int(row["game"]) - 1]["events"][0])) for row in rows}
    assert len(pairs) == len({deal for deal, _ in pairs}) == len({cards for _, cards in pairs})


def test_a_name_stays_text_and_a_fault_is_named(tmp_path):
    bot = sdk_bot(tmp_path / '=1+"2",ż.py', "def choose(self, view, moves): return 1 // 0")
    in_process("play", bot, "random", "--results", tmp_path / "r.csv", *PATIENT)
    first, second = rows_in(tmp_path / "r.csv")
    assert (first["bot"], first["forfeited"], first["fault"]) == ('\'=1+"2",ż', "1", "error")
    assert (second["won"], second["forfeited"], second["fault"]) == ("1", "0", "")


def test_only_results_are_replaced_and_only_with_overwrite(tmp_path):
    path, words = tmp_path / "r.csv", ("play", "random", "random", *PATIENT, "--results")
    in_process(*words, path, "--games", 3)
    assert "add --overwrite" in in_process(*words, path, status=2).stderr
    assert len(rows_in(path)) == 6
    in_process(*words, path, "--overwrite")
    assert len(rows_in(path)) == 2
    path.write_text("def choose(game, seat): ...")
    assert "does not hold results" in in_process(*words, path, "--overwrite", status=2).stderr
    assert "this is a folder" in in_process(*words, tmp_path, status=2).stderr


def test_a_refused_run_deletes_no_replays(tmp_path):
    words = "play", "random", "random", "--replays", tmp_path, "--overwrite", *PATIENT
    in_process(*words)
    (tmp_path / "file").touch()
    in_process(*words, "--results", tmp_path / "file/r.csv", status=2)
    assert len(replays(tmp_path)) == 1


ONE_SLOW_MOVE = """
def choose(self, view, moves):
    if not slept:
        slept.append(time.sleep(0.5))
    return moves[0]
"""


def test_a_tournament_shows_times_and_who_finishes_ahead(tmp_path):
    bot = sdk_bot(tmp_path / "slow.py", ONE_SLOW_MOVE, "import time\nslept = []")
    words = "tournament", bot, "greedy", "--games", 40, "--results", tmp_path / "r.csv", *PATIENT
    result = summary(*words)
    slow = result["times"]["slow"]
    # It came in a message with 19 other decisions, whose mean would be 25 ms.
    assert slow["mean_ms"] * slow["decisions"] > slow["worst_ms"] > 200
    assert sum(times["decisions"] for times in result["times"].values()) == result["decisions"]
    places = {}
    for row in rows_in(tmp_path / "r.csv"):
        places.setdefault(row["bot"], []).append(int(row["place"]))
    pairs = list(zip(places["greedy"], places["slow"], strict=True))
    share = sum((a < b) + (a == b) / 2 for a, b in pairs) / len(pairs)
    assert result["ahead"] == {
        "greedy": {"slow": pytest.approx(share)},
        "slow": {"greedy": pytest.approx(1 - share)},
    }
    printed = in_process(*words, "--resume").stdout.split("Worst ms")[1]
    assert f"{share:.0%}" in printed.splitlines()[2] and f"{slow['worst_ms']:,.0f}" in printed


def test_a_timeout_counts_as_the_worst_time(tmp_path):
    bot = sdk_bot(
        tmp_path / "stuck.py", "def choose(self, view, moves): sleep(99)", "from time import *"
    )
    result = summary("play", bot, "random", "--move-ms", 200, "--reserve-ms", 0)
    assert result["times"]["stuck"] == {"decisions": 1, "mean_ms": 200, "worst_ms": 200}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_report_has_plots_and_shows_what_bots_wrote_as_text(tmp_path):
    body = "def choose(self, view, moves): raise ValueError('<script>')"
    bot = sdk_bot(tmp_path / "<img src=x>.py", body)
    in_process("tournament", bot, "random", "--games", 2, "--html", tmp_path / "t.html", *PATIENT)
    page = Page(tmp_path / "t.html")
    assert page.tags.count("circle") == 6 and not {"img", "script"} & set(page.tags)
    assert "<img src=x> forfeited 2 games" in page.text and "<script>" in page.text


def test_a_wrong_path_for_the_report_is_refused_before_any_game(tmp_path):
    words = "tournament", "--replays", tmp_path / "games", "--results", tmp_path / "r.csv", "--html"
    assert "this is a folder" in in_process(*words, tmp_path, status=2).stderr
    assert "would replace it" in in_process(*words, tmp_path / "r.csv", status=2).stderr
    assert not (tmp_path / "games").exists()
