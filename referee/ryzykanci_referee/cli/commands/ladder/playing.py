"""Opening a ladder for the commands that play its games."""

import time
from pathlib import Path

from ryzykanci_referee.bots.sandbox.probe import require_sandbox
from ryzykanci_referee.cli.terminal import remark, warn
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.executors.factory import open_executor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.ladder import Ladder


def open_to_play(folder: Path, sandboxed: bool) -> Ladder:
    """A ladder whose bots are about to be run."""
    ladder = Ladder(folder, sandboxed)
    if ladder.sandbox is None:
        warn("No sandbox: the bots can read and change whatever you can, this ladder included.")
        return ladder
    try:
        require_sandbox(ladder.sandbox)
    except HostFault as fault:
        raise HostFault(f"{fault}\nIf you trust the bots, you can add --no-sandbox.") from None
    return ladder


def executor_for(ladder: Ladder, jobs: int, scheduler: str | None) -> Executor:
    return open_executor(jobs, scheduler, LadderBuilds(ladder), log_line)


def log_line(line: str) -> None:
    remark(f"{time.strftime('%H:%M:%S')} {line}")
