"""Causes in what a Python bot imports."""

import posixpath
import re
import sys
from itertools import pairwise
from pathlib import PurePath

from ryzykanci_referee.bots.packaging.imports import PROVIDED_MODULES, SDK_MODULES
from ryzykanci_referee.check.diagnosis.command import USE_PYTHON
from ryzykanci_referee.check.diagnosis.evidence import Evidence
from ryzykanci_referee.check.diagnosis.files import ONE_FILE, misspelt
from ryzykanci_referee.text import folded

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
    listed = re.findall(r"(?m)^[\w.-]+", evidence.read("requirements.txt").decode(errors="replace"))
    if not file and folded(package) in map(folded, listed):
        return ""
    advice = f"If `{module}` is a package, list {package} in requirements.txt, beside bot.toml."
    if file:
        advice += f" For that, {ONE_FILE.format(file.name)}"
    elif evidence.program.digest:
        advice += f" If {module}.py is your own file, it is not in the upload: upload the folder."
    if evidence.sandboxed and not evidence.program.digest:
        advice += f"\nTo give it to every bot here, run `ryzykanci prepare --package {package}`."
    return advice


def _beside_script(evidence: Evidence, path: str) -> str:
    return posixpath.join(posixpath.dirname(evidence.script), path)
