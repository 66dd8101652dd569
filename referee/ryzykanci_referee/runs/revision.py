"""A bot as it was in a git revision: `mybot@HEAD~1`. The repository is only read."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.reuse.revision_copy import RevisionCopy
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.program import NAME_LIMIT, Program
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.text import one_line

_KEPT_SECONDS = 7 * 86_400
# A git hook sets these, and they would lead git to the hook's repository.
_NOT_PASSED_ON = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def find_revised(word: str) -> Program:
    """Any BOT, or PATH@REVISION. A path that exists wins."""
    if "@" not in word or os.path.exists(os.path.expanduser(word)):
        return find_program(word)
    # Both halves may hold an @, as in v@2/bot@HEAD@{1}.
    cuts = [index for index, letter in enumerate(word) if letter == "@"]
    cut = max((i for i in cuts if os.path.exists(os.path.expanduser(word[:i]))), default=cuts[0])
    name, revision = word[:cut], word[cut + 1 :]
    if not name or not revision:
        raise BadInput(f"{word}: give a path and a git revision, like mybot@HEAD~1.")

    path = Path(os.path.realpath(os.path.expanduser(name)))
    nearest = next(folder for folder in (path, *path.parents) if os.path.isdir(folder))
    advice = f"{word}: {name} is not in a git repository. Commit it, or give a copy of the old bot."
    top = Path(os.path.realpath(_git(nearest, advice, "rev-parse", "--show-toplevel")))
    advice = f"{word}: git knows no revision {revision} in {top}. `git log --oneline` lists them."
    if revision.startswith("-"):
        raise BadInput(advice)
    found = _git(top, advice, "rev-parse", "--quiet", "--verify", revision)
    tree = _git(top, advice, "rev-parse", "--quiet", "--verify", f"{found}^{{commit}}^{{tree}}")
    if not tree.isalnum():  # ^HEAD is an exclusion.
        raise BadInput(advice)

    copy = _copy_of(top, tree, path)
    old = copy / path.relative_to(top)
    if not os.path.exists(old):
        raise BadInput(f"{word}: there is no {name} in {revision}. Give a revision that has it.")
    try:
        program = find_program(str(old))
    except BadInput as error:
        raise BadInput(f"In {revision}: {str(error).replace(str(copy), str(top))}") from None
    return replace(program, name=one_line(f"{program.name}@{revision}")[:NAME_LIMIT])


def _copy_of(top: Path, tree: str, bot: Path) -> Path:
    """All the repository's files, since a bot may use those beside it. Kept, for its builds."""
    parent, kept = cache_dirs.revisions(), RevisionCopy.of(tree, bot)
    copy = kept.files / (top.name or "root")
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        os.utime(kept.entry)
        if not copy.exists():
            with tempfile.TemporaryDirectory(dir=kept.entry) as scratch:
                files, index = Path(scratch, "files"), str(Path(scratch, "index"))
                files.mkdir()
                advice = f"{top}: git could not read that revision. Try `git fsck`."
                plain = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
                _git(top, advice, *plain, "read-tree", tree, index=index)
                _git(top, advice, *plain, "checkout-index", "-a", f"--prefix={files}/", index=index)
                kept.set_repository(top)
                files.rename(copy)
    except OSError as error:
        if not copy.exists():  # If it exists, another run was quicker.
            raise HostFault(f"This machine cannot store a revision: {error}.") from None
    with suppress(OSError):
        for other in parent.iterdir():
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other.rename(parent / f".old-{os.getpid()}-{other.name[-40:]}"))
    return copy


def _git(folder: Path, advice: str, *words: str, index: str | None = None) -> str:
    env = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON}
    try:
        done = subprocess.run(
            ["git", *words],
            cwd=folder,
            env=env | ({"GIT_INDEX_FILE": index} if index else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise BadInput(
            f"git: {error.strerror}. Install it, or give a copy of the old bot."
        ) from None
    if done.returncode:
        raise BadInput(f"{advice}\n{done.stderr.decode(errors='replace')}".rstrip())
    return os.fsdecode(done.stdout).rstrip("\r\n")
