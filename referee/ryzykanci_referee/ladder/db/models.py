"""What a ladder stores. Any change here needs a migration."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from ryzykanci_referee.rating.skill import Rating


class Moment(TypeDecorator[datetime]):
    """Stored in UTC, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {datetime: Moment, str: Text, float: Double, dict[str, Any]: JSON}  # noqa: RUF012


class Status(StrEnum):
    QUEUED = "queued"
    CHECKING = "checking"
    WAITING = "waiting"
    """For packages that the server lacks."""
    ACCEPTED = "accepted"
    REJECTED = "rejected"


PENDING = (Status.QUEUED, Status.CHECKING)
UNDECIDED = (*PENDING, Status.WAITING)


class Kind(StrEnum):
    """The kind of a match."""

    LADDER = "ladder"
    FINALS = "finals"
    YARDSTICKS = "yardsticks"
    """Part of the finals, but unrated: one entrant against the yardsticks."""
    PRACTICE = "practice"


class Fact(Base):
    """A named value for the whole ladder, such as its rating system."""

    __tablename__ = "facts"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Any] = mapped_column(JSON)


class Owner(Base):
    __tablename__ = "owners"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    """The name without its letter case."""
    extension: Mapped[datetime | None]
    """A deadline of their own."""
    team: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """Named by a class list, and not after an account."""
    deleted: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """Only their results are left, since other ratings depend on them."""

    bots: Mapped[list["Bot"]] = relationship(back_populates="owner", order_by="Bot.id")
    accounts: Mapped[list["Account"]] = relationship(back_populates="owner", order_by="Account.id")


class Account(Base):
    """A person on the site. A team's members share one owner."""

    __tablename__ = "accounts"
    __table_args__ = ({"sqlite_autoincrement": True},)  # A deleted one's id is never used again.
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("owners.id"), index=True)
    nickname: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    """The nickname without its letter case."""
    password: Mapped[str | None]
    """Its Argon2 hash. None until a sign-in link has been used."""
    admin: Mapped[bool] = mapped_column(default=False)
    blocked: Mapped[bool] = mapped_column(default=False)
    name: Mapped[str] = mapped_column(default="")
    """This and the next two come from a class list, and are for admins alone."""
    email: Mapped[str] = mapped_column(default="")
    student_id: Mapped[str] = mapped_column(default="")
    uses_school: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """Whether they have signed in with the school's account."""
    taken_out: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """They left the course. They are blocked too, and have no row in the grades."""
    deletion_asked_at: Mapped[datetime | None]

    owner: Mapped[Owner] = relationship(back_populates="accounts", lazy="joined", innerjoin=True)

    @property
    def called(self) -> str:
        """For admins."""
        return self.name or self.nickname

    @property
    def listed(self) -> bool:
        """Whether a class list or an admin has said who this is."""
        return bool(self.name or self.email or self.student_id)

    @property
    def joined(self) -> bool:
        """Whether they have a way to sign in, other than a link."""
        return self.password is not None or self.uses_school


class Purpose(StrEnum):
    """What a token is for."""

    SESSION = "session"
    API = "api"
    LINK = "link"
    """Sets an account's password, once."""
    INVITATION = "invitation"
    FIRST_ADMIN = "first admin"


class Token(Base):
    """A secret that was handed out. Only its hash is kept."""

    __tablename__ = "tokens"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    purpose: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"), index=True)
    name: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime | None]
    uses: Mapped[int] = mapped_column(default=1)
    """How many more times an invitation can be used."""

    account: Mapped[Account | None] = relationship(lazy="joined")


class Bot(Base):
    __tablename__ = "bots"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("owners.id"), index=True)
    """A yardstick has none."""
    name: Mapped[str]
    chosen_at: Mapped[datetime]
    """When its owner last said which version plays. An earlier submission cannot undo that."""
    disqualified: Mapped[str | None]
    """Why, if it is. Then none of its versions plays or has a rank."""

    owner: Mapped[Owner | None] = relationship(back_populates="bots", lazy="joined")
    versions: Mapped[list["Version"]] = relationship(
        back_populates="bot", order_by="Version.number"
    )

    @property
    def active(self) -> "Version | None":
        return next((version for version in self.versions if version.active), None)

    @property
    def label(self) -> str:
        return f"{self.owner.name}/{self.name}" if self.owner else self.name


class Source(Base):
    __tablename__ = "sources"
    digest: Mapped[str] = mapped_column(primary_key=True)
    archive: Mapped[bytes] = mapped_column(deferred=True)
    pins: Mapped[str] = mapped_column(server_default="", default="")
    """Its own Python packages, like "numpy==2.2.0 six==1.17.0"."""
    locks: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    """The lock files that its first sandboxed build wrote, by name. None until then."""


