"""Causes in what a Python bot imports."""

import posixpath
import re
import sys
from itertools import islice, pairwise
from pathlib import PurePath

from ryzykanci_referee.bots.build.dependencies.manifests.pip import REQUIREMENTS, may_run_python
from ryzykanci_referee.bots.packaging.imports import PROVIDED_MODULES, SDK_MODULES
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.check.diagnosis.command import USE_PYTHON
from ryzykanci_referee.check.diagnosis.evidence import MOST_FILES, Evidence
from ryzykanci_referee.check.diagnosis.files import ONE_FILE, misspelt
from ryzykanci_referee.text import folded, suggestion

NOT_INSTALLED = f"The packages in {REQUIREMENTS} are installed only if `run` begins with `python`."
_FRAME = re.compile(r'\s*File "(.+)", line \d+, in (.*)')
_NAMED_MODULE = re.compile(r"(?:module|from|named) '(\w+)[\w.]*'")
_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
_PACKAGES = {"sklearn": "scikit-learn", "cv2": "opencv-python", "PIL": "pillow", "yaml": "PyYAML"}
"""Well-known packages whose module has another name."""


def hidden_module(evidence: Evidence) -> str:
    """A file of the bot's that Python imported in place of a standard module, or the SDK's."""
    if not evidence.python_error:
        return ""
    suspects = _NAMED_MODULE.findall(evidence.python_error)
    frames = [found for line in evidence.lines if (found := _FRAME.match(line))]
    for caller, called in pairwise(frames):
        is_imported = called[2] == "<module>" and evidence.find(evidence.relative(called[1]))
        if is_imported and not evidence.find(evidence.relative(caller[1])):
            path = PurePath(called[1])
            suspects.append(path.parent.name if path.stem == "__init__" else path.stem)
    for module in suspects:
        stem = _beside_script(evidence, module)
        for own in (f"{stem}.py", f"{stem}/__init__.py"):
            if module in PROVIDED_MODULES and evidence.find(own) == own:
                whose = "the SDK's" if module in SDK_MODULES else "Python's own"
                name = own.removesuffix("__init__.py")
                return f"Rename {name}: it hides {whose} module `{module}`."
    return ""


def missing_module(evidence: Evidence) -> str:
    if not (missing := _NO_MODULE.match(evidence.python_error)):
        return ""
    module, _, inner = missing[1].partition(".")
    stem = _beside_script(evidence, missing[1].replace(".", "/"))
    for path in (f"{stem}.py", stem):
        if (found := evidence.find(path)) and (advice := misspelt(path, found)):
            return advice
    if found := evidence.find(f"{stem}.py.txt"):
        return f"Rename {found} to {stem}.py. Windows may hide the .txt ending."
    if module in SDK_MODULES and not evidence.program.runs_python:
        return USE_PYTHON
    if inner or module in SDK_MODULES:
        return ""
    if module in sys.stdlib_module_names:
        return f"Python has `{module}` only on some systems, and not here. Do without it."
    if evidence.find(f"{stem}.py"):
        if evidence.uploaded and evidence.program.file:
            return f"{stem}.py is not uploaded. Import it with a plain `import {module}`."
        return ""
    return _missing_package(evidence, module)


def _missing_package(evidence: Evidence, module: str) -> str:
    package, file = _PACKAGES.get(module, module), evidence.program.file
    text = evidence.read(evidence.find(REQUIREMENTS) or REQUIREMENTS)
    listed = re.findall(r"(?m)^[\w.-]+", text.decode(errors="replace"))
    if not file and folded(package) in map(folded, listed):
        if not may_run_python(evidence.program):
            return NOT_INSTALLED
        if (found := evidence.find(REQUIREMENTS)) != REQUIREMENTS:
            return f"Rename {found} to {REQUIREMENTS}."
        return ""
    if not file and (found := evidence.find(f"{REQUIREMENTS}.txt")):
        return f"Rename {found} to {REQUIREMENTS}. Windows may hide the last .txt."
    advice = f"If `{module}` is a package, list {package} in requirements.txt, beside bot.toml."
    if file:
        advice += f" For that, {ONE_FILE.format(file.name)}"
    elif evidence.program.digest:
        advice += f" If {module}.py is your own file, it is not in the upload: upload the folder."
    if evidence.sandboxed and not evidence.program.digest:
        advice += f"\nTo give it to every bot here, run `ryzykanci prepare --package {package}`."
    return f"{_own_module(evidence, module)}\n{advice}".strip()


def _own_module(evidence: Evidence, module: str) -> str:
    """One of the bot's files that the import may have meant."""
    if evidence.program.folder is None:
        return ""
    home = evidence.program.folder / posixpath.dirname(evidence.script)
    paths = [PurePath(p) for p in islice(kept_paths(home), MOST_FILES) if p.endswith(".py")]
    for path in paths:
        if path.stem == module and len(path.parts) > 1:
            line = f"from {'.'.join(path.parent.parts)} import {module}"
            return f"If you mean {path.as_posix()}, write: {line}"
    beside = {path.stem for path in paths if len(path.parts) == 1}
    return suggestion(module, beside - {PurePath(evidence.script).stem}).strip()


def _beside_script(evidence: Evidence, path: str) -> str:
    return posixpath.join(posixpath.dirname(evidence.script), path)
