"""How a bot that is named on the command line gets built: in its folder, or in the cache."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.build.run import build_in_place
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.program import Program


def packed(program: Program, sandbox: Sandbox | None) -> Program:
    """Put its sources in the user's cache, so that this machine or another can build them."""
    source = program.file or program.folder
    if source is None:  # A bundled bot.
        return replace(program, sandbox=sandbox)
    upload = pack(source, sandbox.limits if sandbox else Limits())
    UserCache().add_sources(upload.digest, upload.archive)
    named = replace(upload.program, name=program.name, values=program.values)
    return replace(named, sandbox=sandbox, digest=upload.digest)


def built(
    program: Program,
    sandbox: Sandbox | None,
    while_building: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Program:
    """Returns it ready to run. A sandboxed bot is built as a ladder would build it."""
    if sandbox is None:
        build_in_place(program, while_building)
        return program
    program, cache = packed(program, sandbox), UserCache()
    with while_building() if program.build and not cache.is_built(program) else nullcontext():
        return cache.build(program)