class Rated:
    """A rating with its totals, updated as games are stored so that standings read no game."""

    mu: Mapped[float] = mapped_column(default=Rating().mu)
    sigma: Mapped[float] = mapped_column(default=Rating().sigma)
    games: Mapped[int] = mapped_column(default=0)
    wins: Mapped[int] = mapped_column(default=0)
    forfeits: Mapped[int] = mapped_column(default=0)
    points: Mapped[int] = mapped_column(BigInteger, default=0)

    @property
    def rating(self) -> Rating:
        return Rating(self.mu, self.sigma)


class Version(Rated, Base):
    """One version of a bot. Its code never changes."""

    __tablename__ = "versions"
    __table_args__ = (UniqueConstraint("bot_id", "number"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    bot_id: Mapped[int] = mapped_column(ForeignKey("bots.id"))
    number: Mapped[int]
    digest: Mapped[str] = mapped_column(ForeignKey("sources.digest"))
    language: Mapped[str]
    received_at: Mapped[datetime]
    active: Mapped[bool] = mapped_column(default=False, index=True)
    benched: Mapped[str | None]
    """Why it is benched, if it is."""
    benched_by_admin: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """Then it is left out of the finals too."""
    bad_matches: Mapped[int] = mapped_column(default=0)
    """How many consecutive matches it forfeited half of."""
    host_faults: Mapped[int] = mapped_column(default=0)
    """How many of its consecutive matches were set aside."""
    build_failures: Mapped[int] = mapped_column(server_default="0", default=0)
    """How many consecutive times it failed to build."""
    last_match: Mapped[int] = mapped_column(default=0)
    seconds_a_game: Mapped[float] = mapped_column(default=0)
    """Its recent thinking time."""

    bot: Mapped[Bot] = relationship(back_populates="versions", lazy="joined", innerjoin=True)

    @property
    def flagged(self) -> bool:
        """Whether it was in several consecutive matches that failed on the host."""
        return self.host_faults >= 2


class Submission(Base):
    __tablename__ = "submissions"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("owners.id"), index=True)
    name: Mapped[str]
    digest: Mapped[str]
    received_at: Mapped[datetime]
    dry_run: Mapped[bool] = mapped_column(default=False)
    status: Mapped[str] = mapped_column(default=Status.QUEUED, index=True)
    log: Mapped[str] = mapped_column(default="")
    version_id: Mapped[int | None] = mapped_column(ForeignKey("versions.id"))
    awaited: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """The packages that it waits for, or waited for. None once it has a verdict."""
    stamp: Mapped[str] = mapped_column(server_default="", default="")
    """Of the server's packages, when those were last found to be missing."""
    approved: Mapped[bool] = mapped_column(server_default=false(), default=False)
    download: Mapped[str] = mapped_column(server_default="", default="")
    """For admins: its progress, or why it failed."""

    owner: Mapped[Owner] = relationship(lazy="joined", innerjoin=True)


class Conditions(Base):
    """The settings that games were played under."""

    __tablename__ = "conditions"
    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    settings: Mapped[dict[str, Any]]


class Finals(Base):
    """One run of the finals."""

    __tablename__ = "finals"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(server_default="", default="")
    trial: Mapped[bool] = mapped_column(server_default=false(), default=False)
    """The grades never come from a trial unless an admin asks for it."""
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    """When it reached its number of games or its time limit."""
    games_each: Mapped[int | None]
    """This and `hours` were last asked for. 0.1.0 did not store them."""
    hours: Mapped[float | None]
    rating: Mapped[str | None]
    """The rating system that it was published in. Until then it follows the ladder's."""
    last_shared_match: Mapped[int] = mapped_column(server_default="0", default=0)
    """0.1.0 counted ladder games too in the results against yardsticks. Its runs keep those."""
    marks: Mapped[dict[str, Any]] = mapped_column(server_default="{}", default=dict)
    """By version id, why it was benched or disqualified at the start, or later by an admin."""
    seats: Mapped[int]
    deals: Mapped[int]
    """For each match."""
    tables: Mapped[dict[str, Any]]
    """Under "rounds", one cycle of the schedule, by the entrants' order."""
    rounds: Mapped[int] = mapped_column(default=0)
    """How many rounds are complete and rated."""

    entries: Mapped[list["Entry"]] = relationship(order_by="Entry.version_id")


class Entry(Rated, Base):
    """A version in the finals."""

    __tablename__ = "entries"
    finals_id: Mapped[int] = mapped_column(ForeignKey("finals.id"), primary_key=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)

    version: Mapped[Version] = relationship(lazy="joined", innerjoin=True)


class StoredMatch(Base):
    __tablename__ = "matches"
    __table_args__ = (UniqueConstraint("finals_id", "round", "table_number"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str | None] = mapped_column(unique=True, index=True)
    """Made when the match is planned, so that it cannot be stored twice. 0.1.0 made none."""
    kind: Mapped[str]
    played_at: Mapped[datetime]
    seats: Mapped[int]
    deals: Mapped[int]
    conditions_id: Mapped[int] = mapped_column(ForeignKey("conditions.id"))
    finals_id: Mapped[int | None] = mapped_column(ForeignKey("finals.id"))
    round: Mapped[int | None]
    """From 1. The matches against the yardsticks are round 0."""
    table_number: Mapped[int | None]

    conditions: Mapped[Conditions] = relationship()


class StoredGame(Base):
    __tablename__ = "games"
    id: Mapped[int] = mapped_column(primary_key=True)
    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), index=True)
    replay: Mapped[bytes] = mapped_column(deferred=True)
    """A Replay message, compressed with zlib."""

    match: Mapped[StoredMatch] = relationship()
    seats: Mapped[list["StoredSeat"]] = relationship(order_by="StoredSeat.seat")


