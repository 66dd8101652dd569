"""What is known about a bot's failure."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ryzykanci import Fault
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.bots.packaging.paths import portable_command, true_spelling
from ryzykanci_referee.bots.program import Program

CODE = re.compile(
    r".*\.(py|[cm]?[jt]s|rb|lua|php|pl|sh|c|cc|cpp|h|hpp|go|rs|java|kt|cs|hs|ml|jl|r|tcl|swift)",
    re.IGNORECASE,
)
"""The name of a source file."""
MOST_FILES, _MOST_BYTES = 300, 100_000
_PYTHON_ERROR = re.compile(
    r"[\w.]*(Error|Exception)\b.*|.*: can't open file .*|.*No module named .*"
)


@dataclass(frozen=True)
class Evidence:
    program: Program
    """With the author's own folder, if that is on this machine."""
    fault: Fault
    detail: str
    log: str
    """A few lines of it."""
    uploaded: bool = False
    """Whether it ran from an upload of that folder."""
    sandboxed: bool = False

    @cached_property
    def run(self) -> tuple[str, ...]:
        return portable_command(self.program.run, self.program.folder)

    @cached_property
    def lines(self) -> list[str]:
        """What the bot itself said about the failure."""
        own = self.detail if self.fault is Fault.ERROR else self.log
        return [line[-500:] for line in own.rstrip().split("\n")[-30:]]

    @cached_property
    def python_error(self) -> str:
        """The last error in a Python traceback, or nothing."""
        is_python = self.program.runs_python or any("Traceback" in line for line in self.lines)
        errors = [line for line in self.lines if is_python and _PYTHON_ERROR.fullmatch(line)]
        return errors[-1] if errors else ""

    @property
    def error_lines(self) -> list[str]:
        return [self.python_error] if self.python_error else self.lines

    @cached_property
    def script(self) -> str:
        """The path of the Python file that it runs, or nothing."""
        word = next((word for word in self.run if word.lower().endswith(".py")), "")
        return self.find(word) or ""

    @cached_property
    def code(self) -> str:
        """The text of its source files. Nothing if there are too many to read them all."""
        folder = self.program.folder
        if self.program.file or folder is None:
            return self.read(self.script).decode(errors="replace")
        paths = list(islice(kept_paths(folder), MOST_FILES + 1))
        if len(paths) > MOST_FILES:
            return ""
        named = {word.removeprefix("./") for word in self.run}
        texts = (self.read(path) for path in paths if CODE.fullmatch(path) or path in named)
        return b"\n".join(text for text in texts if b"\0" not in text).decode(errors="replace")

    def find(self, written: str) -> str | None:
        """The true spelling of a path in its folder."""
        return true_spelling(self.program.folder, written) if self.program.folder else None

    def read(self, path: str) -> bytes:
        """The start of a file in its folder. A stranger's link is not followed."""
        if folder := self.program.folder:
            with suppress(OSError):
                if (folder / path).is_file() and not (folder / path).is_symlink():
                    with (folder / path).open("rb") as file:
                        return file.read(_MOST_BYTES)
        return b""

    def relative(self, path: str) -> str:
        """A path from its log, without its own folder at the front."""
        for top in filter(None, ("/bot", self.program.folder)):
            for slash in "/\\":
                path = path.removeprefix(f"{top}{slash}")
        return path
