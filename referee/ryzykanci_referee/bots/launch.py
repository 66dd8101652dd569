"""Starting a bot's program."""

import os
import sys

from ryzykanci_referee.bots.packaging.paths import portable_command
from ryzykanci_referee.bots.process.line_stream import LineStream
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.stream import Stream
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.job import SOCKET, Job
from ryzykanci_referee.bots.sandbox.process import SandboxedProcess

# What toolchains need to find themselves. A bot gets no other variable of ours.
_PASSED_ON = """
    PATH HOME USER LANG LC_ALL LC_CTYPE TZ TMPDIR LD_LIBRARY_PATH DYLD_LIBRARY_PATH
    PYTHONPATH PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV PYENV_ROOT PYENV_VERSION
    JAVA_HOME GOROOT GOPATH CARGO_HOME RUSTUP_HOME NODE_PATH GEM_HOME GEM_PATH DOTNET_ROOT
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA
    USERNAME HOMEDRIVE HOMEPATH OS PROCESSOR_ARCHITECTURE PROCESSOR_ARCHITEW6432
    NUMBER_OF_PROCESSORS PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432
""".split()

BOT_DEFAULTS = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "GRPC_ENABLE_FORK_SUPPORT": "0",  # With it, a fork closes the parent's stream.
}


def command(program: Program) -> tuple[str, ...]:
    run = portable_command(program.run, program.folder)
    return (sys.executable, *run[1:]) if program.runs_python else run


def launch(program: Program, stream: Stream | LineStream, log: Log) -> Process:
    """The bot gets the stream's address or its pipes. The stream is told when the bot exits."""
    env, socket, pipes = BOT_DEFAULTS | program.variables, None, None
    if isinstance(stream, LineStream):
        pipes = stream.pipes
    else:
        env, socket = env | stream.variables, stream.socket
    if program.sandbox:
        if socket:
            env["RYZYKANCI_ADDRESS"] = f"unix://{SOCKET}"
        run = portable_command(program.run, program.folder)
        job = Job(program.sandbox, run, program.folder, env, socket, pipes=pipes)
        return SandboxedProcess(job, log, stream.bot_exited)
    host = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return Process(command(program), program.folder, host | env, log, stream.bot_exited, pipes)
