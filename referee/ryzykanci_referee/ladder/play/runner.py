"""Keeps a ladder's --jobs slots filled, with submissions first, then reviews and matches."""

import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed, HostFault, Overloaded, Stopped, UserFacingError
from ryzykanci_referee.executors.executor import MAX_JOBS, TRIES, Executor
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.db.models import Kind, Submission
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import PlannedMatch
from ryzykanci_referee.ladder.play.backoff import Backoff
from ryzykanci_referee.ladder.play.housekeeping import Housekeeping
from ryzykanci_referee.ladder.play.matches import BotDeleted, NoLongerBuilds, play_planned
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.play.recorder import Recorder
from ryzykanci_referee.ladder.play.reports import Report, cause_of, never_raising
from ryzykanci_referee.ladder.play.reviews.reviewer import Reviewer
from ryzykanci_referee.match.match import MatchResult

_TICK, _STUCK_SECONDS = 0.25, 300
_MAX_BRIEF_PAUSE, _MAX_SUBMISSION_WAIT, _MAX_PAUSE = 30, 60, 600


class Runner:
    """Hold `ladder.running()` around it. `report` gets a line for each thing that happens.

    An error costs at most the match that it came from. If `patient`, the runner also waits out a
    host that keeps failing. Otherwise that is a HostFault.
    """

    def __init__(
        self,
        ladder: Ladder,
        planner: Planner,
        executor: Executor,
        jobs: int,
        report: Report,
        should_stop: Callable[[], bool],
        patient: bool = True,
        reviewer: Reviewer | None = None,
    ) -> None:
        self.planner = planner
        self.state = ""
        """Why it is not playing, if it is not."""
        self.paused = False
        """Whether that is because the host fails."""
        self._ladder, self._jobs, self._patient = ladder, jobs, patient
        self._report = never_raising(report)
        self._recorder = Recorder(ladder, planner, self._report)
        self._housekeeping = Housekeeping(ladder, self._report)
        self._executor, self._stopping = executor, False
        self._should_stop: Callable[[], bool] = lambda: self._stopping or should_stop()
        self._reviewer = reviewer
        self._slots: dict[Future[Any], PlannedMatch | int | Reviewer] = {}
        """Matches, the ids of submissions, and the reviewer while it works."""
        self._match_backoff = Backoff()
        self._submission_backoffs: defaultdict[int, Backoff] = defaultdict(Backoff)
        self._failures = 0
        """Since the last match was stored."""
        self._stepped_at = time.monotonic()

    @property
    def alive(self) -> bool:
        """False once it has ended, and while it is stuck, as on a log that nobody reads."""
        return not self._stopping and time.monotonic() < self._stepped_at + _STUCK_SECONDS

    def run(self) -> None:
        """When it returns, the executor has been stopped."""
        with ThreadPoolExecutor(self._jobs + MAX_JOBS) as self._threads:
            try:
                while not self._should_stop() and self._step():
                    self._stepped_at = time.monotonic()
            finally:
                self._stopping = True
                self._executor.stop()

    def _step(self) -> bool:
        """False when there is no more to do."""
        try:
            self._housekeeping.run()
            for future in [future for future in self._slots if future.done()]:
                self._take(future)
            self._ladder.check_room()
            done = self._fill_slots()
        except Exception as error:
            self._survive(error)
            time.sleep(4 * _TICK)
            return True
        if not self._match_backoff.waiting:
            self.paused = False
            self._set_state(self.planner.state)
        if self._slots:
            wait(self._slots, _TICK, FIRST_COMPLETED)
        elif not done:
            time.sleep(_TICK)
        return not done

    def _survive(self, error: Exception) -> None:
        """After an error in the runner's own work. A UserFacingError is meant to end the run."""
        if isinstance(error, Outage):
            self._pause(str(error))
        elif isinstance(error, UserFacingError):
            raise error
        else:
            self._failures += 1
            if self._failures >= TRIES and not self._patient:
                raise HostFault(f"The ladder keeps failing. {cause_of(error)}") from None
            self._pause(f"The ladder failed, and will try again. {cause_of(error)}")
            self._match_backoff.fail(_MAX_BRIEF_PAUSE)

    def _fill_slots(self) -> bool:
        """True if there is nothing more to wait for."""
        ladder = self._ladder
        with ladder.reading() as session:
            for number in submissions.waiting(session):
                taken = number in self._slots.values() or self._submission_backoffs[number].waiting
                if self._has_room_here() and not taken:
                    work = partial(submissions.examine, ladder, number, self._should_stop)
                    self._slots[self._threads.submit(work)] = number
            if self._reviewer and self._reviewer.has_its_turn:
                self._start_review(session)
            running = [job for job in self._slots.values() if isinstance(job, PlannedMatch)]
            while not self._match_backoff.waiting and self._has_room_for_match(len(running)):
                if (planned := self.planner.next(session, ladder.settings, running)) is None:
                    self._start_review(session)  # No match needs the slot.
                    return not self._slots and self.planner.is_done(session)
                play = partial(play_planned, ladder, planned, self._executor)
                self._slots[self._threads.submit(play)] = planned
                running.append(planned)
        return False

    def _start_review(self, session: Session) -> None:
        reviewer = self._reviewer
        if reviewer is None or reviewer in self._slots.values() or self._match_backoff.waiting:
            return
        if self._has_room_here() and (game_id := reviewer.next(session)):
            self._slots[self._threads.submit(reviewer.review, game_id, self._should_stop)] = (
                reviewer
            )

    def _has_room_here(self) -> bool:
        """Submissions and reviews are always on this machine."""
        is_local = self._executor.is_local
        here = [j for j in self._slots.values() if is_local or not isinstance(j, PlannedMatch)]
        return len(here) < self._jobs

    def _has_room_for_match(self, running: int) -> bool:
        return self._has_room_here() if self._executor.is_local else running < self._executor.jobs

    def _take(self, future: Future[Any]) -> None:
        job, error = self._slots.pop(future), future.exception()
        if isinstance(job, Reviewer):
            return
        if isinstance(error, Outage | Overloaded):  # It is tried again, and nobody is suspected.
            self._pause(str(error))
            self._match_backoff.fail(_MAX_BRIEF_PAUSE)
        if isinstance(job, int):
            self._examined(job, None if error else future.result(), error)
        elif error:
            self._match_failed(job, error)
        else:
            try:
                self._store(job, future.result())
            except Outage:
                self._slots[future] = job  # The result waits for the database.
                raise

    def _examined(self, number: int, done: Submission | None, error: BaseException | None) -> None:
        if done:
            del self._submission_backoffs[number]
            verdict = done.log.rstrip().rpartition("\n")[2]
            self._report(f"Submission {number} by {done.owner.name}: {verdict}")
            return
        self._submission_backoffs[number].fail(_MAX_SUBMISSION_WAIT if error else 2)
        if error and not isinstance(error, Outage | Overloaded | Stopped):
            line = f"Submission {number} stays in the queue. The host failed: {cause_of(error)}"
            if not self._patient:
                raise HostFault(line)
            self._report(line)

    def _store(self, planned: PlannedMatch, result: MatchResult) -> None:
        try:
            self._recorder.store(planned, result)
        except (Outage, Failed):
            raise
        except Exception as error:
            self._set_aside(planned, f"It could not be stored. {cause_of(error)}")
        else:
            self._failures = 0
            self._match_backoff.succeed()
            self.planner.count(planned)

    def _match_failed(self, planned: PlannedMatch, error: BaseException) -> None:
        if isinstance(error, Outage | Overloaded | Stopped | BotDeleted):
            self.planner.postpone(planned)
        elif not isinstance(error, NoLongerBuilds):
            self._set_aside(planned, cause_of(error))
        elif planned.finals:
            raise error
        else:
            self._recorder.count_build_failure(planned, error)

    def _set_aside(self, planned: PlannedMatch, cause: str) -> None:
        self._recorder.set_aside(planned, cause)
        if planned.kind is Kind.PRACTICE:  # Or one owner could pause the ladder for everyone.
            return
        self._failures += 1
        if self._failures >= TRIES and not self._patient:
            raise HostFault(f"This machine failed {self._failures} consecutive matches. {cause}")
        if self._failures >= TRIES:
            self._pause(f"This machine keeps failing matches. {cause}")
            self._match_backoff.fail(_MAX_PAUSE)

    def _pause(self, why: str) -> None:
        if not self.paused:
            self.paused = True
            self._set_state(f"Paused. {why}")

    def _set_state(self, state: str) -> None:
        if state != self.state:
            self._report(state or "Playing again.")
            self.state = state
