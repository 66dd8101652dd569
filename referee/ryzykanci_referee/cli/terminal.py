"""Writing to the terminal. Whatever people or bots wrote is shown as plain text."""

import io
import json
import os
import re
import shlex
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.text import printable

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


class _LossyWriter(io.RawIOBase):
    """Drops what cannot be written. It is below every buffer, so nothing is left to fail again."""

    def __init__(self, stream: io.TextIOWrapper) -> None:
        self._stream = stream
        self._raw: Any = getattr(stream.buffer, "raw", stream.buffer)

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return self._raw.write(data) or len(data)  # None if it would block.
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()


def lossy(stream: TextIO) -> TextIO:
    """For a log: the same stream, but a closed pipe or a full disk raises no error."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    buffer = io.BufferedWriter(_LossyWriter(stream))
    return io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def say(text: str = "", style: str = "") -> None:
    out.print(plain(text, style))


def remark(text: str = "", style: str = "") -> None:
    """Beside the result, on standard error."""
    err.print(plain(text, style))


def warn(text: str) -> None:
    remark(f"Warning: {text}", "yellow")


def complain(text: str) -> None:
    first, _, rest = text.partition("\n")
    remark(f"Error: {first}", "bold red")
    if rest:
        remark(rest)


def indented(text: str, prefix: str = "    ") -> str:
    return "\n".join(prefix + line for line in text.split("\n"))


def quoted(word: object) -> str:
    """As it would be typed in a command."""
    text = str(word)
    if os.name != "nt":
        return shlex.quote(text)
    typed = subprocess.list2cmdline([text])  # It knows nothing of the shells' own signs.
    return f'"{typed}"' if typed == text and re.search(r"[&|<>^(),;'{}]", text) else typed


def announce(variables: dict[str, str]) -> None:
    remark("Start your bot with these two environment variables. It has no time limit.\n")
    for name, value in variables.items():
        remark(f"{name}={value}")
    remark("\nWaiting for it. Press Ctrl-C to cancel.", "dim")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def busy(text: str) -> Iterator[None]:
    """A spinner at a terminal, and else one line."""
    if err.is_terminal:
        with err.status(plain(text)):
            yield
    else:
        remark(text)
        yield


TERMINAL = Reporter(remark, warn, busy)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that replaces the line's text. Only a terminal shows it."""
    if err.is_terminal:
        with err.status("") as status:
            yield lambda text: status.update(plain(text))
    else:
        yield lambda text: None


@contextmanager
def game_progress(total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the games finished. In a log, one line for each quarter."""
    if not err.is_terminal:
        told = [0]

        def tell(games: int) -> None:
            if (quarter := 4 * games // total) > told[0]:
                told[0] = quarter
                remark(f"{games:,} of {total:,} games")

        yield tell
        return
    columns = TextColumn("Games"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, TimeRemainingColumn(), console=err, transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda games: progress.update(task, completed=games)


@contextmanager
def stop_signals() -> Iterator[threading.Event]:
    """Ctrl-C, Ctrl-Break, SIGTERM and SIGHUP only set the event, so that we can stop cleanly."""
    stop = threading.Event()
    names = ("SIGINT", "SIGBREAK", "SIGTERM", "SIGHUP")
    kinds = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # Under nohup, a hang-up stays ignored.
    kinds = [k for k in kinds if k.name != "SIGHUP" or signal.getsignal(k) != signal.SIG_IGN]
    before = {kind: signal.signal(kind, lambda *_: stop.set()) for kind in kinds}
    try:
        yield stop
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)
