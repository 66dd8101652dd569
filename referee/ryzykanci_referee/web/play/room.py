"""The open tables, and whose they are. They live in memory only."""

import secrets
import threading
import time
from collections.abc import Sequence

from ryzykanci_referee.ladder.errors import LimitReached
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import Entrant
from ryzykanci_referee.web.play.dealer import Dealer
from ryzykanci_referee.web.play.table import Table

MAX_TABLES = 200
TABLES_EACH = 3
IDLE_SECONDS = 3600.0
CROWDED_IDLE_SECONDS = 300.0
"""When the room is full, a newcomer gets a table that has had no move for this long."""


class Room:
    """A `guest` is any text that only one person can present."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder, self._dealer = ladder, Dealer(ladder)
        self._tables: dict[str, Table] = {}
        self._guests: dict[str, str] = {}
        """By table id."""
        self._lock = threading.RLock()

    def open(self, guest: str, opponents: Sequence[Entrant]) -> str:
        """The new table's id. It may take the place of one of the guest's own."""
        table = Table(opponents, self._ladder.settings.game_settings, secrets.randbits(128))
        with self._lock:
            own, full = self.tables_of(guest), len(self._tables) >= MAX_TABLES
            if len(own) >= TABLES_EACH or (own and full):
                self._clear(min(own, key=self._spare_at))
            elif full:
                spare = min(self._tables, key=self._spare_at)
                if (wait := self._spare_at(spare) - time.monotonic()) > 0:
                    raise LimitReached("Every table is taken.", wait)
                self._clear(spare)
            key = secrets.token_urlsafe(12)
            self._tables[key], self._guests[key] = table, guest
        return key

    def tables_of(self, guest: str) -> dict[str, Table]:
        long_ago = time.monotonic() - IDLE_SECONDS
        with self._lock:
            for key in [key for key, table in self._tables.items() if table.moved_at < long_ago]:
                self._clear(key)
            return {key: self._tables[key] for key, whose in self._guests.items() if whose == guest}

    def choose(self, table: Table, turn: int, move: int) -> None:
        if table.choose(turn, move):
            self._dealer.attend(table)

    def close(self) -> None:
        self._dealer.close()

    def _spare_at(self, key: str) -> float:
        table = self._tables[key]
        return table.moved_at + (0 if table.is_closed else CROWDED_IDLE_SECONDS)

    def _clear(self, key: str) -> None:
        del self._guests[key]
        self._tables.pop(key).abandon("This table was cleared.")
