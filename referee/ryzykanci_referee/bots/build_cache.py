"""Building a bot at home as a ladder would: from its upload, in the sandbox, once."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee.bots.build import build_copy
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox import caches
from ryzykanci_referee.bots.upload import pack, unpack

_KEPT, _DAY = 20, 86_400


def sandboxed(
    program: Program,
    sandbox: Sandbox,
    while_building: Callable[[], AbstractContextManager[object]] = nullcontext,
    afresh: bool = False,
) -> Program:
    """Ready to run. `afresh` builds it even if that was done before. Raises Failed or HostFault."""
    source = program.file or program.folder
    if source is None:
        return replace(program, sandbox=sandbox)
    upload = pack(source, sandbox.limits)
    target = caches.builds() / upload.digest
    program = replace(upload.program, name=program.name, folder=target, sandbox=sandbox)
    if afresh or not target.exists():
        with tempfile.TemporaryDirectory(prefix="ryzykanci-") as parent:
            sources = Path(parent, "sources")
            unpack(upload.archive, sources)
            result = Path(parent, "result") if target.exists() else target
            with while_building() if program.build else nullcontext():
                build_copy(replace(program, folder=sources), result, Log())
    with suppress(OSError):
        os.utime(target)
        _prune()
    return program


def _prune() -> None:
    """The latest stay for a month. The rest stay for two days, in case they are playing."""
    ages = sorted((time.time() - path.stat().st_mtime, path) for path in caches.builds().iterdir())
    for place, (age, path) in enumerate(ages):
        if age > (30 if place < _KEPT else 2) * _DAY:
            doomed = path.rename(path.with_name(f".old-{os.getpid()}-{place}"))
            shutil.rmtree(doomed, ignore_errors=True)
