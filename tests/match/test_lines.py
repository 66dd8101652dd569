"""Bots that talk in lines: what they read, how they are timed, and their usual mistakes."""

import json
import re
import threading
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from helpers import (
    PATIENT,
    eventually,
    faults_under,
    in_process,
    lines_bot,
    need,
    replays,
    sdk_bot,
    summary,
)
from ryzykanci import Fault, load_replay
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.check import trial
from ryzykanci_referee.check.rerun import messages_to
from ryzykanci_referee.check.trial import Trial
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.leg import GameSettings, play_leg
from ryzykanci_referee.match.seat import BotSeat, Seat
from ryzykanci_referee.match.transports import lines
from ryzykanci_referee.match.wire.json_lines import as_lines
from ryzykanci_referee.replays.files import as_dict

SLOW_CLOCK = Clock(1000, 20_000)
SHORT_CLOCK = Clock(50, 250)


class FirstMove(Seat):
    max_games = 512

    def decide(self, games):
        for game in games:
            game.play(game.state.legal_moves[0])


def forfeits_of(program, games=2, clock=SLOW_CLOCK, log=None):
    """Each game's forfeit or None, from one leg in this process."""
    seats, ended = [BotSeat(program, 0, clock, log or Log()), FirstMove()], {}
    dealt = (Game.dealt(deal, 2, deal, STANDARD_DECK) for deal in range(games))
    play_leg(seats, dealt, lambda game: ended.update({game.number: game.record((), False)}))
    return [next(iter(ended[number].forfeits), None) for number in range(games)]


def program(tmp_path, code="", max_games=1):
    return find_program(str(lines_bot(tmp_path / "bot", code, max_games)))


def test_the_lines_are_protobufs_json_mapping_as_in_replay_files(tmp_path):
    crasher = sdk_bot(tmp_path / "crasher.py", "def choose(self, view, moves): 1 / 0")
    words = ["greedy", "random", "random", crasher, "--games", 4, "--seed", 1, *PATIENT]
    in_process("play", *words, "--replays", tmp_path / "games")
    kinds = set()
    for path in (tmp_path / "games").iterdir():
        for seat in range(4):
            for message in messages_to(load_replay(path), seat, Clock()):
                allowed = {"timeLimitMs": 2100, "timePerDecisionMs": 100}
                wanted = [{"finished": as_dict(over)} | allowed for over in message.finished]
                wanted += [{"decision": as_dict(one)} | allowed for one in message.decisions]
                data = as_lines(message)
                assert list(map(json.loads, data.splitlines())) == wanted
                assert re.fullmatch(rb'(("\w*"|[][{}:,]|\d|true|false)++\n)+', data)
                for item in (*message.finished, *message.decisions):
                    kinds |= {event.WhichOneof("kind") for event in item.events}
    assert len(kinds) == 7


ON_LINES = """
import random
chances = {}

def decide(decision):
    if "start" in decision:
        chances[decision["gameId"]] = random.Random(decision["start"]["randomSeed"])
    index = chances[decision["gameId"]].randrange(len(decision["legalMoves"]))
    say(f"{index} żółw has {len(decision['view']['hand'])}")

def finish(game_over):
    del chances[game_over["gameId"]]
"""
ON_GRPC = """
def choose(self, view, moves):
    self.note(f"żółw has {len(view.hand)}")
    return moves[self.random.randrange(len(moves))]
"""


@pytest.mark.parametrize("max_games", [1, 5])
def test_it_plays_the_same_games_as_the_same_strategy_on_grpc(tmp_path, max_games):
    bots = {
        "lines": lines_bot(tmp_path / "mine", ON_LINES, max_games),
        "grpc": sdk_bot(tmp_path / "mine.py", ON_GRPC),
    }
    for name, bot in bots.items():
        words = [bot, "random", "--games", 12, "--seed", 3, "--replays", tmp_path / name, *PATIENT]
        assert summary("tournament", *words, "--jobs", 1)["bots"]["mine"]["forfeits"] == 0
    assert replays(tmp_path / "lines") == replays(tmp_path / "grpc")
    assert "żółw has 9" in str(replays(tmp_path / "lines"))


def test_replay_prints_what_the_bot_read(tmp_path):
    code = """
    def main():
        with open("input.txt", "w") as copy:
            for line in sys.stdin:
                copy.write(line)
                receive(line)
    """
    bot, clock = lines_bot(tmp_path / "mine", code), ["--move-ms", 9000, "--reserve-ms", 0]
    in_process("play", bot, "random", "--replays", tmp_path / "games", *clock)
    [path] = (tmp_path / "games").iterdir()
    printed = in_process("replay", path, "--seat", "mine", "--lines", *clock).stdout
    assert printed == (bot / "input.txt").read_text()
    assert "with --seat alone" in in_process("replay", path, "--lines", status=2).stderr


