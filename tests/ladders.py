"""Setting up ladders and looking into them."""

import json
import re
import sqlite3
from contextlib import closing

from helpers import ryzykanci, sdk_bot
from ryzykanci_referee.bots.upload import pack
from ryzykanci_referee.ladder import audit, submissions
from ryzykanci_referee.ladder.founding import found_ladder
from ryzykanci_referee.ladder.models import Status
from ryzykanci_referee.ladder.settings import now
from ryzykanci_referee.ladder.store import Ladder

PLAYS = "def choose(self, view, moves): return self.random.choice(moves)"


class Club:
    """A ladder without a sandbox, whose clock a busy machine cannot run out."""

    def __init__(self, parent):
        self.parent, self.folder = parent, parent / "mój ladder"
        found_ladder(self.folder)
        self.set(move_ms=1000, reserve_ms=20_000)

    def set(self, **settings):
        path = self.folder / "ladder.toml"
        text = path.read_text("utf-8")
        for key, value in settings.items():
            text = re.sub(rf"(?m)^(# )?{key} = .*", f"{key} = {json.dumps(value)}", text)
        (self.folder / "new").write_text(text, "utf-8")
        (self.folder / "new").replace(path)

    def open(self):
        return Ladder(self.folder, sandboxed=False)

    def words(self, *words):
        plays = words[0] in ("submit", "run", "finals", "practice")
        group = [] if words[0] == "submit" else ["ladder"]
        return [*group, *words, "--ladder", self.folder, *(["--no-sandbox"] if plays else [])]

    def do(self, *words, **options):
        return ryzykanci(*self.words(*words), **options)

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

    def sql(self, query):
        with closing(sqlite3.connect(self.folder / "ladder.db", timeout=60)) as database, database:
            return database.execute(query).fetchall()

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def problems(self):
        ladder = self.open()
        with ladder.reading() as session:
            found = list(audit.problems(session))
        ladder.engine.dispose()
        return found
