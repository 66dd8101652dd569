"""Starting a bot's program."""

import os
import sys
from collections.abc import Callable

from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.process import Process
from ryzykanci_referee.bots.program import Program

# What toolchains need to find themselves. The rest of the environment is not a bot's business.
_PASSED_ON = """
    PATH HOME USER LANG LC_ALL LC_CTYPE TZ TMPDIR LD_LIBRARY_PATH DYLD_LIBRARY_PATH
    PYTHONPATH PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV PYENV_ROOT PYENV_VERSION
    JAVA_HOME GOROOT GOPATH CARGO_HOME RUSTUP_HOME NODE_PATH GEM_HOME GEM_PATH DOTNET_ROOT
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA
""".split()

BOT_DEFAULTS = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}


def command(program: Program) -> tuple[str, ...]:
    """Its `run`, with `python` meaning the interpreter that has the SDK."""
    first, *rest = program.run
    return (sys.executable if first in ("python", "python3") else first, *rest)


def launch(
    program: Program, variables: dict[str, str], log: Log, on_exit: Callable[[], None]
) -> Process:
    """`variables` tell it where the referee is."""
    host = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    env = host | BOT_DEFAULTS | program.env | variables
    return Process(command(program), program.folder, env, log, on_exit)
