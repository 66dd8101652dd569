"""CPU seconds to build each kit: from nothing, after a one-word edit, and as a git revision.

Usage: python scripts/benchmark_rebuilds.py [--sandbox] [--runs N] [KIT…]. A KIT is a language,
such as rust, or its search bot, such as rust-search. It needs Linux or macOS, and the toolchains.

Downloads are kept between runs, but nothing that was compiled is. With --sandbox, run
`ryzykanci prepare` first: the first build then starts from what that compiled.
"""

import argparse
import os
import resource
import secrets
import shutil
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.policy import built
from ryzykanci_referee.bots.kits import Language, create_kit, strategy_file
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.sandbox.probe import local_sandbox
from ryzykanci_referee.runs.revision import find_revised

KITS = [f"{language}{kind}" for language in Language for kind in ("", "-search")]


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def build_seconds(bot: str, sandbox: Sandbox | None) -> float:
    start = cpu_seconds()
    built(find_revised(bot), sandbox)
    return cpu_seconds() - start


def git(folder: Path, *words: str) -> None:
    who = "-c", "user.name=bench", "-c", "user.email=b@example.org", "-c", "commit.gpgsign=false"
    subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)


def edit_and_commit(folder: Path, strategy: Path) -> None:
    """Change a word of the bot's note, to one that no cache has seen."""
    source = strategy.read_text()
    words = "hoping for" if "hoping for" in source else "worlds: a"
    assert words in source
    strategy.write_text(source.replace(words, f"{words} x{secrets.token_hex(2)}"))
    git(folder, "add", ".")
    git(folder, "commit", "-m", "edit")


def measure(kit: str, parent: Path, sandbox: Sandbox | None, runs: int) -> list[float]:
    """The first build, and the medians for an edit and for a revision with each kind of donor."""
    if sandbox is None:
        os.environ.update({cache_dirs.VARIABLE: str(parent / "cache"), "GOCACHE": f"{parent}/go"})
    folder, clone = parent / "bot", parent / "clone"
    create_kit(folder, Language(kit.removesuffix("-search")), kit.endswith("-search"))
    strategy = strategy_file(folder)
    git(folder, "init")
    edit_and_commit(folder, strategy)
    first = build_seconds(str(folder), sandbox)

    edits, revisions, without_folder = [], [], []
    for _ in range(runs):
        edit_and_commit(folder, strategy)  # This revision has never been built.
        edit_and_commit(folder, strategy)
        edits.append(build_seconds(str(folder), sandbox))
        if sandbox is None:
            shutil.rmtree(cache_dirs.revisions(), ignore_errors=True)
        revisions.append(build_seconds(f"{folder}@HEAD~1", sandbox))
    git(parent, "clone", str(folder), str(clone))
    for _ in range(runs):
        edit_and_commit(clone, clone / strategy.relative_to(folder))
        without_folder.append(build_seconds(f"{clone}@HEAD", sandbox))
    return [first, *map(statistics.median, (edits, revisions, without_folder))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kits", nargs="*", default=KITS, metavar="KIT")
    parser.add_argument("--sandbox", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    sandbox = local_sandbox() if options.sandbox else None
    print("| Kit | First build | Edit | Revision, after the folder | Revision, after another |")
    print("|---|---|---|---|---|")
    for kit in options.kits:
        with TemporaryDirectory() as parent:
            seconds = measure(kit, Path(parent), sandbox, options.runs)
        print(f"| {kit} | {' | '.join(f'{each:.1f}' for each in seconds)} |", flush=True)


if __name__ == "__main__":
    main()
