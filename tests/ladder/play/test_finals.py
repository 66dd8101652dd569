import csv
import json
import signal

import pytest

from helpers import eventually, start
from ladders import Club


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("contest"))
    club.set(seats=2)
    club.do("owners", "--add", "=SUM(A1)", "--add", "Żaneta Ć")
    club.queue("Żaneta Ć", club.bot("@łoś"))
    club.do("freeze")
    return club


def games_in_each_seat(club):
    whole = "round BETWEEN 1 AND (SELECT rounds FROM finals)"
    joined = "seats JOIN games g ON g.id = game_id JOIN matches m ON m.id = match_id"
    return [
        n
        for (n,) in club.sql(
            f"SELECT count(*) FROM {joined} WHERE {whole} GROUP BY version_id, seat"
        )
    ]


def test_finals_from_the_estimate_to_the_grades(contest, tmp_path):
    guess = contest.json("finals", "--estimate", "--games-each", 6)
    assert guess["hours"] > 0 and contest.count("finals") == 0

    # A budget that is too small for anything still gives one whole round.
    first = contest.json("finals", "--games-each", 6, "--hours", 0.0001)
    assert (first["rounds"], [row["games"] for row in first["standings"]]) == (1, [2] * 4)

    stored = contest.count("matches")
    run = start(*contest.words("finals", "--games-each", 6, "--jobs", 1))
    eventually(lambda: contest.count("matches") > stored)
    run.send_signal(signal.SIGKILL)
    run.communicate()
    assert len(set(games_in_each_seat(contest))) == 1 and contest.problems() == []

    last = contest.json("finals", "--games-each", 6)
    assert (last["rounds"], last["games"], games_in_each_seat(contest)) == (3, 12, [3] * 8)
    assert all(row["best_place"] <= row["rank"] <= row["worst_place"] for row in last["standings"])
    assert {row["games"] for row in contest.standings().values()} == {0}
    assert contest.problems() == []

    contest.do("export", out := tmp_path / "out", "--with-replays")
    with (out / "owners.csv").open(encoding="utf-8-sig", newline="") as file:
        absent, present = csv.DictReader(file)
    assert (absent["owner"], absent["status"], absent["vs_greedy"]) == (
        "'=SUM(A1)",
        "never submitted",
        "",
    )
    assert (present["owner"], present["bot"], present["version"], present["games"]) == (
        "Żaneta Ć",
        "'@łoś",
        "1",
        "6",
    )
    assert present["received_at"].endswith("+00:00")
    assert json.loads((out / "owners.json").read_text("utf-8"))[0]["owner"] == "=SUM(A1)"

    games = {}
    for row in json.loads((out / "games.json").read_text("utf-8")):
        games.setdefault(row["game"], {})[row["bot"]] = row["place"]
    assert len(games) == len(list((out / "replays").iterdir())) == contest.count("games")
    for yardstick in ("random", "greedy", "saboteur"):
        met = [game for game in games.values() if game.keys() == {"@łoś", yardstick}]
        ahead = sum((g["@łoś"] < g[yardstick]) + (g["@łoś"] == g[yardstick]) / 2 for g in met)
        low, rate, high, count = (
            float(present[f"vs_{yardstick}{p}"]) for p in ("_low", "", "_high", "_games")
        )
        assert count == len(met) > 0 and low <= rate == round(ahead / len(met), 4) <= high
    folder = json.loads((out / "versions.json").read_text("utf-8"))[-1]["folder"]
    assert (out / folder / "@łoś.py").read_bytes() == (contest.parent / "@łoś.py").read_bytes()
    assert "not empty" in contest.do("export", out, status=2).stderr
