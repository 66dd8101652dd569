"""What a Runner needs from whatever chooses its matches."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.planned_match import PlannedMatch
from ryzykanci_referee.ladder.settings import Settings


class Planner:
    """Tells a Runner what to play."""

    state = ""
    """Why it has nothing to play now, if people should be told."""

    def next(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        return None

    def stored(self, session: Session, planned: PlannedMatch, match_id: int) -> None:
        """In the transaction that stores a match of its own. That may be tried again."""

    def count(self, planned: PlannedMatch) -> None:
        """Once for each match, when it is safely stored."""

    def postpone(self, planned: PlannedMatch) -> None:
        """The match was interrupted, as by a full disk, and may be planned again."""

    def is_done(self, session: Session) -> bool:
        """Asked when it has nothing to play and nothing is running."""
        return False
