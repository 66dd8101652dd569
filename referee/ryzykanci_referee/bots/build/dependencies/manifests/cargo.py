"""Cargo.toml and Cargo.lock"""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import nodesemver

from ryzykanci_referee.bots.build.dependencies.manifests.sources import (
    COMPARISON,
    NOT_A_PACKAGE,
    NOT_BY_NAME,
    Sources,
    inside,
    items,
    refusal,
    table,
)
from ryzykanci_referee.bots.build.dependencies.package import Package, as_npm_range

_MANIFEST, _LOCK = "Cargo.toml", "Cargo.lock"
_KINDS = ("dependencies", "build-dependencies", "dev-dependencies")
CRATES_IO = (
    "registry+https://github.com/rust-lang/crates.io-index",
    "sparse+https://index.crates.io/",
)
_NAME = re.compile(r"[A-Za-z_][\w-]{0,63}", re.ASCII)
_FEATURE = re.compile(r"\w[\w+.-]{0,99}", re.ASCII)
_VERSIONS = re.compile(r"[\w .,*^~<>=+-]{1,100}", re.ASCII)
_MAX_MEMBERS = 100


def read(sources: Sources) -> Iterator[Package]:
    if _MANIFEST not in sources.names or _is_vendored(sources):
        return
    top = sources.toml(_MANIFEST)
    locked = list(_locked(sources))
    yield from locked
    patches = table(table(top.get("patch")).get("crates-io"))
    shared = table(table(top.get("workspace")).get("dependencies"))
    files = [_MANIFEST, *_members(sources, top)]
    for file in files:  # It grows as path dependencies are found.
        manifest = sources.toml(file)
        enabled = _enabled_features(manifest)
        for key, entry in _entries(manifest):
            sources.count_entry()
            origin = file
            if entry.get("workspace"):
                origin, base = _MANIFEST, _as_table(shared.get(key))
                features = items(base.get("features")) + items(entry.get("features"))
                entry = base | {"features": features}
            sources.count_work(len(str(entry)))
            name = str(entry.get("package", key))
            if name in patches:
                origin, entry = _MANIFEST, _as_table(patches[name])
                sources.count_work(len(str(entry)))
            if "path" in entry:
                folder = inside(origin, name, str(entry["path"]))
                if (other := posixpath.normpath(f"{folder}/{_MANIFEST}")) not in files:
                    files.append(other)
            elif entry.keys() & {"git", "registry", "registry-index"}:
                raise refusal(origin, name, NOT_BY_NAME)
            else:
                features = _features(entry) + enabled.get(key, [])
                pins = [p.versions for p in locked if p.name == name]
                sources.count_work(len(str(features)) + COMPARISON * len(pins))
                package = _package(origin, name, entry.get("version", "*"), features)
                pin = next((pin for pin in pins if package.is_among([pin[1:]])), None)
                yield Package("cargo", name, pin or package.versions, package.features)


def _is_vendored(sources: Sources) -> bool:
    """As `cargo vendor` leaves a project."""
    configs = (sources.toml(name) for name in (".cargo/config.toml", ".cargo/config"))
    origins = (origin for config in configs for origin in table(config.get("source")).values())
    return any(table(origin).keys() & {"directory", "local-registry"} for origin in origins)


def _locked(sources: Sources) -> Iterator[Package]:
    for entry in map(table, items(sources.toml(_LOCK).get("package"))):
        if entry.get("source") in CRATES_IO:
            sources.count_entry()
            version = str(entry.get("version")).partition("+")[0]
            yield _package(_LOCK, str(entry.get("name")), f"={version}", [])


def _members(sources: Sources, top: dict[str, Any]) -> list[str]:
    members = items(table(top.get("workspace")).get("members"))[:_MAX_MEMBERS]
    patterns = [posixpath.normpath(f"{str(member)[:200]}/{_MANIFEST}") for member in members]
    files = sorted(name for name in sources.names if name.endswith(f"/{_MANIFEST}"))
    return [file for file in files if any(fnmatchcase(file, pattern) for pattern in patterns)]


def _entries(manifest: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for section in (manifest, *table(manifest.get("target")).values()):
        for kind in _KINDS:
            for key, entry in table(table(section).get(kind)).items():
                yield key, _as_table(entry)


def _as_table(entry: object) -> dict[str, Any]:
    return {"version": entry} if isinstance(entry, str) else table(entry)


def _features(entry: dict[str, Any]) -> list[str]:
    features = list(map(str, items(entry.get("features"))))
    if entry.get("default-features", entry.get("default_features", True)):
        features.append("default")
    return features


def _enabled_features(manifest: dict[str, Any]) -> dict[str, list[str]]:
    """By dependency, from lines such as fast = ["rand?/simd"]."""
    enabled: dict[str, list[str]] = {}
    for words in table(manifest.get("features")).values():
        for crate, _, feature in (str(word).partition("/") for word in items(words)):
            if feature:
                enabled.setdefault(crate.rstrip("?"), []).append(feature)
    return enabled


def _package(file: str, name: str, versions: object, features: list[str]) -> Package:
    if not (
        _NAME.fullmatch(name)
        and isinstance(versions, str)
        and _VERSIONS.fullmatch(versions)
        and nodesemver.valid_range(as_npm_range(versions), False)
        and all(map(_FEATURE.fullmatch, features))
    ):
        raise refusal(file, f"{name} {versions}", NOT_A_PACKAGE)
    return Package("cargo", name, versions, tuple(sorted(set(features))))
