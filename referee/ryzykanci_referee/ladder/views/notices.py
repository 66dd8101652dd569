"""What an admin should know before the finals are started or resumed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Finals, Status, StoredMatch, Submission
from ryzykanci_referee.ladder.play.finals_schedule import finalists
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import some_of


def after_rulings(session: Session) -> list[str]:
    """A team can answer a ruling with the same code under another name."""
    notices = []
    for version in finalists(session):
        ruled = [
            bot.label if bot.disqualified else f"{bot.label} version {other.number}"
            for bot in (version.bot.owner.bots if version.bot.owner else ())
            for other in bot.versions
            if bot.disqualified or other.benched_by_admin
        ]
        if ruled:
            notices.append(
                f"{version.bot.label} version {version.number} plays, although you benched or "
                f"disqualified {some_of(list(dict.fromkeys(ruled)))}."
            )
    return notices


def waiting_for_packages(session: Session) -> list[str]:
    """One notice, or none."""
    waiting = select(Submission).filter_by(status=Status.WAITING, dry_run=False)
    names = [
        f"{row.owner.name}/{row.name}" for row in session.scalars(waiting.order_by(Submission.id))
    ]
    notice = (
        "These were submitted in time, but wait for packages: {}. Until you approve them, on the "
        "admin page or with `ladder approve`, they are not in the finals or the grades."
    )
    return [notice.format(some_of(list(dict.fromkeys(names))))] if names else []


def before_finals(session: Session) -> list[str]:
    return waiting_for_packages(session) + after_rulings(session)


def before_resuming(session: Session, settings: Settings, run: Finals) -> list[str]:
    """Empty for a run that is not stored yet."""
    notices = [changed] if (changed := changed_bots(session, run)) else []
    latest = select(StoredMatch).filter_by(finals_id=run.id or 0).order_by(StoredMatch.id.desc())
    if match := session.scalar(latest.limit(1)):
        then = match.conditions.settings
        if (then["move_ms"], then["reserve_ms"]) != (settings.move_ms, settings.reserve_ms):
            notices.append(
                f"The clock has changed since {run.name} was played with {then['move_ms']:,} ms "
                f"and a reserve of {then['reserve_ms']:,} ms. "
                "If it is resumed, it uses the new one."
            )
    if run.finished_at:
        notices.append(f"{run.name} is finished. If it is resumed, more rounds change its results.")
    return notices


def changed_bots(session: Session, run: Finals) -> str:
    """How a new run would differ from this one. Empty if it would not."""
    old = {e.version.bot: e.version for e in run.entries if not e.version.bot.disqualified}
    new = {version.bot: version for version in finalists(session)}
    changes = []
    for bot in old | new:
        if bot not in old:
            changes.append(f"{bot.label} is not in this run")
        elif bot not in new:
            changes.append(f"{bot.label} is in this run, but no longer plays")
        elif old[bot] is not new[bot]:
            versions = f"version {old[bot].number} in this run, but {new[bot].number} now"
            changes.append(f"{bot.label} has {versions}")
    more = f", and {len(changes) - 5} more" if len(changes) > 5 else ""
    notice = f"Bots have changed since {run.name} began: {'; '.join(changes[:5])}{more}."
    return f"{notice} If it is resumed, the old versions play." if changes else ""
