"""Finds out what works in the sandbox, by trying it."""

import os
from collections.abc import Sequence
from pathlib import Path

from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.mounts.python import compile_sdk
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess
from ryzykanci_referee.errors import HostFault


def attempt(
    sandbox: Sandbox, command: Sequence[str], seconds: float = 120
) -> tuple[SandboxedProcess, Log]:
    """Run a command in the sandbox, as a bot would be run, and wait for it."""
    with SandboxedProcess(Job(sandbox, command), log := Log()) as process:
        process.wait(seconds)
        process.find_broken_limit()
    return process, log


def require_sandbox(sandbox: Sandbox) -> None:
    """Raise a HostFault that says what to install or enable, unless a sandbox starts here."""
    compile_sdk()
    process, log = attempt(sandbox, ["python", "-c", "import grpc, ryzykanci.v1.referee_pb2"])
    if process.broken:
        raise HostFault(f"No bot can play: Python alone broke {process.broken}. Raise that limit.")
    if process.status != 0:
        raise HostFault(
            "Python does not work in the sandbox. Let every user read Python and the packages "
            f"that Ryzykanci was installed with (chmod -R a+rX).\n{log.tail()}"
        )


def local_sandbox(memory_mb: int = Limits.memory_mb) -> Sandbox:
    """What --sandbox uses: a new ladder's limits, and the toolchains in RYZYKANCI_TOOLCHAINS."""
    folders = filter(None, os.environ.get("RYZYKANCI_TOOLCHAINS", "").split(os.pathsep))
    return Sandbox(Limits(memory_mb=memory_mb), tuple(Path(name).absolute() for name in folders))
