"""Submissions. Each is queued, then built and checked, and plays only if it passes."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.packaging.upload import Upload, file_names, lone_script
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.bots.builds import LadderBuilds, stored_program
from ryzykanci_referee.ladder.bots.needs import MustWait, Needs, as_stored
from ryzykanci_referee.ladder.db.models import (
    PENDING,
    UNDECIDED,
    Bot,
    Owner,
    Source,
    Status,
    Submission,
    Version,
)
from ryzykanci_referee.ladder.errors import LimitReached
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines, lineup, owners
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import printable

MAX_WAITING = 3
"""For each owner: in the site's queue, and again among those that wait for packages."""
_LANGUAGES = {
    ".py": "Python", ".go": "Go", ".rs": "Rust", ".java": "Java", ".ts": "TypeScript",
    ".cpp": "C++", ".cc": "C++", ".c": "C", ".js": "JavaScript", ".mjs": "JavaScript",
    ".rb": "Ruby", ".kt": "Kotlin", ".cs": "C#", ".hs": "Haskell", ".lua": "Lua", ".php": "PHP",
    ".pl": "Perl", ".tcl": "Tcl", ".r": "R", ".jl": "Julia", ".ml": "OCaml", ".swift": "Swift",
}  # fmt: skip


def receive(
    ladder: Ladder,
    owner_name: str,
    upload: Upload,
    received_at: datetime,
    dry_run: bool = False,
    replaces: str | None = None,
) -> int:
    """Queue the upload and return its id. After that, it survives a crash of any process."""
    ladder.check_room()
    with ladder.writing() as session:
        owner = owners.enrol(session, owner_name)
        return enqueue(session, ladder.settings, owner, upload, received_at, dry_run, replaces).id


def enqueue(
    session: Session,
    settings: Settings,
    owner: Owner,
    upload: Upload,
    received_at: datetime,
    dry_run: bool,
    replaces: str | None,
) -> Submission:
    """`replaces` names the bot that this is the next version of, or is empty for a new bot.

    With None, the upload's own name decides.
    """
    if not dry_run:
        deadlines.require_open(session, settings, owner, received_at)
    name = _chosen_name(session, settings, owner, upload.program.name, replaces)
    if not dry_run:
        owners.bot_to_replace(owner, name, settings)
    if session.get(Source, upload.digest) is None:
        session.add(Source(digest=upload.digest, archive=upload.archive))
    submission = Submission(
        owner=owner,
        name=name,
        digest=upload.digest,
        received_at=received_at,
        dry_run=dry_run,
    )
    session.add(submission)
    session.flush()
    return submission


def _chosen_name(
    session: Session, settings: Settings, owner: Owner, own: str, replaces: str | None
) -> str:
    if replaces is None:
        return own
    names = bot_names(session, settings, owner)
    known = {owners.name_key(name): name for name in names}
    name = known.get(owners.name_key(replaces or own))
    if replaces and name is None:
        theirs = f"Choose one of: {', '.join(names)}." if names else "This would be the first."
        raise BadInput(f"{owner.name} has no bot called {replaces} to replace. {theirs}")
    if name and not replaces:
        raise Failed(
            f"This upload is called {name}, as one of your bots is. Choose that bot, or give the "
            'new one another name, with a line in its bot.toml like: name = "another"'
        )
    if names and not replaces and settings.bots_per_owner == 1:
        raise Failed(f"Each owner has one bot here, so an upload can only replace {names[0]}.")
    return name or own


def bot_names(session: Session, settings: Settings, owner: Owner) -> list[str]:
    """Of the bots that an upload can replace, which include new ones that are not checked yet."""
    rows: list[Bot | Submission] = [*owner.bots, *undecided(session, owner)]
    names: dict[str, str] = {}
    for row in rows:
        name = (owners.bot_for(owner, row.name, settings) or row).name
        names.setdefault(owners.name_key(name), name)
    return list(names.values())


def undecided(session: Session, owner: Owner) -> Sequence[Submission]:
    """Oldest first, without dry runs."""
    query = select(Submission).filter_by(owner_id=owner.id, dry_run=False)
    query = query.where(Submission.status.in_(UNDECIDED))
    return session.scalars(query.order_by(Submission.id)).all()


def require_room_in_queue(session: Session, owner_id: int) -> None:
    theirs = Submission.status.in_(PENDING) & (Submission.owner_id == owner_id)
    if (session.scalar(select(func.count()).where(theirs)) or 0) >= MAX_WAITING:
        raise LimitReached(f"{MAX_WAITING} of your submissions are waiting to be checked.", 60)


