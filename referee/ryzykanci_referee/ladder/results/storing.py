"""Storing a match. Its games, ratings and logs go in together or not at all."""

import hashlib
import json
import zlib
from collections import Counter
from dataclasses import asdict

from sqlalchemy import delete, exists, insert, select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import (
    Conditions,
    Finals,
    Kind,
    SetAside,
    StoredGame,
    StoredLog,
    StoredMatch,
    StoredSeat,
    Version,
)
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.planned_match import PlannedMatch
from ryzykanci_referee.ladder.results import ratings, totals
from ryzykanci_referee.ladder.results.privacy import without_owners
from ryzykanci_referee.ladder.results.runs import published_run
from ryzykanci_referee.ladder.results.standings import games_stored
from ryzykanci_referee.match.game import Forfeit, Record
from ryzykanci_referee.match.match import MatchResult
from ryzykanci_referee.text import printable

LOGS_KEPT = 10
"""For each version: this many logs with a forfeit, and this many without. Practice is apart."""


def store_match(
    session: Session, planned: PlannedMatch, result: MatchResult, sandboxed: bool
) -> StoredMatch:
    """If it is stored already, nothing changes. So a commit that is in doubt can be repeated."""
    if stored := session.scalar(select(StoredMatch).filter_by(key=planned.key)):
        return stored
    finals_id, round, table_number = planned.finals or (None, None, None)
    match = StoredMatch(
        key=planned.key,
        kind=planned.kind,
        played_at=now(),
        seats=len(planned.entrants),
        deals=planned.deals,
        conditions=_conditions(session, planned, sandboxed),
        finals_id=finals_id,
        round=round,
        table_number=table_number,
    )
    session.add(match)
    session.flush()
    ids = planned.version_ids
    versions = {name: session.get_one(Version, version_id) for name, version_id in ids.items()}
    # An account may have been deleted while its bot was playing.
    gone = {
        name: v.bot.label for name, v in versions.items() if v.bot.owner and v.bot.owner.deleted
    }
    first = games_stored(session) + 1  # PostgreSQL's own numbering would leave gaps.
    game_ids = range(first, first + len(result.records))
    rows = [
        {"id": game_id, "match_id": match.id, "replay": _replay(record, gone)}
        for game_id, record in zip(game_ids, result.records, strict=True)
    ]
    session.execute(insert(StoredGame), rows)
    games = [outcomes(record, ids) for record in result.records]
    seats = [
        {"game_id": game_id, "seat": seat, **outcome._asdict()}
        for game_id, game in zip(game_ids, games, strict=True)
        for seat, outcome in enumerate(game)
    ]
    session.execute(insert(StoredSeat).execution_options(render_nulls=True), seats)
    if planned.kind is Kind.LADDER:
        ratings.rate_match(session, match.id, games)
        totals.add_games(session, versions, result.records)
    elif finals_id and (run := session.get_one(Finals, finals_id)) is not published_run(session):
        ratings.rate_whole_rounds(session, run)

    asker = session.get_one(Version, planned.entrants[0].version_id).bot.owner_id  # Of a practice.
    for version in dict.fromkeys(versions.values()):
        names = [name for name in versions if versions[name] is version]  # Several in practice.
        if names[0] in gone:
            continue
        forfeits = [
            (game_id, forfeit)
            for game_id, record in zip(game_ids, result.records, strict=True)
            for forfeit in record.forfeits
            if record.players[forfeit.seat] in names
        ]
        if planned.kind is not Kind.PRACTICE or version.bot.owner_id == asker:
            _keep_log(session, version.id, match, forfeits, _printed(result, names))
        if planned.kind is Kind.LADDER:
            version.last_match, version.host_faults, version.build_failures = match.id, 0, 0
            version.seconds_a_game = result.seconds[names[0]] / planned.games
            _bench_if_failing(version, [forfeit for _, forfeit in forfeits], planned)
    return match


