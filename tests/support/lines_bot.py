"""A bot on standard input and output. Tests append their own versions of its parts."""

import json
import os
import sys
import time  # noqa: F401


def say(data):
    os.write(1, data if isinstance(data, bytes) else f"{data}\n".encode())


def choose(decision):
    return len(decision["legalMoves"]) - 1


def decide(decision):
    say(choose(decision))


def finish(game_over):
    pass


def receive(line):
    message = json.loads(line)
    if "decision" in message:
        decide(message["decision"])
    else:
        finish(message["finished"])


def main():
    for line in sys.stdin:
        receive(line)
