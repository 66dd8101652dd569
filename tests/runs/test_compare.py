import csv
import json
import subprocess
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from measure_compare import differences, measure

from helpers import (
    PATIENT,
    command,
    eventually,
    in_process,
    need,
    replays,
    ryzykanci,
    sdk_bot,
    start,
)
from ryzykanci import GameResult, SeatResult
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.cli import verdicts
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.rating.sequential import Standard
from ryzykanci_referee.runs.compare.design import NEW, OLD, By, Design, leads
from ryzykanci_referee.runs.compare.duel import Duel
from ryzykanci_referee.runs.revision import find_revised
from ryzykanci_referee.runs.tally import Tally

FIRST = "def choose(self, view, moves): return moves[0]"


def compared(*words, **options):
    return json.loads(command("compare", *words, "--json", *PATIENT, **options).stdout)


@pytest.mark.parametrize("field", range(8))
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_both_hold_every_seat_equally_and_meet_the_whole_field(seats, field):
    design = Design.of(seats, field)
    held = Counter(place for seating in design.seatings for place in enumerate(seating))
    assert {held[s, bot] for s in range(seats) for bot in (NEW, OLD)} == {
        design.seats_held // seats
    }
    assert {bot for _, bot in held} == set(range(2 + field))
    for one, other in zip(design.seatings[::2], design.seatings[1::2], strict=True):
        assert all(a == b > OLD or {a, b} == {NEW, OLD} for a, b in zip(one, other, strict=True))


# The command


@pytest.mark.long
def test_a_seed_gives_the_same_outcome_with_any_jobs(tmp_path):
    results = []
    for jobs in 1, 3:
        folder = tmp_path / str(jobs)
        words = "--seats", 3, "--seed", 0, "--jobs", jobs, "--replays", folder
        result = compared("random", "greedy", *words)
        assert all(Path(p).parent == folder for d in result["worst_deals"] for p in d["replays"])
        results.append([result[key] for key in ("verdict", "games", "interval", "new", "old")])
    games = replays(tmp_path / "1")
    assert results[0] == results[1] and games == replays(tmp_path / "3")
    assert results[0][:2] == ["worse", len(games)] and len(games) < 60
    wins = Counter(game["players"][game["result"]["winner"]] for game in games)
    assert result["difference"] == pytest.approx(
        (wins["random"] - wins["greedy"]) / len(games) / 1.5
    )
    assert games[0]["players"] == ["random", "greedy", "random"]
    assert games[1]["players"] == ["greedy", "random", "greedy"]
    deals = [json.dumps(game["events"][0]) for game in games]
    assert deals[::2] == deals[1::2] and len(set(deals)) == len(games) // 2


def test_by_score_it_tests_the_lead_over_the_other_seats(tmp_path):
    words = "--by", "score", "--margin", 2, "--seats", 3, "--results", tmp_path / "r.csv"
    result = compared("greedy", "random", *words)
    with (tmp_path / "r.csv").open() as file:
        rows = list(csv.DictReader(file))
    totals = Counter()
    for row in rows:
        totals[row["game"]] += int(row["score"])
    greedy, random = (
        fmean(1.5 * int(r["score"]) - totals[r["game"]] / 2 for r in rows if r["bot"] == name)
        for name in ("greedy", "random")
    )
    assert (result["by"], result["verdict"], result["wins_disagree"]) == ("score", "better", False)
    assert result["difference"] == pytest.approx(greedy - random)
    assert 0 <= result["interval"][0] < result["difference"] < result["interval"][1]
    wins = (result["new"]["wins"] - result["old"]["wins"]) / result["new"]["seats"]
    assert result["win_rate"]["difference"] == pytest.approx(wins)


def test_it_warns_when_the_scores_and_the_wins_disagree(capsys):
    """NEW wins a third of its games by a lot, and loses the rest narrowly."""
    design, names = Design.of(2, 0), ("new", "old")
    programs = [Program(name, ("bot",)) for name in names]
    duel = Duel(programs, design, By.SCORE, Standard(1), 0, GameSettings(), Tally(names), None)

    def game(seating, new, old):
        scores = [(new, old)[bot] for bot in seating]
        seats = [SeatResult(1 + (s < max(scores)), s, s, 0, 0, 9, False, False) for s in scores]
        result = GameResult(tuple(seats), scores.index(max(scores)))
        return Record(1, tuple(names[bot] for bot in seating), result, 0, (), None)

    for scores in 100 * [(30, 18), (19, 20), (19, 20)]:
        duel._count([game(seating, *scores) for seating in design.seatings])
    verdicts.warn_if_wins_disagree(duel)
    assert duel.test.verdict == "better" and duel.as_json()["wins_disagree"]
    assert "disagree: old won more often" in capsys.readouterr().err


def test_a_forfeit_scores_nothing():
    seats = [
        SeatResult(2, 30, 30, 0, 0, 9, False, True),
        SeatResult(1, 8, 8, 0, 0, 9, False, False),
    ]
    assert leads(Record(1, ("a", "b"), GameResult(tuple(seats), 1), 0, (), None)) == [-8, 8]


@pytest.mark.long
def test_on_real_games_score_keeps_its_error_rates_and_needs_fewer_games():
    design = Design.of(4, 0)
    played = differences(design, 1500, chance=0.12)
    wins, score = (measure(design, by, played[by]) for by in (By.WINS, By.SCORE))
    assert score.games <= 0.6 * wins.games
    assert score.false_alarms <= 0.064 and score.found >= 0.936  # 5%, and two standard errors.


