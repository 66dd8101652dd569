"""A bot is sent what its seat may see, and nothing else."""

import pickle
import random

import pytest

from helpers import PATIENT, raw_bot, ryzykanci
from ryzykanci import Card, Fault, State
from ryzykanci.decoding import decode_event, decode_move, decode_result, decode_view
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.chance import Deal, derive
from ryzykanci.rules.events import history_seen_by
from ryzykanci.v1 import game_pb2
from ryzykanci.v1.referee_pb2 import RefereeMessage
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.match import game
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.leg import play_leg
from ryzykanci_referee.match.seat import BotSeat
from ryzykanci_referee.match.wire import encoding
from ryzykanci_referee.replays.files import read_replay

SPY = """
import pickle
heard, plain_receive = [], receive
def receive(data):
    heard.append(data)
    Path("heard").write_bytes(pickle.dumps((heard, dict(os.environ), sys.argv)))
    plain_receive(data)
def answer(decision):
    return pb.Answer(game_id=decision.game_id, move_index=0, note="my secret plan")
"""
SEED = 0x1234567890ABCDEF1234567890ABCDEF


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_the_bytes_say_what_the_rules_let_a_seat_see(seats):
    for deal in range(15):
        chooser, table = random.Random(deal), game.Game.dealt(1, seats, deal, STANDARD_DECK)
        state, sent = table.state, [[] for _ in range(seats)]
        while table.advance():
            seat = state.seat
            events = table.transcript.seen_by(seat, len(sent[seat]))
            data = encoding.encode_decision(
                encoding.number(1, 300), events, table.views.encode(seat), state.legal_moves
            )
            [decision] = RefereeMessage.FromString(
                encoding.encode_message([], [data], 1, 1)
            ).decisions
            sent[seat] += map(decode_event, decision.events)
            assert decision.game_id == 300
            assert sent[seat] == history_seen_by(seat, state.events)
            assert decode_view(decision.view) == state.view(seat)
            assert tuple(map(decode_move, decision.legal_moves)) == state.legal_moves
            if chooser.random() < 0.01:
                table.forfeit(chooser.randrange(seats), Fault.CRASH, "private")
            table.play(chooser.choice(state.legal_moves), "private")
        assert decode_result(game_pb2.GameResult.FromString(table.encoded_result)) == state.result()


def test_a_bot_finds_no_seed_name_note_or_hidden_card(tmp_path):
    spy, other = raw_bot(tmp_path / "spy", SPY), raw_bot(tmp_path / "famous-rival", SPY)
    words = ["play", spy, other, "greedy", "--seed", SEED, "--replays", tmp_path / "r", *PATIENT]
    ryzykanci(*words, env={"MY_PASSWORD": "hunter2"})
    heard, environment, arguments = pickle.loads((spy / "heard").read_bytes())

    everything = b"".join(heard) + repr((environment, arguments)).encode()
    for seed in (SEED, derive(SEED, "deal", 1)):
        for form in (
            b"%d" % seed,
            b"%x" % seed,
            seed.to_bytes(16)[:6],
            seed.to_bytes(16, "little")[:6],
        ):
            assert form not in everything
    for secret in (b"famous-rival", b"greedy", b"secret plan", b"hunter2"):
        assert secret not in everything

    messages = [RefereeMessage.FromString(data) for data in heard]
    events = [e for m in messages for part in (*m.decisions, *m.finished) for e in part.events]
    replay = read_replay(tmp_path / "r/game-000001.json")
    assert list(map(decode_event, events)) == history_seen_by(0, replay.events)
    assert messages[0].decisions[0].start.random_seed == replay.random_seeds[0]


class DealWithSwap(Deal):
    """With two cards exchanged that stay at the bottom of the deck in a game for two."""

    def shuffle(self, state, cards):
        *rest, last_but_one, last = super().shuffle(state, cards)
        assert last != last_but_one
        return [*rest, last, last_but_one]


def test_games_that_differ_in_hidden_cards_send_the_same_bytes(tmp_path, monkeypatch):
    # Both bots play Professors last, so the bottom cards are never drawn.
    avoid = """
def answer(decision):
    professors = [move.play_card.card // 10 == 5 for move in decision.legal_moves]
    return pb.Answer(game_id=decision.game_id, move_index=professors.index(min(professors)))
"""
    heard, decks = [], []
    for chance in (Deal, DealWithSwap):
        monkeypatch.setattr(
            game, "State", lambda n, deal, cards, c=chance: State(n, c(deal), cards)
        )
        bots = [raw_bot(tmp_path / f"{chance.__name__}{seat}", SPY + avoid) for seat in (0, 1)]
        seats = [
            BotSeat(find_program(str(b)), s, Clock(5000, 0), Log()) for s, b in enumerate(bots)
        ]
        play_leg(
            seats,
            iter([Game.dealt(1, len(seats), 3, STANDARD_DECK)]),
            lambda g: decks.append(g.state.events[0].deck),
        )
        heard.append([pickle.loads((bot / "heard").read_bytes())[0] for bot in bots])
    assert decks[0] != decks[1] and Card.HIDDEN not in decks[0]
    assert heard[0] == heard[1] and len(heard[0][0]) > 10
