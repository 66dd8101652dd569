"""A bot on grpcio and the generated code alone. Tests append their own versions of its parts."""

import os
import queue
import subprocess  # noqa: F401
import sys  # noqa: F401
import time
from pathlib import Path

import grpc

from ryzykanci.v1 import referee_pb2 as pb

MAX_GAMES = 1
TOKEN = os.environ["RYZYKANCI_TOKEN"]
outbox = queue.SimpleQueue()
seeds = {}


def count(name):
    """How often this has been called with that name, over all runs of the bot."""
    with Path(name).open("a") as file:
        file.write(".")
        return file.tell()


def spin(seconds):
    """Use CPU time. Unlike a short sleep, that is charged in full on a busy host."""
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


def send(message):
    outbox.put(message if isinstance(message, bytes) else message.SerializeToString())


def answer(decision):
    return pb.Answer(game_id=decision.game_id, move_index=0)


def answers(message):
    return pb.BotMessage(answers=pb.Answers(answers=[answer(d) for d in message.decisions]))


def handle(message):
    send(answers(message))


def before_reading():
    pass


def receive(data):
    message = pb.RefereeMessage.FromString(data)
    seeds.update({d.game_id: d.start.random_seed for d in message.decisions if d.HasField("start")})
    handle(message)


def main():
    send(pb.BotMessage(hello=pb.Hello(token=TOKEN, max_games=MAX_GAMES)))
    with grpc.insecure_channel(os.environ["RYZYKANCI_ADDRESS"]) as channel:
        call = channel.stream_stream("/ryzykanci.v1.RefereeService/Play")(iter(outbox.get, None))
        before_reading()
        for data in call:
            receive(data)
        outbox.put(None)
