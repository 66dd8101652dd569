"""The referee's end of a lines bot's standard input and output."""

import os
import sys
import threading
from contextlib import suppress
from io import FileIO
from queue import SimpleQueue

from ryzykanci.v1.referee_pb2 import Hello
from ryzykanci_referee.bots.process.process import Pipes
from ryzykanci_referee.bots.process.stream import MESSAGE_LIMIT
from ryzykanci_referee.errors import HostFault

_LINE_START = b"{"
_FIRST_POLL, _POLL = 0.0005, 0.01
_BOM = b"\xef\xbb\xbf"


class LineStream:
    """Like a Stream, `inbox` gets a Hello, then each reply as bytes, and None when the bot is gone.

    A lines bot sends no Hello. So it is sent the first byte of its first line, and counts as
    started when it has read that. Its clock does not run until then, and it has seen no game.
    """

    def __init__(self, max_games: int) -> None:
        self.inbox: SimpleQueue[Hello | bytes | None] = SimpleQueue()
        self.overflowed = False
        """It printed more than MESSAGE_LIMIT for one reply, and the rest was not read."""
        self.lines: list[bytes] = []
        """Of a reply that is not complete yet. Blank lines are left out."""
        self.unended = bytearray()
        """What it has printed since its last newline."""
        self.printed_blank = False
        """Whether it has printed a blank line since it was last sent any."""
        self._wanted = 0
        self._has_begun_a_line = False
        self._outbox: SimpleQueue[bytes | Hello | threading.Event | None] = SimpleQueue()
        self._closed = threading.Event()
        try:
            self._its_input, self._input = _pipe()
            self._output, self._its_output = _pipe()
        except OSError as error:
            raise HostFault(f"The referee cannot open a pipe: {error.strerror}.") from None
        self.pipes = Pipes(self._its_input.fileno(), self._its_output.fileno())
        self._begin_a_line()
        self._outbox.put(Hello(max_games=max_games))
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, lines: bytes, wanted: int) -> None:
        """The reply is the next `wanted` lines. Never blocks, even if the bot does not read."""
        self._wanted, self.printed_blank = wanted, False
        if lines:
            self._outbox.put(lines.removeprefix(_LINE_START) if self._has_begun_a_line else lines)
            self._has_begun_a_line = False
        if not wanted:
            self.inbox.put(b"")

    def has_read_all(self, seconds: float) -> bool:
        """If so, we have also read all that it printed before that."""
        self._outbox.put(done := threading.Event())
        return done.wait(seconds)

    def waits_for_more(self, seconds: float) -> bool:
        """Whether it is done with all its lines, and takes the first byte of the next one."""
        if not self.has_read_all(seconds / 2):
            return False
        self._begin_a_line()
        return self.has_read_all(seconds / 2)

    def bot_exited(self) -> None:
        """What it printed last comes first."""
        self._its_output.close()
        self._reader.join(0.5)  # Without a subreaper, a stray child may hold the pipe open.
        self.inbox.put(None)

    def end(self) -> None:
        """End its input, unless that would leave it with the first byte of a line."""
        if not self._has_begun_a_line:
            self._outbox.put(None)

    def close(self, grace: float | None = None) -> None:
        """After the bot was stopped. Each thread closes its own end."""
        self._closed.set()
        self._outbox.put(None)
        self._its_input.close()
        self._its_output.close()

    def _begin_a_line(self) -> None:
        if not self._has_begun_a_line:
            self._outbox.put(_LINE_START)
            self._has_begun_a_line = True

    def _write(self) -> None:
        with suppress(OSError, ValueError), self._input as pipe:  # `close` causes these.
            for item in iter(self._outbox.get, None):
                if isinstance(item, bytes):
                    rest = memoryview(item)
                    while rest:
                        rest = rest[pipe.write(rest) :]
                    continue
                self._await_empty(self._its_input, self._input)
                if isinstance(item, Hello):
                    self.inbox.put(item)
                else:
                    self._await_empty(self._output, self._its_output)
                    item.set()

    def _await_empty(self, reading: FileIO, writing: FileIO) -> None:
        if sys.platform == "win32":
            os.fsync(writing)  # On a pipe, this waits for the reader.
        else:
            import fcntl
            import termios

            seconds = _FIRST_POLL
            while any(fcntl.ioctl(reading, termios.FIONREAD, bytes(4))):
                self._closed.wait(seconds := min(_POLL, 1.5 * seconds))

    def _read(self) -> None:
        size = 0
        with self._output as pipe:
            while chunk := pipe.read(1 << 16):
                if (size := size + len(chunk)) > MESSAGE_LIMIT:
                    self.overflowed = True
                    self.inbox.put(b"")
                    break
                self._add(chunk)
                if self.lines and (extra := len(self.lines) - self._wanted) >= 0:
                    reply, self.lines, self._wanted, size = b"\n".join(self.lines), [], 0, 0
                    self.inbox.put(reply)
                    if extra:
                        break
            else:
                return
            self._closed.wait()  # It will be stopped. A closed pipe would make that a crash.

    def _add(self, chunk: bytes) -> None:
        *ended, rest = chunk.split(b"\n")
        if ended:
            ended[0], self.unended = bytes(self.unended + ended[0]), bytearray()
            lines = [line.removeprefix(_BOM).strip() for line in ended]
            self.lines += filter(None, lines)
            self.printed_blank |= not all(lines)
        self.unended += rest


def _pipe() -> tuple[FileIO, FileIO]:
    reading, writing = os.pipe()
    return FileIO(reading), FileIO(writing, "w")
