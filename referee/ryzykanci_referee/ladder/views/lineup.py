"""What an owner has on the ladder now, and what is on its way there."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.models import Bot, Status
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines, lineup, owners
from ryzykanci_referee.ladder.people.lineup import State
from ryzykanci_referee.ladder.settings import Settings


class VersionChoice(BaseModel):
    version_id: int = Field(description="Send it to PUT /bots/{bot_id}/active.")
    version: int


class BotStatus(BaseModel):
    bot_id: int
    name: str
    state: State
    version: int | None = Field(description="The active one, which may be benched.")
    summary: str = Field(description="Whether it plays, why not, and what you can do.")
    go_back_to: VersionChoice | None = Field(
        description="If it does not play, a version that would, and that you may choose now."
    )

    @classmethod
    def of(cls, bot: Bot, closed: str | None, no_room: str | None) -> "BotStatus":
        back = None if closed or no_room else lineup.way_back(bot)
        return cls(
            bot_id=bot.id,
            name=bot.name,
            state=lineup.bot_state(bot),
            version=bot.active.number if bot.active else None,
            summary=f"{lineup.describe_bot(bot)} {lineup.advice(bot, closed, no_room)}".strip(),
            go_back_to=VersionChoice(version_id=back.id, version=back.number) if back else None,
        )


class SubmissionStatus(BaseModel):
    submission_id: int
    status: Status
    summary: str


class Lineup(BaseModel):
    bots: list[BotStatus]
    submissions: list[SubmissionStatus] = Field(
        description="Those without a verdict, and the latest if it was rejected. No dry runs."
    )
    names: list[str] = Field(description="What a submission may give as `replaces`.")
    may_add: bool = Field(description="Whether you have room for another bot.")
    closed: str | None = Field(description="Why you may not change your bots now. Null if you may.")


def get_lineup(session: Session, settings: Settings, owner_id: int) -> Lineup:
    owner = owners.get_owner(session, owner_id)
    closed = deadlines.why_closed(session, settings, owner, now())
    rows = [*submissions.undecided(session, owner)]
    latest = submissions.latest(session, owner, dry_run=False)
    if latest and latest.status == Status.REJECTED:
        rows.append(latest)
    names = submissions.bot_names(session, settings, owner)
    return Lineup(
        bots=[
            BotStatus.of(bot, closed, lineup.why_no_room(owner, bot, settings))
            for bot in owner.bots
        ],
        submissions=[
            SubmissionStatus(
                submission_id=row.id,
                status=Status(row.status),
                summary=lineup.describe_submission(
                    row, owners.bot_for(owner, row.name, settings), settings
                ),
            )
            for row in rows
        ],
        names=names,
        may_add=not names or owners.may_add_bot(owner, settings),
        closed=closed,
    )
