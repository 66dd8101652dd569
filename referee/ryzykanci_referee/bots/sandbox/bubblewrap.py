"""The command line that sets up a sandbox, and the script that then starts its job.

Nothing that a bot's author wrote is on that command line or in its environment, so an author
cannot affect the steps that run as root.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from functools import cache

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.sandbox.job import SOCKET, Job
from ryzykanci_referee.bots.sandbox.mounts.python import python_view
from ryzykanci_referee.bots.sandbox.mounts.toolchains import added_view, system_view
from ryzykanci_referee.bots.sandbox.mounts.view import View
from ryzykanci_referee.bots.sandbox.seccomp import compiled_filter
from ryzykanci_referee.errors import HostFault

_SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
_ISOLATION = """
    --unshare-ipc --unshare-pid --unshare-net --unshare-uts --unshare-cgroup-try --hostname sandbox
    --new-session --die-with-parent --clearenv --cap-drop ALL
""".split()
_HANDSHAKE = "echo >&0 && exec /bin/sh"
"""Signals that the sandbox has started, then waits for the script."""
_SOURCES = "/sources"


def require_tools() -> None:
    if sys.platform != "linux":
        raise HostFault("The sandbox needs Linux. Use a Linux machine, a virtual one, or WSL 2.")
    if not shutil.which("bwrap"):
        raise HostFault("The sandbox needs bubblewrap 0.6 or later: apt install bubblewrap")
    for tool in ("prlimit", "setpriv") if os.geteuid() == 0 else ("prlimit",):
        if not shutil.which(tool, path=_SYSTEM_PATH):
            raise HostFault(f"The sandbox needs {tool}: apt install util-linux")


def advice(output: str) -> str:
    """What to do about a sandbox that printed `output` and did not start."""
    if "Unknown option" in output:
        return "Install bubblewrap 0.6 or later."
    if re.search("^setpriv: .*not permitted", output, re.MULTILINE):
        return (
            "Run Ryzykanci as an ordinary user. Root must switch to another user in the sandbox, "
            "and this host forbids that, as AppArmor's profile for bwrap does from Ubuntu 25.04."
        )
    if re.search("namespace|[ug]id map|RTM_NEW|mount proc|make / slave|pivot_root", output):
        return (
            "Allow user namespaces: sysctl user.max_user_namespaces must be above 0, and on Ubuntu "
            "kernel.apparmor_restrict_unprivileged_userns must be 0. A container needs "
            "--privileged."
        )
    return "Fix that, then run `ryzykanci doctor`."


def caps_disk(controllers: Collection[str]) -> bool:
    """Whether the kernel stops a job from writing much more than its limit between two checks."""
    return "memory" in controllers or _sets_sizes(_bwrap())


def view_of(job: Job, uid: int) -> View:
    cores = str(job.sandbox.limits.cores)
    own = View(
        texts={
            "/etc/passwd": f"bot:x:{uid}:{_gid(uid)}::/tmp:/bin/sh\n",
            "/etc/group": f"bot:x:{_gid(uid)}:\n",
            "/etc/hosts": "127.0.0.1 localhost sandbox\n",
        },
        links={"/dev/fd": "/proc/self/fd"}
        | {f"/dev/std{name}": f"/proc/self/fd/{n}" for n, name in enumerate(("in", "out", "err"))},
        env={"HOME": "/tmp", "TMPDIR": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}
        | {"OMP_NUM_THREADS": cores},
    )
    if job.building:  # Or else npm retries for a minute on a host that was never prepared.
        own.env["npm_config_offline"] = "true"
    if job.folder:
        own.mounts[_SOURCES if job.building else "/bot"] = job.folder
    if job.socket:
        own.mounts[SOCKET] = job.socket
    if job.building and cache_dirs.dependencies().is_dir():
        own.mounts[cache_dirs.DEPENDENCIES_INSIDE] = cache_dirs.dependencies()
    return python_view() | added_view(job.sandbox.toolchains) | system_view() | own


def command_line(
    job: Job, view: View, uid: int, controllers: Collection[str], as_fd: Callable[[bytes], int]
) -> list[str]:
    """`controllers` are those of its cgroup. `as_fd` makes a file that bubblewrap inherits."""
    has_cgroup = "memory" in controllers
    words = [_bwrap(), *_ISOLATION]
    words += ["--seccomp", str(as_fd(compiled_filter(not job.building, has_cgroup)))]
    places = (*view.texts, *view.links, *view.mounts)
    parents = {place[: slash.start()] for place in places for slash in re.finditer("/", place)}
    for parent in sorted(parents - {""}):
        words += ["--dir", parent]  # Those that bubblewrap creates implicitly are private.
    words += ["--proc", "/proc", "--dir", "/bot", "--chdir", "/bot"]
    for name in ("null", "zero", "full", "random", "urandom"):
        # /dev/full reads as zeros too, but cannot be mapped to get memory that we do not count.
        device = "full" if name == "zero" and not has_cgroup else name
        words += ["--dev-bind", f"/dev/{device}", f"/dev/{name}"]
    size = ["--size", str(_disk_cap(job))] if _sets_sizes(_bwrap()) else []
    for inside in job.writable:
        words += ["--perms", "0777", *size, "--tmpfs", inside]
    for inside, text in view.texts.items():
        words += ["--perms", "0644", "--file", str(as_fd(text.encode())), inside]
    for inside, target in view.links.items():
        words += ["--symlink", target, inside]
    for inside, source in sorted(view.mounts.items()):
        words += ["--ro-bind", str(source.absolute()), inside]
    for inside, text in view.overrides.items():
        words += ["--perms", "0644", "--ro-bind-data", str(as_fd(text.encode())), inside]
    words += [*_masks(job, view), "--remount-ro", "/"]
    if os.geteuid() == 0:
        words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--", _tool("setpriv")]
        words += [f"--reuid={uid}", f"--regid={uid}", "--clear-groups", "--no-new-privs"]
        words += ["--inh-caps=-setuid,-setgid"]
    else:
        words += ["--unshare-user", "--"]
    return [*words, _tool("prlimit"), *_rlimits(job, controllers), "/bin/sh", "-c", _HANDSHAKE]


def script(job: Job, view: View) -> bytes:
    env = view.env | {"PATH": ":".join(view.path)}
    steps = ["umask 022", "echo 1000 >/proc/self/oom_score_adj", *_exports(env)]
    if job.building:
        steps.append(f"cp -R {_SOURCES}/. /bot || exit")
        steps += [_copy_home(cache_dirs.HOME, "."), _copy_home(cache_dirs.GO_HOME, "go.mod")]
        steps.append(_copy_home(cache_dirs.RUST_HOME, "Cargo.toml"))
    steps += [*_exports(dict(job.env)), f"exec {shlex.join(job.command)}"]
    # By its path, because a shell can name only the files up to number 9.
    stdin = f"/proc/self/fd/{job.pipes.input}" if job.pipes else "/dev/null"
    return "\n".join(["{", f"exec <{stdin}", *steps, "}", ""]).encode(errors="replace")


def _bwrap() -> str:
    return str(shutil.which("bwrap"))


@cache
def _sets_sizes(bwrap: str) -> bool:
    """Before version 0.7, as on Ubuntu 22.04, it cannot limit the size of a folder in memory."""
    words = [bwrap, "--size", "1", "--tmpfs", "/tmp", "--version"]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True)
    return b"--size" not in done.stderr


def _disk_cap(job: Job) -> int:
    """1 MB over the limit, so that we can see it exceeded."""
    return (job.disk_mb + 1) * MB


def _copy_home(name: str, if_exists: str) -> str:
    """Keeps the files' times, because Cargo uses them to tell what is up to date."""
    home = f"{cache_dirs.DEPENDENCIES_INSIDE}/{name}"
    return f"if [ -d {home} ] && [ -e {if_exists} ]; then cp -Rp {home}/. /tmp || exit; fi"


