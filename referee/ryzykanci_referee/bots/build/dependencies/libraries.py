"""The libraries that Go, Cargo, Maven and npm would download for a bot's build.

Each tool downloads into an empty folder. Only the packages are moved into the cache. The tool's
records of where they came from are dropped, because a mirror's address may be a secret.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import npm, packages, store
from ryzykanci_referee.bots.build.dependencies.fetch import go
from ryzykanci_referee.bots.build.dependencies.manifests.maven import COORDINATES
from ryzykanci_referee.bots.build.dependencies.manifests.pip import REQUIREMENTS
from ryzykanci_referee.bots.build.dependencies.store import run_tool
from ryzykanci_referee.bots.build.run import build_copy
from ryzykanci_referee.bots.cache_dirs import DEPENDENCIES_INSIDE as _INSIDE
from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput

Download = tuple[str, Callable[[], None]]
"""A name to show, and the function that downloads."""
_CRATES = "/tmp/.cargo/build"
"""Cargo 1.91 and later put compiled crates here, so only the program is stored with a bot."""
# The kit's own crates are removed, so that no bot gets them in place of its own code.
_KEEP_CRATES = (
    f"rm -rf {_CRATES} && {{build}} && cargo clean --release --package bot --package simulator"
    f" && mkdir -p {_CRATES} .home/.cargo && mv {_CRATES} .home/.cargo"
)
_MAVEN_GET = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:get"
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
    go.drop_records(cache)


def _fetch_cargo(project: Path, cache: Path) -> None:
    run_tool(["cargo", "vendor", "--respect-source-config", "--versioned-dirs", cache], project)


def _fetch_maven(project: Path, cache: Path) -> None:
    """Only a real build shows what Maven's plug-ins need."""
    _run_maven(["clean", "package", "-Dmaven.test.skip=true"], project, cache)
    _drop_maven_records(cache)


def _run_maven(words: list[str], project: Path, cache: Path) -> None:
    run_tool(["mvn", *words, "--batch-mode", "--quiet", f"-Dmaven.repo.local={cache}"], project)


def _drop_maven_records(cache: Path) -> None:
    for records in ("_remote.repositories", "*.lastUpdated", "resolver-status.properties"):
        for path in list(cache.rglob(records)):
            path.unlink()
    for path in list(cache.rglob("maven-metadata-*.xml*")):  # Named after the mirror.
        path.replace(path.with_name("maven-metadata.xml" + path.name.rpartition(".xml")[2]))


@dataclass(frozen=True)
class Manager:
    program: str
    manifest: str
    folder: str
    """Its folder in the dependency cache."""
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
        kit = replace(read_manifest(staging / "project"), sandbox=sandbox)
        if language is Language.GO:
            # In the sandbox, because Go's build cache depends on the paths.
            kit = replace(kit, env=kit.env | {"GOCACHE": "/bot/.home/.cache/go-build"})
            _compile_libraries(kit, staging, cache_dirs.GO_HOME)
        elif language is Language.RUST:
            kit = replace(kit, build=_KEEP_CRATES.format(build=kit.build))
            _compile_libraries(kit, staging, cache_dirs.RUST_HOME)


def downloads_for(folder: Path) -> list[Download]:
    """One for each file in which the bot lists dependencies."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: there is no such folder. Give the folder of a bot.")
    downloads: list[Download] = [
        (str(folder / manager.manifest), partial(_prepare_like, folder, manager))
        for manager in MANAGERS.values()
        if (folder / manager.manifest).is_file()
    ]
    if (path := folder / REQUIREMENTS).is_file():
        wanted = packages.read_requirements(path)
        downloads.append((str(path), partial(packages.change_packages, wanted)))
    if not downloads:
        names = ", ".join(manager.manifest for manager in MANAGERS.values())
        raise BadInput(
            f"{folder}: it lists no dependencies. Give a folder with {names} or {path.name}."
        )
    return downloads


def maven_download(artifacts: list[str]) -> Download:
    for artifact in artifacts:
        if not COORDINATES.fullmatch(artifact):
            raise BadInput(f"{artifact} is not a Maven artifact. Write GROUP:ARTIFACT:VERSION.")
    return ", ".join(artifacts), partial(_prepare_maven, artifacts)


def _prepare_maven(artifacts: list[str]) -> None:
    with store.staging() as staging:
        cache = staging / "dependencies/maven"
        for artifact in artifacts:
            _run_maven([_MAVEN_GET, f"-Dartifact={artifact}"], staging, cache)
        _drop_maven_records(cache)
        add_to_cache(cache.parent)


def _prepare_like(folder: Path, manager: Manager) -> None:
    with store.staging() as staging:
        left_out = shutil.ignore_patterns(*NOT_SOURCES)
        shutil.copytree(folder, staging / "project", ignore=left_out, ignore_dangling_symlinks=True)
        _fetch(manager, staging)


def _fetch(manager: Manager, staging: Path) -> None:
    new = staging / "dependencies"
    (new / manager.folder).mkdir(parents=True)
    manager.fetch(staging / "project", new / manager.folder)
    add_to_cache(new)


def add_to_cache(new: Path) -> None:
    """Move in a folder of downloads, with the settings that make builds use them."""
    for each in MANAGERS.values():
        (new / each.folder).mkdir(exist_ok=True)
    home = new / cache_dirs.HOME
    for name, text in _SETTINGS.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    store.add(new, cache_dirs.dependencies())


def _compile_libraries(kit: Program, staging: Path, name: str) -> None:
    """Build the kit, and publish what its build leaves in .home under this name."""
    build_copy(kit, staging / "built", Log())
    store.publish(staging / "built/.home", cache_dirs.dependencies() / name)