def latest(session: Session, owner: Owner, **only: bool) -> Submission | None:
    query = select(Submission).filter_by(owner_id=owner.id, **only)
    return session.scalar(query.order_by(Submission.id.desc()).limit(1))


def waiting(session: Session) -> list[int]:
    """Oldest first. This includes submissions whose check was interrupted."""
    query = select(Submission.id).where(Submission.status.in_(PENDING)).order_by(Submission.id)
    return list(session.scalars(query))


def place_in_queue(session: Session, submission: Submission) -> int:
    """Counted from 1."""
    ahead = (Submission.status == Status.QUEUED) & (Submission.id < submission.id)
    return 1 + (session.scalar(select(func.count()).where(ahead)) or 0)


def examine(
    ladder: Ladder, submission_id: int, should_stop: Callable[[], bool]
) -> Submission | None:
    """Build and check a submission, and store the verdict, or the packages that it waits for.

    Returns None if another process took it, or if its owner was deleted meanwhile. After a
    HostFault or Stopped, the submission is still in the queue.
    """
    with ladder.naming_full_disks():
        lock = ladder.try_lock(f"submission-{submission_id}")
        if lock is None:
            return None
        try:
            done = _examine(ladder, submission_id, should_stop)
            Path(lock.lock_file).unlink(missing_ok=True)
            return done
        finally:
            lock.release()


def _examine(
    ladder: Ladder, submission_id: int, should_stop: Callable[[], bool]
) -> Submission | None:
    with ladder.writing() as session:
        submission = session.get_one(Submission, submission_id)
        if submission.status not in PENDING:
            return None
        submission.status, submission.log = Status.CHECKING, ""
    digest, passed, wait = submission.digest, False, None
    try:
        if not (passed := _check(ladder, submission, should_stop)):
            ladder.check_room()  # A full disk may be why it failed.
    except MustWait as packages:
        wait = packages
    except Exception:
        with ladder.reading() as session:  # A deletion takes the bot's files from under it.
            if not session.get_one(Owner, submission.owner_id).deleted:
                raise
    with ladder.writing() as session:
        submission = session.get_one(Submission, submission_id)
        if wait and not submission.owner.deleted:
            _start_waiting(session, submission, wait)
        elif not submission.owner.deleted:
            _give_verdict(session, ladder.settings, submission, passed)
        unwanted = drop_source_if_unused(session, digest)
        if wait:  # Its next build may turn out differently, once it has the packages.
            unwanted = not session.scalar(select(exists().where(Version.digest == digest)))
    if unwanted:
        with suppress(OSError):  # The verdict stands, and the build is pruned later.
            LadderBuilds(ladder).discard(digest)
    return None if submission.owner.deleted else submission


def _check(ladder: Ladder, submission: Submission, should_stop: Callable[[], bool]) -> bool:
    def write(line: str) -> None:
        with ladder.writing() as session:
            stored = session.get_one(Submission, submission.id)
            if not stored.owner.deleted:
                stored.log += f"{printable(line)}\n"

    def build(program: Program) -> Program:
        if program.build:
            write(f"Building: {program.build}")
        log = Log()
        ready = LadderBuilds(ladder).build(program, should_stop, log)
        if log.written:
            write(log.tail(20))
        return ready

    def find() -> Program:
        return stored_program(ladder, submission.digest, submission.name)

    settings, passed = ladder.settings, False
    check = Check(find, build, settings.game_settings, settings.limits.memory_mb, should_stop)
    needs = Needs(ladder, submission, should_stop, write)
    if refusal := needs.before_check():
        write(str(refusal))
        return False
    for step in check.steps():
        passed = step.outcome != "failed"
        refusal = None if passed else needs.explain(step)
        write(str(step))
        if refusal:
            write(str(refusal))
    return passed


def _start_waiting(session: Session, submission: Submission, wait: MustWait) -> None:
    submission.status, submission.approved = Status.WAITING, False
    submission.awaited, submission.stamp = as_stored(wait.packages), wait.stamp
    submission.download = wait.failure
    submission.log += f"{wait.verdict}\n"
    alike = {"owner_id": submission.owner_id, "dry_run": submission.dry_run}
    theirs = select(Submission).filter_by(status=Status.WAITING, **alike)
    for old in session.scalars(theirs.order_by(Submission.id.desc())).all()[MAX_WAITING:]:
        reject_waiting(session, old, f"Dropped, because {MAX_WAITING} newer ones are waiting.")


