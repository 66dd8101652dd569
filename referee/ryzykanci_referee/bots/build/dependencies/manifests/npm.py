"""package.json and package-lock.json"""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

import nodesemver

from ryzykanci_referee.bots.build.dependencies.manifests.sources import (
    COMPARISON,
    NOT_A_PACKAGE,
    NOT_BY_NAME,
    Sources,
    inside,
    refusal,
    table,
)
from ryzykanci_referee.bots.build.dependencies.package import Package

_MANIFEST = "package.json"
_LOCKS = ("npm-shrinkwrap.json", "package-lock.json")
_KINDS = ("dependencies", "devDependencies", "optionalDependencies")
_NAME = re.compile(r"(@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_VERSIONS = re.compile(r"[\w .*^~<>=|+-]{0,200}", re.ASCII)
_ARCHIVE = re.compile(r"\.(tgz|tar|tar\.gz)$", re.IGNORECASE)
_LOCAL = ("file:", "link:", ".", "/", "~/")


def read(sources: Sources) -> Iterator[Package]:
    if _MANIFEST not in sources.names:
        return
    locked = list(_locked(sources))
    yield from locked
    files = [_MANIFEST]
    own = _workspaces(sources)
    files += own.values()
    for file in files:  # It grows as path dependencies are found.
        manifest = sources.json(file)
        for name, spec in (pair for kind in _KINDS for pair in table(manifest.get(kind)).items()):
            sources.count_entry()
            if str(spec).startswith(_LOCAL):
                folder = inside(file, name, re.sub("^(file|link):", "", spec))
                if (other := posixpath.normpath(f"{folder}/{_MANIFEST}")) not in files:
                    files.append(other)
            elif name not in own:
                package = parse(file, name, spec)
                pins = [p.versions for p in locked if p.name == package.name]
                sources.count_work(COMPARISON * len(pins))
                if not package.is_among(pins):
                    yield package


def parse(file: str, name: str, spec: object) -> Package:
    """One entry of `dependencies`. Raises Failed unless it is a version in the registry."""
    versions = str(spec).strip()
    if alias := re.fullmatch(r"npm:(@?[^@]+)(?:@(.*))?", versions):
        name, versions = alias[1], alias[2] or ""
    if re.search("[:/]", versions):
        raise refusal(file, f"{name} ({versions})", NOT_BY_NAME)
    versions = "" if versions in ("latest", "*") else versions
    if not (
        len(name) <= 214
        and _NAME.fullmatch(name)
        and _VERSIONS.fullmatch(versions)
        and not _ARCHIVE.search(versions)
        and nodesemver.valid_range(versions, False)
    ):
        raise refusal(file, f"{name}@{versions}", NOT_A_PACKAGE)
    return Package("npm", name, versions)


def _workspaces(sources: Sources) -> dict[str, str]:
    """The manifests of the bot's own packages, by name."""
    if not sources.json(_MANIFEST).get("workspaces"):
        return {}
    files = sorted(name for name in sources.names if name.endswith(f"/{_MANIFEST}"))
    return {str(sources.json(file).get("name")): file for file in files}


def _locked(sources: Sources) -> Iterator[Package]:
    file = next((name for name in _LOCKS if name in sources.names), _LOCKS[-1])
    entries: dict[str, Any] = table(sources.json(file).get("packages"))
    for path, entry in ((path, table(entry)) for path, entry in entries.items()):
        origin = str(entry.get("resolved", ""))
        is_own = entry.get("link") or entry.get("inBundle") or origin.startswith("file:")
        if "node_modules/" not in path or is_own or "version" not in entry:
            continue
        sources.count_entry()
        name = str(entry.get("name", path.rpartition("node_modules/")[2]))
        if origin and not (origin.startswith("http") and "/-/" in origin):
            raise refusal(file, name, NOT_BY_NAME)
        yield parse(file, name, entry["version"])
