"""The ladder's own matches: which comes next, and how soon."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from random import Random

from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Version
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.matchmaking import Candidate, choose_table, deals_for
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.results.standings import playing_versions
from ryzykanci_referee.ladder.settings import Settings

_TRICKLE_DEALS = 4


class Pairing(Planner):
    """With `games`, it plays that many more at full speed and is done."""

    def __init__(self, games: int | None = None) -> None:
        self._left = math.inf if games is None else games
        self._random = Random()
        self._last_at = -math.inf

    def next(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        wanted = self._left - sum(planned.games for planned in running)
        versions = {v.id: v for v in playing_versions(session)}
        self.state = ""
        if wanted <= 0:
            return None
        if len(versions) < 2:
            self.state = "Fewer than two bots can play. Submit a bot, or unbench one."
            if wanted < math.inf:
                raise Failed(self.state)
            return None
        sound = [v for v in versions.values() if not v.flagged] or versions.values()
        settled = wanted == math.inf and all(v.games >= settings.settled_games for v in sound)
        if settled:
            self.state = (
                f"The ratings have settled: one match every {settings.trickle_minutes} min."
            )
            if time.monotonic() < self._last_at + 60 * settings.trickle_minutes:
                return None
        busy = Counter(entrant.version_id for planned in running for entrant in planned.entrants)
        candidates = [_candidate(version, busy[version.id]) for version in versions.values()]
        table = choose_table(candidates, settings.seats, self._random)
        deals = min(deals_for(table), _TRICKLE_DEALS if settled else math.inf, wanted / len(table))
        self._last_at = time.monotonic()
        return PlannedMatch(
            tuple(Entrant.of(versions[c.id]) for c in table), math.ceil(deals), settings
        )

    def count(self, planned: PlannedMatch) -> None:
        self._left -= planned.games

    def is_done(self, session: Session) -> bool:
        return self._left <= 0


def _candidate(version: Version, busy: int) -> Candidate:
    return Candidate(
        id=version.id,
        owner=version.bot.owner_id,
        rating=version.rating,
        games=version.games,
        last_match=2**62 if busy else version.last_match,
        seconds_a_game=version.seconds_a_game,
        suspect=version.bad_matches > 0 or version.flagged,
    )