class StoredSeat(Base):
    __tablename__ = "seats"
    __table_args__ = (
        Index(None, "version_id", "game_id"),
        Index(
            "ix_seats_forfeits",
            "version_id",
            "game_id",
            "fault",
            sqlite_where=text("fault IS NOT NULL"),
            postgresql_where=text("fault IS NOT NULL"),
        ),
        {"sqlite_with_rowid": False},
    )
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    seat: Mapped[int] = mapped_column(primary_key=True)
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"))
    place: Mapped[int]
    won: Mapped[bool]
    score: Mapped[int]
    fault: Mapped[int | None]


class RatingPoint(Base):
    """A version's rating after a match."""

    __tablename__ = "rating_history"
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    mu: Mapped[float]
    sigma: Mapped[float]
    games: Mapped[int]


class StoredTotals(Base):
    """Sums over a version's ladder games, updated as they are stored. See totals.py."""

    __tablename__ = "totals"
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    sums: Mapped[dict[str, Any]]


class Practice(Base):
    """An unrated match that was asked for on the site."""

    __tablename__ = "practice"
    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("owners.id"), index=True)
    asked_at: Mapped[datetime]
    versions: Mapped[list[int]] = mapped_column(JSON)
    """The owner's first."""
    deals: Mapped[int]
    waiting: Mapped[bool] = mapped_column(default=True, index=True)
    match_id: Mapped[int | None] = mapped_column(ForeignKey("matches.id"))
    """Stays None if the host could not play the match."""


class Review(Base):
    """`expert`'s review of a game, asked for on the site. The ids give the queue's order."""

    __tablename__ = "reviews"
    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id", ondelete="CASCADE"), unique=True)
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    """Who asked. It is kept only while the review waits."""
    asked_at: Mapped[datetime]
    waiting: Mapped[bool] = mapped_column(default=True, index=True)
    tries: Mapped[int] = mapped_column(default=0)
    failed: Mapped[bool] = mapped_column(default=False)
    result: Mapped[bytes | None] = mapped_column(deferred=True)
    """A GameReview's JSON, compressed with zlib. It holds no names or notes."""


class StoredLog(Base):
    """What a version printed in a match, and why it forfeited. See `storing.LOGS_KEPT`."""

    __tablename__ = "logs"
    version_id: Mapped[int] = mapped_column(ForeignKey("versions.id"), primary_key=True)
    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), primary_key=True)
    forfeits: Mapped[int]
    text: Mapped[bytes]
    """Compressed with zlib."""


class SetAside(Base):
    """A match that the host failed three times."""

    __tablename__ = "set_aside"
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    versions: Mapped[dict[str, Any]]
    """Their labels, by id."""
    cause: Mapped[str]


class Action(Base):
    """Something that an admin did."""

    __tablename__ = "actions"
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    admin_id: Mapped[int | None]
    admin: Mapped[str]
    """Their nickname at the time."""
    what: Mapped[str]
    """It names nobody."""
    detail: Mapped[str]
    """It is erased with the account or the owner that it is about."""
    account_id: Mapped[int | None]
    owner_id: Mapped[int | None]