def _exports(env: dict[str, str]) -> list[str]:
    return [f"export {shlex.quote(f'{name}={value}')}" for name, value in env.items()]


def _gid(uid: int) -> int:
    return uid if os.geteuid() == 0 else os.getegid()


def _tool(name: str) -> str:
    return str(shutil.which(name, path=_SYSTEM_PATH))


def _masks(job: Job, view: View) -> Iterator[str]:
    hidden = {path.resolve() for path in (*job.sandbox.hidden, cache_dirs.bots())}
    for inside, source in view.mounts.items():
        if source in (job.folder, job.socket):
            continue
        source = source.resolve()
        within = {path for path in hidden if path.is_relative_to(source) and os.path.exists(path)}
        for path in within:
            place = str(inside / path.relative_to(source))
            if within.intersection(path.parents):
                continue
            if path.is_dir():
                yield from ("--tmpfs", place, "--remount-ro", place)
            else:
                yield from ("--ro-bind", "/dev/null", place)


def _rlimits(job: Job, controllers: Collection[str]) -> list[str]:
    import resource

    def at_most(kind: int, wanted: int) -> int:
        hard = resource.getrlimit(kind)[1]
        return wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)

    files = at_most(resource.RLIMIT_NOFILE, job.open_files)
    # A core limit of 1 also stops dumps to a handler on the host, such as systemd-coredump.
    words = [f"--core={at_most(resource.RLIMIT_CORE, 1)}", f"--nofile={files}"]
    words += ["--rtprio=0", "--nice=0", "--msgqueue=0"]
    if not caps_disk(controllers):
        words.append(f"--fsize={at_most(resource.RLIMIT_FSIZE, _disk_cap(job))}")
    if "pids" not in controllers and has_process_rlimit():
        words.append(f"--nproc={at_most(resource.RLIMIT_NPROC, job.sandbox.limits.processes + 2)}")
    return words


def has_process_rlimit() -> bool:
    """Before Linux 5.14, this limit also counts the user's processes outside the sandbox."""
    version = [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]]
    return os.geteuid() == 0 or version >= [5, 14]
