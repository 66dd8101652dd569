"""Python packages, as wheels. A pin is a name with an exact version, like numpy==2.2.0."""

import json
import os
import platform
import re
import sys
import zipfile
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import Version

from ryzykanci_referee.bots.build.dependencies.fetch.download import (
    Download,
    DownloadFailed,
    Refused,
)
from ryzykanci_referee.bots.build.dependencies.manifests.pip import SDK_PACKAGES
from ryzykanci_referee.text import one_line

_PIP = (sys.executable, "-P", Path(__file__).with_name("guarded_pip.py"))
_FLAGS = """
    --only-binary=:all: --no-input --no-color --disable-pip-version-check --progress-bar=off
    --retries=2
""".split()


def resolve(
    download: Download,
    requirements: Sequence[str],
    constraints: Sequence[str],
    wheels: Path | None = None,
    use_installed: bool = False,
) -> list[str]:
    """The pins of these and of their dependencies, from `wheels` or else from the registry."""
    report = download.folder / "report.json"
    flags = ["--dry-run", f"--report={report}", *([] if use_installed else ["--ignore-installed"])]
    _pip(download, ["install", *flags], requirements, constraints, wheels)
    chosen = (each["metadata"] for each in json.loads(report.read_bytes())["install"])
    pins = (f"{canonicalize_name(each['name'])}=={Version(each['version'])}" for each in chosen)
    return sorted(pin for pin in pins if pin.partition("==")[0] not in SDK_PACKAGES)


def fetch_wheels(
    download: Download,
    requirements: Sequence[str],
    constraints: Sequence[str] = (),
    with_dependencies: bool = True,
) -> Path:
    folder = download.subfolder("wheels")
    flags = [f"--dest={folder}", *([] if with_dependencies else ["--no-deps"])]
    _pip(download, ["download", *flags], requirements, constraints)
    download.check(sum(map(_unpacked_size, folder.glob("*.whl"))))
    return folder


def install(download: Download, pin: str, wheels: Path) -> Path:
    """Returns a new folder that holds this package alone."""
    target = download.subfolder("installed") / pin
    flags = ["--no-deps", "--no-warn-conflicts", f"--target={target}"]
    try:
        _pip(download, ["install", *flags], [pin], (), wheels)
    except DownloadFailed as failure:
        if not failure.output:
            raise
        raise DownloadFailed(f"The wheel of {pin} cannot be installed.", failure.output) from None
    return target


def pins_in(wheels: Path) -> set[str]:
    names = (parse_wheel_filename(path.name) for path in wheels.glob("*.whl"))
    return {f"{name}=={number}" for name, number, *_ in names if name not in SDK_PACKAGES}


def _unpacked_size(wheel: Path) -> int:
    try:
        with zipfile.ZipFile(wheel) as files:
            return sum(info.file_size for info in files.infolist())
    except zipfile.BadZipFile:
        raise DownloadFailed(f"{wheel.name} is damaged.") from None


def _pip(
    download: Download,
    command: list[str],
    requirements: Sequence[str],
    constraints: Iterable[str],
    wheels: Path | None = None,
) -> None:
    folder = download.subfolder("pip")
    sdk = [f"{name}=={version(name)}" for name in sorted(SDK_PACKAGES)]
    (folder / "constraints.txt").write_text("\n".join([*sdk, *constraints]))
    (log := folder / "log.txt").write_text("")
    flags = [*_FLAGS, "--constraint=constraints.txt", f"--log={log}", "--cache-dir=cache"]
    env = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0", "PYTHONUTF8": "1"}
    if wheels:
        flags += ["--isolated", "--no-index", f"--find-links={wheels}"]
        env["PIP_CONFIG_FILE"] = os.devnull
    try:
        download.run("pip", [*_PIP, *command, *flags, "--", *requirements], env)
    except DownloadFailed as failure:
        raise _explained(failure, log.read_text("utf-8", "replace")) from None


def _explained(failure: DownloadFailed, log: str) -> Exception:
    """pip says "No matching distribution" for every cause, so its full log must tell them apart."""
    output = failure.output
    if found := re.search(r"^Required by URL: (\S+)", output, re.MULTILINE):
        return Refused(f"A package needs {found[1]} from a URL. Packages are fetched only by name.")
    if output and re.search("Could not fetch URL (?!.*404)", log):
        return DownloadFailed("The registry of Python packages cannot be reached.", output)
    if found := re.search(r"conflict is caused by:\n(.*?)\n\s*\n", output, re.DOTALL):
        causes = "; ".join(map(one_line, found[1].splitlines()))
        causes = causes.replace("The user requested (constraint)", "this machine has")
        return Refused(f"The versions conflict: {causes.replace('The user', 'the bot')[:1000]}.")
    if found := re.search(r"No matching distribution found for (([\w.-]+)\S*)", output):
        system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
        lack = f"{found[1].rstrip(';')} has no wheel for {system}"
        if re.search(r"from versions: \d", output):
            return Refused(f"{lack}. Choose another version.")
        if f"no sources permitted for {canonicalize_name(found[2])}:" in log.lower():
            return Refused(f"{lack}, and building it would run its code. Use another package.")
        if re.search(rf"(?i)wheel's tags .*/{re.sub('[-_.]+', '[-_.]', found[2])}-\d", log):
            marker = f'{found[2]}; sys_platform == "win32"'
            return Refused(f"{lack}. Remove it, or add a marker such as: {marker}")
        return DownloadFailed(f"{lack}, or the registry has no such package.", output)
    return failure
