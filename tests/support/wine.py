"""Windows Python under Wine, with this checkout installed by pip.

The first use takes a few minutes. What it builds is kept in `windows/`, in our virtual environment.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import termios
import threading
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from helpers import ROOT, eventually, need, processes_in

# Later versions call WMI and CopyFile2, which Wine 8 lacks.
_PYTHON = "python=3.11"
_LINKER = "x86_64-w64-mingw32-ld"
# Wine 8 lacks this library too. Code that is written in Rust gets its random numbers there.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
_CACHE = Path(sys.prefix, "windows")
_DRIVE = _CACHE / "wine/drive_c"
_HOME = _DRIVE / "Łucja Żak"
_SCRIPTS = _HOME / "venv/Scripts"


def windows_path(path):
    if path.is_relative_to(_DRIVE):
        return str(PureWindowsPath("C:/", path.relative_to(_DRIVE)))
    return str(PureWindowsPath("Z:/", path))


class Windows:
    """A PC with code page 1252, whose user has a space and Polish letters in their folder's name.

    Commands run in `folder`, with the virtual environment active.
    """

    def __enter__(self):
        for tool in ("wine", "wineserver", _LINKER, "micromamba"):
            need(tool)
        self.folder = ROOT
        self.env = {name: value for name, value in os.environ.items() if _is_for_pip(name)} | {
            "PATH": os.environ["PATH"],
            "HOME": str(_CACHE),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(_DRIVE.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "WINEPATH": windows_path(_SCRIPTS),
        }
        if not (ready := _CACHE / "ready").exists():
            shutil.rmtree(_CACHE, ignore_errors=True)
            _DRIVE.parent.mkdir(parents=True)
        # Wine's services start now, or else they would hold the first command's pipes open.
        self._quietly("wineserver", "--persistent=300")
        try:
            self._quietly("wine", "winecfg", "-v", "win10")
            if not ready.exists():
                self._install_python()
                ready.touch()
            self.run("python", "-m", "pip", "install", "-c", "requirements.lock", ".", seconds=800)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._quietly("wineserver", "--kill")  # Only the processes of our WINEPREFIX.
        self._quietly("wineserver", "--wait")
        for folder in _HOME.glob("tmp*"):
            shutil.rmtree(folder)

    def new_user(self):
        """An empty working folder, and no cache or tokens."""
        self.folder = Path(tempfile.mkdtemp(dir=_HOME), "Moje źródła")
        self.folder.mkdir()
        for pattern in ("users/*/.cache", "users/*/AppData/*/ryzykanci"):
            for folder in _DRIVE.glob(pattern):
                shutil.rmtree(folder)
        return self

    def start(self, *words, env=None, before=(), **options):
        words = [*before, "wine", *map(str, words)]
        return subprocess.Popen(words, cwd=self.folder, env=self.env | (env or {}), **options)

    def run(self, *words, status=0, input="", env=None, seconds=300):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(*words, env=env, encoding="utf-8", errors="replace", **pipes)
        out, err = process.communicate(input, timeout=seconds)
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(words, status, out, err)

    def ryzykanci(self, *words, **options):
        done = self.run("ryzykanci", *words, **options)
        assert "ryzykanci_referee\\" not in done.stderr, done.stderr  # A traceback of ours.
        return done

    def processes(self):
        """Those that work in `folder`, or below it."""
        return processes_in(self.folder)

    def _install_python(self):
        python = _DRIVE / "Python"
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", python]
        subprocess.run([*create, "--platform", "win-64", "-c", "conda-forge", _PYTHON], check=True)
        shutil.rmtree(python / "lib", ignore_errors=True)  # Windows would take it for Lib.
        for pattern in ("ucrtbase.dll", "api-ms-win-*.dll"):  # Wine needs its own.
            for library in python.rglob(pattern):
                library.unlink()
        (exports := _CACHE / "forwarder.def").write_text(_FORWARDER)
        library = _DRIVE / "windows/system32/bcryptprimitives.dll"
        if not library.exists():
            subprocess.run([_LINKER, "--shared", "-e", "0", exports, "-o", library], check=True)
        self.run(python / "python.exe", "-m", "venv", windows_path(_SCRIPTS.parent))
        # For `tune`. NumPy 2 calls functions for complex numbers that Wine 8 lacks.
        self.run("python", "-m", "pip", "install", "cmaes", "numpy<2")

    def _quietly(self, *words):
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(words, env=self.env, **nowhere)


class Console:
    """A command in a console window of its own."""

    def __init__(self, windows, *words, env=None):
        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (50, 200))
        self._shown = b""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self._process = windows.start(*words, env=env, before=["setsid", "--ctty"], **streams)
        os.close(theirs)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def text(self):
        """Wine draws some spaces by moving the cursor."""
        shown = re.sub(r"\x1b\[\d*C", " ", self._shown.decode(errors="replace"))
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown)

    def type(self, keys, after=""):
        eventually(lambda: after in self.text)
        if "\r" in keys:  # Until a program's first read, Wine would get Enter as Ctrl-J.
            eventually(lambda: not termios.tcgetattr(self._ours)[0] & termios.ICRNL)
        os.write(self._ours, keys.encode())

    def wait(self, seconds=120):
        status = self._process.wait(seconds)
        self._reader.join(5)
        return status

    def _read(self):
        with suppress(OSError), open(self._ours, "rb", buffering=0) as screen:
            while data := screen.read(4096):
                self._shown += data


def _is_for_pip(name):
    return name.startswith("PIP_") or name.upper().endswith("_PROXY")
