"""npm's packages, one by one.

`npm install` would follow a package's dependencies to any URL or git repository. So we follow them
ourselves, and ask npm only for names and versions.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import nodesemver

from ryzykanci_referee.bots.build.dependencies.fetch.download import (
    Download,
    DownloadFailed,
    Refused,
)
from ryzykanci_referee.bots.build.dependencies.manifests.npm import parse
from ryzykanci_referee.bots.build.dependencies.manifests.sources import items, table
from ryzykanci_referee.bots.build.dependencies.npm import Release
from ryzykanci_referee.bots.build.dependencies.package import Package
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.text import one_line

_AT_ONCE, _MAX_RELEASES = 4, 2000
_PLATFORM = "JSON.stringify({os: process.platform, cpu: process.arch})"
_Manifest = dict[str, Any]


def fetch(
    download: Download, packages: Sequence[Package], stocked: Mapping[str, list[str]]
) -> list[Release]:
    """Versions that are `stocked` are preferred, and are not fetched again."""
    manifests = _walk(download, packages, stocked)
    host = json.loads(_json_part(download.run("npm", ["node", "-p", _PLATFORM])))
    needed = [each for each in manifests if all(_suits(each.get(k), host[k]) for k in host)]
    if needed:
        _npm(download, "cache", "add", "--", *(f"{m['name']}@{m['version']}" for m in needed))
    archives = {}
    for path in (download.folder / "npm-cache/_cacache/content-v2").glob("*/*/*/*"):
        for algorithm in ("sha512", "sha1"):
            checksum = hashlib.new(algorithm, path.read_bytes()).digest()
            archives[_integrity(algorithm, checksum)] = path
    releases = []
    for manifest in manifests:
        dist = manifest["dist"]
        integrity = dist.get("integrity") or _integrity(
            "sha1", bytes.fromhex(dist.get("shasum", ""))
        )
        own = {digest: archives[digest] for digest in integrity.split() if digest in archives}
        if manifest in needed and not own:
            raise DownloadFailed(f"The archive of {manifest['name']} does not match its checksum.")
        releases.append(Release(manifest["name"], manifest | {"integrity": integrity}, own))
    return releases


def _walk(
    download: Download, packages: Sequence[Package], stocked: Mapping[str, list[str]]
) -> list[_Manifest]:
    (download.subfolder("npm") / "package.json").write_text("{}")
    versions = {name: list(numbers) for name, numbers in stocked.items()}
    manifests: list[_Manifest] = []
    wanted = dict.fromkeys(packages, False)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        while wanted := {
            p: o for p, o in wanted.items() if not p.is_among(versions.get(p.name, []))
        }:
            if len(manifests) + len(wanted) > _MAX_RELEASES:
                raise Refused(f"It needs more than the limit of {_MAX_RELEASES:,} npm packages.")
            found = list(threads.map(partial(_manifest, download), wanted, wanted.values()))
            wanted = {}
            for manifest in filter(None, found):
                if manifest["version"] not in versions.setdefault(manifest["name"], []):
                    versions[manifest["name"]].append(manifest["version"])
                    manifests.append(manifest)
                    for package, optional in _dependencies(manifest):
                        wanted[package] = optional and wanted.get(package, True)
    return manifests


def _manifest(download: Download, package: Package, optional: bool) -> _Manifest | None:
    try:
        version = nodesemver.valid(package.versions, False) and package.versions
        if not version:
            listed = _view(download, package.name, "versions")
            numbers = [listed] if isinstance(listed, str) else items(listed)
            version = nodesemver.max_satisfying(numbers, package.versions)
        manifest = version and table(_view(download, f"{package.name}@{version}"))
    except DownloadFailed as failure:
        if "E404" not in failure.output:
            raise
        manifest = None
    if manifest and manifest.get("name") == package.name and table(manifest.get("dist")):
        parse("npm", package.name, manifest.get("version"))
        return dict(manifest)
    if optional:
        return None
    raise DownloadFailed(f"The registry has no {package}.")


def _dependencies(manifest: _Manifest) -> Iterator[tuple[Package, bool]]:
    """Each with whether it is optional."""
    optional = table(manifest.get("optionalDependencies"))
    about_peers = table(manifest.get("peerDependenciesMeta"))
    peers = {
        name: spec
        for name, spec in table(manifest.get("peerDependencies")).items()
        if not table(about_peers.get(name)).get("optional")
    }
    for name, spec in (peers | table(manifest.get("dependencies")) | optional).items():
        if name not in items(manifest.get("bundleDependencies")):
            try:
                package = parse("npm", name, spec)
            except Failed:
                raise Refused(
                    f"{manifest['name']}@{manifest['version']} needs {one_line(name)[:200]} from a "
                    "URL, from git or by a tag. Packages are fetched only by name and version."
                ) from None
            yield package, name in optional


def _suits(allowed: object, own: str) -> bool:
    """Like ["linux", "darwin"] or ["!win32"]."""
    names = [allowed] if isinstance(allowed, str) else list(map(str, items(allowed)))
    only = [name for name in names if not name.startswith("!")]
    return f"!{own}" not in names and (not only or own in only or "any" in only)


def _view(download: Download, *words: str) -> Any:
    try:
        return json.loads(_json_part(_npm(download, "view", "--json", "--", *words)))
    except ValueError:
        return None


def _json_part(output: str) -> str:
    """Without any warnings before it."""
    found = re.search(r'^[\[{"]', output, re.MULTILINE)
    return output[found.start() :] if found else ""


def _npm(download: Download, *words: str) -> str:
    flags = ["--ignore-scripts", "--no-update-notifier", "--loglevel=error", "--fetch-retries=1"]
    return download.run("npm", ["npm", *flags, f"--cache={download.folder / 'npm-cache'}", *words])


def _integrity(algorithm: str, digest: bytes) -> str:
    return f"{algorithm}-{base64.b64encode(digest).decode()}"
