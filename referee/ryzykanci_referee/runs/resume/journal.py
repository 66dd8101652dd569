"""A journal: a run's plan, and then a line for each match that it has finished.

The plan is one line of JSON. A match is its key, a tab, and an Entry as JSON, compressed with zlib
and written in base 64. Each line ends with a tab and a checksum. A match's checksum covers the plan
too. A match that is cut off, damaged or from another run is ignored, so it is played again.
"""

import base64
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from ryzykanci_referee.match.game import DecisionTimes, Record
from ryzykanci_referee.runs.resume.plan import Plan

_PLAN_LIMIT = 50_000_000


@dataclass
class Entry:
    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    records: Sequence[Record]
    seconds: float
    """The run's time so far."""


_PLAN, _ENTRY = TypeAdapter(Plan), TypeAdapter(Entry)


def without_replay(record: Record) -> Record:
    return replace(record, replay=None) if record.replay else record


def read_plan(path: Path) -> Plan | None:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return _PLAN.validate_json(_unsealed(file.readline(_PLAN_LIMIT)))
    return None


class Journal:
    """If its file cannot be written, `warn` is called once, and the run goes on without it."""

    def __init__(self, path: Path, plan: Plan, warn: Callable[[str], None]) -> None:
        self.path, self.plan = path, plan
        self.earlier_seconds = 0.0
        self.earlier_games = 0
        self.is_writable = True
        self._warn, self._started = warn, time.monotonic()
        self._offsets: dict[str, int] = {}
        """Of the earlier matches that have not been taken yet."""

    def create(self) -> None:
        self._write("wb", _sealed(_PLAN.dump_json(self.plan)))

    def load(self) -> None:
        with self.path.open("rb") as file:
            offset = len(file.readline())
            for line in file:
                key = line.partition(b"\t")[0].decode(errors="replace")
                if key not in self._offsets and (entry := self._entry(line)):
                    self._offsets[key] = offset
                    self.earlier_games += len(entry.records)
                    self.earlier_seconds = max(self.earlier_seconds, entry.seconds)
                offset += len(line)

    def start_clock(self) -> None:
        self._started = time.monotonic()

    @property
    def has_more(self) -> bool:
        return bool(self._offsets)

    def take(self, key: str) -> Sequence[Record] | None:
        """The games of that match, if an earlier part of the run finished it."""
        if key not in self._offsets:
            return None
        with self.path.open("rb") as file:
            file.seek(self._offsets.pop(key))
            entry = self._entry(file.readline())
        return entry.records if entry else None

    def add(self, key: str, records: Sequence[Record]) -> None:
        seconds = self.earlier_seconds + time.monotonic() - self._started
        entry = _ENTRY.dump_json(Entry(list(_times_merged(records)), seconds))
        line = b"%b\t%b" % (key.encode(), base64.b64encode(zlib.compress(entry, 3)))
        # The line end comes first, so that a line that was cut off never joins the next.
        self._write("ab", b"\n" + _sealed(line, self._plan_checksum))

    @cached_property
    def _plan_checksum(self) -> int:
        return zlib.crc32(_PLAN.dump_json(self.plan))

    def _entry(self, line: bytes) -> Entry | None:
        try:
            packed = _unsealed(line, self._plan_checksum).partition(b"\t")[2]
            return _ENTRY.validate_json(zlib.decompress(base64.b64decode(packed)))
        except (ValueError, zlib.error):
            return None

    def _write(self, mode: str, data: bytes) -> None:
        try:
            if self.is_writable:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with self.path.open(mode) as file:
                    file.write(data)
        except OSError as error:
            self.is_writable = False
            self._warn(f"{self.path}: {error.strerror}. The next games cannot be resumed.")


def _times_merged(records: Sequence[Record]) -> Iterator[Record]:
    """Each seating's first game holds the times of all. They would be most of the file."""
    totals: dict[tuple[str, ...], tuple[DecisionTimes, ...]] = {}
    for record in records:
        if is_first := record.players not in totals:
            totals[record.players] = tuple(DecisionTimes() for _ in record.times)
        for total, times in zip(totals[record.players], record.times, strict=True):
            total.merge(times)
        yield replace(record, times=totals[record.players] if is_first else ())


def _sealed(line: bytes, start: int = 0) -> bytes:
    return b"%b\t%08x" % (line, zlib.crc32(line, start))


def _unsealed(sealed: bytes, start: int = 0) -> bytes:
    line = sealed.rpartition(b"\t")[0]
    if _sealed(line, start) != sealed.rstrip():
        raise ValueError("its checksum is wrong")
    return line
