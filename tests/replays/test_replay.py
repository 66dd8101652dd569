import json
import re

import pytest
from google.protobuf import json_format

from helpers import PATIENT, in_process, raw_bot, sdk_bot
from ryzykanci.v1 import game_pb2
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.replays.files import as_dict, read_replay


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    in_process("play", "greedy", "saboteur", "random", "--seed", 4, "--replays", folder)
    return folder / "game-000001.json"


def changed(game, tmp_path, change):
    data = json.loads(game.read_text())
    change(data)
    (tmp_path / "changed.json").write_text(json.dumps(data))
    return tmp_path / "changed.json"


def test_the_file_is_protobufs_json_with_zeros_written_out(game):
    data = json.loads(game.read_text())
    assert as_dict(json_format.ParseDict(data, game_pb2.Replay())) == data
    assert data["events"][0]["roundStarted"]["firstSeat"] == 0
    assert data["events"][0]["roundStarted"]["reshuffled"] is False


def test_a_seat_sees_its_own_cards_and_notes(game):
    whole = in_process("replay", game).stdout
    seen = in_process("replay", game, "--seat", 1).stdout
    assert "is dealt 6 cards" not in whole
    assert re.findall(r"(\w+) is dealt 6 cards", seen) == ["greedy", "random"] * 3
    assert set(re.findall(r"(\w+) .*\n +\| worth", seen)) == {"saboteur"}
    assert in_process("replay", game, "--seat", "Saboteur").stdout == seen
    assert "0 (greedy)" in in_process("replay", game, "--seat", 3, status=2).stderr


def test_a_ladders_bot_is_found_without_its_owner_unless_two_have_that_name(game, tmp_path):
    file = changed(game, tmp_path, lambda d: d.update(players=["a/bot", "a/saboteur", "b/bot"]))
    assert "0 of" in in_process("replay", file, "--bot", "saboteur", *PATIENT).stdout
    assert "2 (b/bot)" in in_process("replay", file, "--seat", "bot", status=2).stderr


@pytest.mark.parametrize("flags", [["--verify"], []])
def test_the_first_wrong_event_is_named(game, tmp_path, flags):
    def cheat(data):
        data["events"][1]["moved"]["move"]["playCard"]["side"] = "SIDE_LEFT"
        del data["events"][20]

    done = in_process("replay", changed(game, tmp_path, cheat), *flags, status=1)
    assert "changed.json breaks the rules: event 1 is wrong" in done.stderr


def test_a_wrong_result_is_found(game, tmp_path):
    path = changed(game, tmp_path, lambda data: data["result"]["seats"][2].update(score=99))
    assert "seat 2's score should be" in in_process("replay", path, "--verify", status=1).stderr


def test_names_and_notes_stay_text(game, tmp_path):
    def paint(data):
        data["players"][0] = "[bold]\x1b[31m:smile:"
        data["events"][1]["moved"]["note"] = "[/]\x1b]0;title\x07"

    text = in_process("replay", changed(game, tmp_path, paint)).stdout
    assert "[bold]:smile:" in text and "[/]" in text and "title" not in text and "\x1b" not in text


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(r'"[A-Z_]+"', lambda m: m[0].lower(), text).encode(),
        lambda text: re.sub(r'"\w+":', lambda m: m[0].upper(), text).encode(),
    ],
)
def test_a_replay_as_people_save_it(game, tmp_path, save):
    (tmp_path / "gra żółta.json").write_bytes(save(game.read_text()))
    assert read_replay(tmp_path / "gra żółta.json") == read_replay(game)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1"),
        ("[]", "not a JSON object"),
        ("{}", "no players"),
        ("[" * 100_000, "recursion"),
        (" " * 3_000_000, "larger than the limit"),
        ('{"players": ["a"], "events": [{}]}', "event 0 has no kind"),
        (
            '{"players": ["a"], "events": [{"cardDrawn": {"card": 99}}]}',
            "event 0: 99 is not a valid Card",
        ),
        ('{"players": ["a"], "events": [{"cardDrawn": {"card": "JOKER"}}]}', "JOKER"),
        ('{"name": "a package"}', '"name"'),
    ],
    ids=lambda text: text[:20],
)
def test_an_unreadable_replay(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(BadInput, match=f"bad.json.*{cause}"):
        read_replay(tmp_path / "bad.json")


def test_the_same_bot_chooses_the_same(game):
    # `random` too, since it is given the recorded seed.
    for bot in ("saboteur", "random"):
        assert re.fullmatch(
            r"0 of \d\d decisions differ.\n",
            in_process("replay", game, "--bot", bot, *PATIENT).stdout,
        )


def test_another_bot_shows_its_differences_and_notes(game):
    words = ["replay", game, "--bot", "greedy", "--seat", 2, *PATIENT]
    result = json.loads(in_process(*words, "--json").stdout)
    events = read_replay(game).events
    assert 0 < len(result["differences"]) < result["decisions"]
    assert all(
        events[d["event"]].seat == 2 and d["now_note"].startswith("worth")
        for d in result["differences"]
    )
    assert in_process(*words).stdout.count("| worth") == len(result["differences"])


def test_a_forfeit_can_be_repeated_and_seen_to_be_fixed(tmp_path):
    bot = sdk_bot(
        tmp_path / "bug.py", "def choose(self, view, moves): return moves[0 // (view.round - 2)]"
    )
    in_process("play", bot, "random", "--seed", 2, "--replays", tmp_path, *PATIENT)
    words = ["replay", tmp_path / "game-000001.json", "--bot", bot, "--json", *PATIENT]
    [again] = json.loads(in_process(*words).stdout)["differences"]
    assert (
        again["then"] == again["now"] == "forfeit (error)" and "ZeroDivision" in again["now_note"]
    )
    sdk_bot(bot, "def choose(self, view, moves): return moves[0]")
    [fixed] = json.loads(in_process(*words).stdout)["differences"]
    assert fixed["event"] == again["event"] and fixed["now"].startswith("play ")


def test_json_for_a_seat_is_what_it_was_sent(tmp_path):
    code = """
    from google.protobuf.json_format import MessageToJson
    def handle(message):
        with open("heard", "a") as file:
            text = MessageToJson(message, indent=None, always_print_fields_with_no_presence=True)
            print(text, file=file)
        send(answers(message))
    """
    bot = raw_bot(tmp_path / "bot", code)
    in_process("play", "greedy", bot, "random", "--replays", tmp_path, *PATIENT)
    printed = in_process(
        "replay", tmp_path / "game-000001.json", "--seat", 1, "--json", *PATIENT
    ).stdout
    assert json.loads(printed)["messages"] == list(
        map(json.loads, (bot / "heard").read_text().splitlines())
    )
