"""Record what this version offers and stores, in tests/release/VERSION, for later ones to keep."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import func, select
from surface import SURFACES

from ryzykanci_referee.ladder.db.models import Base
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people import accounts, passwords

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "kept for good"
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


def record_ladder(work: Path, target: Path) -> None:
    ryzykanci(work, "ladder", "init")
    with Ladder(work / "ladder").writing() as session:
        accounts.set_password(
            session, accounts.add_account(session, "Żółw"), passwords.hashed(PASSWORD)
        )
    for choice in ("moves[0]", "moves[-1]"):
        (work / "noisy.py").write_text(_BOT.format(choice), "utf-8")
        ryzykanci(work, "submit", "noisy.py", "--owner", "Żółw")
        ryzykanci(work, "ladder", "run", "--games", "4")
    ryzykanci(work, "ladder", "practice", "--owner", "Żółw", "--deals", "1")
    ryzykanci(work, "ladder", "finals", "--games-each", "1")
    ryzykanci(work, "ladder", "backup", str(target / "ladder.zip"))
    with Ladder(work / "ladder").reading() as session:
        tables = Base.metadata.tables
        rows = {n: session.scalar(select(func.count()).select_from(t)) for n, t in tables.items()}
    standings = json.loads(ryzykanci(work, "ladder", "standings", "--json"))
    text = json.dumps({"rows": rows} | standings, indent=1, ensure_ascii=False)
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
        buf = Path(sys.executable).with_name("buf")
        image = ["--exclude-source-info", "-o", str(record / "protocol.binpb")]
        subprocess.run([buf, "build", ROOT / "proto", *image], check=True)
        record_replays(work, record / "replays")
        record_ladder(work, record)
        shutil.copytree(record, target)


if __name__ == "__main__":
    main()
