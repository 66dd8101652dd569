"""Hints that a bot uses a bundled bot or another owner's files. Uploads are read, and never run."""

import codecs
import hashlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

import ryzykanci_bots
from ryzykanci_referee.bots.kits import KITS, PROTOS
from ryzykanci_referee.bots.packaging.archive import folder_entries
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Entry, Source, Version
from ryzykanci_referee.text import counted, listed, printable

_HINTS_A_BOT = 5
_OTHERS_NAMED = 3
_TINY = 200
"""Bytes, without white space. Two people may well write the same shorter file."""
_CHUNK = 1 << 20
"""Imports are looked for only in a file's first chunk."""
_SAYS_NOTHING = re.compile(
    r"^(build|dist|generated|\.cache)/"  # What the kits' builds make.
    r"|(\.lock|-lock\.json|-lock\.yaml)$"
    r"|(^|/)(bot\.toml|go\.sum|\.gitignore|(licen[cs]e|copying|notice)(-[\w-]+)?(\.md|\.txt)?)$",
    re.IGNORECASE,
)
_OLD_KITS = """
    01050767886025bd 10b68e1213186ac7 18566104634bd698 2c4f074d0c6f16e6 33d096d2c47fa1a0
    3bad42b29d0ff97e 3f7710a5c647ca4c 3f95b92b9dcf9596 4652f01bebf4877b 51f7dfcb794504fe
    55c4479d8524c4d8 5690929cb43f5de1 5a28a4dbbeeba6b5 612ff916c1d0ca6c 62ff48d1d8620958
    6a97f62eec03bd13 76477fe4cff57235 7b564014beb2dc46 7b9f1e2d24b85e2c 80f5cdb38a96bae7
    88e053bc9ed91acb a287fc49e3ab74cb aa87bf1b9d54db63 b73f133f0b58868f c54767933df091c4
    ce980b291f5378b3 d507672c4af5ad18 d8e430608e7d8e6b d9a5b3bc5f965349 da2130720bfaf336
    e0338e99af5532d4 e996f8eceef9ad43 ec359777445f0e33 f6acc98d6bbbed56
""".split()
"""The fingerprints of the kits' files in earlier releases that have changed since."""

# These take linear time on any text. Python's parser needs too much memory for a stranger's file.
_ESCAPE = re.compile(r"""\\[\\'"]""")
_NOT_CODE = re.compile(
    r"""(["'][\w.]++["'])"""  # A string that may name a module is kept.
    r"""|#[^\n]*|\\\n|("{3}|'{3}).*?(?:\2|\Z)|"[^"\n]*"?|'[^'\n]*'?""",
    re.DOTALL,
)
_IMPORT = re.compile(
    r"\b(?:from\s++[\w.]++\s++)?import\b *+(?:\([^)]*|[^\n;]*)"
    r"|\b(?:import_module|__import__|run_module) *+\([^)]*"
)
_MODULE = re.compile(rf"(?<! as )\b({'|'.join(ryzykanci_bots.BUNDLED)})_bot\b")


@dataclass(frozen=True)
class Hint:
    bot_id: int
    bot: str
    """Its label."""
    version: int
    """The number of the latest version that counts and has this hint."""
    file: str
    what: str


class _File(NamedTuple):
    path: str
    fingerprint: str | None
    """None if it is not worth comparing."""
    uses: str
    """A sentence about the bundled bots that it imports or runs, or nothing."""


_Holders = dict[int | None, tuple[Version, str]]
"""By owner id, the first version that had some file, and the path. Yardsticks are under None."""
_scanned: dict[str, list[_File]] = {}
"""By the archive's digest."""


def hints(session: Session) -> list[Hint]:
    """For the entrants' active versions and those in any finals, by the bots' labels."""
    stored = session.scalars(select(Version).order_by(Version.received_at, Version.id))
    versions = [v for v in stored if not (v.bot.owner and v.bot.owner.deleted)]
    files = {digest: _files(session, digest) for digest in {v.digest for v in versions}}
    for digest in set(_scanned) - files.keys():
        _scanned.pop(digest, None)

    finalists = set(session.scalars(select(Entry.version_id)))
    counting = [v for v in versions if v.bot.owner and (v.active or v.id in finalists)]
    holders: dict[str | None, _Holders] = {
        file.fingerprint: {} for v in counting for file in files[v.digest]
    }
    for version in versions:
        for file in files[version.digest]:
            if file.fingerprint and file.fingerprint in holders:
                holders[file.fingerprint].setdefault(version.bot.owner_id, (version, file.path))

    by_bot: dict[int, list[Version]] = defaultdict(list)
    for version in sorted(counting, key=lambda v: (v.bot.label.casefold(), -v.number)):
        by_bot[version.bot_id].append(version)
    return [hint for own in by_bot.values() for hint in _of_bot(own, files, holders)]


