"""What is wrong with an upload, as far as that shows without running it."""

import io
import os
import posixpath
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ryzykanci_referee.bots.build.dependencies.manifests.pip import REQUIREMENTS, may_run_python
from ryzykanci_referee.bots.build.dependencies.missing import (
    Package,
    Stock,
    is_binding,
    missing,
    named,
    only,
)
from ryzykanci_referee.bots.build.hints import NO_PIP, downloads_with_pip
from ryzykanci_referee.bots.packaging.paths import is_absolute, loosely, path_parts
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.diagnosis.command import USE_PYTHON, is_a_python, not_for_linux
from ryzykanci_referee.check.diagnosis.evidence import CODE
from ryzykanci_referee.check.diagnosis.files import OUTSIDE, spelling_advice
from ryzykanci_referee.check.diagnosis.python import NOT_INSTALLED
from ryzykanci_referee.check.result import Step
from ryzykanci_referee.check.upload.terms import Terms
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.text import listed

STEP = "upload"
_ANY_LINUX: Stock = {registry: {} for registry in ("pip", "cargo", "go", "npm", "maven")} | {
    "markers": {"os_name": ["posix"], "sys_platform": ["linux"], "platform_system": ["Linux"]}
}
_ON_A_LADDER = re.compile(r"/(usr|s?bin|lib\d*|etc|opt|nix|snap|dev|proc|tmp|bot|toolchains)(/|$)")
_TOOLCHAINS = {"cargo": "rust", "javac": "java", "mvn": "maven", "g++": "c++"} | {
    name: name for name in "go node npm c++ cmake make clang ruby perl php".split()
}
_STRING = re.compile(r""""([^"\n]{3,200})"|'([^'\n]{3,200})\'""")
_MOST_BYTES, _MOST_WARNINGS = 200_000, 3


def requirements(upload: Upload, terms: Terms) -> list[Package]:
    """Raises Failed if a ladder would refuse one."""
    return named(upload.archive, _stock(upload, terms)[0])


def _stock(upload: Upload, terms: Terms) -> tuple[Stock, str]:
    """Without Python's packages if a ladder would pass over requirements.txt, and the reason."""
    stock = terms.stock or _ANY_LINUX
    try:
        named(upload.archive, only(stock, "pip"))
    except Failed as refusal:
        if not is_binding(upload.archive):
            return {key: stock[key] for key in stock if key != "pip"}, str(refusal)
    return stock, ""


def inspect(program: Program, upload: Upload, terms: Terms) -> Iterator[Step]:
    """Only problems. `program` has the author's own folder."""
    assert program.folder is not None
    with zipfile.ZipFile(io.BytesIO(upload.archive)) as files:
        paths = {loosely(path): path for path in files.namelist()}
        if terms.sandboxed and (problem := _bad_command(program, program.folder, files, paths)):
            yield Step(STEP, "failed", "`run` would not work on a ladder.", problem)
            return
        if terms.sandboxed and downloads_with_pip(program):
            yield Step(STEP, "failed", "`build` would not work on a ladder.", NO_PIP)
            return
        warnings = dict.fromkeys(_bad_paths(program, program.folder, files, paths))
        warnings |= dict.fromkeys(_python_problems(program, files))
        for detail, fix in list(warnings)[:_MOST_WARNINGS]:
            yield Step(STEP, "warning", detail, fix)
    stock, refusal = _stock(upload, terms)
    if refusal:
        yield Step(STEP, "warning", refusal, "A ladder will try the bot without its packages.")
    if terms.stock and (lacking := missing(upload.archive, stock)):
        detail = f"The server lacks {listed([str(package) for package in lacking])}."
        yield Step(STEP, "warning", detail, "An upload waits until an admin adds what it lacks.")
    for tool in (program.run[0], *(program.build or "").split()[:1]):
        if terms.toolchains and tool in _TOOLCHAINS and _TOOLCHAINS[tool] not in terms.toolchains:
            yield Step(STEP, "failed", f"The server has no `{tool}`.", "Ask its organiser for it.")
            return


