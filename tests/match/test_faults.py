"""One bad game costs one game."""

import json

import pytest

from helpers import PATIENT, faults, faults_under, forfeits, in_process, raw_bot, replays
from ryzykanci import Fault
from ryzykanci_referee.bots.process.stopwatch import Stopwatch
from ryzykanci_referee.cli.narration import narrate
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.replays.files import read_replay

HASTY = ["--move-ms", "10", "--reserve-ms", "1500"]


def summary(*words):
    done = in_process(*words, "--json")
    result = json.loads(done.stdout)
    return result | {"bots": {s["name"]: s for s in result["standings"]}, "stderr": done.stderr}


@pytest.fixture
def play(tmp_path):
    """Play a raw bot against `random`, which must lose nothing by it."""

    def play(code, games=3, max_games=1, clock=PATIENT):
        bot, folder = raw_bot(tmp_path / "bot", code, max_games), tmp_path / "replays"
        result = summary(
            "play", bot, "random", "--games", games, "--replays", folder, "--seed", 1, *clock
        )
        assert result["games"] == games
        assert result["bots"]["random"]["forfeits"] == 0
        for path in sorted(folder.iterdir())[:20]:
            replay = read_replay(path)
            replay.verify()
            narrate(replay)
        return result | {
            "faults": faults(folder),
            "forfeits": forfeits(folder),
            "replays": replays(folder),
        }

    return play


def test_a_bot_without_the_sdk_plays(play):
    assert play("")["faults"] == [[], [], []]


@pytest.mark.parametrize(
    ("answer", "fault", "words"),
    [
        (
            "pb.Answer(game_id=d.game_id, move_index=len(d.legal_moves))",
            "BAD_ANSWER",
            "must be from 0",
        ),
        ("pb.Answer(game_id=d.game_id, move_index=-1)", "BAD_ANSWER", "move_index: -1"),
        ("pb.Answer(game_id=d.game_id)", "BAD_ANSWER", "neither move_index nor error"),
        ("None", "BAD_ANSWER", "no answer"),
        ("pb.Answer(game_id=d.game_id, error='no idea' * 500)", "ERROR", "no idea"),
    ],
)
def test_a_bad_answer_costs_its_game_and_the_stream_goes_on(play, tmp_path, answer, fault, words):
    code = f"""
    count("starts")
    def answers(message):
        all = [{answer} if d.game_id == 2 else answer(d) for d in message.decisions]
        return pb.BotMessage(answers=pb.Answers(answers=[a for a in all if a is not None]))
    def handle(message):
        for over in message.finished:
            count("finished")
        send(answers(message))
    """
    result = play(code, max_games=3)
    assert result["faults"] == [[], [f"FAULT_{fault}"], []]
    [forfeit] = result["forfeits"][1]
    assert words in forfeit["detail"] and len(forfeit["detail"]) <= 1000
    assert [seat["place"] for seat in result["replays"][1]["result"]["seats"]] == [2, 1]
    assert (tmp_path / "bot/starts").read_text() == "."
    assert (tmp_path / "bot/finished").read_text() == "..."


@pytest.mark.parametrize(
    ("mistake", "fault", "words"),
    [
        ("print('last words'); os._exit(3)", "CRASH", "exited with status 3"),
        ("os.kill(os.getpid(), 11)", "CRASH", "SIGSEGV"),
        ("outbox.put(None); time.sleep(999)", "CRASH", "closed its stream"),
        ("time.sleep(999)", "TIMEOUT", "did not answer 1 decision"),
        ("send(b'\\xff\\xff')", "BAD_ANSWER", "not a BotMessage"),
        ("send(pb.BotMessage(hello=pb.Hello()))", "BAD_ANSWER", "second Hello"),
        (
            "message.decisions[0].game_id = 77; send(answers(message))",
            "BAD_ANSWER",
            "not asked about",
        ),
        (
            "message.decisions.extend(message.decisions[:]); send(answers(message))",
            "BAD_ANSWER",
            "twice",
        ),
        ("send(bytes(5_000_000))", "LIMIT", "5,000,000 bytes"),
        ("send(bytes(70_000_000))", "LIMIT", "70,000,000 bytes"),
    ],
)
def test_a_fault_stops_the_process_and_costs_one_game(play, tmp_path, mistake, fault, words):
    code = f"""
    count("starts")
    def handle(message):
        if count("messages") == 5:
            {mistake}
        else:
            send(answers(message))
    """
    result = play(code, clock=HASTY if fault == "TIMEOUT" else PATIENT)
    assert result["faults"] == [[f"FAULT_{fault}"], [], []]
    assert words in result["stderr"]
    assert ("last words" in result["stderr"]) == ("last words" in mistake)
    assert (tmp_path / "bot/starts").read_text() == ".."


def test_a_message_that_was_not_asked_for(play):
    code = """
    def handle(message):
        send(answers(message))
        if count("messages") == 5:
            send(pb.BotMessage(answers=pb.Answers()))
            send(pb.BotMessage(answers=pb.Answers()))
            time.sleep(999)
    """
    result = play(code, games=4)
    assert result["faults"][0] == ["FAULT_BAD_ANSWER"]
    assert result["faults"][-1] == []


