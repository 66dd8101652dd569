"""A contest site's clock, deck, limits and packages, for `check --server`."""

from dataclasses import fields

from ryzykanci import Card
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.check.upload.terms import Terms
from ryzykanci_referee.cli.api_client import NotFound, Server, saved_token
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings


def fetch_terms(server: Server) -> tuple[GameSettings, Terms]:
    if token := saved_token(server):
        server.use(token)
    try:
        try:
            theirs = server.get("/check-settings")
        except NotFound:
            raise Failed(_too_old(server)) from None
        limits = {f.name: int(theirs["limits"].get(f.name, f.default)) for f in fields(Limits)}
        clock = Clock(int(theirs["move_ms"]), int(theirs["reserve_ms"]))
        return GameSettings(clock, tuple(map(Card, theirs["cards"]))), Terms(
            Limits(**limits),
            theirs["sandbox"],
            theirs["stock"],
            tuple(theirs["importable"]),
            tuple(theirs["toolchains"] or ()),
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Failed(
            f"{server.address} does not look like a contest site. Check the address."
        ) from None


def _too_old(server: Server) -> str:
    try:
        contest = server.get("/contest")
    except NotFound:
        return f"{server.address} does not look like a contest site. Check the address."
    return (
        f"{server.address} runs an older Ryzykanci, which cannot send its deck and packages. "
        f"For its clock and memory, replace --server with: --move-ms {contest['move_ms']} "
        f"--reserve-ms {contest['reserve_ms']} --memory-mb {contest['limits']['memory_mb']}"
    )
