"""Makes the bots' moves at every table.

It uses one thread, so only one bot runs at a time, on one core, however many people play. A bot's
process can be stopped between moves: when it is started again, it is sent the game so far.
"""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue

import psutil

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.practice import build_opponent
from ryzykanci_referee.match.seat import BotSeat
from ryzykanci_referee.web.play.table import Table

MAX_PROCESSES = 24
PROCESS_IDLE_SECONDS = 60.0
RETRY_SECONDS = 5.0
TRIES = 6
# These bots share their core with the site, and its pauses are not their fault.
_EXTRA_RESERVE_MS = 3000
_TICK = 0.25
_logger = logging.getLogger(__name__)


@dataclass
class _Running:
    seat: BotSeat
    used_at: float


class BotRunner:
    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._queue: SimpleQueue[Table | None] = SimpleQueue()
        self._running: dict[tuple[Table, int], _Running] = {}
        """By table and seat."""
        self._failures: dict[Table, int] = {}
        self._retry_at: dict[Table, float] = {}
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="bot runner", daemon=True)
        self._thread.start()

    def schedule(self, table: Table) -> None:
        """Call this once each time that a table's status becomes "waiting"."""
        self._queue.put(table)

    def close(self) -> None:
        self._closing.set()
        self._queue.put(None)
        self._thread.join()

    def _work(self) -> None:
        try:
            while not self._closing.is_set():
                with suppress(Empty):
                    if table := self._queue.get(timeout=_TICK):
                        self._play_one_move(table)
                self._clean_up()
        finally:
            for key in list(self._running):
                self._stop_bot(key)

    def _play_one_move(self, table: Table) -> None:
        """Then the table goes to the back of the queue."""
        if table.sight.status != "waiting":
            self._failures.pop(table, None)
            return
        try:
            if (seat := table.advance()) is not None:
                self._bot(table, seat).decide([table.game])
                self._failures.pop(table, None)
                self.schedule(table)
        except Stopped:
            pass
        except Failed:
            table.abandon("One of these bots can no longer run here. Please pick other opponents.")
        except Exception as error:
            expected = isinstance(error, HostFault)
            _logger.error("The host failed a game in the browser: %s", error, exc_info=not expected)
            self._try_later(table)

    def _try_later(self, table: Table) -> None:
        for key in [key for key in self._running if key[0] is table]:
            self._stop_bot(key)
        failures = self._failures.pop(table, 0) + 1
        if failures < TRIES:
            table.delay("The server could not run a bot. Your game is safe. Trying again…")
            self._failures[table] = failures
            self._retry_at[table] = time.monotonic() + RETRY_SECONDS
        else:
            table.abandon("The server cannot run bots just now, so nobody wins. Please try later.")

    def _bot(self, table: Table, seat: int) -> BotSeat:
        if running := self._running.get((table, seat)):
            running.used_at = time.monotonic()
            return running.seat
        self._make_room()
        stop = self._closing.is_set
        digest, name = table.opponents[seat].digest, table.names[seat]
        program = build_opponent(self._ladder, digest, name, stop)
        clock = replace(table.clock, reserve_ms=table.clock.reserve_ms + _EXTRA_RESERVE_MS)
        bot = BotSeat(program, seat, clock, Log(), stop)
        self._running[table, seat] = _Running(bot, time.monotonic())
        bot.start()
        bot.await_ready()
        bot.game_started(table.game)
        return bot

    def _make_room(self) -> None:
        """Stop idle bots until one more fits, with enough memory left for a ladder match."""
        settings = self._ladder.settings
        needed = (settings.seats + 1) * settings.limits.memory_mb * MB
        while len(self._running) >= MAX_PROCESSES or (
            len(self._running) >= settings.seats and psutil.virtual_memory().available < needed
        ):
            self._stop_bot(min(self._running, key=lambda key: self._running[key].used_at))

    def _clean_up(self) -> None:
        now = time.monotonic()
        for (table, seat), running in list(self._running.items()):
            if (
                table.is_closed
                or seat in table.game.state.forfeited
                or now > running.used_at + PROCESS_IDLE_SECONDS
            ):
                self._stop_bot((table, seat))
        for table in [table for table, until in self._retry_at.items() if until < now]:
            del self._retry_at[table]
            self.schedule(table)

    def _stop_bot(self, key: tuple[Table, int]) -> None:
        try:
            self._running.pop(key).seat.close()
        except Exception:
            _logger.exception("A bot of a game in the browser did not stop cleanly.")
