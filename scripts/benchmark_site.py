"""The site with 200 bots and 100,000 games stored, the ladder playing, and 50 readers at once.

Every bot burns 60% of a 10 ms clock with a reserve of 100 ms, so losing its core shows up
as a time-out. The ladder plays first with no readers, to compare. Only loopback is used.
"""

import argparse
import asyncio
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import psutil
from sqlalchemy import func, select

from ryzykanci import Fault
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db.models import Bot, Purpose, Source, StoredSeat, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance.create import create_ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import accounts, tokens
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.matches import play_planned
from ryzykanci_referee.ladder.results.standings import active_versions, games_stored
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.web.site import COOKIE

BOTS, READERS, DEALS, SEATS = 200, 50, 4, 4
SETTINGS = "move_ms = 10\nreserve_ms = 100\nsettled_games = 1000000\n"
THINKER = """
import time
from ryzykanci import Bot, run

class Thinker(Bot):
    def choose(self, view, moves):
        until = time.thread_time() + 0.006
        while time.thread_time() < until:
            pass
        return self.random.choice(moves)

run(Thinker)
"""


def fill(folder: Path, games: int) -> tuple[Ladder, list[str]]:
    """One real match is stored over and over under other bots' names. Returns sessions too."""
    (folder / "ladder.toml").write_text(SETTINGS)
    (folder / "thinker.py").write_text(THINKER)
    create_ladder(folder)
    ladder, cookies = Ladder(folder, sandboxed=False), []
    upload = pack(folder / "thinker.py", ladder.settings.limits)
    with ladder.writing() as session:
        yardsticks = active_versions(session)
        planned = PlannedMatch(
            tuple(map(Entrant.of, [*yardsticks] * 2))[:SEATS], DEALS, ladder.settings
        )
        session.add(Source(digest=upload.digest, archive=upload.archive))
        for n in range(BOTS - len(yardsticks)):
            account = accounts.add_account(session, f"reader {n}")
            cookies.append(tokens.issue(session, Purpose.SESSION, account)[1])
            bot = Bot(owner=account.owner, name=f"bot {n}", chosen_at=now())
            own = {"digest": upload.digest, "language": "Python", "received_at": now()}
            session.add(Version(bot=bot, number=1, active=True, **own))
    patient = replace(planned, settings=Settings())
    with LocalExecutor(1, LadderBuilds(ladder)) as executor:
        result = play_planned(ladder, patient, executor)
    random = Random(0)
    for _ in range(0, games, 10 * planned.games):
        with ladder.writing() as session:
            for ids in (random.sample(range(1, BOTS + 1), SEATS) for _ in range(10)):
                seated = zip(planned.entrants, ids, strict=True)
                entrants = tuple(replace(entrant, version_id=n) for entrant, n in seated)
                store_match(session, replace(planned, entrants=entrants), result, sandboxed=False)
    with ladder.writing() as session:
        for version in active_versions(session):
            version.seconds_a_game = 10  # So that its next match is short.
    return ladder, cookies[:READERS]


def browsing(random: Random, games: int) -> Iterator[tuple[str, str]]:
    """Kinds of page, with paths. Bots and games are drawn evenly, which is the worst for caches."""
    while True:
        bot, game = random.randint(1, BOTS), random.randint(1, games)
        yield from random.choices(
            [
                [("leaderboard", "/")],
                [("bot", f"/bots/{bot}")],
                [("bot, filtered", f"/bots/{bot}?only={random.choice(['lost', 'forfeited'])}")],
                [("games", "/games")],
                [("game", f"/games/{game}"), ("its replay", f"/games/{game}/story")],
            ],
            [50, 30, 5, 10, 5],
        )[0]


async def read(
    port: int, cookie: str, games: int, seconds: float, pause: float
) -> list[tuple[str, float]]:
    """One reader, signed in. It writes HTTP by hand, so that it uses little CPU itself."""
    random, times, end = Random(), [], time.monotonic() + seconds
    await asyncio.sleep(random.uniform(0, pause))
    answers, requests = await asyncio.open_connection("127.0.0.1", port)
    for kind, path in browsing(random, games):
        if (started := time.monotonic()) > end:
            break
        requests.write(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {COOKIE}={cookie}\r\n\r\n".encode()
        )
        head = await answers.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        assert head.startswith(b"HTTP/1.1 200") and length, (path, head)
        await answers.readexactly(int(length[1]))
        times.append((kind, 1000 * (time.monotonic() - started)))
        await asyncio.sleep(random.uniform(0, 2 * pause))
    requests.close()
    return times


async def crowd(
    port: int, cookies: list[str], games: int, seconds: float, pause: float
) -> dict[str, list[float]]:
    by_kind = defaultdict(list)
    for times in await asyncio.gather(*(read(port, c, games, seconds, pause) for c in cookies)):
        for kind, milliseconds in times:
            by_kind[kind].append(milliseconds)
            by_kind["all"].append(milliseconds)
    return by_kind


def played_since(ladder: Ladder, game: int) -> tuple[int, int]:
    """The last game, and the time-outs after `game`."""
    late = (StoredSeat.game_id > game) & (StoredSeat.fault == int(Fault.TIMEOUT))
    with ladder.reading() as session:
        return games_stored(session), session.scalar(select(func.count()).where(late)) or 0


def measure(ladder: Ladder, cookies: list[str], port: int, pid: int, seconds: float) -> None:
    games, server = played_since(ladder, 0)[0], psutil.Process(pid)
    print(f"{BOTS} bots, {games:,} games, {seconds:g} s for each part")
    for title, pause in (("No readers", None), ("A page a second each", 1), ("No pause", 0)):
        before, cpu = played_since(ladder, games)[0], sum(server.cpu_times()[:2])
        if pause is None:
            time.sleep(seconds)
        times = {} if pause is None else asyncio.run(crowd(port, cookies, games, seconds, pause))
        after, timeouts = played_since(ladder, before)
        print(f"\n{title}: {after - before} games were played, with {timeouts} time-outs")
        for kind, taken in sorted(times.items()):
            p95 = sorted(taken)[int(0.95 * len(taken))]
            print(
                f"  {kind:14}{len(taken):7,} requests, median {statistics.median(taken):5.0f} ms, "
                f"p95 {p95:5.0f} ms"
            )
        if times:
            each = 1000 * (sum(server.cpu_times()[:2]) - cpu) / len(times["all"])
            print(f"  The server took {each:.1f} ms of CPU for each.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--no-sandbox", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        ladder, cookies = fill(Path(folder), asked.games)
        words = ["serve", "--ladder", folder, "--port", "0", *["--no-sandbox"] * asked.no_sandbox]
        command = [sys.executable, "-m", "ryzykanci_referee", *words]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                lines = (re.search(r"is at \S+:(\d+)", line) for line in server.stdout or ())
                if (listening := next(filter(None, lines), None)) is None:
                    log.seek(0)
                    sys.exit(log.read().decode())
                measure(ladder, cookies, int(listening[1]), server.pid, asked.seconds)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
