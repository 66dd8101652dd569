"""Works through the queue of reviews, one at a time, in a slot that a Runner gives it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy.orm import Session

from ryzykanci_referee.bots.process.process import spawn
from ryzykanci_referee.errors import HostFault, Stopped
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.backoff import Backoff
from ryzykanci_referee.ladder.play.reports import Report, cause_of
from ryzykanci_referee.ladder.play.reviews import queue
from ryzykanci_referee.review.model import GameReview

_WORKER = (sys.executable, "-P", "-m", "ryzykanci_referee.ladder.play.reviews.worker")
_TICK, _MAX_SECONDS, _MAX_PAUSE = 0.25, 300, 60


class Reviewer:
    def __init__(self, ladder: Ladder, report: Report) -> None:
        self.game_id: int | None = None
        """The game that is being reviewed."""
        self._ladder, self._report = ladder, report
        self._backoff = Backoff()
        self._turn_at = 0.0

    @property
    def has_its_turn(self) -> bool:
        """After a review, matches come first for as long as it took. So they get half the slot."""
        return time.monotonic() >= self._turn_at

    def next(self, session: Session) -> int | None:
        """The id of the game to review, if there is one."""
        return None if self._backoff.waiting else queue.first_waiting(session)

    def review(self, game_id: int, should_stop: Callable[[], bool]) -> None:
        """Makes one try. It reports an error, and does not raise it."""
        self.game_id, started = game_id, time.monotonic()
        try:
            self._try(game_id, should_stop)
            self._backoff.succeed()
        except Exception as error:
            self._backoff.fail(_MAX_PAUSE)
            self._report(f"The review of game {game_id} failed. {cause_of(error)}")
        finally:
            ended = time.monotonic()
            self.game_id, self._turn_at = None, ended + (ended - started)

    def _try(self, game_id: int, should_stop: Callable[[], bool]) -> None:
        with self._ladder.writing() as session:
            packed = queue.begin_try(session, game_id)
        if packed is None:
            self._report(f"Gave up the review of game {game_id} after {queue.TRIES} tries.")
            return
        try:
            text = _run_worker(packed, should_stop)
        except Stopped:
            with self._ladder.writing() as session:
                queue.forget_try(session, game_id)
            return
        GameReview.from_json(text)  # Nothing is kept that the game's page could not show.
        with self._ladder.writing() as session:
            queue.end_review(session, game_id, text)
        self._report(f"Reviewed game {game_id}.")


def _run_worker(packed: bytes, should_stop: Callable[[], bool]) -> bytes:
    deadline = time.monotonic() + _MAX_SECONDS
    with spawn([*_WORKER, str(os.getpid())], stderr=subprocess.PIPE, bufsize=0) as worker:
        try:
            assert worker.stdin is not None
            with suppress(BrokenPipeError):
                worker.stdin.write(packed)
            while True:
                with suppress(subprocess.TimeoutExpired):
                    text, errors = worker.communicate(timeout=_TICK)
                    break
                if should_stop():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise HostFault(f"It took more than {_MAX_SECONDS} seconds.")
        finally:
            worker.kill()
    if worker.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise HostFault(f"Its process ended with status {worker.returncode}. {last_line}".strip())
    return text
