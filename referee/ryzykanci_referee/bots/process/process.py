"""A command and all that it starts, with its output going to a log."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, Self

import psutil

from ryzykanci_referee.bots.process import tree
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.errors import HostFault

HAS_SUBREAPER = sys.platform == "linux"
_SUBREAPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("subreaper.py")))
_NOT_FOUND = 127
_OWN_PROCESS_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class Pipes(NamedTuple):
    """A command's own ends of its standard input and output. Its log is then its standard error."""

    input: int
    output: int


def spawn(command: Sequence[str] | str, **options: object) -> "subprocess.Popen[bytes]":
    """Start a command with pipes to and from it, out of the reach of the terminal's Ctrl-C."""
    process: subprocess.Popen[bytes] = subprocess.Popen(  # type: ignore[call-overload]
        command,
        start_new_session=True,
        creationflags=_OWN_PROCESS_GROUP,
        **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | options,
    )
    return process


class Process:
    broken: str | None = None
    """The limit that it was stopped for. Only a sandbox has limits, and only a sandbox freezes."""
    cores: frozenset[int] = frozenset()
    """The cores that it is confined to, if it is."""

    def __init__(
        self,
        command: Sequence[str] | str,
        folder: Path | None,
        env: Mapping[str, str],
        log: Log,
        on_exit: Callable[[], None] = lambda: None,
        pipes: Pipes | None = None,
        subreaper_options: Sequence[str] = (),
        pass_fds: Sequence[int] = (),
    ) -> None:
        """A `command` that is one string goes to the shell."""
        self.status: int | None = None
        self._log, self._on_exit = log, on_exit
        self._parked = self._killed = False
        self._ended = threading.Event()
        self.exits: SimpleQueue[int] = SimpleQueue()
        """Gets its status when it exits."""
        self._popen: subprocess.Popen[bytes] | None = None
        files = {"stderr": subprocess.STDOUT}
        if pipes:
            files = {"stdout": pipes.output, "stderr": subprocess.PIPE}
        if HAS_SUBREAPER:
            if pipes and not subreaper_options:  # A sandbox takes up its input later.
                subreaper_options, pass_fds = [f"--input={pipes.input}"], [pipes.input]
            words = ("sh", "-c", command) if isinstance(command, str) else command
            command = [*_SUBREAPER, *subreaper_options, "--", *words]
        else:
            if pipes:
                files["stdin"] = pipes.input
            if not isinstance(command, str):
                command = [_executable(command[0], folder, env), *command[1:]]
        try:
            self._popen = spawn(
                command,
                cwd=folder,
                env=env,
                shell=isinstance(command, str),
                pass_fds=pass_fds,
                **files,
            )
        except OSError as error:
            if error.filename is None:
                raise HostFault(f"This machine cannot start a process: {error.strerror}.") from None
            log.write(f"cannot run {error.filename}: {error.strerror}\n".encode(errors="replace"))
            self._end(_NOT_FOUND)
            return
        self._reader = threading.Thread(target=self._read, args=[self._popen], daemon=True)
        self._reader.start()
        threading.Thread(target=self._watch, args=[self._popen], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def wait(self, seconds: float | None) -> bool:
        """Whether it ended in that time."""
        return self._ended.wait(seconds)

    def stop(self) -> None:
        """Kill whatever is left of it."""
        if self._popen is None or self._killed:
            return
        self._killed = True
        if self._popen.stdin:
            self._popen.stdin.close()
        if not HAS_SUBREAPER:
            _kill_descendants(self._popen)
        elif self.wait(5) and self._popen.returncode >= 0:
            return
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self.wait(5)

    def freeze(self) -> None:
        """Keep it from running until `thaw`."""

    def thaw(self, decisions: int = 1) -> None:
        """Let it run, and print as much as that many decisions may."""

    def take_stolen_seconds(self) -> float:
        """The CPU time that it has used while frozen, since the last call."""
        return 0.0

    def find_broken_limit(self, error: str = "") -> str | None:
        """After a failure: the limit that it exceeded, if any. `error` is its own message."""
        return None

    def park(self) -> None:
        """It will not be needed for a while, so it must not use a core."""
        self._signal_all("SIGSTOP")
        self._parked = True

    def unpark(self) -> None:
        if self._parked:
            self._parked = False
            self._signal_all("SIGCONT")

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.park()
        try:
            yield
        finally:
            self.unpark()

    @property
    def may_hide_cpu(self) -> bool:
        """Whether it is untrusted, and `cpu_seconds` may be too low."""
        return False

    def pids(self) -> list[int]:
        """Its processes now, without the subreaper."""
        if self._popen is None or self.status is not None:
            return []
        return ([] if HAS_SUBREAPER else [self._popen.pid]) + tree.descendants(self._popen.pid)

    def cpu_seconds(self, pids: list[int]) -> float:
        """Of those processes, and of the ones that have ended. 0 if the system does not say."""
        return tree.cpu_seconds([self._popen.pid, *pids]) if self._popen else 0

    def memory(self) -> int:
        """The bytes that its processes hold now."""
        return sum(info.rss for info in self._memory_infos())

    def private_memory(self) -> int:
        """The bytes that ending it would free. Mapped files are left out, where Linux says."""
        return sum(info.rss - getattr(info, "shared", 0) for info in self._memory_infos())

    def how_it_ended(self) -> str:
        if self.status is None:
            return "is still running"
        number = -self.status if self.status < 0 else self.status - 128
        if number in list(signal.Signals):
            return f"was killed by {signal.Signals(number).name}"
        return f"exited with status {self.status}"

    def _memory_infos(self) -> Iterator[Any]:
        for pid in self.pids():
            with suppress(psutil.Error):
                yield psutil.Process(pid).memory_info()

    def _signal_all(self, name: str) -> None:
        """Without a subreaper, a stopped bot could outlive the referee."""
        for pid in self.pids() if HAS_SUBREAPER else ():
            with suppress(OSError):
                os.kill(pid, signal.Signals[name])

    def _read(self, popen: "subprocess.Popen[bytes]") -> None:
        pipe = popen.stdout or popen.stderr
        assert pipe is not None
        with pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                self._log.write(data)

    def _watch(self, popen: "subprocess.Popen[bytes]") -> None:
        status = popen.wait()
        self._reader.join(0.5)  # Without a subreaper, a stray child may hold the pipe open.
        self._end(status)

    def _end(self, status: int) -> None:
        self.status = status
        self._ended.set()
        self.exits.put(status)
        self._on_exit()


def _executable(word: str, folder: Path | None, env: Mapping[str, str]) -> str:
    """Windows finds neither `./bot` in another folder nor `npm.cmd` by itself."""
    path = str(folder / word) if folder and os.path.dirname(word) else word
    found = (shutil.which(path + suffix, path=env.get("PATH")) for suffix in ("", ".exe"))
    return next(filter(None, found), word)


def _kill_descendants(popen: "subprocess.Popen[bytes]") -> None:
    if popen.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(popen.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        popen.kill()
