"""Running a bot's build: in its own folder, or in a copy."""

import math
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from ryzykanci_referee.bots.build.hints import build_failure
from ryzykanci_referee.bots.build.reuse.policy import build_with_reuse
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.packaging.build_record import BuildRecord
from ryzykanci_referee.bots.packaging.left_out import STATE_FOLDER
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.stopwatch import Stopwatch
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.export import TooMuch, export, make_readable
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess
from ryzykanci_referee.errors import BadInput, Failed, HostFault


def build_in_place(
    program: Program, while_building: Callable[[], AbstractContextManager[object]] = nullcontext
) -> bool:
    """Build it unless it is up to date, and say whether that was needed."""
    folder = program.folder
    if program.build is None or folder is None:
        return False
    try:
        state = folder / STATE_FOLDER
        state.mkdir(exist_ok=True)
        (state / ".gitignore").write_text("*\n")
        with FileLock(state / "build.lock"):
            record = BuildRecord(folder)
            if needed := not record.is_up_to_date(program):
                with while_building():
                    _run_and_record(program.build, program, folder, record)
            return needed
    except OSError as error:
        raise BadInput(
            f"{error.filename}: {error.strerror}. The build needs to write there."
        ) from None


def _run_and_record(command: str, program: Program, folder: Path, record: BuildRecord) -> None:
    def build(program: Program) -> None:
        with _start_plainly(command, folder, program, log := Log()) as process:
            _await_build(process, program, log, lambda: False, math.inf)

    record.begin()
    succeeded = False
    try:
        build_with_reuse(program, folder, build)
        succeeded = True
    finally:
        record.save(command if succeeded else "")


def build_copy(
    program: Program,
    target: Path,
    log: Log,
    should_stop: Callable[[], bool] = lambda: False,
    limits: Limits = Limits(),  # noqa: B008
) -> Program:
    """Build the clean sources in its folder, so that `target` appears whole or not at all.

    `limits` applies outside a sandbox. Raises Failed, HostFault or Stopped.
    """
    assert program.folder is not None
    try:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".building-", dir=target.parent) as parent:
                result = Path(parent, "bot")
                if program.sandbox:
                    _build_in_sandbox(program, program.sandbox, result, log, should_stop)
                else:
                    _build_plainly(program, limits, result, log, should_stop)
                result.rename(target)
    except OSError as error:
        if not target.exists():  # If it exists, another build was quicker.
            raise HostFault(f"This machine cannot store a build: {error}.") from None
    return replace(program, folder=target)


def _build_plainly(
    program: Program, limits: Limits, result: Path, log: Log, should_stop: Callable[[], bool]
) -> None:
    assert program.folder is not None
    shutil.copytree(program.folder, result)
    if program.build:
        with _start_plainly(program.build, result, program, log) as process:
            _await_build(process, program, log, should_stop, limits.build_seconds)


def _build_in_sandbox(
    program: Program, sandbox: Sandbox, result: Path, log: Log, should_stop: Callable[[], bool]
) -> None:
    assert program.folder is not None
    command = ("/bin/sh", "-c", program.build or "")
    job = Job(sandbox, command, program.folder, program.env, building=True)
    try:
        if not program.build:
            export(program.folder, result, job)
            return
        make_readable(program.folder)
        with SandboxedProcess(job, log) as process:
            _await_build(process, program, log, should_stop, sandbox.limits.build_seconds)
            export(Path(f"/proc/self/fd/{process.folders['/bot']}"), result, job)
    except TooMuch as limit:
        raise Failed(build_failure(program, f"broke {limit}", log)) from None


def _start_plainly(command: str, folder: Path, program: Program, log: Log) -> Process:
    env = {name: value for name, value in os.environ.items() if not name.startswith("RYZYKANCI_")}
    env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + env.get("PATH", os.defpath)
    return Process(command, folder, env | program.env, log)


def _await_build(
    process: Process, program: Program, log: Log, should_stop: Callable[[], bool], seconds: float
) -> None:
    try:
        Stopwatch(process).await_exit(seconds, should_stop)
    except TimeoutError:
        raise Failed(build_failure(program, f"broke the time limit of {seconds} s", log)) from None
    if limit := process.find_broken_limit():
        raise Failed(build_failure(program, f"broke {limit}", log))
    if process.status != 0:
        raise Failed(build_failure(program, process.how_it_ended(), log))


def remove_tree(folder: Path) -> None:
    """A build may have left folders that cannot be written to."""
    for parent, folders, _ in os.walk(folder):
        for path in (Path(parent, name) for name in folders):
            if not path.is_symlink():
                with suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