def test_a_recorded_game_is_played_again_and_standard_error_is_the_log(tmp_path):
    code = "def finish(game_over): print('result:', game_over['result'], file=sys.stderr)"
    bot = lines_bot(tmp_path / "mine", code)
    words = ["--replays", tmp_path / "games", "--logs", tmp_path / "logs", *PATIENT]
    in_process("play", bot, "random", *words)
    [path] = (tmp_path / "games").iterdir()
    seat = load_replay(path).players.index("mine")
    assert (tmp_path / "logs/mine.log").read_text().startswith("result: {")
    again = in_process("replay", path, "--bot", bot, "--seat", seat, *PATIENT, "--json")
    assert (result := json.loads(again.stdout))["decisions"] > 5 and not result["differences"]


@pytest.mark.parametrize("written", [r"%d\r\n", r"\xef\xbb\xbf%d\n", r" %d \n\n", r"%d\t\xff\r\n"])
def test_an_untidy_answer_is_an_answer(tmp_path, written):
    code = f"def decide(decision): say(b'{written}' % choose(decision))"
    assert forfeits_of(program(tmp_path, code, max_games=2)) == [None, None]


MISTAKES = {
    "debug text": (
        "def decide(decision): say('thinking \\x1b[31m…'); say(0)",
        Fault.BAD_ANSWER,
        "on standard output, where only a move's index belongs",
    ),
    "a banner": ("say('My bot 1.0')", Fault.BAD_ANSWER, "printed `My bot 1.0` on standard output"),
    "a fraction": ("def decide(decision): say(1.0)", Fault.BAD_ANSWER, "a plain whole number"),
    "JSON": (
        "def decide(decision): say(json.dumps({'moveIndex': 0}))",
        Fault.BAD_ANSWER,
        "a plain whole number",
    ),
    "counts from 1": (
        "def choose(decision): return len(decision['legalMoves'])",
        Fault.BAD_ANSWER,
        "must be from 0 to",
    ),
    "twice": (
        "def decide(decision): say(0); time.sleep(0.02); say(1)",
        Fault.BAD_ANSWER,
        "answered twice: it printed `0` and then `1`",
    ),
    "twice, later on": (
        """
        def decide(decision):
            say(0)
            if decision["view"]["round"] == 2:
                time.sleep(0.02)
                say(99)
                time.sleep(0.02)
        """,
        Fault.BAD_ANSWER,
        "answered twice",
    ),
    "answers finished": (
        "def finish(game_over): say(0); time.sleep(0.02)",
        Fault.BAD_ANSWER,
        "answered a `finished` line",
    ),
    "expects no finished": (
        "def receive(line): decide(json.loads(line)['decision'])",
        Fault.CRASH,
        "just been sent a `finished` line",
    ),
    "answers unread lines": ("while True: say(0)", Fault.BAD_ANSWER, "before it had read"),
    "an endless line": (
        "def decide(decision):\n    while True: say(b'0' * 9999)",
        Fault.LIMIT,
        "more than 4,194,304 bytes",
    ),
    "endless blank lines": (
        "def decide(decision):\n    while True: say(b'\\n' * 9999)",
        Fault.LIMIT,
        "more than 4,194,304 bytes",
    ),
    "dies at once": ("1 / 0", Fault.NO_START, "exited with status 1 before it read"),
    "no flush": (
        "output = open(1, 'w')\ndef decide(decision): print(0, file=output)",
        Fault.TIMEOUT,
        "forgotten to flush",
    ),
    "a blank line": ("def decide(decision): say('')", Fault.TIMEOUT, "a blank line in place of"),
    "no newline": ("def decide(decision): say(b'0')", Fault.TIMEOUT, "`0` with no newline"),
    "stops reading": (
        "def main(): receive(input()); time.sleep(999)",
        Fault.TIMEOUT,
        "stopped reading its standard input",
    ),
}


