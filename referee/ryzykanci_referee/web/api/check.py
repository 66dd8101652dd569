"""What `ryzykanci check --server` needs to test a bot as this ladder would."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ryzykanci_referee.bots.build.dependencies.missing import Stock, python_stock, stock
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.web.site import CACHE_SECONDS, TheSite

router = APIRouter(tags=["contest"])


class CheckSettings(BaseModel):
    move_ms: int
    reserve_ms: int
    cards: list[int] = Field(description="The deck, as numbers of the protocol's `Card`.")
    sandbox: bool
    limits: Limits
    toolchains: list[str] | None = Field(description="Null if they are not known.")
    importable: list[str] = Field(description="Python packages that a bot gets without asking.")
    stock: Stock = Field(
        description="For each registry, the versions of the packages that need no approval. "
        "`markers` describes the server's Python."
    )


@router.get("/check-settings")
def get_check_settings(site: TheSite) -> CheckSettings:
    """The clock, deck, limits and packages with which an upload is checked."""
    settings, sandboxed, available = (
        site.ladder.settings,
        site.ladder.sandboxed,
        site.service.available,
    )
    packages, importable = site.cache.get(
        "stock", CACHE_SECONDS, lambda: (stock(sandboxed), sorted(python_stock(sandboxed)))
    )
    return CheckSettings(
        move_ms=settings.move_ms,
        reserve_ms=settings.reserve_ms,
        cards=list(settings.game_settings.cards),
        sandbox=sandboxed,
        limits=settings.limits,
        toolchains=list(available.toolchains) if available else None,
        importable=importable,
        stock=packages,
    )
