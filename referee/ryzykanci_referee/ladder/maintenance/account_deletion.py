"""Deleting an account. Results stay, with no name, because everyone's ratings rest on them."""

import io
import zipfile

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, selectinload, undefer

from ryzykanci_referee.bots.packaging.manifest import MANIFEST
from ryzykanci_referee.bots.packaging.upload import digest_of
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db.models import (
    PENDING,
    Account,
    Bot,
    Owner,
    Practice,
    SetAside,
    Source,
    Status,
    StoredGame,
    StoredLog,
    StoredSeat,
    Submission,
    Version,
)
from ryzykanci_referee.ladder.ladder import Ladder, fact, set_fact
from ryzykanci_referee.ladder.people import accounts, owners, tokens
from ryzykanci_referee.ladder.results.privacy import without_owners
from ryzykanci_referee.ladder.settings import now

_GAMES_AT_ONCE = 500
_UNFINISHED = "erasing"
"""The fact that lists the versions whose replays may still hold a name."""


def delete_account(ladder: Ladder, account_id: int) -> None:
    """A team's bots go with its last member."""
    with ladder.writing() as session:
        if (account := session.get(Account, account_id)) is None:
            return
        accounts.require_other_admin(session, account)
        tokens.revoke_all(session, account)
        owner, alone = account.owner, len(account.owner.accounts) == 1
        session.delete(account)
        unwanted = _erase_owner(session, owner) if alone else []
    for digest in unwanted:
        LadderBuilds(ladder).discard(digest)
    finish_erasing(ladder)


def finish_erasing(ladder: Ladder) -> None:
    """In short transactions, so that the ladder plays on. After a kill, call it again."""
    with ladder.reading() as session:
        version_ids = fact(session, _UNFINISHED, [])
    for version_id in version_ids:
        last: int | None = 0
        while last is not None:
            with ladder.writing() as session:
                last = _erase_replays(session, session.get_one(Version, version_id), last)
        with ladder.writing() as session:
            left = [other for other in fact(session, _UNFINISHED) if other != version_id]
            set_fact(session, _UNFINISHED, left)


def _erase_owner(session: Session, owner: Owner) -> list[str]:
    """Returns the digests of the sources that are gone."""
    owner.name = owner.key = f"deleted #{owner.id}"
    owner.deleted, owner.extension = True, None
    digests, nothing = set(), _empty_source(session)
    for bot in owner.bots:
        bot.name = f"bot {bot.id}"
        owners.activate(bot, None, now())
    versions = session.scalars(select(Version).join(Bot).where(Bot.owner_id == owner.id)).all()
    for version in versions:
        digests.add(version.digest)
        version.digest, version.benched = nothing, None
        session.execute(delete(StoredLog).filter_by(version_id=version.id))
    for submission in session.scalars(select(Submission).filter_by(owner_id=owner.id)):
        digests.add(submission.digest)
        submission.name, submission.log, submission.digest = "", "", nothing
        if submission.status in PENDING:
            submission.status = Status.REJECTED
    session.execute(update(Practice).filter_by(owner_id=owner.id).values(waiting=False))
    labels = {str(version.id): version.bot.label for version in versions}
    for match in session.scalars(select(SetAside)):
        if labels.keys() & match.versions.keys():
            match.versions = {key: labels.get(key, old) for key, old in match.versions.items()}
            match.cause = ""
    set_fact(session, _UNFINISHED, [*fact(session, _UNFINISHED, []), *(v.id for v in versions)])
    session.flush()
    return [digest for digest in digests if submissions.drop_source_if_unused(session, digest)]


def _empty_source(session: Session) -> str:
    """A bot that exits at once, so that finals which it was in can still be finished."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        files.writestr(zipfile.ZipInfo(MANIFEST), '# Its owner deleted it.\nrun = "false"\n')
    source = session.merge(Source(digest=digest_of(packed.getvalue()), archive=packed.getvalue()))
    session.flush()
    return source.digest


def _erase_replays(session: Session, version: Version, after: int) -> int | None:
    """Some of its games after that one. Returns the last, or None if there were none."""
    query = (
        select(StoredGame)
        .join(StoredSeat, StoredSeat.game_id == StoredGame.id)
        .where(StoredSeat.version_id == version.id, StoredSeat.game_id > after)
        .order_by(StoredSeat.game_id)
        .options(undefer(StoredGame.replay), selectinload(StoredGame.seats))
    )
    last = None
    for game in session.scalars(query.limit(_GAMES_AT_ONCE)):
        seats = [seat.seat for seat in game.seats if seat.version_id == version.id]
        game.replay = without_owners(game.replay, dict.fromkeys(seats, version.bot.label))
        last = game.id
    return last
