"""A process that plays the matches which arrive, pickled, on its standard input.

It sends back counts of finished games, and then a MatchResult or a HostFault. When its input ends,
because it was told to stop or the referee died, it ends the match at once, ends its
idle bots, sends their LateLogs and exits. Its one argument is its Pool's budget.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from contextlib import suppress
from queue import Empty, SimpleQueue

from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.host import collect_rarely
from ryzykanci_referee.match.match import Match, play_match
from ryzykanci_referee.match.pool import Pool

_PROGRESS_EVERY = 0.1
_IDLE_SECONDS = 60
"""With no match for this long, it ends its idle bots."""


class _Worker:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Nothing that a library prints may get between the pickles.
        self._matches: SimpleQueue[Match | None] = SimpleQueue()
        self._stop = threading.Event()
        self._games = 0
        self._told_at = 0.0

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        for match in iter(self._next_match, None):
            self._games = 0
            try:
                self._send(play_match(match, self._stop.is_set, self._count_game, self._pool))
            except HostFault as fault:
                self._pool.clear()  # The host may be short of what they hold.
                self._send(fault)
        self._pool.clear()
        self._send(dict(self._pool.late_logs))

    def _next_match(self) -> Match | None:
        try:
            return self._matches.get(timeout=_IDLE_SECONDS)
        except Empty:
            self._pool.clear()
            return self._matches.get()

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
    try:
        _Worker(Pool(int(sys.argv[1]))).run()
    except Exception:
        traceback.print_exc()
        os._exit(1)  # An ordinary exit would wait for ever for the threads of its bots' streams.
    os._exit(0)
