"""The contest as a whole: its terms, its standings and its health."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.build.dependencies.missing import approved_python
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.sandbox.inventory import Available
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.ladder.db.models import Owner, Practice, SetAside
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.results.standings import Row, games_stored
from ryzykanci_referee.ladder.views.bots import Results
from ryzykanci_referee.ladder.views.finals import Phase, phase_of


class Contest(BaseModel):
    title: str
    phase: Phase
    deadline: datetime | None = Field(description="Your deadline, including any extension.")
    extended: bool = Field(description="Whether you may submit now because of an extension.")
    closed: str | None = Field(description="Why you may not submit now. Null if you may.")
    frozen: bool
    games: int
    seats: int
    move_ms: int
    reserve_ms: int
    bots_per_owner: int
    rating: str
    sandbox: bool
    limits: Limits
    toolchains: dict[str, str] | None = Field(description="Versions. Null if they are not known.")
    packages: dict[str, str] | None = Field(description="Python packages, apart from the SDK.")
    approved: list[str] = Field(description="More of them, for a bot whose requirements name them.")


class Standing(Results):
    rank: int
    bot_id: int
    name: str
    owner_id: int | None
    owner: str | None = Field(description="Null for a yardstick.")
    version: int
    language: str
    level_with_above: bool = Field(description="Too close to the bot above to tell them apart.")
    benched: bool
    best_place: int | None = Field(None, description="In the finals, with 95% confidence.")
    worst_place: int | None = None


def get_contest(
    session: Session, ladder: Ladder, available: Available | None, user: User | None
) -> Contest:
    settings, owner = ladder.settings, session.get(Owner, user.owner_id) if user else None
    copied = ("title", "seats", "move_ms", "reserve_ms", "bots_per_owner", "rating", "limits")
    deadline = deadlines.deadline_of(session, owner, settings)
    closed = deadlines.why_closed(session, settings, owner, now())
    return Contest(
        **{key: getattr(settings, key) for key in copied},
        deadline=deadline,
        extended=bool(owner and deadline and not closed and deadline == owner.extension),
        closed=closed,
        phase=phase_of(session, settings),
        frozen=deadlines.is_frozen(session),
        games=games_stored(session),
        sandbox=ladder.sandboxed,
        toolchains=available.toolchains if available else None,
        packages=available.packages if available else None,
        approved=["==".join(pair) for pair in approved_python()],
    )


def standings_of(rows: Sequence[Row]) -> list[Standing]:
    return [
        Standing.model_validate(
            row.as_json()
            | {
                "bot_id": row.version.bot_id,
                "owner_id": row.version.bot.owner_id,
                "benched": bool(row.benched),
                "level_with_above": above is not None
                and not row.standing.rating.apart_from(above.standing.rating),
            }
        )
        for above, row in zip([None, *rows], rows, strict=False)
    ]


def database_works(ladder: Ladder) -> bool:
    try:
        with ladder.reading() as session:
            games_stored(session)
    except (DBAPIError, HostFault):
        return False
    return True


def matches_set_aside(session: Session) -> int:
    return session.scalar(select(func.count(SetAside.id))) or 0


def practice_waiting(session: Session) -> int:
    return session.scalar(select(func.count()).where(Practice.waiting)) or 0
