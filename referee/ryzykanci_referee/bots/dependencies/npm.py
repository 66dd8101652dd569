"""An npm cache that holds nothing of the registry that it was filled from.

npm's own has the registry's address, which may be a secret, in its index and in each package's
description. So only the archives are kept, and the rest is written afresh from the lock file, in
the layout of npm's cacache library.
"""

import base64
import hashlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ryzykanci_referee.bots.dependencies.store import run_tool
from ryzykanci_referee.bots.sandbox import caches

REGISTRY = "http://offline.invalid/"
_VERSIONS = "versions.json"
_FIELDS = """
    version dependencies optionalDependencies peerDependencies peerDependenciesMeta
    bin engines os cpu libc hasInstallScript
""".split()


def fetch_npm(project: Path, cache: Path) -> None:
    downloads = project.with_name("downloads")
    flags = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--package-lock"]
    run_tool(["npm", "install", *flags, f"--cache={downloads}"], project)
    earlier = caches.dependencies() / cache.name / _VERSIONS
    known = json.loads(earlier.read_bytes()) if earlier.exists() else {}
    for name, entry in _locked(project):
        address, integrity = f"{REGISTRY}{name}/-/{entry['version']}.tgz", entry["integrity"]
        version = {field: entry[field] for field in _FIELDS if field in entry}
        version |= {"name": name, "dist": {"tarball": address, "integrity": integrity}}
        known.setdefault(name, {})[entry["version"]] = version
        for digest in integrity.split():  # Those for other platforms were not downloaded.
            if (archive := _content(downloads / "_cacache", digest)).exists():
                _put(cache, address, archive.read_bytes(), digest)
        _describe(cache, name, known[name])
    (cache / _VERSIONS).write_text(json.dumps(known))
    shutil.rmtree(downloads, ignore_errors=True)


def _locked(project: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    locks = (project / "npm-shrinkwrap.json", project / "package-lock.json")
    lock = json.loads(next(filter(Path.exists, locks)).read_bytes())
    for path, entry in lock.get("packages", {}).items():
        if "integrity" in entry and "version" in entry:
            yield entry.get("name", path.rpartition("node_modules/")[2]), entry


def _describe(cache: Path, name: str, versions: dict[str, object]) -> None:
    data = json.dumps({"name": name, "dist-tags": {}, "versions": versions}).encode()
    digest = "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode()
    _put(cache, REGISTRY + name.replace("/", "%2f"), data, digest)


def _put(cache: Path, address: str, data: bytes, digest: str) -> None:
    key = f"make-fetch-happen:request-cache:{address}"
    about = {"url": address, "reqHeaders": {}, "resHeaders": {}, "options": {"compress": True}}
    entry = {"key": key, "integrity": digest, "time": 0, "size": len(data), "metadata": about}
    text = json.dumps(entry).encode()
    line = b"\n%s\t%s" % (hashlib.sha1(text).hexdigest().encode(), text)
    index = _spread(cache / "index-v5", hashlib.sha256(key.encode()).hexdigest())
    for path, content in ((_content(cache, digest), data), (index, line)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _content(cache: Path, digest: str) -> Path:
    algorithm, _, value = digest.partition("-")
    return _spread(cache / "content-v2" / algorithm, base64.b64decode(value).hex())


def _spread(folder: Path, digits: str) -> Path:
    return folder / digits[:2] / digits[2:4] / digits[4:]
