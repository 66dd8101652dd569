"""Whether the sandbox and the kits work on this host. Each limit is exceeded a little."""

import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee import host
from ryzykanci_referee.bots.build.dependencies.libraries import MANAGERS
from ryzykanci_referee.bots.kits import TOOLCHAINS
from ryzykanci_referee.bots.limits import MB, Sandbox
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox import cgroup
from ryzykanci_referee.bots.sandbox.bubblewrap import caps_disk
from ryzykanci_referee.bots.sandbox.inventory import available, missing_tools
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.mounts import snaps
from ryzykanci_referee.bots.sandbox.probe import attempt, require_sandbox
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess
from ryzykanci_referee.check.result import Step

_TIMEOUT = 20
_SLEEP = f"import time; time.sleep({_TIMEOUT})"
# Higher limits work in the same way, and testing them would take too much memory.
_MAX_MB, _MAX_PROCESSES = 1024, 512
_VERSION_COMMANDS = {
    "go": ("go", "version"),
    "rust": ("rustc", "--version"),
    "java": ("javac", "-version"),
    "maven": ("mvn", "--version"),
}
_UNCAPPED_DISK = (
    "Until the next check, a bot can write several times that much, and it takes memory. "
    "To prevent that, use cgroups, or install bubblewrap 0.7 or later."
)


def sandbox_steps(sandbox: Sandbox) -> Iterator[Step]:
    """Raises HostFault if no sandbox starts."""
    require_sandbox(sandbox)
    yield Step("sandbox", "ok", "it starts, and Python works in it")
    yield from _isolation(sandbox)
    limits = sandbox.limits
    tried = replace(
        limits,
        memory_mb=min(limits.memory_mb, _MAX_MB),
        disk_mb=min(limits.disk_mb, _MAX_MB),
        output_mb=min(limits.output_mb, _MAX_MB),
        processes=min(limits.processes, _MAX_PROCESSES),
    )
    programs = {
        "memory": f"held = b'x' * {(tried.memory_mb + 16) * MB}",
        "processes": "import os, time\n"
        f"for _ in range({tried.processes}):\n"
        f"    os.posix_spawnp('sleep', ['sleep', '{_TIMEOUT}'], os.environ)\n"
        "os.posix_spawnp('true', ['true'], os.environ)",
        "disk": "file = open('/tmp/big', 'wb')\n"
        f"for _ in range({tried.disk_mb + 1}): file.write(bytes({MB}))",
        "output": f"for _ in range({tried.output_mb + 1}): print('x' * {MB}, flush=True)",
    }
    enforcers = {"memory": _enforcer("memory"), "processes": _enforcer("pids")}
    for name, program in programs.items():
        process, _ = attempt(replace(sandbox, limits=tried), _python(f"{program}\n{_SLEEP}"))
        if name not in (process.broken or ""):
            how = f"broke {process.broken}" if process.broken else process.how_it_ended()
            yield Step(name, "failed", f"a program that exceeded the limit {how}")
        elif name == "disk" and not caps_disk(cgroup.parents()):
            yield Step(name, "warning", f"stopped at {process.broken}", _UNCAPPED_DISK)
        else:
            yield Step(name, "ok", f"stopped at {process.broken}{enforcers.get(name, '')}")
    yield _cores(sandbox)
    yield _freezing(sandbox)
    if overload := host.overload():
        yield Step("load", "warning", overload)
    else:
        yield Step("load", "ok", "the cores are not crowded")


def kit_steps(sandbox: Sandbox) -> Iterator[Step]:
    versions = available(sandbox).toolchains
    for language, needs in TOOLCHAINS.items():
        if missing := missing_tools(language, sandbox):
            advice = "\n".join(dict.fromkeys(map(_how_to_get, missing)))
            yield Step(language, "warning", f"its kit needs {', '.join(missing)}", advice)
        elif language in MANAGERS and not MANAGERS[language].is_prepared:
            advice = f"Run: ryzykanci prepare --lang {language}"
            yield Step(language, "warning", "its kit's libraries are not downloaded", advice)
        else:
            yield Step(language, "ok", ", ".join(f"{name} {versions[name]}" for name in needs))


def _how_to_get(tool: str) -> str:
    """For a tool that does not work in the sandbox."""
    name, *words = _VERSION_COMMANDS.get(tool, (tool, "--version"))
    if not (found := shutil.which(name)):
        return "Install what is missing, or add its folder as a toolchain."
    if error := _error_of([found, *words]):
        return f"{found} does not work outside the sandbox either: {error}"
    if snap := snaps.name_of(Path(found)):
        return f"{name} is a snap. Add {snaps.path_of(snap)} as a toolchain, or use apt instead."
    return f"{found} works only outside the sandbox. Add its installation's folder as a toolchain."


def _error_of(command: list[str]) -> str | None:
    try:
        done = subprocess.run(
            command, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = done.stderr.decode(errors="replace").strip()[-500:]
    return (said or f"it exited with status {done.returncode}") if done.returncode else None


def _step(name: str, works: bool, detail: str) -> Step:
    return Step(name, "ok" if works else "failed", detail)


def _enforcer(controller: str) -> str:
    if folder := cgroup.parents().get(controller):
        return f", with cgroups v{2 if cgroup.is_version_2(folder) else 1}"
    return ", without cgroups"


def _python(program: str) -> list[str]:
    return ["python", "-c", program]


def _outcome(sandbox: Sandbox, statement: str) -> str:
    """Either "done" or "refused", unless something else went wrong."""
    program = f"import os, socket\ntry: {statement}\nexcept OSError: print('refused')\n"
    return attempt(sandbox, _python(program + "else: print('done')"))[1].tail(1)


def _isolation(sandbox: Sandbox) -> Iterator[Step]:
    with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        hidden = [folder, *(str(path.absolute()) for path in sandbox.hidden)]
        Path(folder, "marker").touch()
        listings = f"[os.listdir(p)[:1] for p in {hidden!r} if os.path.exists(p)]"
        for name, statement, detail in (
            ("network", f"socket.create_connection({server.getsockname()!r}, 5)", "none"),
            ("reading", f"any({listings}) or open('/none')", "the host's folders are hidden"),
            ("writing", "open('/bot/new', 'w')", "only in its scratch folder"),
            ("user", "os.setuid(0)", "not root"),
            ("seccomp", "os.sched_setaffinity(0, os.sched_getaffinity(0))", "calls are filtered"),
        ):
            outcome = _outcome(sandbox, statement)
            works = outcome == "refused"
            yield _step(name, works, detail if works else f"it was not refused: {outcome}")


def _cores(sandbox: Sandbox) -> Step:
    count = attempt(sandbox, _python("import os; print(len(os.sched_getaffinity(0)))"))[1].tail(1)
    wanted = sandbox.limits.cores
    return _step("cores", count == str(wanted), f"a bot gets {count}, and the limit is {wanted}")


def _freezing(sandbox: Sandbox) -> Step:
    talker = ["sh", "-c", "(while :; do echo; sleep 0.01; done) & wait"]
    with SandboxedProcess(Job(sandbox, talker), log := Log()) as process:
        deadline = time.monotonic() + _TIMEOUT
        while not log.written and time.monotonic() < deadline:
            time.sleep(0.01)
        process.freeze()
        time.sleep(0.2)
        before = log.written
        time.sleep(0.3)
        works = 0 < before >= log.written - 1 and process.status is None
    return _step("freezing", works, f"a bot {'is paused' if works else 'runs'} between messages")
