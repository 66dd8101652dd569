"""An npm cache that does not reveal which registry it was filled from.

npm's cache has the registry's address, which may be a secret, in its index and in each package's
metadata. So only the archives are kept. The rest is written again from the lock file, in the
layout of npm's cacache library.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nodesemver

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies.store import run_tool

REGISTRY = "http://offline.invalid/"
_VERSIONS = "versions.json"
_HOME_CACHE = Path(cache_dirs.HOME, ".npm/_cacache")
# A cache entry is used only for a request with the same Accept header.
_ACCEPT_ANY = ("*/*",)
_ACCEPT_METADATA = (
    "application/json",
    "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*",
)
_FIELDS = """
    version dependencies optionalDependencies peerDependencies peerDependenciesMeta
    bin engines os cpu libc hasInstallScript
""".split()


@dataclass(frozen=True)
class Release:
    name: str
    about: dict[str, Any]
    """As in a lock file: its version, its integrity and its dependencies."""
    archives: dict[str, Path]
    """By digest. Empty for a release that is for another platform."""


def fetch_npm(project: Path, cache: Path) -> None:
    downloads = project.with_name("downloads")
    flags = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--package-lock"]
    run_tool(["npm", "install", *flags, f"--cache={downloads}"], project)
    releases = []
    for name, entry in _locked(project):
        paths = {d: _content(downloads / "_cacache", d) for d in entry["integrity"].split()}
        releases.append(Release(name, entry, {d: p for d, p in paths.items() if p.exists()}))
    add_releases(releases, cache)


def add_releases(releases: Iterable[Release], cache: Path) -> None:
    """Fill a new folder, which is then merged into the cache. Hold `store.staging` around both."""
    earlier = cache_dirs.dependencies() / cache.name / _VERSIONS
    known = json.loads(earlier.read_bytes()) if earlier.exists() else {}
    for release in releases:
        name, entry = release.name, release.about
        address, integrity = f"{REGISTRY}{name}/-/{entry['version']}.tgz", entry["integrity"]
        version = {field: entry[field] for field in _FIELDS if field in entry}
        version |= {"name": name, "dist": {"tarball": address, "integrity": integrity}}
        known.setdefault(name, {})[entry["version"]] = version
        for digest, archive in release.archives.items():
            _put(cache, address, archive.read_bytes(), digest, _ACCEPT_ANY)
        _put_metadata(cache, name, known[name])
    (cache / _VERSIONS).write_text(json.dumps(known))
    home = cache.parent / _HOME_CACHE
    home.mkdir(parents=True, exist_ok=True)
    (home / "content-v2").symlink_to(f"{cache_dirs.DEPENDENCIES_INSIDE}/{cache.name}/content-v2")


def _locked(project: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    locks = (project / "npm-shrinkwrap.json", project / "package-lock.json")
    lock = json.loads(next(filter(Path.exists, locks)).read_bytes())
    for path, entry in lock.get("packages", {}).items():
        if "integrity" in entry and "version" in entry:
            yield entry.get("name", path.rpartition("node_modules/")[2]), entry


def _put_metadata(cache: Path, name: str, versions: dict[str, object]) -> None:
    tags = {"latest": latest} if (latest := nodesemver.max_satisfying(versions, "*")) else {}
    data = json.dumps({"name": name, "dist-tags": tags, "versions": versions}).encode()
    digest = "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode()
    _put(cache, REGISTRY + name.replace("/", "%2f"), data, digest, _ACCEPT_METADATA)


def _put(cache: Path, address: str, data: bytes, digest: str, accepts: tuple[str, ...]) -> None:
    """The index goes in each build's own HOME, because npm rewrites it when it reads it."""
    key = f"make-fetch-happen:request-cache:{address}"
    lines = ""
    for accept in accepts:
        about = {"url": address, "reqHeaders": {"accept": accept}, "resHeaders": {}}
        entry = {"key": key, "integrity": digest, "time": 0, "size": len(data)}
        text = json.dumps(entry | {"metadata": about | {"options": {"compress": True}}})
        lines += f"\n{hashlib.sha1(text.encode()).hexdigest()}\t{text}"
    bucket = hashlib.sha256(key.encode()).hexdigest()
    index = _hashed_path(cache.parent / _HOME_CACHE / "index-v5", bucket)
    for path, content in ((_content(cache, digest), data), (index, lines.encode())):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _content(cache: Path, digest: str) -> Path:
    algorithm, _, value = digest.partition("-")
    return _hashed_path(cache / "content-v2" / algorithm, base64.b64decode(value).hex())


def _hashed_path(folder: Path, digits: str) -> Path:
    return folder / digits[:2] / digits[2:4] / digits[4:]
