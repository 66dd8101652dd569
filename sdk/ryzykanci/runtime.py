"""The bot's end of the stream: it turns batches of decisions into calls on one Bot a game."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Iterable
from functools import lru_cache
from queue import SimpleQueue
from typing import Any

# gRPC's own handling of a fork closes the parent's stream. It reads this when it is imported.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import grpc

from ryzykanci.bot import Bot
from ryzykanci.decoding import decode_cards, decode_result
from ryzykanci.lazy import ShallowRefereeMessage, event_from, move_from, view_from
from ryzykanci.v1 import game_pb2
from ryzykanci.v1.referee_pb2 import BotMessage, Hello

_TEXT_LIMIT = 1000
_MOST_MICROSECONDS = 2**32 - 1
_deck = lru_cache(maxsize=1)(decode_cards)
_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
_BY_HAND = """\
This is a bot for Ryzykanci. The referee starts it, so give it to one of these:

    ryzykanci play {0} greedy
    ryzykanci tournament {0} greedy saboteur random

To start it yourself, say in a debugger, run `ryzykanci play attach greedy` and set the two
variables that it prints."""


def connect(bot_class: type[Bot]) -> None:
    if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
        raise TypeError("run() takes your subclass of Bot itself: run(MyBot), not run(MyBot())")
    if _is_a_spawned_child():
        return
    address, token = os.environ.get("RYZYKANCI_ADDRESS"), os.environ.get("RYZYKANCI_TOKEN")
    if not address or not token:
        script = sys.argv[0]
        print(_BY_HAND.format(f'"{script}"' if " " in script else script), file=sys.stderr)
        sys.exit(2)

    games = Games(bot_class)
    outbox: SimpleQueue[BotMessage | None] = SimpleQueue()
    outbox.put(BotMessage(hello=Hello(token=token, max_games=bot_class.max_games)))
    gc.freeze()  # The garbage collector then skips the modules, in play and at exit.
    gc.set_threshold(20_000)
    pid = os.getpid()
    with grpc.insecure_channel(address, _OPTIONS) as channel:
        play = channel.stream_stream(
            "/ryzykanci.v1.RefereeService/Play",
            BotMessage.SerializeToString,
            ShallowRefereeMessage.FromString,
        )
        call = play(iter(outbox.get, None))  # Kept in a variable: dropping it cancels the stream.
        try:
            for message in call:
                outbox.put(games.answer(message))
        except grpc.RpcError as error:
            sys.exit(f"Lost the referee at {address}: {error.details()}")
        except SystemExit as ending:
            if os.getpid() != pid:  # A forked child must not close its parent's channel.
                _exit_at_once(ending.code)
            raise
        finally:
            outbox.put(None)


def _is_a_spawned_child() -> bool:
    """A child of multiprocessing may import the bot's file again, and so reach `run`."""
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_globals.get("__name__") == "__mp_main__" for frame, _ in frames)


def _exit_at_once(code: str | int | None) -> None:
    if code is not None and not isinstance(code, int):
        print(code, file=sys.stderr)
        code = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code or 0)


class Games:
    """The games in progress on one stream."""

    def __init__(self, bot_class: type[Bot]) -> None:
        self._class = bot_class
        self._bots: dict[int, Bot] = {}
        self._wants_events = bot_class.on_event is not Bot.on_event
        self._wants_result = bot_class.on_end is not Bot.on_end

    def answer(self, message: Any) -> BotMessage:
        share = message.time_per_decision_ms / 1000
        for over in message.finished:
            if (bot := self._bots.pop(over.game_id, None)) is not None:
                bot._deadline = time.monotonic() + share
                self._finish(bot, over)

        reply = BotMessage()
        reply.answers.SetInParent()
        add = reply.answers.answers.add
        for decision in message.decisions:
            game_id = decision.game_id
            started = time.monotonic()
            deadline = started + share
            try:
                if (bot := self._bots.get(game_id)) is None:
                    bot = self._bots[game_id] = self._start(decision.start, deadline)
                bot._deadline = deadline
                answer = add(game_id=game_id, move_index=self._choose(bot, decision))
            except Exception as error:
                add(game_id=game_id, error=_encodable(_report(error)[-_TEXT_LIMIT:]))
                self._bots.pop(game_id, None)
                continue
            answer.microseconds = min(_MOST_MICROSECONDS, int(1e6 * (time.monotonic() - started)))
            if bot._note:
                answer.note, bot._note = _encodable(bot._note[:_TEXT_LIMIT]), ""
        return reply

    def _start(self, start: Any, deadline: float) -> Bot:
        # The attributes come first, so that the author's __init__ can use them.
        bot = self._class.__new__(self._class)
        bot.seat, bot.seat_count = start.seat, start.seat_count
        bot.cards = _deck(bytes(start.cards[:]))
        bot._random_seed, bot._deadline = start.random_seed, deadline
        bot._unread = []
        bot.__init__()  # type: ignore[misc]
        bot.on_start()
        return bot

    def _tell(self, bot: Bot, events: Iterable[bytes]) -> None:
        for data in events:
            if (event := event_from(data)) is not None:
                bot.on_event(event)

    def _choose(self, bot: Bot, decision: Any) -> int:
        bot._unread.append(decision)
        if self._wants_events:
            self._tell(bot, decision.events[:])
        moves = list(map(move_from, decision.legal_moves[:]))
        move = bot.choose(view_from(decision.view), moves.copy())
        try:
            return moves.index(move)
        except ValueError:
            raise ValueError(
                f"{self._class.__name__}.choose returned {move!r}, and must return one of {moves}"
            ) from None

    def _finish(self, bot: Bot, over: Any) -> None:
        try:
            bot._unread.append(over)
            if self._wants_events:
                self._tell(bot, over.events)
            if self._wants_result:
                bot.on_end(decode_result(game_pb2.GameResult.FromString(over.result)))
        except Exception as error:
            _report(error)


def _report(error: Exception) -> str:
    """Print and return the traceback, from the author's first frame on."""
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    print(text, file=sys.stderr)
    return text


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
