"""Building a bot on a worker, which downloads by name the packages that it lacks."""

from collections.abc import Callable, Mapping

from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.build.dependencies import python_libraries, requirements
from ryzykanci_referee.bots.build.dependencies.fetch.download import Watch
from ryzykanci_referee.bots.build.dependencies.fetch.packages import fetch_for
from ryzykanci_referee.bots.build.dependencies.missing import missing, only, stock
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed

_own_pins: dict[tuple[str, bool], list[str]] = {}
"""What each bot's requirements.txt came to, by its digest and whether it is sandboxed."""


def built(
    program: Program, pins: Mapping[str, list[str] | None], should_stop: Callable[[], bool]
) -> Program:
    """A download that fails is a HostFault, so no bot is blamed for it."""
    if (digest := program.digest) is None:
        return program
    cache, watch = UserCache(), Watch(should_stop=should_stop)
    if (chosen := pins.get(digest)) is None:
        if (key := (digest, bool(program.sandbox))) not in _own_pins:
            _own_pins[key] = requirements.pins_for(program, cache.archive(digest), watch)
        chosen = _own_pins[key]
    program = python_libraries.with_pins(program, chosen, watch)
    try:
        return cache.build(program, should_stop)
    except Failed:
        if not (program.sandbox and _fetch_missing(cache.archive(digest), watch)):
            raise
    return cache.build(program, should_stop)


def _fetch_missing(archive: bytes, watch: Watch) -> bool:
    own = only(stock(), "cargo", "go", "npm")
    if registries := {package.registry for package in missing(archive, own)}:
        fetch_for(archive, registries, True, watch)
    return bool(registries)
