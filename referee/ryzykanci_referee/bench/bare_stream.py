"""A baseline: a gRPC stream to each of four processes, one decision per message, no game logic."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import grpc

from ryzykanci.v1 import referee_pb2 as pb
from ryzykanci.v1 import referee_pb2_grpc as service

BOTS = 4
_BOT = (sys.executable, "-P", "-m", "ryzykanci_referee.bench.bare_stream")


def seconds_for(decisions: int) -> float:
    """The time to start the processes is not included."""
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
        server = grpc.server(ThreadPoolExecutor(BOTS))
        service.add_RefereeServiceServicer_to_server(Referee(), server)  # type: ignore[no-untyped-call]
        if os.name == "nt":
            address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        else:
            server.add_insecure_port(address := f"unix://{folder}/referee")
        server.start()
        bots = [subprocess.Popen([*_BOT, address]) for _ in range(BOTS)]
        queues = [streams.get(timeout=60) for _ in bots]
        message = pb.RefereeMessage(decisions=[pb.Decision(game_id=1)])
        started = time.perf_counter()
        for turn in range(decisions):
            outbox, inbox = queues[turn % BOTS]
            outbox.put(message)
            inbox.get()
        seconds = time.perf_counter() - started
        for outbox, _ in queues:
            outbox.put(None)
        for bot in bots:
            bot.wait()
        server.stop(None).wait()
    return seconds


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
