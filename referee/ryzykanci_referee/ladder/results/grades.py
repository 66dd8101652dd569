"""The grades: a row for each owner (owners.csv), or for each person (people.csv)."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import Session, aliased

from ryzykanci_referee.ladder.db.models import (
    Account,
    Finals,
    Kind,
    Owner,
    Status,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Submission,
    Version,
)
from ryzykanci_referee.ladder.people.deadlines import publication
from ryzykanci_referee.ladder.people.owners import all_owners
from ryzykanci_referee.ladder.people.teams import team_of
from ryzykanci_referee.ladder.results.runs import source_of
from ryzykanci_referee.ladder.results.standings import Row, finals_rows, ladder_rows
from ryzykanci_referee.rating.intervals import rate_interval
from ryzykanci_referee.text import folded

Line = dict[str, object]
PERSON_COLUMNS = ("name", "email", "student_id", "team")
_BOT_COLUMNS = "rank best_place worst_place rating mu sigma games wins forfeits mean_score".split()
_FIRST = ("status", "team_rank", "rank", "rating", "note", "source")
"""In a person's row, these results come before the others."""


def owner_rows(session: Session, run: Finals | None) -> list[Line]:
    """Each owner's best bot in that run of the finals, or with None on the ladder."""
    return [
        {
            "owner": owner.name,
            "names": _joined(account.name for account in owner.accounts),
            "emails": _joined(account.email for account in owner.accounts),
            "student_ids": _joined(account.student_id for account in owner.accounts),
        }
        | results
        for owner, results in _results(session, run)
    ]


def person_rows(session: Session, run: Finals | None) -> list[Line]:
    """By name. An owner that never had an account, as on a ladder with no site, is a person too."""
    nicknames, rows = set(session.scalars(select(Account.key))), []
    for owner, results in _results(session, run):
        people = [
            ((a.called, a.email, a.student_id, team_of(a)), a.nickname)
            for a in owner.accounts
            if not a.taken_out and (a.listed or not a.admin or owner.bots or owner.team)
        ]
        if not owner.team and owner.key not in nicknames:
            people = [((owner.name, "", "", ""), "")]
        results = {key: results[key] for key in _FIRST} | results
        for details, nickname in people:
            person: Line = dict(zip(PERSON_COLUMNS, details, strict=True))
            rows.append(person | results | {"nickname": nickname})
    return sorted(rows, key=lambda row: folded(str(row["name"])))


def _results(session: Session, run: Finals | None) -> Iterator[tuple[Owner, Line]]:
    standings = finals_rows(run) if run else ladder_rows(session)
    yardsticks = [row.version for row in standings if row.version.bot.owner_id is None]
    yardsticks.sort(key=lambda version: version.id)
    best: dict[int, Row] = {}
    for each in standings:
        if each.version.bot.owner_id:
            best.setdefault(each.version.bot.owner_id, each)
    team_ranks = {owner_id: rank for rank, owner_id in enumerate(best, 1)}
    counts = select(Submission.owner_id, func.count()).where(~Submission.dry_run)
    submitted = dict(session.execute(counts.group_by(Submission.owner_id)).all())
    held = select(Submission.owner_id).filter_by(status=Status.WAITING, dry_run=False)
    waiting = set(session.scalars(held))
    source, counted_games = source_of(session, run), _counted_games(session, run)
    for owner in _graded_owners(session):
        row = best.get(owner.id)
        figures = row.as_json() if row else {}
        status, note = _status(owner, run, row, owner.id in submitted)
        if owner.id in waiting:
            note = f"{note} A submission is waiting for packages.".lstrip()
        line: Line = {
            "status": status,
            "submissions": submitted.get(owner.id, 0),
            "extension": owner.extension and owner.extension.isoformat(timespec="seconds"),
            "bot": figures.get("name"),
            "version": figures.get("version"),
            "received_at": row and row.version.received_at.isoformat(timespec="seconds"),
            "digest": row and row.version.digest,
            "language": figures.get("language"),
        } | {key: figures.get(key) for key in _BOT_COLUMNS}
        against = _head_to_head(session, row.version, counted_games) if row else {}
        for yardstick in yardsticks:
            won, games = against.get(yardstick.id, (0, 0))
            values = (won / games, *rate_interval(won, games)) if games else (None,) * 3
            keys = (f"vs_{yardstick.bot.name}{part}" for part in ("", "_low", "_high", "_games"))
            line |= zip(keys, (*values, games), strict=True)
        yield owner, line | {"team_rank": team_ranks.get(owner.id), "note": note, "source": source}


def _graded_owners(session: Session) -> Sequence[Owner]:
    """Not those who were taken out with no bot, or who signed up after the publication."""
    published = publication(session)

    def counts(account: Account) -> bool:
        late = published is not None and account.id > published.last_account
        return not account.taken_out and (account.listed or not late)

    return [
        owner
        for owner in all_owners(session)
        if owner.bots or not owner.accounts or any(map(counts, owner.accounts))
    ]


def _counted_games(session: Session, run: Finals | None) -> ColumnElement[bool]:
    if run is None:
        return StoredMatch.kind == Kind.LADDER
    earlier = (StoredMatch.id <= run.last_shared_match) & (StoredMatch.kind != Kind.PRACTICE)
    counted = (StoredMatch.finals_id == run.id) | earlier
    if (published := publication(session)) and published.finals_id == run.id:
        counted &= StoredMatch.id <= published.last_match
    return counted


def _head_to_head(
    session: Session, version: Version, counted: ColumnElement[bool]
) -> dict[int, tuple[float, int]]:
    """For each opposing version: the games in which this version was placed ahead, and all games.

    A draw counts as half.
    """
    own, other = aliased(StoredSeat), aliased(StoredSeat)
    ahead = case((own.place < other.place, 1.0), (own.place == other.place, 0.5), else_=0.0)
    query = (
        select(other.version_id, func.sum(ahead), func.count())
        .select_from(own)
        .join(other, (other.game_id == own.game_id) & (other.seat != own.seat))
        .join(StoredGame, StoredGame.id == own.game_id)
        .join(StoredMatch, StoredMatch.id == StoredGame.match_id)
        .where(own.version_id == version.id, counted)
        .group_by(other.version_id)
    )
    return {opponent: (float(won), games) for opponent, won, games in session.execute(query)}


def _joined(texts: Iterable[str]) -> str:
    """One cell for all the members of a team."""
    return "; ".join(filter(None, texts))


def _status(owner: Owner, run: Finals | None, row: Row | None, submitted: bool) -> tuple[str, str]:
    """With a note that says why any of the owner's bots is out, or is marked."""
    played = {entry.version_id for entry in run.entries} if run else set()
    disqualified = [
        f"{b.name} is disqualified: {b.disqualified}" for b in owner.bots if b.disqualified
    ]
    left_out = [
        f"{bot.name} was left out: {run.marks[str(version.id)]}"
        for bot in owner.bots
        for version in bot.versions
        if run and str(version.id) in run.marks and not (version.id in played or bot.disqualified)
    ]
    marked = [f"{row.version.bot.name} was benched: {row.benched}"] if row and row.benched else []
    if row:
        status = "benched" if marked else "playing"
    elif disqualified or left_out:
        status = "disqualified" if disqualified else "left out"
    elif any(bot.active for bot in owner.bots):
        status = "entered after the finals began"
    elif owner.bots:
        status = "withdrawn"
    else:
        status = "nothing accepted" if submitted else "never submitted"
    return status, " ".join(marked + disqualified + left_out)
