"""What a bot prints."""

import threading

from ryzykanci_referee.text import without_colours

LOG_LIMIT = 64 * 1024


class Log:
    """Keeps the start and the end of any amount of output, `limit` bytes in all."""

    def __init__(self, limit: int = LOG_LIMIT) -> None:
        self._half = limit // 2
        self._start = b""
        self._end = b""
        self._lock = threading.Lock()
        self.written = 0

    def write(self, data: bytes) -> None:
        with self._lock:
            self.written += len(data)
            room = self._half - len(self._start)
            self._start += data[:room]
            self._end = (self._end + data[room:])[-self._half :]

    def extend(self, other: "Log") -> None:
        """Append another log, with its gap."""
        self.write(other._start)
        if gap := other._gap():
            self.written += gap
            self._end = b""
        self.write(other._end)

    def move_to(self, other: "Log") -> None:
        with self._lock:
            other.extend(self)
            self._start, self._end, self.written = b"", b"", 0

    def text(self) -> str:
        with self._lock:
            gap = f"\n[… {self._gap():,} bytes left out …]\n" if self._gap() else ""
            data = self._start + gap.encode() + self._end
        return without_colours(data.decode(errors="replace"))

    def tail(self, lines: int = 12, width: int = 200) -> str:
        return _cut(self.text().rstrip().split("\n")[-lines:], width)

    def excerpt(self, lines: int = 12, width: int = 400) -> str:
        """Its first and last lines. Python ends with its error, and others begin with it."""
        every = self.text().rstrip().split("\n")
        if len(every) > 2 * lines + 1:
            every[lines:-lines] = ["[…]"]
        return _cut(every, width)

    def _gap(self) -> int:
        return self.written - len(self._start) - len(self._end)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.Lock())


def _cut(lines: list[str], width: int) -> str:
    lines = [line.removesuffix("\r") for line in lines]
    return "\n".join(line if len(line) <= width else "…" + line[-width:] for line in lines)


class Relay(Log):
    """One process's own output. It is copied to `target`, which changes from match to match."""

    def __init__(self, target: Log) -> None:
        super().__init__()
        self.target = target

    def write(self, data: bytes) -> None:
        super().write(data)
        self.target.write(data)
