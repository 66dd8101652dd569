"""Keeps a ladder's --jobs slots filled, with submissions first and then matches."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, HostFault, Stopped
from ryzykanci_referee.executors.executor import MAX_JOBS, TRIES, Executor
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.db.models import Kind, StoredMatch, Submission, Version
from ryzykanci_referee.ladder.ladder import Ladder, fact
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.planned_match import PlannedMatch
from ryzykanci_referee.ladder.play.matches import NoLongerBuilds, play_planned
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.results import ratings, storing
from ryzykanci_referee.ladder.settings import read_settings
from ryzykanci_referee.match.match import MatchResult
from ryzykanci_referee.text import counted

_TICK, _SWEEP_SECONDS, _MAX_REST = 0.25, 600, 600


class Runner:
    """Hold `ladder.running()` around it. `report` gets a line for each thing that happens.

    If `patient`, it waits out a host that keeps failing. Otherwise that is a HostFault.
    """

    def __init__(
        self,
        ladder: Ladder,
        planner: Planner,
        executor: Executor,
        jobs: int,
        report: Callable[[str], None],
        should_stop: Callable[[], bool],
        patient: bool = True,
    ) -> None:
        self.planner = planner
        self.state = ""
        """Why it is not playing, if it is not."""
        self.paused = False
        """Whether that is because the host fails."""
        self._ladder, self._jobs, self._report, self._patient = ladder, jobs, report, patient
        self._executor, self._stopping = executor, False
        self._should_stop: Callable[[], bool] = lambda: self._stopping or should_stop()
        self._slots: dict[Future[Any], PlannedMatch | int] = {}
        """Matches, and the ids of submissions."""
        self._finished: list[Future[Any]] = []
        self._retry_at: dict[int | None, float] = {}
        """When to try again: by submission id, or under None for all matches."""
        self._committing: StoredMatch | None = None
        """If the database went away during its commit, it may be stored or not."""
        self._failures = 0
        self._swept_at = -float("inf")
        self._settings_error = ""

    def run(self) -> None:
        """When it returns, the executor has been stopped."""
        with ThreadPoolExecutor(self._jobs + MAX_JOBS) as self._threads:
            try:
                while not self._should_stop() and self._step():
                    pass
            finally:
                self._stopping = True
                self._executor.stop()

    def _step(self) -> bool:
        """False when there is no more to do."""
        try:
            self._housekeeping()
            self._finished += [f for f in self._slots if f.done() and f not in self._finished]
            while self._finished:
                self._take(self._finished[0])
                del self._slots[self._finished.pop(0)]  # Not before: an outage must lose nothing.
            self._ladder.check_room()
            done = self._fill_slots()
            if None not in self._retry_at:
                self.paused = False
                self._set_state(self.planner.state)
        except (Outage, OSError) as error:
            if not _is_outage(error):
                raise
            self._pause(_outage_cause(error))
            time.sleep(4 * _TICK)
            return True
        if self._slots:
            wait(self._slots, _TICK, FIRST_COMPLETED)
        elif not done:
            time.sleep(_TICK)
        return not done

    def _housekeeping(self) -> None:
        ladder = self._ladder
        try:
            ladder.settings, self._settings_error = read_settings(ladder.folder), ""
        except BadInput as error:
            if str(error) != self._settings_error:
                self._settings_error = str(error)
                self._report(f"{error} The previous settings stay in use.")
        with ladder.reading() as session:
            changed = fact(session, "rating") != ladder.settings.rating
        if changed:
            self._report(f"Rating every game again with {ladder.settings.rating}.")
            with ladder.writing() as session:
                ratings.rate_again(session, ladder.settings.rating)
        if time.monotonic() > self._swept_at + _SWEEP_SECONDS:
            self._swept_at = time.monotonic()
            LadderBuilds(ladder).prune()

    def _fill_slots(self) -> bool:
        """True if there is nothing more to wait for."""
        ladder, now = self._ladder, time.monotonic()
        self._retry_at = {key: until for key, until in self._retry_at.items() if until > now}
        with ladder.reading() as session:
            waiting = submissions.waiting(session)
            for number in waiting:
                taken = number in self._slots.values() or number in self._retry_at
                if self._has_room_here() and not taken:
                    work = partial(submissions.examine, ladder, number, self._should_stop)
                    self._slots[self._threads.submit(work)] = number
            running = [job for job in self._slots.values() if isinstance(job, PlannedMatch)]
            while None not in self._retry_at and self._has_room_for_match(len(running)):
                if (planned := self.planner.next(session, ladder.settings, running)) is None:
                    return not self._slots and self.planner.is_done(session)
                play = partial(play_planned, ladder, planned, self._executor)
                self._slots[self._threads.submit(play)] = planned
                running.append(planned)
        return False

    def _has_room_here(self) -> bool:
        """Submissions are always checked on this machine."""
        here = [j for j in self._slots.values() if isinstance(j, int) or self._executor.is_local]
        return len(here) < self._jobs

    def _has_room_for_match(self, running: int) -> bool:
        return self._has_room_here() if self._executor.is_local else running < self._executor.jobs

    def _take(self, future: Future[Any]) -> None:
        job, error = self._slots[future], future.exception()
        if isinstance(error, Stopped):
            return
        if error and _is_outage(error):  # It is tried again, and nobody is suspected.
            self._pause(_outage_cause(error))
            rest = 30 if database.is_full_disk(error) else 2
            self._retry_at[job if isinstance(job, int) else None] = time.monotonic() + rest
        elif isinstance(job, int):
            self._examined(job, None if error else future.result(), error)
        elif error is None:
            self._store(job, future.result())
        elif isinstance(error, NoLongerBuilds) and not job.finals:
            self._count_build_failure(job, error)
        elif isinstance(error, HostFault | OSError):
            self._set_aside(job, error)
        else:
            raise error

    def _examined(self, number: int, done: Submission | None, error: BaseException | None) -> None:
        if done:
            verdict = done.log.rstrip().rpartition("\n")[2]
            self._report(f"Submission {number} by {done.owner.name}: {verdict}")
        elif error and not self._patient:
            raise error
        elif error:
            self._report(f"Submission {number} stays in the queue. The host failed: {error}")
        if not done:
            self._retry_at[number] = time.monotonic() + (60 if error else 2)

    def _store(self, planned: PlannedMatch, result: MatchResult) -> None:
        with self._ladder.writing() as session:
            versions = [session.get_one(Version, e.version_id) for e in planned.entrants]
            playing = [version for version in versions if not version.benched]
            if not (match := self._committing) or not _is_stored(session, match):
                match = storing.store_match(session, planned, result, self._ladder.sandboxed)
                session.flush()
                self.planner.stored(session, planned)
                session.flush()
                session.expunge(match)  # A rollback would take its id away.
                self._committing = match
        self._committing, self._failures = None, 0
        self.planner.count(planned)
        players = ", ".join(planned.version_ids)
        self._report(f"Match {match.id}: {counted(planned.games, 'game')} of {players}")
        for version in playing:
            if version.benched:
                self._report(
                    f"Benched: {version.bot.label} version {version.number}. {version.benched}"
                )

    def _count_build_failure(self, planned: PlannedMatch, error: NoLongerBuilds) -> None:
        """It did build once, so it is benched only after three consecutive failures."""
        self._report(str(error))
        if planned.kind is not Kind.LADDER:
            return
        with self._ladder.writing() as session:
            version = session.get_one(Version, error.entrant.version_id)
            version.host_faults += 1
            if version.host_faults >= TRIES:
                owners.bench(version, "It no longer builds on this host.")
        if version.benched:
            self._report(f"Benched: {error.entrant.label}. {version.benched}")

    def _set_aside(self, planned: PlannedMatch, error: Exception) -> None:
        with self._ladder.writing() as session:
            flagged = [v.bot.label for v in storing.set_aside(session, planned, str(error))]
        shared = (
            f" These bots were in several failed matches: {', '.join(flagged)}." if flagged else ""
        )
        players = ", ".join(planned.version_ids)
        self._report(f"The host failed a match, and no bot is blamed: {players}. {error}{shared}")
        self._failures += 1
        if self._failures >= TRIES and not self._patient:
            raise HostFault(f"This machine failed {self._failures} consecutive matches. {error}")
        if self._failures >= TRIES:
            self._pause(f"This machine keeps failing matches. {error}")
            self._retry_at[None] = time.monotonic() + min(_MAX_REST, 2 ** min(self._failures, 10))

    def _pause(self, why: str) -> None:
        if not self.paused:
            self.paused = True
            self._set_state(f"Paused. {why}")

    def _set_state(self, state: str) -> None:
        if state != self.state:
            self._report(state or "Playing again.")
            self.state = state


def _is_outage(error: BaseException) -> bool:
    return isinstance(error, Outage) or database.is_full_disk(error)


def _outage_cause(error: BaseException) -> str:
    return str(error) if isinstance(error, Outage) else "The disk is full."


def _is_stored(session: Session, match: StoredMatch) -> bool:
    """The id alone is not enough: another match may have got it since."""
    stored = session.get(StoredMatch, match.id)
    return stored is not None and stored.played_at == match.played_at
