import json
import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from random import Random
from zlib import crc32

import pytest

from games import random_game
from helpers import PATIENT, in_process, sdk_bot
from ryzykanci import BadReplay, FaceThreat, Moved, RoundStarted, Threat, load_replay
from ryzykanci.learning import decode, encode_decision

SPY = """
def choose(self, view, moves):
    if self.seat == 2 and view.round == 2:
        raise RuntimeError("it forfeits")
    self.note(zlib.crc32(repr((view, moves, encode(view, moves, self.knowledge))).encode()))
    return self.random.choice(moves)
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    spy = sdk_bot(folder / "spy.py", SPY, "import zlib\nfrom ryzykanci.learning import encode")
    in_process("play", spy, spy, spy, "--seed", 1, "--replays", folder, *PATIENT)
    return folder / "game-000001.json"


def test_the_decisions_are_what_the_bots_were_asked(file):
    replay = load_replay(str(file))
    decisions = list(replay.decisions())
    moved = {n: event for n, event in enumerate(replay.events) if isinstance(event, Moved)}
    assert [d.event for d in decisions] == [n for n, event in moved.items() if event.note]
    assert replay.result.seats[2].forfeited and len(moved) > len(decisions) > 50
    Random(1).shuffle(decisions)
    for d in decisions:
        observation, mask, action = encode_decision(d)
        assert d.note == str(crc32(repr((d.view, d.moves, (observation, mask))).encode()))
        assert d.choice == moved[d.event].move == decode(action, d.view, d.moves)
        assert (d.seat, d.player) == (d.state.seat, replay.players[d.seat])
        assert d.state.view(d.seat) == d.view


def test_changing_one_decision_changes_no_other():
    replay = random_game(4, 1)
    expected = [encode_decision(d) for d in replay.decisions()]
    for d, encoded in zip(replay.decisions(), expected, strict=True):
        d.state.play_out(Random(1))
        assert encode_decision(d) == encoded
        d.knowledge.observe(d.state.history(d.seat, d.event))
        assert d.knowledge.treasures == tuple(d.state.treasures)


def test_a_decision_can_be_sent_to_another_process():
    decision = list(random_game(3, 1).decisions())[40]
    assert encode_decision(pickle.loads(pickle.dumps(decision))) == encode_decision(decision)


def test_decisions_of_one_seat_or_bot():
    replay = random_game(5, 1, names=("Ada/Bot", "bot", "bot#2", "Ada/robot", "Bob/bot"))

    def seats(**wanted):
        return sorted({d.seat for d in replay.decisions(**wanted)})

    assert seats() == [0, 1, 2, 3, 4] and seats(seat=0) == seats(bot="ada/bot") == [0]
    assert seats(bot="BOT") == [1] and seats(bot="bot#2") == [2] and seats(seat=2, bot="bot") == []
    assert seats(bot="robot") == [3] and seats(bot="greedy") == []
    with pytest.raises(ValueError, match="say which bot: Ada/bot, Bob/bot"):
        random_game(2, 1, names=("Ada/bot", "Bob/bot")).decisions(bot="bot")
    with pytest.raises(ValueError, match="no seat 5: give a seat from 0 to 4"):
        replay.decisions(5)
    with pytest.raises(ValueError, match="give bot='robot'"):
        replay.decisions("robot")


@pytest.mark.parametrize("seats", [2, 5])
def test_the_recorded_moves_give_the_recorded_game_even_without_its_forfeit(seats):
    replay = random_game(seats, 3, forfeit="slow")
    first = next(replay.decisions())
    for event in replay.events[first.event :]:
        if isinstance(event, Moved):
            first.state.apply(event.move)
    assert first.state.treasures == [*replay.follow()][-1][0].treasures


def played_on(state, seed):
    state = state.copy()
    state.play_out(Random(seed))
    return state


def test_other_moves_get_fair_and_repeatable_luck():
    threats, characters = Counter(), Counter()
    for seed in range(200):
        replay = random_game(5, seed)
        start = next(replay.decisions()).state
        state = played_on(start, -1 - seed)
        assert state.events == played_on(start, -1 - seed).events
        replace(replay, events=tuple(state.events), result=state.result()).verify()
        _, second, third = (e for e in state.events if isinstance(e, RoundStarted))
        threats.update(second.threats)
        last_dealt = third.hands[(third.first_seat - 1) % 5]
        characters.update(card.character for card in last_dealt)
    assert len(threats) == len(Threat) and max(threats.values()) < 1.7 * min(threats.values())
    assert len(characters) == 7 and max(characters.values()) < 1.7 * min(characters.values())


def test_a_sandstorm_off_the_record_takes_any_two_cards():
    first_two = trials = 0
    for seed in range(150):
        for d in random_game(4, seed).decisions():
            sandstorm, row = FaceThreat(Threat.SANDSTORM), d.view.expedition
            if sandstorm in d.moves and d.choice != sandstorm and len(row) > 3:
                d.state.apply(sandstorm)
                first_two += sorted(d.state.events[d.event + 1].lost) == sorted(row[:2])
                trials += 1
    assert trials > 30 and first_two < trials / 3


def test_a_bad_file_is_named_with_the_cause(file, tmp_path):
    bad = tmp_path / "bad.json"
    with pytest.raises(FileNotFoundError, match=r"bad\.json"):
        load_replay(bad)
    with pytest.raises(IsADirectoryError, match="this is a folder"):
        load_replay(tmp_path)
    data = json.loads(file.read_text())
    for content, cause in [
        (file.read_text()[:500], "not a replay: .* line"),
        (file.read_text() + " " * 2_000_000, "larger than the limit"),
        (file.read_text().replace("SIDE_RIGHT", "UP", 1), r"UP.* at Replay.events\[1\]"),
        (json.dumps(data | {"events": data["events"][:9]}), "breaks the rules: event 9"),
    ]:
        bad.write_text(content)
        with pytest.raises(BadReplay, match=rf"bad\.json.*{cause}"):
            load_replay(bad)


def test_only_reading_a_replay_loads_the_reader(file):
    code = """if True:
        import sys, ryzykanci
        def loaded(): return sorted({"bs4", "google", "ryzykanci_referee"} & sys.modules.keys())
        before = loaded()
        ryzykanci.load_replay(sys.argv[1])
        print(before, loaded())
    """
    printed = subprocess.check_output([sys.executable, "-c", code, file], text=True)
    assert printed == "[] ['bs4', 'google']\n"
