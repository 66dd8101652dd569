"""Runs a command on Linux, and leaves none of its processes behind: `subreaper.py -- COMMAND…`.

It adopts every orphan below it. When the command ends, or its own standard input does (which is
also how it learns that the referee was killed), it kills them all. It runs with `python -I -S`
before every bot, so it imports little.

Options end at `--`: `--input=FD` is the command's standard input, and each `--remove=CGROUP` is
removed if the subreaper's own input has ended, since the referee may not be there to do it.
"""

import _thread
import ctypes
import os
import sys

_PR_SET_CHILD_SUBREAPER = 36
_SIGKILL, _SIGPIPE, _SIGXFSZ = 9, 13, 25
NOT_FOUND = 127
_dismissed = _thread.allocate_lock()


def children() -> list[int]:
    me = os.getpid()
    try:
        with open(f"/proc/{me}/task/{me}/children") as file:
            return [int(pid) for pid in file.read().split()]
    except FileNotFoundError:  # Not every kernel has that file.
        return [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and parent(pid) == me]


def parent(pid: str) -> int:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return 0


def kill_children() -> None:
    for pid in children():
        try:  # noqa: SIM105
            os.kill(pid, _SIGKILL)
        except OSError:
            pass


def await_the_end() -> None:
    os.read(0, 1)
    _dismissed.acquire()
    kill_children()


def main(words: list[str]) -> int:
    end = words.index("--")
    options = [word.split("=", 1) for word in words[:end]]
    status = keep(words[end + 1 :], [int(value) for name, value in options if name == "--input"])
    for name, value in options:
        if name == "--remove" and _dismissed.locked():
            try:  # noqa: SIM105
                os.rmdir(value)
            except OSError:
                pass
    return status


def keep(command: list[str], inputs: list[int]) -> int:
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
    for fd in inputs:
        actions += [(os.POSIX_SPAWN_DUP2, fd, 0), (os.POSIX_SPAWN_CLOSE, fd)]
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        child = os.posix_spawnp(
            command[0],
            command,
            os.environ,
            file_actions=actions,
            setsigdef=[_SIGPIPE, _SIGXFSZ],
        )
    except (OSError, ValueError) as error:
        print(f"cannot run {command[0]}: {getattr(error, 'strerror', error)}", file=sys.stderr)
        return NOT_FOUND
    _thread.start_new_thread(await_the_end, ())
    while (ended := os.wait())[0] != child:
        pass
    try:
        while True:
            kill_children()
            os.wait()
    except ChildProcessError:
        code = os.waitstatus_to_exitcode(ended[1])
        return code if code >= 0 else 128 - code


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))
