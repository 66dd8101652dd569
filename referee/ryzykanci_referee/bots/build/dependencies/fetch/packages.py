"""Adding an upload's packages to this host's stock: all of them, or none."""

import shutil
from collections.abc import Collection
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import libraries, python_libraries, store
from ryzykanci_referee.bots.build.dependencies.fetch import cargo, go, npm, pip
from ryzykanci_referee.bots.build.dependencies.fetch.download import Watch, downloading
from ryzykanci_referee.bots.build.dependencies.missing import named, only, stock
from ryzykanci_referee.bots.build.dependencies.npm import add_releases


def fetch_for(archive: bytes, registries: Collection[str], sandboxed: bool, watch: Watch) -> None:
    """What it asks of those registries, except Maven. Raises Failed, DownloadFailed or Stopped.

    Nothing that the host already has is changed or removed.
    """
    own = stock(sandboxed)
    asked = named(archive, only(own, *registries))
    of = {registry: [p for p in asked if p.registry == registry] for registry in own}
    with downloading(watch) as download:
        new, wheels, releases = download.subfolder("dependencies"), None, []
        installed: dict[str, Path] = {}
        wanted, constraints = python_libraries.split(of["pip"], sandboxed)
        if wanted:
            wheels = pip.fetch_wheels(download, wanted, constraints)
            installed = python_libraries.unpack(download, pip.pins_in(wheels), wheels)
        if of.get("cargo"):
            cargo.fetch(download, of["cargo"], new / "cargo")
        if of.get("go"):
            go.fetch(download, of["go"], new / "go")
        if of.get("npm"):
            releases = npm.fetch(download, of["npm"], own["npm"])
        with store.staging():  # It keeps other downloads out.
            python_libraries.keep(installed)
            if wheels:
                _drop_known(wheels, cache_dirs.approved_wheels())
                store.add(wheels, cache_dirs.approved_wheels())
            if releases:
                add_releases(releases, download.subfolder("dependencies/npm"))
            if any(new.iterdir()):
                _drop_known(new / "cargo", cache_dirs.dependencies() / "cargo")
                libraries.add_to_cache(new)


def _drop_known(new: Path, old: Path) -> None:
    for path in list(new.glob("*")):
        if (old / path.name).exists():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