def _of_bot(
    versions: list[Version], files: dict[str, list[_File]], holders: dict[str | None, _Holders]
) -> list[Hint]:
    """Bundled bots come first, then the rarest files, so that a library hides nothing."""
    found: dict[tuple[str, str], tuple[int, Hint]] = {}
    for version in versions:
        bot = version.bot
        for file in files[version.digest]:
            having = holders[file.fingerprint]
            yardstick = having[None][0].bot.name if None in having else None
            if name := _bundled().get(file.fingerprint, yardstick):
                rank, what = 0, f"It is the same as the bundled bot {name}."
            else:
                rank = 0 if file.uses else len(having)
                what = f"{file.uses} {_same_as(having, bot.owner_id)}".strip()
            if what:
                hint = Hint(bot.id, bot.label, version.number, file.path, what)
                found.setdefault((file.path, what), (rank, hint))
    ranked = sorted(found.values(), key=lambda pair: (pair[0], pair[1].file))
    shown = [hint for _, hint in ranked[:_HINTS_A_BOT]]
    if more := len(ranked) - len(shown):
        rest = f"Not shown: {counted(more, 'more hint')} for this bot."
        shown[-1] = replace(shown[-1], what=f"{shown[-1].what} {rest}")
    return shown


def _same_as(holders: _Holders, owner_id: int | None) -> str:
    others = (holder for other, holder in holders.items() if other != owner_id)
    named = [
        f"{printable(path)} in {version.bot.label} version {version.number}"
        for version, path in islice(others, _OTHERS_NAMED)
    ]
    if not named:
        return ""
    if more := len(holders) - 1 - len(named):
        named.append(f"a file of {counted(more, 'more team')}")
    return f"It is the same as {listed(named)}."


def _files(session: Session, digest: str) -> list[_File]:
    if (files := _scanned.get(digest)) is None:
        archive = session.scalars(select(Source.archive).filter_by(digest=digest)).one()
        files = _scanned[digest] = list(_scan(archive))
    return files


def _scan(archive: bytes) -> Iterator[_File]:
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        for path in files.namelist():
            with files.open(path) as file:
                start = file.read(_CHUNK)
                fingerprint = None if _SAYS_NOTHING.search(path) else _fingerprint(start, file)
            if fingerprint in kit_fingerprints():
                continue
            if (uses := _uses(path, start)) or fingerprint:
                yield _File(path, fingerprint, uses)


def _fingerprint(start: bytes, rest: IO[bytes]) -> str | None:
    """Of a file without its BOM and its white space. None if it is tiny."""
    chunks: Iterable[bytes] = chain(
        [start.removeprefix(codecs.BOM_UTF8)], iter(partial(rest.read, _CHUNK), b"")
    )
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, "utf-16", "replace"))
    digest, size = hashlib.sha256(), 0
    for chunk in chunks:
        digest.update(dense := chunk.translate(None, b" \t\r\n"))
        size += len(dense)
    return digest.hexdigest()[:16] if size >= _TINY else None


def _fingerprint_of(path: Path) -> str | None:
    with path.open("rb") as file:
        return _fingerprint(file.read(_CHUNK), file)


@cache
def kit_fingerprints() -> set[str]:
    folders = (KITS, PROTOS)
    paths = (folder / entry.name for folder in folders for entry in folder_entries(folder, ()))
    return {*filter(None, map(_fingerprint_of, paths)), *_OLD_KITS}


@cache
def _bundled() -> dict[str | None, str]:
    return {_fingerprint_of(bundled_source(name)): name for name in ryzykanci_bots.BUNDLED}


def _uses(path: str, start: bytes) -> str:
    if b"ryzykanci_bots" not in start:
        return ""
    text = start.decode("utf-8-sig", "replace")
    if path == MANIFEST:
        try:
            return _naming("runs", [" ".join(parse_manifest(text, Path(path), "").run)])
        except BadInput:  # An earlier release may have accepted it.
            return ""
    if path.lower().endswith((".py", ".pyw")) or text.startswith("#!"):
        text = _ESCAPE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
        return _naming("imports", _IMPORT.findall(_NOT_CODE.sub(r" \1", text)))
    return ""


def _naming(verb: str, statements: list[str]) -> str:
    names = {name for s in statements if "ryzykanci_bots" in s for name in _MODULE.findall(s)}
    if not names:
        return ""
    return f"It {verb} the bundled bot{'s' if len(names) > 1 else ''} {listed(sorted(names))}."