@pytest.mark.parametrize("sandboxed", [False, True], ids=["plain", "sandboxed"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(tmp_path, monkeypatch, mistake, sandboxed):
    code, fault, words = MISTAKES[mistake]
    bot = program(tmp_path, code)
    if sandboxed:
        need("bwrap")
        bot = replace(bot, sandbox=Sandbox())
    if mistake != "stops reading":  # Any other bot ends the wait itself, however busy the host is.
        monkeypatch.setattr(lines, "_PROBE_SECONDS", 20)
    clock = SHORT_CLOCK if fault is Fault.TIMEOUT else SLOW_CLOCK
    first = next(filter(None, forfeits_of(bot, 1 + ("finished" in mistake), clock)))
    assert first.fault is fault and words in first.detail and "\x1b" not in first.detail


def test_a_bot_that_never_reads_does_not_start(tmp_path):
    bot = program(tmp_path, "time.sleep(999)")
    [forfeit] = forfeits_of(bot, 1, Clock(start_seconds=0.3))
    assert forfeit.fault is Fault.NO_START and "did not read its standard input" in forfeit.detail


def test_a_slow_bot_is_not_told_to_flush(tmp_path):
    bot = program(tmp_path, "def decide(decision): time.sleep(999)")
    [forfeit] = forfeits_of(bot, 1, SHORT_CLOCK)
    assert forfeit.detail == "The bot did not answer 1 decision within 300 ms."


def test_check_shows_the_mistake_and_the_fix(tmp_path):
    bot = lines_bot(tmp_path / "mine", "def decide(decision): say('hm'); say(0)")
    last = json.loads(in_process("check", bot, "--json", status=1).stdout)["steps"][-1]
    assert "`hm` on standard output" in last["detail"] and "one line for each" in last["mend"]


def test_check_shows_an_answer_that_went_to_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 0)
    bot = lines_bot(tmp_path / "mine", "def decide(decision): print(0, file=sys.stderr)")
    checked = in_process("check", bot, "--move-ms", 100, "--reserve-ms", 200, "--json", status=1)
    assert json.loads(checked.stdout)["steps"][-1]["log"] == "0"


def test_check_warns_of_state_that_games_share(tmp_path):
    code = ON_LINES.replace('chances[decision["gameId"]]', "chances[0]").replace("del ", "pass # ")
    for max_games, outcome in (1, "ok"), (2, "warning"):
        bot = lines_bot(tmp_path / str(max_games), code, max_games)
        last = json.loads(in_process("check", bot, *PATIENT, "--json").stdout)["steps"][-1]
        assert last["outcome"] == outcome
    assert "beside another" in last["detail"]


def test_an_error_above_a_long_trace_is_shown(tmp_path):
    code = "def decide(decision): sys.exit('no such variable' + '\\n  at somewhere' * 25)"
    played = in_process(
        "play", lines_bot(tmp_path / "mine", code), "random", "--games", 2, *PATIENT
    )
    assert "no such variable" in played.stderr


def test_a_fault_costs_one_game_of_many(tmp_path):
    code = """
    def choose(decision):
        assert decision.get("start", {}).get("randomSeed") != DOOMED
        return 0
    """
    doomed = Game.dealt(2, 2, 2, STANDARD_DECK).random_seeds[0]
    bot = lines_bot(tmp_path / "bot", code.replace("DOOMED", str(doomed)), max_games=4)
    assert sorted(faults_under(SLOW_CLOCK, bot, 4)) == [[], [], [], [(0, Fault.CRASH)]]


def test_its_start_is_not_on_its_clock(tmp_path):
    assert forfeits_of(program(tmp_path, "time.sleep(1)"), 1, SHORT_CLOCK) == [None]


def test_the_adapter_is_not_on_its_clock(tmp_path, monkeypatch):
    def slowly(message):
        if message.decisions and message.decisions[0].HasField("start"):
            time.sleep(0.2)  # Less than the stall that the stopwatch forgives anyway.
        return as_lines(message)

    monkeypatch.setattr(lines, "as_lines", slowly)
    seat, game = (
        BotSeat(program(tmp_path), 0, SLOW_CLOCK, Log()),
        Game.dealt(1, 2, 1, STANDARD_DECK),
    )
    play_leg([seat, FirstMove()], iter([game]), lambda game: None)
    assert game.times[0].count > 5 and game.times[0].worst < 0.2


def test_the_time_for_a_finished_game_is_kept_until_its_next_answer(tmp_path):
    with closing(Trial(program(tmp_path), GameSettings(Clock(9000, 0)), lambda: False)) as games:
        games.start()
        games.play([games.new_game(2, 1)])
        assert games.connection.question([]).limit_ms == 9000
        games.play([games.new_game(2, 2)], until=lambda game: game.state.round > 1)
        assert games.connection.question([]).limit_ms == 0


def test_batches_larger_than_a_pipe_do_not_block(tmp_path):
    code = "def decide(decision): say(f'0 {\"x\" * 900}')"
    assert forfeits_of(program(tmp_path, code, max_games=120), 120) == [None] * 120


def test_nothing_is_left_open(tmp_path):
    def held():
        return psutil.Process().num_fds(), threading.active_count()

    codes = ["", *(MISTAKES[name][0] for name in ("twice", "an endless line", "dies at once"))]
    bots = [program(tmp_path / str(number), code) for number, code in enumerate(codes)]
    files, threads = held()
    for bot in bots:
        forfeits_of(bot, 1)
    eventually(lambda: held()[0] <= files and held()[1] <= threads)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('protocol = "line"', 'must be "grpc" or "lines", not "line". Did you mean lines'),
        ("protocol = true", "protocol must be text"),
        ("max_games = 4", 'max_games is only for protocol = "lines"'),
        ('protocol = "lines"\nmax_games = 0', "max_games must be a whole number from 1"),
        ('protocol = "lines"\nmax_games = "4"', "with no quotes"),
        ('protocol = "lines"\n[parameters]\nmax_games = 4', "max_games is below"),
        ('[parameters]\nprotocol = "lines"', "protocol is below"),
    ],
)
def test_a_broken_manifest(tmp_path, text, message):
    (tmp_path / "bot.toml").write_text(f'run = "./bot"\n{text}')
    with pytest.raises(BadInput, match=message):
        find_program(str(tmp_path))


def test_the_keys_are_read_as_people_type_them(tmp_path):
    (tmp_path / "bot.toml").write_text('run = "./bot"\nProtocol = " Lines"\nmax-games = 8')
    bot = find_program(str(tmp_path))
    assert (bot.protocol, bot.max_games) == ("lines", 8)
