"""What a running ladder does besides playing."""

import math
import time

from ryzykanci_referee.ladder.bots import package_requests
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.ladder import Ladder, fact
from ryzykanci_referee.ladder.play.backoff import Backoff
from ryzykanci_referee.ladder.play.reports import Report, cause_of
from ryzykanci_referee.ladder.results import ratings

_SWEEP_SECONDS = 600


class Housekeeping:
    def __init__(self, ladder: Ladder, report: Report) -> None:
        self._ladder, self._report = ladder, report
        self._swept_at = -math.inf
        self._backoff = Backoff()

    def run(self) -> None:
        """Does what is due. It raises only Outage, since matches can go on without it."""
        self._ladder.settings_file.reload(self._report)
        if self._backoff.waiting:
            return
        try:
            self._apply_rating_system()
            package_requests.release(self._ladder)
            if time.monotonic() > self._swept_at + _SWEEP_SECONDS:
                self._swept_at = time.monotonic()
                self._sweep()
            self._backoff.succeed()
        except Outage:
            raise
        except Exception as error:
            self._backoff.fail(_SWEEP_SECONDS)
            self._report(f"Housekeeping failed, and will be tried again. {cause_of(error)}")

    def _apply_rating_system(self) -> None:
        ladder, system = self._ladder, self._ladder.settings.rating
        with ladder.reading() as session:
            changed = fact(session, "rating") != system
        if changed:
            self._report(f"Rating every game again with {system}.")
            with ladder.writing() as session:
                ratings.rate_again(session, system)

    def _sweep(self) -> None:
        database.checkpoint(self._ladder.engine, seconds=1)  # In case a deletion's gave up.
        self._ladder.remove_leftovers()
        LadderBuilds(self._ladder).prune()