def reject_waiting(session: Session, submission: Submission, why: str) -> None:
    _close(submission, Status.REJECTED, f"{why} {lineup.still_playing(submission.owner)}")
    drop_source_if_unused(session, submission.digest)


def _close(submission: Submission, status: Status, verdict: str) -> None:
    submission.status, submission.log = status, f"{submission.log}{printable(verdict)}\n"
    submission.awaited, submission.approved, submission.download = None, False, ""


def _give_verdict(
    session: Session, settings: Settings, submission: Submission, passed: bool
) -> None:
    owner = submission.owner
    closed = deadlines.why_closed(session, settings, owner, now())
    bot = owners.bot_for(owner, submission.name, settings)
    try:
        if not passed:
            raise Failed("It did not pass the check.")
        _refuse_benched_code(session, submission, bot)
        if submission.dry_run:
            verdict = "It would be accepted. This was a dry run, so nothing has changed."
            out = lineup.describe_bot(bot) if bot and bot.disqualified else None
            if why := closed or lineup.why_no_room(owner, bot, settings) or out:
                verdict = f"It passed the check. This was a dry run, so it is not entered. {why}"
        else:
            verdict = _enter(session, settings, submission)
        _close(submission, Status.ACCEPTED, verdict)
    except Failed as refusal:
        advice = lineup.advice(bot, closed) if bot and bot.active else ""
        verdict = f"{refusal} {lineup.still_playing(owner)} {advice}"
        _close(submission, Status.REJECTED, verdict.strip())


def _refuse_benched_code(session: Session, submission: Submission, replaced: Bot | None) -> None:
    """It would take the place of a version that works, and be benched again."""
    for version in (version for bot in submission.owner.bots for version in bot.versions):
        if version.benched and (
            version.digest == submission.digest
            or (version.bot is replaced and _is_same_script(session, submission, version))
        ):
            # `still_playing` gives the reason for an active version.
            why = "" if version.active else f" {lineup.why_benched(version)}"
            raise Failed(f"This is the code of {lineup.name_of(version)} again, unchanged.{why}")


def _is_same_script(session: Session, submission: Submission, version: Version) -> bool:
    def script(digest: str) -> bytes | None:
        return lone_script(session.get_one(Source, digest).archive)

    return (new := script(submission.digest)) is not None and new == script(version.digest)


def _enter(session: Session, settings: Settings, submission: Submission) -> str:
    owner, received_at = submission.owner, submission.received_at
    bot = owners.bot_to_replace(owner, submission.name, settings)
    beside = [other.name for other in owner.bots if other.active] if bot is None else []
    if bot is None:
        session.add(bot := Bot(owner=owner, name=submission.name, chosen_at=received_at))
    language = _language(session.get_one(Source, submission.digest).archive)
    version = owners.version_with(bot, submission.digest, language, received_at)
    session.flush()
    submission.version_id = version.id
    if lineup.is_overruled(submission, bot):
        if playing := lineup.playing_version(bot):
            then = f"Version {playing.number} plays, because that was chosen later."
        else:
            then = f"No version plays. A later choice holds, and {lineup.describe_bot(bot)}"
        return f"Accepted as {lineup.name_of(version)}. {then}"
    if owners.bot_called(owner, submission.name) in (None, bot):
        bot.name = submission.name
    name = lineup.name_of(version)
    owners.activate(bot, version, received_at)
    if not lineup.plays(version):
        return f"Accepted as {name}, but it does not play. {lineup.describe(version)}"
    new = f" It is a new bot, and does not replace {' or '.join(beside)}." if beside else ""
    return f"Accepted. {name} plays from now on.{new}"


def drop_source_if_unused(session: Session, digest: str) -> bool:
    awaited = exists().where(Submission.digest == digest, Submission.status.in_(UNDECIDED))
    if session.scalar(select(exists().where(Version.digest == digest) | awaited)):
        return False
    session.execute(delete(Source).where(Source.digest == digest))
    return True


def _language(archive: bytes) -> str:
    suffixes = (Path(name).suffix.lower() for name in file_names(archive))
    counts = Counter(_LANGUAGES[suffix] for suffix in suffixes if suffix in _LANGUAGES)
    return counts.most_common(1)[0][0] if counts else "other"
