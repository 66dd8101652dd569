"""The libraries that Go, Cargo, Maven and npm would download for a bot's build.

Each tool downloads into an empty folder. Only the packages are published from it, never the tool's
notes of where they came from.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import npm, store
from ryzykanci_referee.bots.build.dependencies.store import run_tool
from ryzykanci_referee.bots.build.run import build_copy
from ryzykanci_referee.bots.cache_dirs import DEPENDENCIES_INSIDE as _INSIDE
from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.process.log import Log

_CRATES = "/tmp/.cargo/build"
"""From Cargo 1.91 on, compiled crates go there, so that only the program is kept with a bot."""
_SETTINGS = {
    ".config/go/env": f"GOMODCACHE={_INSIDE}/go\nGOPROXY=off\nGOSUMDB=off\nGOTOOLCHAIN=local\n",
    ".cargo/config.toml": (
        '[net]\noffline = true\n[source.crates-io]\nreplace-with = "offline"\n'
        f'[source.offline]\ndirectory = "{_INSIDE}/cargo"\n'
        f'[build]\nbuild-dir = "{_CRATES}"\n'
    ),
    # A mirror, since Maven and its plug-ins write to their local repository.
    ".m2/settings.xml": (
        "<settings><mirrors><mirror><id>offline</id><mirrorOf>*</mirrorOf>"
        f"<url>file://{_INSIDE}/maven</url></mirror></mirrors></settings>\n"
    ),
    ".mavenrc": 'MAVEN_OPTS="-Daether.offline.protocols=file $MAVEN_OPTS"\n',
    ".npmrc": f"offline=true\nregistry={npm.REGISTRY}\naudit=false\nupdate-notifier=false\n",
}


def _fetch_go(project: Path, cache: Path) -> None:
    env = {"GOMODCACHE": str(cache), "GOTOOLCHAIN": "local", "GOWORK": "off"}
    run_tool(["go", "mod", "download", "-modcacherw"], project, env)
    for notes in ("cache/vcs", "cache/download/sumdb"):
        shutil.rmtree(cache / notes, ignore_errors=True)


def _fetch_cargo(project: Path, cache: Path) -> None:
    run_tool(["cargo", "vendor", "--respect-source-config", "--versioned-dirs", cache], project)


def _fetch_maven(project: Path, cache: Path) -> None:
    """Only a real build tells what its plug-ins need."""
    flags = ["--batch-mode", "--quiet", "-Dmaven.test.skip=true", f"-Dmaven.repo.local={cache}"]
    run_tool(["mvn", "clean", "package", *flags], project)
    for notes in ("_remote.repositories", "*.lastUpdated", "resolver-status.properties"):
        for path in list(cache.rglob(notes)):
            path.unlink()
    for path in list(cache.rglob("maven-metadata-*.xml*")):  # Named after the mirror.
        path.replace(path.with_name("maven-metadata.xml" + path.name.rpartition(".xml")[2]))


@dataclass(frozen=True)
class Manager:
    program: str
    manifest: str
    folder: str
    """Its part of the dependencies."""
    fetch: Callable[[Path, Path], None]

    @property
    def is_prepared(self) -> bool:
        return any((cache_dirs.dependencies() / self.folder).glob("*"))


MANAGERS = {
    Language.GO: Manager("go", "go.mod", "go", _fetch_go),
    Language.RUST: Manager("cargo", "Cargo.toml", "cargo", _fetch_cargo),
    Language.JAVA: Manager("mvn", "pom.xml", "maven", _fetch_maven),
    Language.TYPESCRIPT: Manager("npm", "package.json", "npm", npm.fetch_npm),
}


def prepare_kit(language: Language, sandbox: Sandbox) -> None:
    with store.staging() as staging:
        create_kit(staging / "project", language)
        _fetch(MANAGERS[language], staging)
        if language is Language.GO:
            _compile_go_packages(staging, sandbox)
        elif language is Language.RUST:
            _compile_crates(staging, sandbox)


def prepare_like(folder: Path, manager: Manager) -> None:
    with store.staging() as staging:
        left_out = shutil.ignore_patterns(*NOT_SOURCES)
        shutil.copytree(folder, staging / "project", ignore=left_out, ignore_dangling_symlinks=True)
        _fetch(manager, staging)


def _fetch(manager: Manager, staging: Path) -> None:
    new = staging / "dependencies"
    for each in MANAGERS.values():
        (new / each.folder).mkdir(parents=True)
    manager.fetch(staging / "project", new / manager.folder)
    home = new / cache_dirs.HOME
    for name, text in _SETTINGS.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    store.add(new, cache_dirs.dependencies())


def _compile_go_packages(staging: Path, sandbox: Sandbox) -> None:
    """In the sandbox, because Go knows a compiled package by its path."""
    kit = read_manifest(staging / "project")
    env = kit.env | {"GOCACHE": "/bot/.home/.cache/go-build"}
    build_copy(replace(kit, env=env, sandbox=sandbox), staging / "built", Log())
    store.supersede(staging / "built/.home", cache_dirs.dependencies() / cache_dirs.GO_HOME)


def _compile_crates(staging: Path, sandbox: Sandbox) -> None:
    """Without the kit's own, which no bot must get in place of its code."""
    kit = read_manifest(staging / "project")
    steps = [
        f"rm -rf {_CRATES}",
        f"{kit.build}",
        "cargo clean --release --package bot --package simulator",
        f"mkdir -p {_CRATES} .home/.cargo",
        f"mv {_CRATES} .home/.cargo",
    ]
    build_copy(replace(kit, build=" && ".join(steps), sandbox=sandbox), staging / "built", Log())
    store.supersede(staging / "built/.home", cache_dirs.dependencies() / cache_dirs.RUST_HOME)
