"""Whether a version is better than an earlier one, and where it lost most."""

from statistics import NormalDist
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import (
    Kind,
    Review,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Version,
)
from ryzykanci_referee.ladder.people.owners import find_version, get_version
from ryzykanci_referee.ladder.results.comparison import STANDARD, Paired, compare
from ryzykanci_referee.rating.sequential import Verdict
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.wording import difference_words
from ryzykanci_referee.text import counted

LOSSES, LOSSES_AMONG = 5, 1000


class Difference(BaseModel):
    """By deals, it is in the share of games finished ahead of an opponent. By ratings, in skill."""

    mean: float = Field(description="This version's figure minus the baseline's.")
    low: float
    high: float
    confidence: float = Field(description="Of the interval from `low` to `high`.")


class Comparison(BaseModel):
    version: int
    baseline: int
    baseline_id: int
    verdict: Verdict
    by: Literal["deals", "ratings"] = Field(description="Ratings decide only if deals do not.")
    deals: int = Field(description="Of each version, against opponents that both have met.")
    difference: Difference | None = Field(description="Null if there is nothing to compare.")
    growing: bool = Field(description="Whether the ladder's next games can add to `deals`.")
    summary: str = Field(description="The verdict as a sentence.")
    evidence: str = Field(description="The figures as sentences.")


class Loss(BaseModel):
    game_id: int
    seat: int
    place: int
    score: int
    behind: int = Field(description="Points behind the best score.")
    reviewed: bool


def baseline_of(version: Version, number: int | None = None) -> Version | None:
    """Without a number: the latest earlier version, preferring one that has played."""
    if number is None:
        earlier = version.bot.versions[: version.number - 1]
        return max(earlier, key=lambda other: (other.games > 0, other.number), default=None)
    if number == version.number:
        raise BadInput(f"Version {number} cannot be compared with itself.")
    return find_version(version.bot, number)


def comparison_of(session: Session, new: Version, old: Version) -> Comparison:
    compared = compare(session, new, old)
    test, growing = compared.paired.test, compared.growing
    by_ratings = test.verdict is Verdict.UNDECIDED and compared.by_ratings is not Verdict.UNDECIDED
    verdict = compared.by_ratings if by_ratings else test.verdict
    difference, evidence = (
        _by_ratings(new, old) if by_ratings else _by_deals(compared.paired, growing, new, old)
    )
    return Comparison(
        version=new.number,
        baseline=old.number,
        baseline_id=old.id,
        verdict=verdict,
        by="ratings" if by_ratings else "deals",
        deals=test.deals,
        difference=difference,
        growing=growing,
        summary=_summary(verdict, growing, new.number, old.number),
        evidence=evidence,
    )


def _summary(verdict: Verdict, growing: bool, new: int, old: int) -> str:
    if verdict is Verdict.UNDECIDED:
        opening = "It is too early to tell" if growing else "The ladder's games do not show"
        return f"{opening} whether version {new} is better than version {old}."
    if verdict is Verdict.EQUAL:
        margin = f"{100 * STANDARD.margin:g} percentage points"
        return f"Version {new} is about as good as version {old}, to within {margin}."
    return f"Version {new} is {verdict} than version {old}."


def _by_deals(
    paired: Paired, growing: bool, new: Version, old: Version
) -> tuple[Difference | None, str]:
    test = paired.test
    if idle := next((version for version in (old, new) if not version.games), None):
        return None, f"Version {idle.number} has played no ladder games."
    if not test.deals:
        return None, "They have not met the same opponent with the same table size, clock and deck."
    text = (
        f"In {counted(test.deals, 'deal')} each against the same opponents, version {new.number} "
        f"finished ahead of an opponent {paired.new_ahead:.0%} of the time, compared with "
        f"{abs(paired.new_ahead - test.mean):.0%} for version {old.number}. "
    )
    low, high = test.interval()
    if (low, high) == (-1, 1):
        text += "Those are too few deals for an interval."
    else:
        text += f"The difference is {difference_words(test, By.WINS)}."
    if test.verdict is Verdict.UNDECIDED:
        text += " More games may settle it." if growing else " Waiting will not add to these deals."
    return Difference(mean=test.mean, low=low, high=high, confidence=test.confidence), text


def _by_ratings(new: Version, old: Version) -> tuple[Difference, str]:
    skill = NormalDist(new.mu, new.sigma) - NormalDist(old.mu, old.sigma)
    low, high = skill.inv_cdf(0.025), skill.inv_cdf(0.975)
    text = (
        f"Games against the same opponents do not settle it, but their skills are far apart: "
        f"{new.mu:.1f} for version {new.number}, and {old.mu:.1f} for version {old.number}. "
        f"The difference is {skill.mean:+.1f} (95% interval: {low:+.1f} to {high:+.1f})."
    )
    return Difference(mean=skill.mean, low=low, high=high, confidence=0.95), text


def costliest_losses(session: Session, version_id: int) -> list[Loss]:
    """Among its latest ladder games. Forfeits are left out, since random moves finish those."""
    own = (
        select(StoredSeat.__table__)
        .join(StoredGame, StoredGame.id == StoredSeat.game_id)
        .join(StoredMatch, StoredMatch.id == StoredGame.match_id)
        .where(StoredSeat.version_id == get_version(session, version_id).id)
        .where(StoredMatch.kind == Kind.LADDER)
        .order_by(StoredSeat.game_id.desc())
        .limit(LOSSES_AMONG)
        .subquery()
    )
    best = select(func.max(StoredSeat.score)).where(
        StoredSeat.game_id == own.c.game_id, StoredSeat.fault.is_(None)
    )
    behind = (best.scalar_subquery() - own.c.score).label("behind")
    done = select(Review.id).where(Review.game_id == own.c.game_id, Review.result.is_not(None))
    query = select(own, behind, done.exists().label("reviewed"))
    query = query.where(~own.c.won, own.c.fault.is_(None))
    rows = session.execute(query.order_by(behind.desc(), own.c.game_id.desc()).limit(LOSSES))
    return [Loss.model_validate(row._asdict()) for row in rows]
