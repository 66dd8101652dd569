"""Which version plays, and why the others do not. Pages, the API and commands all ask here.

The sentences hold the reasons for rulings, so they are for a bot's owner and the admins.
"""

from enum import StrEnum

from ryzykanci_referee.ladder.db.models import Bot, Owner, Status, Submission, Version
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import counted, one_line


class State(StrEnum):
    PLAYING = "playing"
    BENCHED = "benched"
    DISQUALIFIED = "disqualified"
    WITHDRAWN = "withdrawn"
    REPLACED = "replaced"
    """Another version of the bot is the active one."""


def state_of(version: Version) -> State:
    if version.bot.disqualified:
        return State.DISQUALIFIED
    if version.benched:
        return State.BENCHED
    if version.active:
        return State.PLAYING
    return State.REPLACED if version.bot.active else State.WITHDRAWN


def bot_state(bot: Bot) -> State:
    if bot.active:
        return state_of(bot.active)
    return State.DISQUALIFIED if bot.disqualified else State.WITHDRAWN


def plays(version: Version) -> bool:
    return state_of(version) is State.PLAYING


def playing_version(bot: Bot) -> Version | None:
    return bot.active if bot_state(bot) is State.PLAYING else None


def is_finalist(version: Version) -> bool:
    """Whether new finals would have it. One that the ladder benched is in them too."""
    return version.active and not (version.bot.disqualified or version.benched_by_admin)


def why_no_room(owner: Owner, bot: Bot | None, settings: Settings) -> str | None:
    """Why this bot cannot join the owner's others on the ladder. None stands for a new bot."""
    others = [other.name for other in owner.bots if other.active]
    if len(others) < settings.bots_per_owner or (bot and bot.active):
        return None
    return (
        f"{owner.name} has {counted(len(others), 'bot')} on the ladder ({', '.join(others)}), "
        "which is the limit. Replace one of those, or withdraw one."
    )


def way_back(bot: Bot) -> Version | None:
    """The version to choose so that the bot plays again, if it does not and there is one."""
    if bot_state(bot) not in (State.BENCHED, State.WITHDRAWN):
        return None
    usable = (version for version in bot.versions if not version.benched)
    return max(usable, key=lambda version: (not version.bad_matches, version.number), default=None)


def name_of(version: Version) -> str:
    return f"{version.bot.name} version {version.number}"


def describe(version: Version) -> str:
    state, active = state_of(version), version.bot.active
    if state is State.PLAYING:
        return f"{name_of(version)} plays."
    if state is State.BENCHED:
        return why_benched(version)
    if state is State.REPLACED and active:
        return f"{name_of(version)} is replaced by version {active.number}."
    return describe_bot(version.bot)


def describe_bot(bot: Bot) -> str:
    if bot.disqualified:
        return f"{bot.name} is disqualified: {_sentence(bot.disqualified)}"
    return describe(bot.active) if bot.active else f"{bot.name} is withdrawn."


def why_benched(version: Version) -> str:
    by = "organiser" if version.benched_by_admin else "ladder"
    return f"{name_of(version)} is benched by the {by}: {_sentence(version.benched or '')}"


def advice(bot: Bot, closed: str | None, no_room: str | None = None) -> str:
    """What its owner can do about a bot that does not play. `closed` is why they cannot submit."""
    state, back = bot_state(bot), way_back(bot)
    if state not in (State.BENCHED, State.WITHDRAWN):
        return ""
    if closed:
        in_finals = bot.active and is_finalist(bot.active)
        finals = "It is still in" if in_finals else "It is left out of"
        return f"{finals} any new finals. Only the organiser can change its version now."
    if no_room:
        return no_room
    if state is State.WITHDRAWN and back:
        return f"You can bring back version {back.number}."
    return "Submit a fixed version" + (f", or go back to version {back.number}." if back else ".")


def still_playing(owner: Owner) -> str:
    """With the reason for each bot that is on the ladder and does not play."""
    playing = [name_of(version) for bot in owner.bots if (version := playing_version(bot))]
    out = [describe_bot(bot) for bot in owner.bots if bot.active and not playing_version(bot)]
    return " ".join([f"Still playing: {', '.join(playing) or 'nothing'}.", *out])


def is_overruled(submission: Submission, bot: Bot) -> bool:
    """Whether the bot's version was chosen after the submission was received."""
    return submission.received_at < bot.chosen_at


def describe_submission(submission: Submission, bot: Bot | None, settings: Settings) -> str:
    """One that was not accepted, or not yet. `bot` is the one that it would replace."""
    name = f"Submission {submission.id}, {submission.name},"
    if submission.status == Status.REJECTED:
        return f"{name} was rejected, and changed nothing."
    now = {
        Status.QUEUED: "is in the queue",
        Status.CHECKING: "is being checked",
        Status.WAITING: "waits for packages that the server lacks",
    }[Status(submission.status)]
    if no_room := why_no_room(submission.owner, bot, settings):
        return f"{name} {now}. It will be rejected unless there is room for it. {no_room}"
    if bot is None:
        then = "it plays as a new bot"
    elif bot.disqualified:
        then = f"it still does not play, because {bot.name} is disqualified"
    elif is_overruled(submission, bot):
        then = f"it is kept but does not play, because of a later choice for {bot.name}"
    else:
        then = f"it plays as the next version of {bot.name}"
    return f"{name} {now}. If it passes, {then}."


def _sentence(reason: str) -> str:
    reason = one_line(reason)
    return reason if reason.endswith((".", "!", "?")) else f"{reason}."
