"""A private folder in which package managers run, within limits of size and time."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.temp_dirs import remove_abandoned, scratch_folder
from ryzykanci_referee.errors import Failed, HostFault, Stopped

DOWNLOAD_MB = 1000
_MINUTES, _POLL_SECONDS = 30, 0.5


class Refused(Failed):
    """The packages cannot be had by name, so trying again would not help."""


class DownloadFailed(HostFault):
    """Its first line is for anyone. The rest is a tool's output, for whoever runs the host."""

    def __init__(self, summary: str, output: str = "") -> None:
        lines = [line[:300] for line in output.splitlines() if line.strip()][-12:]
        # A mirror's address may be a secret.
        super().__init__(re.sub(r"\w+://\S+", "(the registry)", "\n".join([summary, *lines])))
        self.output = output

    @property
    def summary(self) -> str:
        return str(self).partition("\n")[0]


@dataclass(frozen=True)
class Watch:
    limit_mb: int = DOWNLOAD_MB
    """Of disk, for the archives and what they unpack to."""
    should_stop: Callable[[], bool] = lambda: False
    progress: Callable[[int], None] = lambda megabytes: None


@dataclass(frozen=True)
class Download:
    folder: Path
    watch: Watch
    began: float = field(default_factory=time.monotonic)

    def subfolder(self, name: str) -> Path:
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def run(
        self, tool: str, command: Sequence[object], env: Mapping[str, str] | None = None
    ) -> str:
        """In the subfolder `tool`, with the host's settings, so that its mirrors are used."""
        words = [str(word) for word in command]
        if not shutil.which(words[0]):
            raise DownloadFailed(f"`{words[0]}` was not found. Install it, and put it on the PATH.")
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.subfolder("tmp")))
        log, variables = Log(4 * MB), {**os.environ, **temporary, **(env or {})}
        with Process(words, self.subfolder(tool), variables, log) as process:
            while not process.wait(_POLL_SECONDS):
                self.check()
        self.check()
        if process.status:
            raise DownloadFailed(f"{tool} could not download the packages.", log.text())
        return log.text()

    def check(self, more_bytes: int = 0) -> None:
        if self.watch.should_stop():
            raise Stopped
        size = _size(self.folder) + more_bytes
        if size > self.watch.limit_mb * MB:
            raise DownloadFailed(f"The packages exceed the limit of {self.watch.limit_mb:,} MB.")
        if time.monotonic() > self.began + 60 * _MINUTES:
            raise DownloadFailed(f"The download exceeded the limit of {_MINUTES} minutes.")
        self.watch.progress(size // MB)


@contextmanager
def downloading(watch: Watch) -> Iterator[Download]:
    """Whatever is not moved out of its folder is removed."""
    parent = cache_dirs.root() / "downloads"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        remove_abandoned(parent)
        with scratch_folder(parent) as folder:
            yield Download(folder, watch)
    except OSError as error:
        raise DownloadFailed("The cache folder cannot be written.", str(error)) from None


def _size(folder: Path) -> int:
    size = 0
    for parent, _, files in os.walk(folder):
        for name in files:
            with suppress(OSError):  # The tool has just moved it.
                size += os.lstat(os.path.join(parent, name)).st_size
    return size
