"""A virtual environment inside the sandbox: our interpreter, the SDK, and added packages."""

import compileall
import os
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.sandbox.mounts.view import View

_VENV, _BASE, _ADDED = "/toolchains/venv", "/toolchains/python", "/toolchains/python-packages"
LIBRARIES = "/toolchains/python-libraries"
"""A bot imports only those that are on its PYTHONPATH."""
_NAME = f"python{sysconfig.get_python_version()}{sysconfig.get_config_var('abi_thread') or ''}"
_SITE = f"{_VENV}/lib/{_NAME}/site-packages"
# Nothing else of our own environment is shown, so that a bot finds the same packages on any host.
_MODULES = """
    ryzykanci ryzykanci_bots grpc google.protobuf google._upb typing_extensions wasmtime
""".split()


def python_view() -> View:
    added = View()
    if cache_dirs.python_packages().is_dir():
        added.mounts[_ADDED] = cache_dirs.python_packages().resolve()
        added.texts[f"{_SITE}/added.pth"] = f"import site; site.addsitedir({_ADDED!r})\n"
    if cache_dirs.python_libraries().is_dir():
        added.mounts[LIBRARIES] = cache_dirs.python_libraries()
    return _environment() | added


def compile_sdk() -> None:
    """A sandbox cannot save bytecode. Without this, a bot would compile the SDK at each start."""
    for inside, source in _environment().mounts.items():
        if inside.startswith(_SITE):
            for file in source.rglob("*.py") if source.is_dir() else [source]:
                if not file.is_relative_to(source / "kits") and os.access(file.parent, os.W_OK):
                    compileall.compile_file(file, quiet=2)


@cache
def _environment() -> View:
    view = View(path=[f"{_VENV}/bin"])
    python = Path(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))
    if not python.is_relative_to("/usr"):
        python = _move_interpreter(python, view)
    view.texts[f"{_VENV}/pyvenv.cfg"] = (
        f"home = {python.parent}\ninclude-system-site-packages = false\n"
    )
    for name in ("python", "python3"):
        view.links[f"{_VENV}/bin/{name}"] = str(python)
    for module in _MODULES:
        inside = f"{_SITE}/{module.replace('.', '/')}"
        if (spec := find_spec(module)) and spec.submodule_search_locations:
            view.mounts[inside] = Path(next(iter(spec.submodule_search_locations)))
        elif spec and spec.origin:
            view.mounts[f"{inside}.py"] = Path(spec.origin)
            if spec.cached and os.path.isfile(spec.cached):
                view.mounts[f"{_SITE}/__pycache__/{Path(spec.cached).name}"] = Path(spec.cached)
    return view


def _move_interpreter(python: Path, view: View) -> Path:
    inside = f"{_BASE}/bin/{python.name}"
    view.mounts[inside] = python
    for name in {"lib", "include", sys.platlibdir}:
        if (folder := Path(sys.base_prefix, name)).is_dir():
            view.mounts[f"{_BASE}/{name}"] = folder
    # It may look for its library at the old path. Its other libraries must not shadow the system's.
    for library in Path(sys.base_prefix, "lib").glob("libpython*.so*"):
        view.links[f"/toolchains/lib/{library.name}"] = f"{_BASE}/lib/{library.name}"
        view.env["LD_LIBRARY_PATH"] = "/toolchains/lib"
    return Path(inside)