def test_a_bot_equals_itself():
    result = compared("random", "random", "--seats", 2, "--margin", 0.2)
    assert (result["verdict"], result["difference"], result["worst_deals"]) == ("equal", 0, [])


def test_against_a_field_it_stops_at_the_most_games(tmp_path):
    words = "--against", "saboteur", "--seats", 2, "--games", 11, "--replays", tmp_path
    result = compared("greedy", "random", *words)
    assert (result["verdict"], result["games"]) == ("undecided", 8)
    assert [game["players"] for game in replays(tmp_path)] == 2 * [
        ["greedy", "saboteur"],
        ["random", "saboteur"],
        ["saboteur", "greedy"],
        ["saboteur", "random"],
    ]


def test_forfeits_are_told_apart_and_the_worst_deals_can_be_replayed(tmp_path):
    bot = sdk_bot(tmp_path / "buggy.py", "def choose(self, view, moves): return 1 // 0")
    done = ryzykanci("compare", bot, "random", "--seats", 2, *PATIENT)
    assert "ZeroDivisionError" in done.stderr and "Win rate after" in done.stderr
    assert "buggy is worse than random.\nbuggy had " in done.stdout
    paths = [line.split()[-1] for line in done.stdout.splitlines() if "ryzykanci replay" in line]
    assert len(paths) == 6
    in_process("replay", paths[0], "--verify")


def test_stopping_reports_the_deals_so_far(tmp_path):
    words = "random", "random", "--seats", 2, "--margin", 1e-6, "--replays", tmp_path, "--json"
    process = start("compare", *words, "--jobs", 1, *PATIENT)
    try:
        eventually(lambda: any(tmp_path.glob("*.json")))
    finally:
        process.terminate()
    result = json.loads(process.communicate()[0])
    assert (result["verdict"], result["games"]) == ("undecided", len(replays(tmp_path)))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--margin", "3"], "For 3%, give 0.03"),
        (["--by", "score", "--margin", "0"], "--margin must be above 0 and below 100 points"),
        (["--alpha", "nan"], "--alpha must be above 0"),
        (["--games", "7", "--against", "random"], "One deal takes 8 games"),
        (["--seats", "6"], "2 to 5 seats"),
    ],
)
def test_a_wrong_call_is_explained(words, message):
    assert message in in_process("compare", "greedy", "random", *words, status=2).stderr


# Revisions


def git(folder, *words):
    who = "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"
    subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    """Its bot, in `bots/my @bot`, was sound in the first commit and is broken in the second."""
    need("git")
    top = tmp_path / "żółw"
    folder = top / "bots/my @bot"
    folder.mkdir(parents=True)
    (folder / "bot.toml").write_text(
        """build = '''python -c "import shutil; shutil.copy('../lone.py', 'made.py')" '''\n"""
        'run = "python made.py"\n'
    )
    (top / ".gitattributes").write_text("*.py export-ignore\n")
    git(top, "init")
    for body in FIRST, "def choose(self, view, moves): return None":
        sdk_bot(top / "bots/lone.py", body)
        git(top, "add", ".")
        git(top, "commit", "-m", "sound" if body == FIRST else "broken")
    return top


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_revision_is_built_and_played_and_the_repository_is_untouched(repository):
    before = contents(repository)
    result = compared("lone.py", "my @bot@HEAD~1", "--seats", 2, cwd=repository / "bots")
    assert (result["verdict"], result["old"]["name"]) == ("worse", "my @bot@HEAD~1")
    assert (result["new"]["forfeits"], result["old"]["forfeits"]) == (result["games"], 0)
    assert contents(repository) == before


@pytest.mark.parametrize("revision", ["HEAD^", "HEAD@{1}", "@~", ":/sound"])
def test_any_spelling_of_a_revision_finds_a_file(repository, revision):
    assert FIRST in find_revised(f"{repository}/bots/lone.py@{revision}").file.read_text()


def test_a_bot_may_be_the_whole_repository_or_gone_from_it(repository):
    (repository / "bot.toml").write_text('run = "python bots/lone.py"\n')
    git(repository, "add", ".")
    git(repository, "commit", "-m", "whole")
    (repository / "bots/lone.py").unlink()
    assert find_revised(f"{repository}@HEAD").name == "żółw@HEAD"
    assert find_revised(f"{repository}/bots/lone.py@HEAD").file.exists()
    with pytest.raises(BadInput, match=r"In HEAD~1: .*żółw: there is no bot\.toml"):
        find_revised(f"{repository}@HEAD~1")


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("/bots/lone.py@HEAD~9", "knows no revision"),
        ("/bots/lone.py@--all", "knows no revision"),
        ("/bots/lone.py@^HEAD", "knows no revision"),
        ("/bots/lone.py@HEAD:bots", "knows no revision"),
        ("/bots/lone.py@HEAD; echo", "knows no revision"),
        ("/bots/lone.py@", "give a path and a git revision"),
        ("/bots/other.py@HEAD", "there is no .* in HEAD"),
        ("/..@HEAD", "not in a git repository"),
    ],
)
def test_a_wrong_revision_is_explained(repository, ending, message):
    with pytest.raises(BadInput, match=message):
        find_revised(f"{repository}{ending}")
