"""The system's programs, and toolchains from elsewhere, as a sandbox shows them."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from glob import glob
from pathlib import Path

from ryzykanci_referee.bots.sandbox.mounts import snaps
from ryzykanci_referee.bots.sandbox.mounts.view import View
from ryzykanci_referee.errors import HostFault

# Not the whole of /etc/maven, whose settings.xml may hold passwords.
_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache /etc/os-release
    /etc/java* /etc/crypto-policies /etc/maven/m2.conf /etc/maven/logging /etc/m2.conf
    /etc/python3* /etc/perl /etc/php /etc/mono /etc/R /var/lib/gems /var/lib/ghc
""".split()
_KEEP_THEIR_PATH = ("/usr", "/opt", "/etc", "/var/lib", "/nix", "/snap")


@dataclass(frozen=True)
class _Toolchain:
    program: str
    marker: str
    """A path that exists only in the toolchain's top folder."""
    query: tuple[str, ...] = ()
    """Arguments that make it print that folder, for when `program` is a version manager's shim."""
    variable: str = ""


_KNOWN = {
    "go": _Toolchain("go", "pkg/tool", ("env", "GOROOT")),
    "rust": _Toolchain("rustc", "lib/rustlib", ("--print", "sysroot")),
    "node": _Toolchain("node", "include/node", ("-p", "path.resolve(process.execPath, '../..')")),
    "java": _Toolchain("java", "lib/modules", variable="JAVA_HOME"),
    "maven": _Toolchain("mvn", "bin/m2.conf"),
}

# Where a toolchain keeps the host's mirrors and their passwords, and what is shown there instead.
_SETTINGS = {
    "go.env": "GOPROXY=off\nGOTOOLCHAIN=local\n",
    "conf/settings.xml": "<settings/>\n",
    "etc/npmrc": "",
}


@cache
def system_view() -> View:
    view = View()
    for name, toolchain in _KNOWN.items():
        if (folder := _find(toolchain)) and folder != Path("/usr"):
            inside = str(folder) if folder.is_relative_to("/usr") else f"/toolchains/{name}"
            if snaps.is_snap(folder):
                folder, inside = folder.with_name("current"), snaps.path_of(folder.parent.name)
                view |= snaps.base_view(folder)
            if not inside.startswith("/usr/"):
                view.mounts[inside] = folder
            view.path.append(f"{inside}/bin")
            view.overrides |= _overrides(folder, inside)
            if toolchain.variable:
                view.env[toolchain.variable] = inside
    for path in (path for pattern in _SYSTEM for path in sorted(glob(pattern))):
        if os.path.islink(path) and os.path.realpath(path).startswith("/usr/"):
            view.links[path] = os.path.realpath(path)
        elif os.path.exists(path):
            view.mounts[path] = Path(path)
    for prefix in ("/usr", "/usr/local"):
        view.overrides |= _overrides(Path(prefix), prefix)
    view.path += ["/usr/local/bin", "/usr/bin", "/bin"]
    return view


def added_view(folders: Iterable[Path]) -> View:
    """The organiser's own toolchains."""
    view = View()
    for folder in map(Path.absolute, folders):
        if not folder.is_dir():
            raise HostFault(f"The toolchain {folder} is not a folder. Fix its path, or remove it.")
        inside = str(folder)
        if not any(map(folder.is_relative_to, _KEEP_THEIR_PATH)):
            inside = f"/toolchains/added/{folder.name}"
            while inside in view.mounts:
                inside += "+"
        view |= snaps.base_view(folder)
        view.mounts[inside] = folder
        view.path.append(f"{inside}/bin")
        view.overrides |= _overrides(folder, inside)
    return view


def _overrides(folder: Path, inside: str) -> dict[str, str]:
    folder = folder.resolve()
    files = {(folder / name).resolve(): text for name, text in _SETTINGS.items()}
    return {
        f"{inside}/{file.relative_to(folder)}": text
        for file, text in files.items()
        if os.path.isfile(file) and file.is_relative_to(folder)
    }


def _find(toolchain: _Toolchain) -> Path | None:
    if not (program := shutil.which(toolchain.program)):
        return None
    target = Path(program).resolve()
    folder = target.parent.parent
    # A link to a program of another name, such as rustup or snap, does not lead to the toolchain.
    if toolchain.query and (folder != Path("/usr") or target.name != toolchain.program):
        folder = _query_root(program, toolchain.query) or folder
    home = Path(os.path.expanduser("~")).resolve()
    private = folder in (home / ".local", home, *home.parents)
    return folder if not private and os.path.exists(folder / toolchain.marker) else None


def _query_root(program: str, query: tuple[str, ...]) -> Path | None:
    try:
        done = subprocess.run(
            [program, *query], cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    answer = os.fsdecode(done.stdout).strip()
    return Path(answer).resolve() if done.returncode == 0 and answer else None
