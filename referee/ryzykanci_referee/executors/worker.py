"""A process that plays the matches which arrive, pickled, on its standard input.

It sends back counts of finished games, and then a MatchResult or a HostFault. When its input ends,
because it was told to stop or the referee died, it ends the match at once and exits.
"""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue

from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.host import collect_rarely
from ryzykanci_referee.match.match import Match, play_match

_PROGRESS_EVERY = 0.1


class _Worker:
    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Nothing that a library prints may get between the pickles.
        self._matches: SimpleQueue[Match | None] = SimpleQueue()
        self._stop = threading.Event()
        self._games = 0
        self._told_at = 0.0

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        for match in iter(self._matches.get, None):
            self._games = 0
            try:
                self._send(play_match(match, self._stop.is_set, self._count_game))
            except HostFault as fault:
                self._send(fault)

    def _listen(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._matches.put(pickle.load(sys.stdin.buffer))
        self._stop.set()
        self._matches.put(None)

    def _count_game(self) -> None:
        self._games += 1
        if time.monotonic() > self._told_at + _PROGRESS_EVERY:
            self._told_at = time.monotonic()
            self._send(self._games)

    def _send(self, message: object) -> None:
        with suppress(OSError):
            pickle.dump(message, self._output)
            self._output.flush()


if __name__ == "__main__":
    collect_rarely()
    _Worker().run()
    os._exit(0)
