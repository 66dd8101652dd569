"""What a site's ladder plays: requested practice, and either the finals or ladder matches.

Requests are stored in the database, so a restart goes on with them.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Kind, Practice, Submission, Version
from ryzykanci_referee.ladder.ladder import Ladder, fact, set_fact
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.finals import FinalsPlanner
from ryzykanci_referee.ladder.play.finals_schedule import FinalsRequest
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.settings import Settings

_REQUEST, _ERROR = "finals order", "finals trouble"
"""The names of facts in the database."""


def finals_request(session: Session) -> FinalsRequest | None:
    """The finals that an admin has started, until they end or are stopped."""
    request = fact(session, _REQUEST)
    return FinalsRequest(**request) if request else None


def finals_error(session: Session) -> str:
    """Why the last finals stopped by themselves, if they did."""
    return str(fact(session, _ERROR, ""))


def start_finals(session: Session, request: FinalsRequest) -> None:
    if finals_request(session):
        raise Failed("The finals are being played already. Stop them first.")
    last = session.scalar(select(func.max(Submission.id))) or 0
    set_fact(session, _REQUEST, asdict(replace(request, last_submission=last)))
    set_fact(session, _ERROR, "")


def require_no_finals(session: Session) -> None:
    if finals_request(session):
        raise Failed("The finals are being played. Wait for them to end, or stop them.")


def stop_finals(session: Session, error: str = "") -> None:
    set_fact(session, _REQUEST, {})
    set_fact(session, _ERROR, error)


class _SiteFinals(FinalsPlanner):
    """Keeps the stored request in step, in the transaction that stores the schedule."""

    def store_schedule(self, session: Session) -> tuple[FinalsRequest, list[str]]:
        if finals_request(session) != self.request:  # An admin has just changed it.
            return self.request, []
        try:
            request, lines = super().store_schedule(session)
        except Failed as failure:
            stop_finals(session, str(failure))
            return self.request, []
        set_fact(session, _REQUEST, asdict(request))
        return request, lines


class SitePlanner(Planner):
    def __init__(self, ladder: Ladder, jobs: int, report: Callable[[str], None]) -> None:
        self.practising: dict[int, PlannedMatch] = {}
        """By the id of the Practice."""
        self._ladder, self._jobs, self._report = ladder, jobs, report
        self._pairing = Pairing()
        self._finals: FinalsPlanner | None = None
        self._practice_went_last = False

    def next(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        """Practice and rated matches take turns, so that neither can starve the other."""
        self._close_lost_practice(session, running)
        kinds = [self._next_practice, self._next_rated]
        for kind in reversed(kinds) if self._practice_went_last else kinds:
            if planned := kind(session, settings, running):
                self._practice_went_last = planned.kind is Kind.PRACTICE
                return planned
        return None

    def stored(self, session: Session, planned: PlannedMatch, match_id: int) -> None:
        for number, own in self.practising.items():
            if own is planned:
                practice = session.get_one(Practice, number)
                practice.waiting, practice.match_id = False, match_id

    def postpone(self, planned: PlannedMatch) -> None:
        self.practising = {n: own for n, own in self.practising.items() if own is not planned}

    def count(self, planned: PlannedMatch) -> None:
        if self._finals:
            self._finals.count(planned)

    def _close_lost_practice(self, session: Session, running: Sequence[PlannedMatch]) -> None:
        """A practice match that ended without being stored has failed because of the host."""
        for number, planned in list(self.practising.items()):
            if not any(planned is other for other in running):
                if session.get_one(Practice, number).waiting:
                    with self._ladder.writing() as writing:
                        writing.get_one(Practice, number).waiting = False
                    continue  # This session would still see it waiting, so it stays ours.
                del self.practising[number]

    def _next_practice(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        waiting = select(Practice).where(Practice.waiting, Practice.id.not_in(self.practising))
        if (practice := session.scalar(waiting.order_by(Practice.id).limit(1))) is None:
            return None
        entrants = tuple(Entrant.of(session.get_one(Version, v)) for v in practice.versions)
        self.practising[practice.id] = PlannedMatch(
            entrants, practice.deals, settings, Kind.PRACTICE
        )
        return self.practising[practice.id]

    def _next_rated(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        request = finals_request(session)
        if request is None:
            self._finals = None
            planned = self._pairing.next(session, settings, running)
            self.state = self._pairing.state
            return planned
        if self._finals is None or self._finals.request != request:
            self._finals = _SiteFinals(self._ladder, request, self._jobs, self._report)
        under_way = [planned for planned in running if planned.finals]
        planned = self._finals.next(session, settings, under_way)
        self.state = self._finals.state or "The finals are being played."
        if planned is None and not under_way and self._finals.is_done(session):
            with self._ladder.writing() as writing:
                if finals_request(writing) == request:
                    self._finals.finish(writing)
                    stop_finals(writing)
            self._report("The finals are over.")
        return planned