def test_in_a_batch_only_the_game_that_crashes_the_bot_is_lost(play):
    code = """
    def handle(message):
        for d in message.decisions:
            if d.HasField("start"):
                assert d.events[0].round_started.round == 1  # After a restart too.
            if d.game_id == 3 and not Path("poison").exists():
                Path("poison").write_text(str(seeds[3]))
            if d.view.round == 2 and Path("poison").read_text() == str(seeds[d.game_id]):
                os._exit(1)
        send(answers(message))
    """
    assert play(code, games=5, max_games=5)["faults"] == [[], [], ["FAULT_CRASH"], [], []]


def test_if_no_game_fails_again_the_first_is_lost(play):
    code = """
    def handle(message):
        if count("messages") == 1:
            os._exit(1)
        send(answers(message))
    """
    assert play(code, games=4, max_games=4)["faults"] == [["FAULT_CRASH"], [], [], []]


def test_five_consecutive_faults_forfeit_the_leg(play, tmp_path):
    result = play("count('starts')\ndef handle(message): os._exit(1)", games=20, max_games=8)
    assert result["faults"] == [["FAULT_CRASH"]] * 20
    assert (tmp_path / "bot/starts").read_text() == "....."


@pytest.mark.parametrize("max_games", [1, 8])
def test_each_exit_for_a_new_reserve_costs_a_game(play, max_games):
    code = """
    def handle(message):
        turn = count("messages")
        if turn not in (3, 16, 29):
            return send(answers(message))
        time.sleep(0.3)
        send(answers(message))
        time.sleep(0.001)
        os._exit(0)
    """
    result = play(code, games=8, max_games=max_games, clock=HASTY)
    assert result["bots"]["bot"]["forfeits"] == 3


def test_overruns_drain_the_reserve(play):
    code = """
    delay = 0.4 if count("starts") == 1 else 0
    def handle(message):
        time.sleep(delay)
        send(answers(message))
    """
    assert play(code, games=2, clock=HASTY)["faults"] == [["FAULT_TIMEOUT"], []]


def test_a_bot_that_never_reads_times_out(tmp_path):
    bot = raw_bot(tmp_path / "bot", "def before_reading(): time.sleep(999)", 512)
    assert faults_under(Clock(1, 1000), bot, 3) == [[(0, Fault.TIMEOUT)]] * 3


@pytest.mark.long
def test_a_bot_that_never_reads_a_full_batch_times_out(play):
    result = play(
        "def before_reading(): time.sleep(999)", 512, 512, ["--move-ms", 1, "--reserve-ms", 1000]
    )
    assert result["faults"] == [["FAULT_TIMEOUT"]] * 512


def test_a_slow_start_costs_nothing(play):
    assert play("time.sleep(2.5)", clock=[])["faults"] == [[], [], []]


@pytest.mark.parametrize(
    ("code", "words"),
    [("import no_such_module", "ModuleNotFoundError"), ("TOKEN = 'guess'", "RYZYKANCI_TOKEN")],
)
def test_a_bot_that_does_not_start(play, code, words):
    result = play(code)
    assert result["faults"] == [["FAULT_NO_START"]] * 3
    assert words in result["stderr"]


def test_broken_bots_do_not_end_a_tournament(tmp_path):
    (tmp_path / "missing").mkdir()
    (tmp_path / "missing/bot.toml").write_text('run = "./nothing"')
    quitter = raw_bot(tmp_path / "quitter", "def handle(message): os._exit(0)")
    result = summary("tournament", tmp_path / "missing", quitter, "random", "--games", 3, *PATIENT)
    assert {name: s["forfeits"] for name, s in result["bots"].items()} == {
        "random": 0,
        "missing": 3,
        "quitter": 3,
    }
    assert result["standings"][0]["name"] == "random"
    assert "cannot run ./nothing" in result["stderr"]


def test_start_up_has_a_limit(tmp_path):
    bot = raw_bot(tmp_path / "bot", "time.sleep(999)")
    assert faults_under(Clock(start_seconds=3), bot, 2) == [[(0, Fault.NO_START)]] * 2


def test_restarts_share_one_limit(tmp_path, monkeypatch):
    wait = Stopwatch.wait

    def takes_12_seconds(self, inbox, seconds, *more):
        if seconds < 12:
            raise TimeoutError
        return wait(self, inbox, 90, *more)[0], 12

    monkeypatch.setattr(Stopwatch, "wait", takes_12_seconds)
    bot = raw_bot(tmp_path / "bot", "def handle(message): os._exit(1)")
    found = faults_under(Clock(move_ms=12_000, start_seconds=30), bot, 5)
    assert found == [[(0, Fault.CRASH)]] * 3 + [[(0, Fault.NO_START)]] * 2


def test_a_flood_of_output_is_capped_and_costs_nothing(tmp_path):
    code = """
    print("first words")
    def handle(message):
        os.write(1, b"\\xff\\x1b[2J" * 200_000 + b"\\nlast words\\n")
        send(answers(message))
    """
    bot = raw_bot(tmp_path / "loud", code)
    result = summary("play", bot, "random", "--games", 2, "--logs", tmp_path / "logs", *PATIENT)
    assert result["bots"]["loud"]["forfeits"] == 0
    log = (tmp_path / "logs/loud.log").read_text("utf-8")
    assert log.startswith("first words") and log.endswith("last words\n") and "left out" in log
    assert len(log) < 70_000
    assert "\x1b" not in log + in_process("play", bot, "random", *PATIENT).stderr
