"""Running a bot's build, when its sources have changed."""

import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.process import Process
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.export import TooMuch, export, make_readable
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess
from ryzykanci_referee.errors import BadInput, Failed, HostFault, Stopped

STATE_FOLDER = ".ryzykanci"
NOT_SOURCES = frozenset(
    {STATE_FOLDER, ".git", ".hg", ".idea", ".vscode", ".venv", ".gradle", ".DS_Store", "__MACOSX"}
    | {"target", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)

_NOT_FOUND = re.compile(
    r"(?<![\w./+-])([\w.+-]+): (?:command )?not found|'([\w.+-]+)' is not recognized"
    r"|cannot run ([\w.+-]+): No such"
)
_OFFLINE = re.compile(
    "offline|GOPROXY=off|ENOTCACHED|EAI_AGAIN|dial tcp|name resolution|not resolve host"
    "|network is unreachable|no matching package|directory source",
    re.IGNORECASE,
)
_TOOLCHAINS = {
    "go": "Go",
    "cargo": "Rust (rustup)",
    "mvn": "Maven and a JDK",
    "java": "a JDK",
    "javac": "a JDK",
    "npm": "Node.js",
    "node": "Node.js",
    "cmake": "CMake and a C++ compiler",
    "g++": "a C++ compiler",
    "ruby": "Ruby",
}


@dataclass
class _LastBuild:
    command: str = ""
    sources: dict[str, str] = field(default_factory=dict)
    """Their digests when it began, so that an edit made during a build is not missed."""
    products: list[str] = field(default_factory=list)
    """What builds have made here."""
    rewritten: list[str] = field(default_factory=list)
    """Sources that changed while it ran. If that happens twice running, the build does it."""


def build(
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
            last = _read(state / "build.json")
            sources = _digests(folder, last.products)
            whole = all(os.path.lexists(folder / product) for product in last.products)
            whole = whole and not _lacks_its_program(program, folder, last)
            if whole and (last.command, last.sources) == (program.build, sources):
                return False
            with while_building():
                _build(program.build, program, folder, sources, last)
            return True
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}. A build must write there.") from None


def _lacks_its_program(program: Program, folder: Path, last: _LastBuild) -> bool:
    """A folder is one product, so nothing else would notice that build/bot is gone."""
    path = Path(program.run[0])
    in_a_product = any(parent.as_posix() in last.products for parent in path.parents)
    return in_a_product and not any(os.path.exists(f"{folder / path}{end}") for end in ("", ".exe"))


def _build(
    command: str, program: Program, folder: Path, sources: dict[str, str], last: _LastBuild
) -> None:
    log = Log()
    entries_before = set(os.listdir(folder))
    process = _start_plainly(command, folder, program, log)
    try:
        process.wait(None)
    finally:
        process.stop()
        after = _digests(folder, last.products)
        rewritten = {name for name in sources if after.get(name) != sources[name]}
        # A new folder is a product as a whole, so that a build directory is never read.
        entries = set(os.listdir(folder)) - entries_before
        made = entries | {n for n in after if n not in sources and n.split("/")[0] not in entries}
        made |= {*last.products, *rewritten.intersection(last.rewritten)}
        record = _LastBuild(
            command=command if process.status == 0 else "",
            sources={name: digest for name, digest in sources.items() if name not in made},
            products=sorted(name for name in made if os.path.lexists(folder / name)),
            rewritten=sorted(rewritten),
        )
        (folder / STATE_FOLDER / "build.json").write_text(json.dumps(asdict(record)))
    if process.status != 0:
        raise Failed(build_failure(program, process.how_it_ended(), log))


def build_copy(
    program: Program,
    target: Path,
    log: Log,
    should_stop: Callable[[], bool] = lambda: False,
    limits: Limits = Limits(),  # noqa: B008
) -> Program:
    """Build the clean sources in its folder, so that `target` appears whole or not at all.

    `limits` holds where it has no sandbox. Raises Failed, HostFault or Stopped.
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
        if not target.exists():  # Or else another build was quicker.
            raise HostFault(f"This machine cannot store a build: {error}.") from None
    return replace(program, folder=target)


def _build_plainly(
    program: Program, limits: Limits, result: Path, log: Log, should_stop: Callable[[], bool]
) -> None:
    assert program.folder is not None
    shutil.copytree(program.folder, result)
    if program.build:
        process = _start_plainly(program.build, result, program, log)
        try:
            _await_build(process, program, log, should_stop, limits.build_seconds)
        finally:
            process.stop()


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
        process = SandboxedProcess(job, log)
        try:
            _await_build(process, program, log, should_stop, sandbox.limits.build_seconds)
            export(Path(f"/proc/self/fd/{process.folders['/bot']}"), result, job)
        finally:
            process.stop()
    except TooMuch as limit:
        raise Failed(build_failure(program, f"broke {limit}", log)) from None


def _start_plainly(command: str, folder: Path, program: Program, log: Log) -> Process:
    env = {name: value for name, value in os.environ.items() if not name.startswith("RYZYKANCI_")}
    env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + env.get("PATH", os.defpath)
    return Process(command, folder, env | program.env, log)


def _await_build(
    process: Process, program: Program, log: Log, should_stop: Callable[[], bool], seconds: int
) -> None:
    deadline = time.monotonic() + seconds
    while not process.wait(0.05):
        if should_stop():
            raise Stopped
        if time.monotonic() > deadline:
            raise Failed(build_failure(program, f"broke the time limit of {seconds} s", log))
    if limit := process.find_broken_limit():
        raise Failed(build_failure(program, f"broke {limit}", log))
    if process.status != 0:
        raise Failed(build_failure(program, process.how_it_ended(), log))


def build_failure(program: Program, how: str, log: Log) -> str:
    first = f"{program.name} did not build: `{program.build}` {how}."
    hint = toolchain_hint(log)
    if program.sandbox and _OFFLINE.search(log.tail(40)):
        hint = (
            "A sandboxed build has no network. Whoever runs this machine can download what it "
            "needs beforehand: `ryzykanci prepare` for the kits, with `--like FOLDER` for more."
        )
    return "\n".join(filter(None, [first, log.text().rstrip(), hint]))


def toolchain_hint(log: Log) -> str:
    """What to install, if the log ends with a program that was not found."""
    found = _NOT_FOUND.search(log.tail(3))
    if not found:
        return ""
    tool = found[found.lastindex or 0]
    return f"`{tool}` was not found. Install {_TOOLCHAINS.get(tool, 'it')}, and put it on the PATH."


def binary_products(folder: Path) -> set[str]:
    """The folders and binary files that builds have made here. Text may be a lock file."""

    def is_text(path: Path) -> bool:
        with path.open("rb") as file:
            return b"\0" not in file.read(1024)

    products = _read(folder / STATE_FOLDER / "build.json").products
    return {name for name in products if not ((folder / name).is_file() and is_text(folder / name))}


def _read(path: Path) -> _LastBuild:
    try:
        return _LastBuild(**json.loads(path.read_text()))
    except (OSError, ValueError, TypeError):
        return _LastBuild()


def _digests(folder: Path, products: list[str]) -> dict[str, str]:
    left_out = set(products)
    digests = {}
    for parent, folders, files in os.walk(folder):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        folders[:] = [f for f in folders if f not in NOT_SOURCES and prefix + f not in left_out]
        for name in files:
            path = Path(parent, name)
            if name not in NOT_SOURCES and prefix + name not in left_out and path.is_file():
                with path.open("rb") as file:
                    digests[prefix + name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
