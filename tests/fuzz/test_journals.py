"""A damaged resume file is refused, or gives back only matches that its run really played."""

import os
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzing import damaged, flipped, fuzz, result_or_refusal, timeout
from ryzykanci_referee.runs.compare.comparison import Comparison, chosen_standard
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.tuning import Tuning
from ryzykanci_referee.runs.options import RunOptions
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.tournament import Tournament

pytestmark = [timeout, pytest.mark.skipif(os.name == "nt", reason="needs sh")]

QUIET = Reporter(remark=lambda text: None, warn=lambda text: None, busy=nullcontext)
MANIFEST = """protocol = "lines"
run = "sh bot.sh"
parameters.PICK = { default = 0, min = 0, max = 1 }
"""
BOT = """while read -r line; do case $line in '{"decision"'*) echo $PICK;; esac; done"""


def new_run(command, bot, **flags):
    options = RunOptions(jobs=1, move_ms=1000, reserve_ms=20_000, **flags)
    bots = [bot, f"{bot}:PICK=1"]
    if command == "tournament":
        return Tournament([*bots, bot], 2, 6, options, QUIET)
    if command == "compare":
        standard = chosen_standard(By.WINS, None, 0.05, 0.05)
        return Comparison(bots, 2, 6, By.WINS, standard, options, QUIET)
    return Tuning(bot, [], 2, 13, By.SCORE, options, QUIET)


def matches_of(run):
    return {key: run.journal.take(key) for key in list(run.journal._offsets)}


def outcome(run):
    run.play()
    varying = "seconds", "times", "games_played", "worst_deals"
    return {key: value for key, value in run.as_json().items() if key not in varying}


class Finished:
    def __init__(self, command, bot):
        self.resumed = lambda: new_run(command, bot, resume=True)
        self.outcome = outcome(run := new_run(command, bot, seed=12345))
        self.path, self.data = run.journal.path, run.journal.path.read_bytes()
        self.matches = matches_of(self.resumed())
        assert len(self.matches) > 1


@pytest.fixture(scope="module", params=["tournament", "compare", "tune"])
def finished(request, tmp_path_factory):
    bot = tmp_path_factory.mktemp("bot")
    (bot / "bot.toml").write_text(MANIFEST)
    (bot / "bot.sh").write_text(BOT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RYZYKANCI_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield Finished(request.param, str(bot))


@st.composite
def journals(draw, data):
    """Most of a journal is compressed, so this aims at its plan, its keys and its lines too."""
    lines = data.split(b"\n")
    at, other = (draw(st.integers(0, len(lines) - 1)) for _ in range(2))
    key, tab, rest = lines[at].partition(b"\t")
    lines[at] = draw(
        st.sampled_from([b"", lines[other], lines[other].partition(b"\t")[0] + tab + rest])
        | st.sampled_from([key.replace(b"1", b"2"), key.replace(b"0", b"1")]).map(
            lambda changed: changed + tab + rest
        )
        | damaged(lines[at])
        | flipped(lines[at])
    )
    whole = draw(st.sampled_from([b"\n", b"\r\n"])).join(lines)
    return whole[: draw(st.none() | st.integers(0, len(whole)))]


@fuzz(12)
@given(data=st.data())
def test_a_damaged_journal(finished, data):
    finished.path.write_bytes(written := data.draw(journals(finished.data)))
    with result_or_refusal():
        run = finished.resumed()
        assert run.seed == 12345 and matches_of(run).items() <= finished.matches.items()
    assert finished.path.read_bytes() == written


@pytest.mark.long
@fuzz(5, most=30)
@given(data=st.data())
def test_a_run_that_resumes_from_one_ends_as_before(finished, data):
    finished.path.write_bytes(data.draw(journals(finished.data)))
    with result_or_refusal():
        assert outcome(finished.resumed()) == finished.outcome
