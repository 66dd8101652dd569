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
    warn: Callable[[str], None] = lambda _: None,
    busy: Callable[[str], AbstractContextManager[object]] = lambda _: nullcontext(),
) -> Program:
    """Returns it ready to run. A sandboxed bot is built as a ladder would build it."""
    folder = None if program.file else program.folder
    if sandbox:
        program = packed(program, sandbox)
    if folder and (folder / "requirements.txt").is_file():
        # Imported here, because it is slow to load and most bots have no such file.
        from ryzykanci_referee.bots.build.dependencies.requirements import with_requirements

        program = with_requirements(program, folder, warn, busy)
    if sandbox is None:
        build_in_place(program, while_building)
        return program
    cache = UserCache()
    with while_building() if program.build and not cache.is_built(program) else nullcontext():
        return cache.build(program)
