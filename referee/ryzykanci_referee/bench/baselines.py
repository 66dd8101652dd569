"""Two baselines: four processes answer one decision per message, with no game logic.

The time to start the processes is not included.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Any

import grpc

from ryzykanci.v1 import referee_pb2 as pb
from ryzykanci.v1 import referee_pb2_grpc as service
from ryzykanci_referee.bench.trials import SEATS, Timing

_STREAM_BOT = (sys.executable, "-P", "-m", "ryzykanci_referee.bench.baselines")
_PIPE_BOT = (sys.executable, "-c", "import sys\nfor line in sys.stdin: print(0, flush=True)")


def pipes(decisions: int) -> Timing:
    def ask(bot: Any) -> int:
        bot.stdin.write("decide 1\n")
        bot.stdin.flush()
        return int(bot.stdout.readline())

    with ExitStack() as stack:
        start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        bots = [stack.enter_context(start(_PIPE_BOT)) for _ in range(SEATS)]
        for bot in bots:
            ask(bot)
        started = time.perf_counter()
        for turn in range(decisions):
            ask(bots[turn % SEATS])
        return Timing(time.perf_counter() - started, decisions)


def bare_stream(decisions: int) -> Timing:
    streams: SimpleQueue[tuple[SimpleQueue[pb.RefereeMessage | None], SimpleQueue[pb.BotMessage]]]
    streams = SimpleQueue()

    class Referee(service.RefereeServiceServicer):
        def Play(self, answers: Iterator[pb.BotMessage], _: object) -> Iterator[pb.RefereeMessage]:
            outbox: SimpleQueue[pb.RefereeMessage | None] = SimpleQueue()
            inbox: SimpleQueue[pb.BotMessage] = SimpleQueue()
            streams.put((outbox, inbox))
            for message in iter(outbox.get, None):
                yield message
                inbox.put(next(answers))

    with tempfile.TemporaryDirectory(dir=None if os.name == "nt" else "/tmp") as folder:
        server = grpc.server(ThreadPoolExecutor(SEATS))
        service.add_RefereeServiceServicer_to_server(Referee(), server)  # type: ignore[no-untyped-call]
        if os.name == "nt":
            address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        else:
            server.add_insecure_port(address := f"unix://{folder}/referee")
        server.start()
        bots = [subprocess.Popen([*_STREAM_BOT, address]) for _ in range(SEATS)]
        queues = [streams.get(timeout=60) for _ in bots]
        message = pb.RefereeMessage(decisions=[pb.Decision(game_id=1)])
        started = time.perf_counter()
        for turn in range(decisions):
            outbox, inbox = queues[turn % SEATS]
            outbox.put(message)
            inbox.get()
        seconds = time.perf_counter() - started
        for outbox, _ in queues:
            outbox.put(None)
        for bot in bots:
            bot.wait()
        server.stop(None).wait()
    return Timing(seconds, decisions)


def _answer(address: str) -> None:
    outbox: SimpleQueue[pb.BotMessage | None] = SimpleQueue()
    answer = pb.BotMessage(answers=pb.Answers(answers=[pb.Answer(game_id=1, move_index=0)]))
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        stub = service.RefereeServiceStub(channel)  # type: ignore[no-untyped-call]
        for _ in stub.Play(iter(outbox.get, None)):
            outbox.put(answer)
        outbox.put(None)


if __name__ == "__main__":
    _answer(sys.argv[1])
