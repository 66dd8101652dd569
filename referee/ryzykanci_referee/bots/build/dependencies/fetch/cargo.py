"""Crates, through a Cargo.toml of our own."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import tomlkit

from ryzykanci_referee.bots.build.dependencies.fetch.download import Download
from ryzykanci_referee.bots.build.dependencies.manifests.cargo import CRATES_IO
from ryzykanci_referee.bots.build.dependencies.package import Package

_EXACT = re.compile(r"=\d+\.\d+\.\d+(-[\w.-]+)?")
_SETTINGS = ("config.toml", "config", "credentials.toml", "credentials")


def fetch(download: Download, packages: Sequence[Package], target: Path) -> None:
    """Give all of a bot's crates, so that Cargo chooses versions that suit each other."""
    features: dict[tuple[str, str], set[str]] = {}
    for package in packages:
        features.setdefault((package.name, package.versions), set()).update(package.features)
    # Cargo refuses one crate under two names in one package, so each gets a package of its own.
    project = download.subfolder("cargo")
    for number, ((name, versions), wanted) in enumerate(features.items()):
        entry = {"version": versions, "features": sorted(wanted - {"default"})}
        manifest = {
            "package": {"name": f"ryzykanci-fetch-{number}", "version": "0.0.0"},
            "lib": {"path": "lib.rs"},
            "dependencies": {name: entry | {"default-features": "default" in wanted}},
        }
        (download.subfolder(f"cargo/members/{number}") / "lib.rs").touch()
        (project / f"members/{number}/Cargo.toml").write_text(tomlkit.dumps(manifest))
    (project / "Cargo.toml").write_text('[workspace]\nmembers = ["members/*"]\nresolver = "2"\n')
    # Cargo takes a yanked version only if a lock file has it.
    exact = [(name, versions[1:]) for name, versions in features if _EXACT.fullmatch(versions)]
    locked = [{"name": name, "version": number, "source": CRATES_IO[0]} for name, number in exact]
    (project / "Cargo.lock").write_text(tomlkit.dumps({"version": 3, "package": locked}))
    # A home of its own, so that the size limit covers what it downloads.
    home = download.subfolder("cargo-home")
    usual = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo")).absolute()
    for name in _SETTINGS:
        if (usual / name).exists():
            (home / name).symlink_to(usual / name)
    command = ["cargo", "vendor", "--respect-source-config", "--versioned-dirs", target]
    env = {"CARGO_HOME": str(home), "CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS": "fallback"}
    download.run("cargo", command, env)