def _bad_command(
    program: Program, folder: Path, files: zipfile.ZipFile, paths: dict[str, str]
) -> str:
    first = program.run[0]
    is_own = len(path_parts(first)) > 1 and not first.startswith("/usr/")
    if is_a_python(first) and is_own and not program.build:
        return USE_PYTHON
    for word in program.run:
        if _is_outside(word, folder):
            if Path(word).is_relative_to(folder):
                return f"Write {word} as ./{Path(word).relative_to(folder).as_posix()}"
            return f"{word} {OUTSIDE}"
    path = paths.get(loosely("/".join(path_parts(first))))
    if path and not program.build:
        with files.open(path) as file:
            return not_for_linux(first, file.read(4))
    return not_for_linux(first, b"")


def _python_problems(program: Program, files: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    names, script = files.namelist(), program.run[0].removeprefix("./")
    if REQUIREMENTS in names and script in names and not may_run_python(program):
        with files.open(script) as file:
            if re.match(rb"#!.*python", file.read(200)):
                yield f"{script} would not get its packages.", NOT_INSTALLED
    for path in sorted(program.file.parent.glob("*.py")) if program.file else ():
        is_in_use = path.stem in sys.stdlib_module_names and path.stem in sys.modules
        if is_in_use and path.name not in names:
            detail = f"{path.name} is not uploaded, but here it hides Python's own `{path.stem}`."
            yield f"{detail} So the bot may not start in `play`.", f"Rename {path.name}."


def _bad_paths(
    program: Program, folder: Path, files: zipfile.ZipFile, paths: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """A path in the code may never be opened, so these are only warnings."""
    for word in (program.build or "").split():
        if _is_outside(word, folder) and "cd " not in (program.build or ""):
            yield "`build` may not work on a ladder.", f"{word} {OUTSIDE}"
        elif re.search(r"[\w.]\\\w", word) and (actual := _meant(word, "", paths)):
            yield "`build` may not work on a ladder.", spelling_advice(word, actual)
    for info in files.infolist():
        if CODE.fullmatch(info.filename) and info.file_size <= _MOST_BYTES:
            detail = f"A path in {info.filename} would not work on a ladder."
            for found in _STRING.finditer(files.read(info).decode(errors="replace")):
                written = (found[1] or found[2]).replace("\\\\", "\\")
                if is_absolute(written) and _is_personal(written, folder):
                    yield detail, f"{written} names a place on this computer. Use a relative path."
                elif actual := _meant(written, posixpath.dirname(info.filename), paths):
                    yield detail, spelling_advice(written, actual)


def _meant(written: str, beside: str, paths: dict[str, str]) -> str | None:
    """The file that Windows or macOS would open, if Linux would open none."""
    if "." not in written or is_absolute(written):
        return None
    plain = "/".join(path_parts(written))
    tried = [posixpath.normpath(posixpath.join(top, plain)) for top in ("", beside)]
    actual = {path: paths[loosely(path)] for path in tried if loosely(path) in paths}
    if not actual or ("\\" not in written and any(path == actual[path] for path in actual)):
        return None
    path = next(iter(actual))
    return actual[path] if path == plain else posixpath.relpath(actual[path], beside)


def _is_outside(word: str, folder: Path) -> bool:
    """Whether it names a file on this computer that a ladder does not have at that path."""
    leaves = posixpath.normpath(word.replace("\\", "/")).startswith("../")
    if not (leaves or is_absolute(word)) or not os.path.exists(folder / word):
        return False
    return leaves or _is_personal(word, folder) or not _ON_A_LADDER.match(word)


def _is_personal(path: str, folder: Path) -> bool:
    homes = r"[A-Za-z]:[/\\]\w|/(home|Users)/\w"
    return bool(re.match(homes, path)) or Path(path).is_relative_to(folder)
