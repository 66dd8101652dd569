"""Where the files of a git revision are kept in the cache."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ryzykanci_referee.bots import cache_dirs


@dataclass(frozen=True)
class RevisionCopy:
    entry: Path
    """Its folder in the cache."""

    @classmethod
    def of(cls, tree: str, bot: Path) -> Self:
        """Each bot has a copy of its own, because its build sets the times of all the files."""
        return cls(cache_dirs.revisions() / f"{tree}-{hashlib.sha256(bytes(bot)).hexdigest()[:8]}")

    @classmethod
    def around(cls, folder: Path) -> Self | None:
        """The copy that a bot's folder is in, if it is in one."""
        parent = Path(os.path.abspath(cache_dirs.revisions()))
        copies = (cls(entry) for entry in folder.parents if entry.parent == parent)
        return next((copy for copy in copies if copy._note.exists()), None)

    @property
    def files(self) -> Path:
        """It holds one folder, with the repository's name."""
        return self.entry / "files"

    def set_repository(self, top: Path) -> None:
        self._note.write_bytes(bytes(top))

    def original(self, folder: Path) -> Path:
        """The same folder in the author's repository."""
        top = os.fsdecode(self._note.read_bytes())
        return Path(top, *folder.relative_to(self.files).parts[1:])

    def leads_elsewhere(self, path: Path) -> bool:
        """Whether a link is on the way to it. A committed link may point at the author's files."""
        return path.resolve() != self.files.resolve() / path.relative_to(self.files)

    @property
    def _note(self) -> Path:
        return self.entry / "repository"
