"""Record what this version offers and stores, in tests/release/VERSION, for later ones to keep."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import func, select
from surface import SURFACES

from ryzykanci_referee.ladder.db.models import Base, Review
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import accounts, passwords
from ryzykanci_referee.ladder.play.reviews import queue
from ryzykanci_referee.ladder.results.shared_code import kit_fingerprints

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "kept for good"
_CLASS_LIST = """\
name,email,student id,team
Student Ą,a@example.org,007,Sowy
Student B,b@example.org,008,Sowy
Student C,c@example.org,009,
"""
_BOT = """\
from ryzykanci import Bot, run


class Noisy(Bot):
    def choose(self, view, moves):
        print("thinking")
        self.note("zażółć")
        return {}


run(Noisy)
"""


def ryzykanci(folder: Path, *words: str) -> str:
    command = [sys.executable, "-m", "ryzykanci_referee", *words]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def record_replays(work: Path, target: Path) -> None:
    (work / "noisy.py").write_text(_BOT.format("moves[0]"), "utf-8")
    (work / "broken.py").write_text(_BOT.format("None"), "utf-8")
    target.mkdir()
    for seats in (2, 5):
        bots = ["noisy.py", "greedy", "broken.py", "saboteur", "random"][:seats]
        ryzykanci(work, "play", *bots, "--seed", "1", "--replays", f"{seats}", "--json")
        text = next((work / f"{seats}").iterdir()).read_text("utf-8")
        (target / f"{seats}-seats.json").write_text(text, "utf-8")


def run_course(work: Path) -> None:
    """It puts something of each kind that a course stores in the ladder."""
    ryzykanci(work, "ladder", "init")
    ladder = Ladder(work / "ladder")
    with ladder.writing() as session:
        accounts.set_password(
            session, accounts.add_account(session, "Żółw"), passwords.hashed(PASSWORD)
        )
    (work / "class.csv").write_text(_CLASS_LIST, "utf-8")
    ryzykanci(work, "ladder", "class-list", "class.csv")
    ryzykanci(work, "ladder", "extend", "2999-01-01 12:00 Europe/Warsaw", "--owner", "Sowy")
    for owner, choice in ("Sowy", "moves[1]"), ("Żółw", "moves[0]"), ("Żółw", "moves[-1]"):
        (work / "noisy.py").write_text(_BOT.format(choice), "utf-8")
        ryzykanci(work, "submit", "noisy.py", "--owner", owner)
        ryzykanci(work, "ladder", "run", "--games", "4")
    ryzykanci(work, "ladder", "practice", "--owner", "Żółw", "--deals", "1")
    ryzykanci(work, "ladder", "finals", "--games-each", "1", "--trial")
    ryzykanci(work, "ladder", "finals", "--games-each", "1", "--name", "Finał")
    ryzykanci(work, "ladder", "disqualify", "Sowy/noisy", "--reason", "It is a copy.")
    ryzykanci(work, "ladder", "publish", "Finał")
    with ladder.writing() as session:
        session.add(Review(game_id=1, asked_at=now()))
        session.flush()
        packed = queue.begin_try(session, 1)
        worker = [sys.executable, "-m", "ryzykanci_referee.ladder.play.reviews.worker"]
        text = subprocess.check_output([*worker, str(os.getpid())], input=packed)
        queue.end_review(session, 1, text)


def record_ladder(work: Path, target: Path) -> None:
    run_course(work)
    ryzykanci(work, "ladder", "export", "export")
    ryzykanci(work, "ladder", "backup", str(target / "ladder.zip"))
    with Ladder(work / "ladder").reading() as session:
        tables = Base.metadata.tables
        rows = {n: session.scalar(select(func.count()).select_from(t)) for n, t in tables.items()}
    standings = json.loads(ryzykanci(work, "ladder", "standings", "--json"))
    people = json.loads((work / "export/people.json").read_text("utf-8"))
    text = json.dumps({"rows": rows, "people": people} | standings, indent=1, ensure_ascii=False)
    (target / "ladder.json").write_text(f"{text}\n", "utf-8")


def main() -> None:
    target = ROOT / "tests/release" / version("ryzykanci")
    if target.exists():
        sys.exit(f"{target} is recorded already. Raise the version in pyproject.toml.")
    with tempfile.TemporaryDirectory() as name:
        work, record = Path(name), Path(name, "record")
        record.mkdir()
        for file, lines in SURFACES.items():
            (record / file).write_text("".join(f"{line}\n" for line in sorted(set(lines()))))
        (record / "kits.txt").write_text("".join(f"{f}\n" for f in sorted(kit_fingerprints())))
        buf = Path(sys.executable).with_name("buf")
        image = ["--exclude-source-info", "-o", str(record / "protocol.binpb")]
        subprocess.run([buf, "build", ROOT / "proto", *image], check=True)
        record_replays(work, record / "replays")
        record_ladder(work, record)
        shutil.copytree(record, target)


if __name__ == "__main__":
    main()
