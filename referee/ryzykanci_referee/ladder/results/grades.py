"""The grades (owners.csv): one row for each owner."""

from collections.abc import Iterable

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session, aliased

from ryzykanci_referee.ladder.db.models import (
    Kind,
    Owner,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Submission,
)
from ryzykanci_referee.ladder.people.owners import all_owners
from ryzykanci_referee.ladder.results.standings import Row, finalists, ladder_rows
from ryzykanci_referee.rating.intervals import rate_interval

_BOT_COLUMNS = "rank best_place worst_place rating mu sigma games wins forfeits mean_score".split()


def head_to_head(session: Session, version_id: int) -> dict[int, tuple[float, int]]:
    """For each opposing version: the games in which this version was placed ahead, and all games.

    A draw counts as half. Practice games do not count.
    """
    own, other = aliased(StoredSeat), aliased(StoredSeat)
    ahead = case((own.place < other.place, 1.0), (own.place == other.place, 0.5), else_=0.0)
    query = (
        select(other.version_id, func.sum(ahead), func.count())
        .select_from(own)
        .join(other, (other.game_id == own.game_id) & (other.seat != own.seat))
        .join(StoredGame, StoredGame.id == own.game_id)
        .join(StoredMatch, StoredMatch.id == StoredGame.match_id)
        .where(own.version_id == version_id, StoredMatch.kind != Kind.PRACTICE)
        .group_by(other.version_id)
    )
    return {opponent: (float(won), games) for opponent, won, games in session.execute(query)}


def owner_rows(session: Session) -> list[dict[str, object]]:
    """Each owner's best bot, by the finals if there are any, and otherwise by the ladder."""
    standings = finalists(session) or ladder_rows(session)
    yardsticks = [row.version for row in standings if row.version.bot.owner_id is None]
    yardsticks.sort(key=lambda version: version.id)
    best = {row.version.bot.owner_id: row for row in reversed(standings)}
    counts = select(Submission.owner_id, func.count()).where(~Submission.dry_run)
    submitted = dict(session.execute(counts.group_by(Submission.owner_id)).all())
    rows = []
    for owner in all_owners(session):
        row = best.get(owner.id)
        figures = row.as_json() if row else {}
        line: dict[str, object] = {
            "owner": owner.name,
            "names": _joined(account.name for account in owner.accounts),
            "emails": _joined(account.email for account in owner.accounts),
            "student_ids": _joined(account.student_id for account in owner.accounts),
            "status": _status(owner, row, owner.id in submitted),
            "submissions": submitted.get(owner.id, 0),
            "extension": owner.extension and owner.extension.isoformat(timespec="seconds"),
            "bot": figures.get("name"),
            "version": figures.get("version"),
            "received_at": row and row.version.received_at.isoformat(timespec="seconds"),
            "digest": row and row.version.digest,
            "language": figures.get("language"),
        } | {key: figures.get(key) for key in _BOT_COLUMNS}
        against = head_to_head(session, row.version.id) if row else {}
        for yardstick in yardsticks:
            won, games = against.get(yardstick.id, (0, 0))
            values = (won / games, *rate_interval(won, games)) if games else (None,) * 3
            keys = (f"vs_{yardstick.bot.name}{part}" for part in ("", "_low", "_high", "_games"))
            line |= zip(keys, (*values, games), strict=True)
        rows.append(line)
    return rows


def _joined(texts: Iterable[str]) -> str:
    """One cell for all the members of a team."""
    return "; ".join(filter(None, texts))


def _status(owner: Owner, row: Row | None, submitted: bool) -> str:
    if row:
        return "benched" if row.version.benched else "playing"
    if any(bot.active for bot in owner.bots):
        return "entered after the finals began"
    if owner.bots:
        return "withdrawn"
    return "nothing accepted" if submitted else "never submitted"
