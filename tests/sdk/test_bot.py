import copy
import dataclasses
import pickle
import subprocess
import sys

import pytest

from helpers import PATIENT, faults, in_process, replays, sdk_bot
from ryzykanci import State, View
from ryzykanci.lazy import event_from, view_from
from ryzykanci_bots.greedy_bot import Greedy
from ryzykanci_referee.match.wire.encoding import ViewEncoder, nested


def notes(folder):
    moves = [[e["moved"] for e in r["events"] if "moved" in e] for r in replays(folder)]
    return [[move["note"] for move in game if move["seat"] == 0 and move["note"]] for game in moves]


def test_each_game_has_its_own_object_and_hooks(tmp_path):
    body = """
    def __init__(self):
        self.story = [f"init {self.seat} {self.seat_count} {len(self.cards)}"]
    def on_start(self):
        self.story.append("start")
    def on_event(self, event):
        self.story.append(event)
    def choose(self, view, moves):
        assert isinstance(view, View) and 0 < self.time_left <= 1
        moves.reverse()
        self.note(moves[0])
        return moves[0]
    def on_end(self, result):
        print(*self.story[:2], len(self.story) - 2, result.seats[0].score)
    """
    bot, folder = sdk_bot(tmp_path / "hooks.py", body), tmp_path / "replays"
    in_process(
        "play", bot, "random", "--games", 20, "--replays", folder, "--logs", tmp_path, *PATIENT
    )
    expected = [
        f"init 0 2 63 start {len(r['events'])} {r['result']['seats'][0]['score']}"
        for r in replays(folder)
    ]
    assert sorted((tmp_path / "hooks.log").read_text().splitlines()) == sorted(expected)
    assert faults(folder) == [[]] * 20
    first = next(e["moved"] for e in replays(folder)[0]["events"] if "moved" in e)
    assert first["note"].startswith("play ")
    assert (
        first["move"]["playCard"]["card"]
        == replays(folder)[0]["events"][0]["roundStarted"]["hands"][0]["cards"][-1]
    )


def test_an_exception_costs_one_game_and_shows_its_traceback(tmp_path):
    body = """
    def on_start(self):
        self.number = next(numbers)
    def choose(self, view, moves):
        return moves[0 // (self.number - 2)]
    """
    bot = sdk_bot(tmp_path / "buggy.py", body, "numbers = iter(range(1, 99))")
    done = in_process("play", bot, "random", "--games", 4, "--replays", tmp_path / "r", *PATIENT)
    assert faults(tmp_path / "r") == [[], ["FAULT_ERROR"], [], []]
    assert "ZeroDivisionError" in done.stderr and "buggy.py" in done.stderr
    assert "runtime.py" not in done.stderr


def test_returning_something_else_than_a_move_is_explained(tmp_path):
    bot = sdk_bot(tmp_path / "index.py", "def choose(self, view, moves): return 0")
    assert (
        "Mine.choose returned 0, and must return one of [<play "
        in in_process("play", bot, "random").stderr
    )


def test_notes_are_cut(tmp_path):
    body = "def choose(self, view, moves):\n    self.note('ż\\ud800' * 800)\n    return moves[0]"
    in_process("play", sdk_bot(tmp_path / "wordy.py", body), "random", "--replays", tmp_path / "r")
    assert notes(tmp_path / "r") == [["ż?" * 500] * 8]


def test_a_bot_run_by_hand_says_how_to_use_it(tmp_path):
    bot = sdk_bot(tmp_path / "mine.py", "def choose(self, view, moves): return moves[0]")
    done = subprocess.run([sys.executable, bot.name], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "ryzykanci play mine.py greedy" in done.stderr and "Traceback" not in done.stderr


def test_a_bot_can_be_tested_without_a_referee():
    state = State(4, 1)
    assert Greedy().choose(state.view(0), list(state.legal_moves)) in state.legal_moves


def matched(view):
    match view:
        case View(seat, round, hand=hand):
            return seat, round, hand


@pytest.mark.parametrize(
    "use",
    [
        repr,
        str,
        hash,
        copy.copy,
        copy.deepcopy,
        dataclasses.replace,
        dataclasses.asdict,
        dataclasses.fields,
        lambda v: v,
        lambda v: dataclasses.replace(v, round=3),
        lambda v: repr(dataclasses.replace(v, round=3)),
        lambda v: (v == v, v != dataclasses.replace(v, round=3), v == 1, v in {copy.copy(v)}),
        lambda v: (hasattr(v, "nothing"), v.hand, hasattr(v, "nothing"), vars(v)),
        lambda v: View(**{field.name: getattr(v, field.name) for field in dataclasses.fields(v)}),
        lambda v: type(copy.copy(v)),
        matched,
        lambda v: pickle.loads(pickle.dumps(v)),
    ],
)
def test_an_unread_view_is_like_any_other(use):
    state = State(3, 1)
    assert use(view_from(ViewEncoder(state).encode(1))) == use(state.view(1))
    assert use(state.view(1)) == use(view_from(ViewEncoder(state).encode(1)))


def test_an_unread_view_is_immutable():
    view = view_from(ViewEncoder(State(3, 1)).encode(1))
    assert isinstance(view, View)
    with pytest.raises(AttributeError):
        view.hand = ()


def test_an_event_of_a_later_release_is_skipped():
    assert event_from(nested(15, b"")) is None
