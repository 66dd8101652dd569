"""A row for each owner, that a teacher can grade by."""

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

_OF_THE_BOT = (
    "rank",
    "best_place",
    "worst_place",
    "rating",
    "mu",
    "sigma",
    "games",
    "wins",
    "forfeits",
    "mean_score",
)


def head_to_head(session: Session, version_id: int) -> dict[int, tuple[float, int]]:
    """By opponent's version: the games in which it was placed ahead (a draw is half), of how many.

    Practice games do not count.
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
    """Each with their best-placed bot. It goes by the finals, if there are any."""
    standings = finalists(session) or ladder_rows(session)
    yardsticks = sorted(
        (r.version for r in standings if r.version.bot.owner_id is None), key=lambda v: v.id
    )
    best = {row.version.bot.owner_id: row for row in reversed(standings)}
    tries = (
        select(Submission.owner_id, func.count())
        .where(~Submission.dry_run)
        .group_by(Submission.owner_id)
    )
    submitted = dict(session.execute(tries).all())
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
        } | {key: figures.get(key) for key in _OF_THE_BOT}
        against = head_to_head(session, row.version.id) if row else {}
        for yardstick in yardsticks:
            won, games = against.get(yardstick.id, (0, 0))
            values = (won / games, *rate_interval(won, games)) if games else (None,) * 3
            keys = (f"vs_{yardstick.bot.name}{part}" for part in ("", "_low", "_high", "_games"))
            line |= zip(keys, (*values, games), strict=True)
        rows.append(line)
    return rows


def _joined(texts: Iterable[str]) -> str:
    """What a class list said of an owner's members."""
    return "; ".join(filter(None, texts))


def _status(owner: Owner, row: Row | None, submitted: bool) -> str:
    if row:
        return "benched" if row.version.benched else "playing"
    if owner.bots:
        return (
            "entered after the finals began" if any(b.active for b in owner.bots) else "withdrawn"
        )
    return "nothing accepted" if submitted else "never submitted"
