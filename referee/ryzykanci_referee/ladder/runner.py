"""Keeps a ladder's --jobs slots filled, with submissions first and then matches."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from ryzykanci_referee.errors import BadInput, HostFault, Stopped
from ryzykanci_referee.ladder import builds, database, owners, ratings, results, submissions
from ryzykanci_referee.ladder.fixtures import Fixture, Unbuildable, play_fixture
from ryzykanci_referee.ladder.models import Kind, Submission, Version
from ryzykanci_referee.ladder.pairing import Planner
from ryzykanci_referee.ladder.settings import read_settings
from ryzykanci_referee.ladder.store import DiskFull, Ladder, fact
from ryzykanci_referee.match.match import MatchResult
from ryzykanci_referee.match.pool import TRIES, Pool
from ryzykanci_referee.text import counted

_TICK, _SWEEP_SECONDS, _MAX_REST = 0.25, 600, 600


class Runner:
    """Hold `ladder.running()` around it. `tell` gets a line for each thing that happens.

    If `patient`, it waits out a host that keeps failing. Otherwise that is a HostFault.
    """

    def __init__(
        self,
        ladder: Ladder,
        planner: Planner,
        jobs: int,
        tell: Callable[[str], None],
        should_stop: Callable[[], bool],
        patient: bool = True,
    ) -> None:
        self.planner = planner
        self.games = 0
        """Stored by this run."""
        self.state = ""
        """Why it is not playing, if it is not."""
        self._ladder, self._jobs, self._tell, self._patient = ladder, jobs, tell, patient
        self._stopping = False
        self._should_stop: Callable[[], bool] = lambda: self._stopping or should_stop()
        self._slots: dict[Future[Any], Fixture | int] = {}
        """Matches, and the ids of submissions."""
        self._resting: dict[int | None, float] = {}
        """Until when a submission, or under None every match, is not tried again."""
        self._failures = 0
        self._swept_at = -float("inf")
        self._settings_error = ""

    def run(self) -> None:
        with ThreadPoolExecutor(self._jobs) as self._threads, Pool(self._jobs) as self._pool:
            try:
                while not self._should_stop() and self._step():
                    pass
            finally:
                self._stopping = True

    def _step(self) -> bool:
        """False when there is no more to do."""
        try:
            self._keep_house()
            for future in [future for future in self._slots if future.done()]:
                self._take(future)
                del self._slots[future]  # Not before: a full disk must not lose its result.
            self._ladder.check_room()
            done = self._fill_slots()
            self._set_state(self.planner.state)
        except (DiskFull, OSError) as error:
            if not (isinstance(error, DiskFull) or database.is_full_disk(error)):
                raise
            self._set_state(
                f"Paused. {error if isinstance(error, DiskFull) else 'The disk is full.'}"
            )
            time.sleep(4 * _TICK)
            return True
        if self._slots:
            wait(self._slots, _TICK, FIRST_COMPLETED)
        elif not done:
            time.sleep(_TICK)
        return not done

    def _keep_house(self) -> None:
        ladder = self._ladder
        try:
            ladder.settings, self._settings_error = read_settings(ladder.folder), ""
        except BadInput as error:
            if str(error) != self._settings_error:
                self._settings_error = str(error)
                self._tell(f"{error} The settings from before still hold.")
        with ladder.reading() as session:
            changed = fact(session, "rating") != ladder.settings.rating
        if changed:
            self._tell(f"Rating every game again with {ladder.settings.rating}.")
            with ladder.writing() as session:
                ratings.rate_again(session, ladder.settings.rating)
        if time.monotonic() > self._swept_at + _SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            builds.sweep(ladder)

    def _fill_slots(self) -> bool:
        """True if there is nothing more to wait for."""
        ladder, now = self._ladder, time.monotonic()
        self._resting = {key: until for key, until in self._resting.items() if until > now}
        with ladder.reading() as session:
            waiting = submissions.waiting(session)
            for number in waiting:
                taken = number in self._slots.values() or number in self._resting
                if len(self._slots) < self._jobs and not taken:
                    work = partial(submissions.examine, ladder, number, self._should_stop)
                    self._slots[self._threads.submit(work)] = number
            while len(self._slots) < self._jobs and None not in self._resting:
                running = [job for job in self._slots.values() if isinstance(job, Fixture)]
                if (fixture := self.planner.next(session, ladder.settings, running)) is None:
                    return not self._slots and self.planner.is_done(session)
                play = partial(play_fixture, ladder, fixture, self._pool, self._should_stop)
                self._slots[self._threads.submit(play)] = fixture
        return False

    def _take(self, future: Future[Any]) -> None:
        job, error = self._slots[future], future.exception()
        if isinstance(error, Stopped):
            return
        if isinstance(job, int):
            self._examined(job, None if error else future.result(), error)
        elif error is None:
            self._store(job, future.result())
        elif isinstance(error, Unbuildable) and job.kind is Kind.LADDER:
            with self._ladder.writing() as session:
                version = session.get_one(Version, error.entrant.version_id)
                owners.bench(version, "It no longer builds on this host.")
            self._tell(f"Benched: {error}")
        elif isinstance(error, HostFault | OSError):
            self._set_aside(job, error)
        else:
            raise error

    def _examined(self, number: int, done: Submission | None, error: BaseException | None) -> None:
        if done:
            verdict = done.log.rstrip().rpartition("\n")[2]
            self._tell(f"Submission {number} by {done.owner.name}: {verdict}")
        elif error and not self._patient:
            raise error
        elif error:
            self._tell(f"Submission {number} stays in the queue. The host failed: {error}")
        if not done:
            self._resting[number] = time.monotonic() + (60 if error else 2)

    def _store(self, fixture: Fixture, result: MatchResult) -> None:
        with self._ladder.writing() as session:
            versions = [session.get_one(Version, e.version_id) for e in fixture.entrants]
            playing = [version for version in versions if not version.benched]
            match = results.store_match(session, fixture, result, self._ladder.sandboxed)
            session.flush()
            self.planner.stored(session, fixture)
        self._failures = 0
        self.games += fixture.games
        players = ", ".join(fixture.version_ids)
        self._tell(f"Match {match.id}: {counted(fixture.games, 'game')} of {players}")
        for version in playing:
            if version.benched:
                self._tell(
                    f"Benched: {version.bot.label} version {version.number}. {version.benched}"
                )

    def _set_aside(self, fixture: Fixture, error: Exception) -> None:
        if isinstance(error, DiskFull) or database.is_full_disk(error):
            self._set_state("Paused. The disk is too full for a build.")
            self._resting[None] = time.monotonic() + 30
            return
        with self._ladder.writing() as session:
            flagged = [v.bot.label for v in results.set_aside(session, fixture, str(error))]
        shared = f" Such matches share: {', '.join(flagged)}." if flagged else ""
        self._tell(
            f"Set aside, with no bot blamed: {', '.join(fixture.version_ids)}. {error}{shared}"
        )
        self._failures += 1
        if self._failures >= TRIES and not self._patient:
            raise HostFault(f"This machine failed {self._failures} matches running. {error}")
        if self._failures >= TRIES:
            self._resting[None] = time.monotonic() + min(_MAX_REST, 2 ** min(self._failures, 10))

    def _set_state(self, state: str) -> None:
        if state != self.state and None not in self._resting:
            self._tell(state or "Playing again.")
            self.state = state