def _replay(record: Record, gone: dict[str, str]) -> bytes:
    assert record.replay is not None
    names = {seat: gone[name] for seat, name in enumerate(record.players) if name in gone}
    return without_owners(record.replay, names)


def outcomes(record: Record, version_ids: dict[str, int]) -> list[ratings.Outcome]:
    faults = {forfeit.seat: int(forfeit.fault) for forfeit in record.forfeits}
    return [
        ratings.Outcome(
            version_ids[name], own.place, record.result.winner == seat, own.score, faults.get(seat)
        )
        for seat, (name, own) in enumerate(zip(record.players, record.result.seats, strict=True))
    ]


def set_aside(session: Session, planned: PlannedMatch, cause: str) -> list[Version]:
    """Returns the versions that are flagged because such matches share them."""
    versions = [session.get_one(Version, i) for i in dict.fromkeys(planned.version_ids.values())]
    labels = {str(version.id): version.bot.label for version in versions}
    session.add(SetAside(at=now(), versions=labels, cause=printable(cause)))
    if planned.kind is Kind.PRACTICE:  # Its owner chose the bots, and must not get them flagged.
        return []
    for version in versions:
        version.host_faults += 1
    return [version for version in versions if version.flagged]


def _conditions(session: Session, planned: PlannedMatch, sandboxed: bool) -> Conditions:
    game_settings, limits = planned.settings.game_settings, planned.settings.limits
    settings = asdict(game_settings.clock) | {"cards": list(map(int, game_settings.cards))}
    settings |= {"seats": len(planned.entrants), "sandbox": sandboxed, "limits": asdict(limits)}
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
    known = session.scalar(select(Conditions).where(Conditions.digest == digest))
    return known or Conditions(digest=digest, settings=settings)


def _printed(result: MatchResult, names: list[str]) -> str:
    """What one version printed. If it had several seats, each part has a heading."""
    texts = {name: result.logs[name].text() for name in names}
    if len(names) == 1:
        return texts[names[0]]
    return "\n".join(f"[As {name}]\n{text}" for name, text in texts.items() if text)


def _keep_log(
    session: Session,
    version_id: int,
    match: StoredMatch,
    forfeits: list[tuple[int, Forfeit]],
    printed: str,
) -> None:
    text = printed + "".join(
        f"\n[Game {game_id} was forfeited: {forfeit.fault}]\n{forfeit.detail}\n"
        for game_id, forfeit in forfeits[:5]
    )
    if not text:
        return
    packed = zlib.compress(text.encode(errors="replace"))
    session.add(
        StoredLog(version_id=version_id, match_id=match.id, forfeits=len(forfeits), text=packed)
    )
    if match.kind == Kind.PRACTICE:  # Its log is kept for as long as its games are.
        return
    practice = exists().where(
        StoredMatch.id == StoredLog.match_id, StoredMatch.kind == Kind.PRACTICE
    )
    alike = (StoredLog.version_id == version_id) & ((StoredLog.forfeits > 0) == bool(forfeits))
    alike &= ~practice
    latest = select(StoredLog.match_id).where(alike).order_by(StoredLog.match_id.desc())
    if too_old := session.scalar(latest.offset(LOGS_KEPT).limit(1)):
        session.execute(delete(StoredLog).where(alike, StoredLog.match_id <= too_old))


def _bench_if_failing(version: Version, forfeits: list[Forfeit], planned: PlannedMatch) -> None:
    failing = 2 * len(forfeits) >= planned.games
    version.bad_matches = version.bad_matches + 1 if failing else 0
    if version.bad_matches >= planned.settings.bench_after and not version.benched:
        [(fault, _)] = Counter(forfeit.fault for forfeit in forfeits).most_common(1)
        owners.bench(
            version,
            f"It forfeited half its games or more in {version.bad_matches} consecutive "
            f"matches ({fault}).",
        )
