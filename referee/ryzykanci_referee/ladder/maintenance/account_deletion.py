"""Deleting an account. Its results are kept without a name, since other ratings depend on them."""

import io
import zipfile

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.packaging.manifest import MANIFEST
from ryzykanci_referee.bots.packaging.upload import digest_of
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db import database, models
from ryzykanci_referee.ladder.ladder import Ladder, fact, set_fact
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import accounts, actions, deadlines, owners, tokens
from ryzykanci_referee.ladder.results.privacy import TO_ERASE, finish_erasing
from ryzykanci_referee.ladder.settings import Settings

_ERASED = "The reason was erased with the account."


def delete_own_account(ladder: Ladder, account_id: int) -> bool:
    """If that could change a grade, it becomes a request to the admins, and this returns False."""
    with ladder.writing() as session:
        account = accounts.get_account(session, account_id)
        accounts.require_other_admin(session, account)
        if needs_an_admin(session, ladder.settings, account):
            if account.deletion_asked_at is None:
                account.deletion_asked_at = now()
                actions.record(
                    session, actions.USER, "Asked to be deleted", account.called, account
                )
            return False
        unwanted = _delete(session, actions.USER, account)
    _clean_up(ladder, unwanted)
    return True


def needs_an_admin(session: Session, settings: Settings, account: models.Account) -> bool:
    in_finals = (
        select(models.Entry.finals_id)
        .join(models.Version)
        .join(models.Bot)
        .join(models.Owner)
        .where((models.Owner.id == account.owner_id) | (models.Owner.key == account.key))
    )
    closed = deadlines.why_closed(session, settings, None, now())
    return bool(closed or session.scalar(in_finals.limit(1)))


def delete_account(ladder: Ladder, by: actions.Actor, account_id: int) -> None:
    """A team's bots are erased only when its last member is deleted."""
    with ladder.writing() as session:
        if (account := session.get(models.Account, account_id)) is None:
            return
        accounts.require_other_admin(session, account)
        unwanted = _delete(session, by, account)
    _clean_up(ladder, unwanted)


def erase_team(ladder: Ladder, by: actions.Actor, owner_id: int) -> None:
    """For an owner whose people have all left it, so that no account's deletion would erase it."""
    with ladder.writing() as session:
        owner = owners.get_owner(session, owner_id)
        if owner.accounts:
            raise Failed(f"{owner.name} has members. Its bots are erased with the last of them.")
        if owner.deleted:
            return
        actions.record(session, by, "Erased a team with no members")
        unwanted = _erase_owner(session, owner)
    _clean_up(ladder, unwanted)


def erased_with(session: Session, account: models.Account) -> list[models.Owner]:
    """The owners that have nobody else."""
    theirs = dict.fromkeys(filter(None, (account.owner, accounts.own_owner(session, account))))
    return [owner for owner in theirs if owner.accounts in ([], [account])]


def _delete(session: Session, by: actions.Actor, account: models.Account) -> list[str]:
    listed = " from a class list" if account.listed else ""
    actions.record(session, by, f"Deleted an account{listed}")
    actions.erase_account(session, account)
    tokens.revoke_all(session, account)
    erased = erased_with(session, account)
    session.delete(account)
    return [digest for owner in erased for digest in _erase_owner(session, owner)]


def _clean_up(ladder: Ladder, unwanted: list[str]) -> None:
    for digest in unwanted:
        LadderBuilds(ladder).discard(digest)
    finish_erasing(ladder)
    database.checkpoint(ladder.engine, seconds=5)


def _erase_owner(session: Session, owner: models.Owner) -> list[str]:
    """Returns the digests of the sources that are gone."""
    owner.name = owner.key = f"deleted #{owner.id}"
    owner.deleted, owner.extension = True, None
    digests, nothing = set(), _empty_source(session)
    for bot in owner.bots:
        bot.name, bot.disqualified = f"bot {bot.id}", bot.disqualified and _ERASED
        owners.activate(bot, None, now())
    versions = [version for bot in owner.bots for version in bot.versions]
    for version in versions:
        digests.add(version.digest)
        version.digest = nothing
        owners.bench(version, None)
        session.execute(delete(models.StoredLog).filter_by(version_id=version.id))
    for submission in session.scalars(select(models.Submission).filter_by(owner_id=owner.id)):
        digests.add(submission.digest)
        submission.name, submission.log, submission.digest = "", "", nothing
        submission.awaited, submission.approved, submission.download = None, False, ""
        if submission.status in models.UNDECIDED:
            submission.status = models.Status.REJECTED
    session.execute(update(models.Practice).filter_by(owner_id=owner.id).values(waiting=False))
    labels = {str(version.id): version.bot.label for version in versions}
    for match in session.scalars(select(models.SetAside)):
        if labels.keys() & match.versions.keys():
            match.versions = {key: labels.get(key, old) for key, old in match.versions.items()}
            match.cause = ""
    for run in session.scalars(select(models.Finals)):
        run.marks = {
            key: _ERASED if why and key in labels else why for key, why in run.marks.items()
        }
    actions.erase_owner(session, owner)
    set_fact(session, TO_ERASE, [*fact(session, TO_ERASE, []), *(v.id for v in versions)])
    session.flush()
    return [digest for digest in digests if submissions.drop_source_if_unused(session, digest)]


def _empty_source(session: Session) -> str:
    """A bot that exits at once, so that finals with the deleted bot can still be finished."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        files.writestr(zipfile.ZipInfo(MANIFEST), '# Its owner deleted it.\nrun = "false"\n')
    archive = packed.getvalue()
    source = session.merge(models.Source(digest=digest_of(archive), archive=archive))
    session.flush()
    return source.digest
