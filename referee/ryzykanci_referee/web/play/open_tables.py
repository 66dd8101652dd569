"""The games that visitors are playing. They are kept only in memory."""

import secrets
import threading
import time
from collections.abc import Sequence

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.errors import LimitReached
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import Entrant
from ryzykanci_referee.web.play.bot_runner import BotRunner
from ryzykanci_referee.web.play.table import Table

MAX_TABLES = 200
TABLES_EACH = 3
IDLE_SECONDS = 3600.0
FULL_IDLE_SECONDS = 300.0
"""When all tables are taken, a new visitor gets one that has had no move for this long."""


class OpenTables:
    """A `guest` identifies a visitor. It is any text that only that visitor can send."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder, self.bots = ladder, BotRunner(ladder)
        self._tables: dict[str, Table] = {}
        self._lock = threading.RLock()

    def open(self, guest: str, opponents: Sequence[Entrant], ends: str | None) -> str:
        """Returns the new table's id. The table may replace one of the guest's own.

        `ends` is the only unfinished one that it may replace. With None, it may replace any.
        """
        table = Table(guest, opponents, self._ladder.settings.game_settings, secrets.randbits(128))
        with self._lock:
            if not self.has_room(own := self.of_guest(guest)):
                self._remove(self._replaced(own, ends))
            elif len(self._tables) >= MAX_TABLES:
                oldest = min(self._tables, key=self._free_at)
                if (wait := self._free_at(oldest) - time.monotonic()) > 0:
                    raise LimitReached("Every table is taken.", wait)
                self._remove(oldest)
            key = secrets.token_urlsafe(12)
            self._tables[key] = table
        return key

    def of_guest(self, guest: str) -> dict[str, Table]:
        long_ago = time.monotonic() - IDLE_SECONDS
        with self._lock:
            for key in [key for key, table in self._tables.items() if table.moved_at < long_ago]:
                self._remove(key)
            return {key: table for key, table in self._tables.items() if table.guest == guest}

    def has_room(self, own: dict[str, Table]) -> bool:
        """Whether a guest with these tables can keep them all, and open another."""
        return not own or (len(own) < TABLES_EACH and len(self._tables) < MAX_TABLES)

    def _replaced(self, own: dict[str, Table], ends: str | None) -> str:
        finished = [key for key, table in own.items() if table.is_closed]
        if finished or ends is None:
            return min(finished or own, key=self._free_at)
        if ends not in own:
            raise Failed(
                "There is no room for another game beside your unfinished ones. Finish one, or "
                "reload this page and pick one to end."
            )
        return ends

    def _free_at(self, key: str) -> float:
        table = self._tables[key]
        return table.moved_at + (0 if table.is_closed else FULL_IDLE_SECONDS)

    def _remove(self, key: str) -> None:
        self._tables.pop(key).abandon("This table was cleared.")
