"""What a ladder plays behind the site: practice that was asked for, and the finals or else itself.

What was asked for is in the database, so a restart goes on with it.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import (
    PENDING,
    Kind,
    Practice,
    StoredMatch,
    Submission,
    Version,
)
from ryzykanci_referee.ladder.ladder import Ladder, fact, set_fact
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.contest import plan_finals
from ryzykanci_referee.ladder.play.finals import Budget, FinalsPlanner
from ryzykanci_referee.ladder.play.pairing import Pairing, Planner
from ryzykanci_referee.ladder.settings import Settings


@dataclass(frozen=True)
class FinalsOrder:
    games_each: int
    hours: float | None
    new: bool
    last_submission: int
    """Those up to this one are checked first."""
    finals_id: int | None = None
    """Once they are drawn up."""


def finals_order(session: Session) -> FinalsOrder | None:
    order = fact(session, "finals order")
    return FinalsOrder(**order) if order else None


def finals_trouble(session: Session) -> str:
    """Why the last finals stopped by themselves, if they did."""
    return str(fact(session, "finals trouble", ""))


def order_finals(session: Session, games_each: int, hours: float | None, new: bool) -> None:
    if finals_order(session):
        raise Failed("The finals are being played already. Stop them first.")
    last = session.scalar(select(func.max(Submission.id))) or 0
    set_fact(session, "finals order", asdict(FinalsOrder(games_each, hours, new, last)))
    set_fact(session, "finals trouble", "")


def stop_finals(session: Session, trouble: str = "") -> None:
    set_fact(session, "finals order", {})
    set_fact(session, "finals trouble", trouble)


class SitePlanner(Planner):
    def __init__(self, ladder: Ladder, jobs: int, tell: Callable[[str], None]) -> None:
        self.practising: dict[int, PlannedMatch] = {}
        """By the id of the Practice."""
        self._ladder, self._jobs, self._tell = ladder, jobs, tell
        self._pairing = Pairing()
        self._order: FinalsOrder | None = None
        self._finals: dict[int, FinalsPlanner] = {}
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

    def stored(self, session: Session, planned: PlannedMatch) -> None:
        if planned.finals:
            self._finals[planned.finals[0]].stored(session, planned)
        for number, own in self.practising.items():
            if own is planned:
                practice = session.get_one(Practice, number)
                practice.waiting = False
                practice.match_id = session.scalar(select(func.max(StoredMatch.id)))

    def count(self, planned: PlannedMatch) -> None:
        if planned.finals:
            self._finals[planned.finals[0]].count(planned)

    def _close_lost_practice(self, session: Session, running: Sequence[PlannedMatch]) -> None:
        """One that has left its slot without being stored was failed by the host."""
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
        order = finals_order(session)
        if order is None:
            self._order = None
            planned = self._pairing.next(session, settings, running)
            self.state = self._pairing.state
            return planned
        self.state = "The finals are being played."
        if order.finals_id is None:
            self._draw_up(session, settings, order)
            return None
        if order != self._order:
            self._order = order
            self._finals[order.finals_id] = FinalsPlanner(order.finals_id, self._budget(order))
        under_way = [planned for planned in running if planned.finals]
        planned = self._finals[order.finals_id].next(session, settings, under_way)
        if planned is None and not under_way:
            with self._ladder.writing() as writing:
                if finals_order(writing) == order:
                    stop_finals(writing)
            self._tell("The finals are over.")
        return planned

    def _draw_up(self, session: Session, settings: Settings, order: FinalsOrder) -> None:
        earlier = Submission.status.in_(PENDING) & (Submission.id <= order.last_submission)
        if session.scalar(select(func.count()).where(earlier)):
            self.state = "The finals begin when the queue has been checked."
            return
        with self._ladder.writing() as writing:
            if finals_order(writing) != order:
                return
            try:
                finals, guess = plan_finals(writing, settings, self._budget(order), order.new)
            except Failed as failure:
                stop_finals(writing, str(failure))
                return
            writing.add(finals)
            writing.flush()
            set_fact(writing, "finals order", asdict(replace(order, finals_id=finals.id)))
        self._tell(f"Finals: {guess}")

    def _budget(self, order: FinalsOrder) -> Budget:
        return Budget(order.games_each, order.hours, self._jobs)
