"""Setting up ladders and looking into them."""

import json
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from unittest.mock import patch

import pytest
from sqlalchemy import text

from helpers import COMMAND, command, need, sdk_bot
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import Owner, Practice, Status, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance.create import create_ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.matches import play_planned
from ryzykanci_referee.ladder.results import audit
from ryzykanci_referee.ladder.settings import configured_url, template

PLAYS = "def choose(self, view, moves): return self.random.choice(moves)"
postgres_is_long = pytest.mark.parametrize(
    "new_database", ["sqlite", pytest.param("postgres", marks=pytest.mark.long)], indirect=True
)
_PLAYING = ("approve", "submit", "run", "finals", "practice")


class Club:
    """A ladder without a sandbox, whose clock a busy machine cannot run out."""

    def __init__(self, parent, url=None):
        self.parent, self.folder = parent, parent / "mój ladder"
        if url:
            self.folder.mkdir()
            (self.folder / "ladder.toml").write_text(template(), "utf-8")
            self.set(database=url)
        create_ladder(self.folder)
        self.set(move_ms=1000, reserve_ms=20_000)

    @classmethod
    def restored(cls, parent, backup, url=None):
        club = cls.__new__(cls)
        club.parent, club.folder = parent, parent / "restored"
        club.do("restore", backup)
        if url:
            club.do("move", url)
        return club

    def copied(self, parent):
        club = Club.__new__(Club)
        club.parent, club.folder = parent, parent / "ladder"
        shutil.copytree(self.folder, club.folder, symlinks=True)
        return club

    def set(self, **settings):
        path = self.folder / "ladder.toml"
        text = path.read_text("utf-8")
        for key, value in settings.items():
            text = re.sub(rf"(?m)^(# )?{key} = .*", f"{key} = {json.dumps(value)}", text)
        (self.folder / "new").write_text(text, "utf-8")
        (self.folder / "new").replace(path)

    def withdraw(self, *yardsticks):
        """A match starts seats × seats processes, so a small field is much quicker."""
        for name in yardsticks:
            self.do("yardstick", name, "--withdraw")

    def open(self):
        return Ladder(self.folder, sandboxed=False)

    def words(self, *words):
        plays = words[0] in _PLAYING
        group = [] if words[0] == "submit" else ["ladder"]
        return [*group, *words, "--ladder", self.folder, *(["--no-sandbox"] if plays else [])]

    def do(self, *words, **options):
        return command(*self.words(*words), **options)

    def json(self, *words, **options):
        return json.loads(self.do(*words, "--json", **options).stdout)

    def standings(self):
        return {row["name"]: row for row in self.json("standings")["standings"]}

    def bot(self, name, body=PLAYS, top=""):
        return sdk_bot(self.parent / f"{name}.py", body, top)

    def queue(self, owner, path, at=None):
        ladder = self.open()
        return submissions.receive(ladder, owner, pack(path, ladder.settings.limits), at or now())

    def enter(self, owner, path):
        done = submissions.examine(self.open(), self.queue(owner, path), lambda: False)
        assert done.status == Status.ACCEPTED, done.log

    def add(self, owner, path):
        """`enter` without the check's games, for a test that only needs a bot on the ladder."""
        with patch.object(Check, "_running", lambda check: iter(())):
            self.enter(owner, path)

    def sql(self, query, **values):
        url = configured_url(self.folder)
        engine = database.connect(database.postgres_url(url) if url else self.folder / "ladder.db")
        writing = not query.startswith("SELECT")
        try:
            with engine.execution_options(writing=writing).begin() as connection:
                result = connection.execute(text(query), values)
                return [tuple(row) for row in result] if result.returns_rows else []
        finally:
            engine.dispose()

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def problems(self):
        ladder = self.open()
        with ladder.reading() as session:
            found = list(audit.problems(session))
        ladder.engine.dispose()
        return found


def ask_for_practice(ladder, matches):
    with ladder.writing() as session:
        session.add(Owner(id=1, name="Ada", key="ada"))
        session.flush()
        for _ in range(matches):
            session.add(Practice(owner_id=1, asked_at=now(), versions=[1, 2], deals=1))


def plan(ladder, version_ids, deals=1, **more):
    with ladder.reading() as session:
        entrants = tuple(Entrant.of(session.get_one(Version, i)) for i in version_ids)
    return PlannedMatch(entrants, deals, ladder.settings, **more)


def planned_and_played(ladder, version_ids, deals=1):
    planned = plan(ladder, version_ids, deals)
    with LocalExecutor(1, LadderBuilds(ladder)) as executor:
        return planned, play_planned(ladder, planned, executor)


@contextmanager
def small_disk(folder, options="size=8m"):
    folder.mkdir()
    mount = subprocess.run(["mount", "-t", "tmpfs", "-o", options, "none", folder])
    need("the right to mount", mount.returncode == 0)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    """Fills a small disk. Returns the file to delete."""
    with (disk / "filler").open("ab", buffering=0) as file, suppress(OSError):
        for _ in range(4096):
            file.write(bytes(4096))
    return disk / "filler"


@contextmanager
def running(club, *words, said=None):
    """Yields the process, and a function that gives what it has said."""
    said = said or club.parent / "said"
    with said.open("w") as file:
        run = subprocess.Popen([*COMMAND, *map(str, words)], stdout=file, stderr=file)
    try:
        yield run, said.read_text
    finally:
        run.send_signal(signal.SIGINT)
        run.wait()
