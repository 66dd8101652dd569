"""Go modules, through a go.mod of our own."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from ryzykanci_referee.bots.build.dependencies.fetch.download import Download, DownloadFailed
from ryzykanci_referee.bots.build.dependencies.package import Package


def fetch(download: Download, packages: Sequence[Package], target: Path) -> None:
    env = {"GOMODCACHE": str(target), "GOTOOLCHAIN": "local", "GOWORK": "off"}
    # Without a proxy, Go would contact the host in a module's name, and run git on what it finds.
    listed = download.run("go", ["go", "env", "GOPROXY"], env).strip()
    proxies = [each for each in re.split("[,|]", listed) if each not in ("direct", "off", "")]
    if not proxies:
        raise DownloadFailed("Go has no module proxy here. Set GOPROXY to the address of one.")
    env |= {"GOPROXY": ",".join(proxies), "GONOPROXY": "none", "GOVCS": "*:off"}
    env["GOFLAGS"] = "-mod=mod -modcacherw"
    project = download.subfolder("go")
    (project / "go.mod").write_text("module fetch\n")
    download.run(
        "go", ["go", "mod", "download", *(f"{p.name}@{p.versions}" for p in packages)], env
    )
    # A build may also read the go.mod of each module that these require. A fork that stands in for
    # another module keeps that one's name, and cannot be required under its own.
    lines = [f"require {p.name} {p.versions}\n" for p in packages if not _is_fork(p, target)]
    (project / "go.mod").write_text("".join(["module fetch\ngo 1.17\n", *lines]))
    download.run("go", ["go", "mod", "graph"], env)
    drop_records(target)


def drop_records(cache: Path) -> None:
    """Those that say where the modules came from."""
    for records in ("cache/vcs", "cache/download/sumdb"):
        shutil.rmtree(cache / records, ignore_errors=True)


def _is_fork(package: Package, cache: Path) -> bool:
    path = f"{package.name}/@v/{package.versions}.mod"
    file = cache / "cache/download" / re.sub("[A-Z]", lambda big: f"!{big[0].lower()}", path)
    return not (file.exists() and package.name.encode() in file.read_bytes())
