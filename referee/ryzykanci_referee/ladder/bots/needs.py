"""Whether a submission must wait for packages, and fetching those that an admin has approved."""

import re
import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import exists, select, update

from ryzykanci_referee.bots.build.dependencies import python_libraries, store
from ryzykanci_referee.bots.build.dependencies.clues import blames_a_package, named_by_build
from ryzykanci_referee.bots.build.dependencies.fetch.download import DownloadFailed, Refused, Watch
from ryzykanci_referee.bots.build.dependencies.fetch.packages import fetch_for
from ryzykanci_referee.bots.build.dependencies.manifests.pip import REQUIREMENTS
from ryzykanci_referee.bots.build.dependencies.missing import (
    Package,
    has,
    is_binding,
    missing,
    named,
    only,
    python_stock,
    stock,
)
from ryzykanci_referee.bots.build.hints import NO_PIP
from ryzykanci_referee.bots.packaging.upload import file_names
from ryzykanci_referee.check.result import Step
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Source, Submission, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.text import listed, printable, some_of

_IMPORT_ERROR = re.compile("ModuleNotFoundError|ImportError")
_PROGRESS_SECONDS = 1


class MustWait(Exception):
    def __init__(self, packages: Sequence[Package], stamp: str, failure: str = "") -> None:
        self.packages, self.stamp, self.failure = packages, stamp, printable(failure)

    @property
    def verdict(self) -> str:
        names = listed([str(package) for package in self.packages])
        if self.failure:
            why = self.failure.partition("\n")[0]
            return f"Waiting for {names}. The download failed. {why} The organiser can try again."
        command = maven_command(self.packages)
        step = f"has run: {command}" if command else "approves the download."
        return (
            f"Waiting for {names}, which this server lacks. The submission keeps its time of "
            f"receipt, and goes on when the organiser {step}"
        )


def awaited_by(submission: Submission) -> list[Package]:
    stored = submission.awaited or []
    return [Package(**each | {"features": tuple(each["features"])}) for each in stored]


def as_stored(packages: Sequence[Package]) -> list[dict[str, Any]]:
    return [asdict(package) for package in packages]


def maven_command(packages: Sequence[Package]) -> str:
    """Empty if none is Maven's. Maven follows a package to any host, so the site never runs it."""
    words = [word for p in packages if p.registry == "maven" for word in ("--maven", p.spelled)]
    return shlex.join(["ryzykanci", "prepare", *words]) if words else ""


def _refusal_of(work: Callable[[], None]) -> Step | None:
    try:
        work()
    except Failed as refusal:
        return Step("packages", "failed", str(refusal))
    return None


class Needs:
    """Of one submission during its check. Its methods raise MustWait, or return a refusal.

    A build shows whether it lacks a package, so a bot with a build is tried first. A Python bot
    could pass the check and import a package only later, so its list is read first.
    """

    def __init__(
        self,
        ladder: Ladder,
        submission: Submission,
        should_stop: Callable[[], bool],
        write: Callable[[str], None],
    ) -> None:
        self._ladder, self._submission, self._write = ladder, submission, write
        self._watch = Watch(ladder.settings.download_mb, should_stop, self._show_progress)
        self._stamp, self._shown_at = store.stamp(), 0.0
        self._unmet: list[Package] = []
        self._fetched: set[str] = set()
        with ladder.reading() as session:
            source = session.get_one(Source, submission.digest)
            self._archive, self._pins = source.archive, source.pins.split()
            self._known = session.scalar(
                select(exists().where(Version.digest == submission.digest))
            )

    def before_check(self) -> Step | None:
        return _refusal_of(self._prepare)

    def explain(self, failed: Step) -> Step | None:
        """None if no package is to blame."""
        return _refusal_of(lambda: self._explain(failed))

    def _prepare(self) -> None:
        awaited = awaited_by(self._submission)
        if self._submission.approved:
            self._fetch(awaited)
        if REQUIREMENTS not in file_names(self._archive):
            return
        if self._known and not awaited:
            self._write(
                "This code was accepted before, so it keeps the Python packages that it had: "
                f"{', '.join(self._pins) or 'none'}. To have them chosen again, change any file."
            )
            return
        own = only(stock(self._ladder.sandboxed), "pip")
        binding = is_binding(self._archive)
        try:
            asked, lacking = named(self._archive, own), missing(self._archive, own)
        except Failed as refusal:
            if binding:
                raise
            self._write(f"{refusal} The bot is tried without its packages.")
            return
        if lacking and binding:
            raise MustWait(lacking, self._stamp)
        if lacking:
            self._write(f"This server lacks {some_of([*map(str, lacking)])}. Trying without.")
        self._choose_versions([package for package in asked if has(own, package)], binding)

    def _explain(self, failed: Step) -> None:
        in_build = failed.name == "build"
        if failed.detail.endswith(NO_PIP) or not (in_build or _IMPORT_ERROR.search(str(failed))):
            return
        own = stock(self._ladder.sandboxed)
        own = own if in_build else only(own, "pip")
        lacking = missing(self._archive, own) or self._unmet
        if in_build:
            used = {package.registry for package in named(self._archive, own)}
            clues = [p for p in named_by_build(failed.detail) if p.registry in used]
            lacking = lacking or [package for package in clues if not has(own, package)]
        if lacking := [package for package in lacking if package.registry not in self._fetched]:
            if not blames_a_package(str(failed)):  # Its owner may have something to fix as well.
                self._write(str(failed))
            raise MustWait(lacking, self._stamp)

    def _choose_versions(self, asked: list[Package], binding: bool) -> None:
        """They are stored, so that nothing that is approved later changes them."""
        sandboxed = self._ladder.sandboxed
        watch = Watch(self._watch.limit_mb, self._watch.should_stop)
        try:
            pins = python_libraries.approved_pins(asked, sandboxed, watch)
        except (Refused, DownloadFailed) as error:
            if isinstance(error, DownloadFailed) and not error.output:
                raise
            # Each is here, but not with these extras, or not in versions that suit each other.
            shared = {name: [number] for name, number in python_stock(sandboxed).items()}
            absent = [p for p in asked if not p.is_among(shared.get(p.name, []))]
            self._unmet = absent or [package for package in asked if package.features]
            if absent and binding and "pip" not in self._fetched:
                raise MustWait(absent, self._stamp) from None
            return
        with self._ladder.writing() as session:
            unchosen = Source.digest == self._submission.digest
            if self._known:
                unchosen &= Source.pins == ""
            session.execute(update(Source).where(unchosen).values(pins=" ".join(pins)))
        if pins:
            self._write(f"Its Python packages: {', '.join(pins)}")

    def _fetch(self, awaited: list[Package]) -> None:
        packages = [package for package in awaited if package.registry != "maven"]
        self._fetched = {package.registry for package in packages}
        self._write(f"Approved. Downloading {some_of([*map(str, packages)])}.")
        try:
            fetch_for(self._archive, self._fetched, self._ladder.sandboxed, self._watch)
        except DownloadFailed as failure:
            raise MustWait(awaited, self._stamp, str(failure)) from None
        self._stamp = store.stamp()
        self._set_download("Downloaded. The bot is being checked.")

    def _show_progress(self, megabytes: int) -> None:
        if time.monotonic() > self._shown_at + _PROGRESS_SECONDS:
            self._shown_at = time.monotonic()
            self._set_download(f"Downloading: {megabytes:,} MB so far.")

    def _set_download(self, text: str) -> None:
        with self._ladder.writing() as session:
            stored = session.get_one(Submission, self._submission.id)
            stored.download = "" if stored.owner.deleted else text
