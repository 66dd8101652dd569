"""A command in a sandbox, from set-up to clean-up."""

import os
import signal
import socket
import struct
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import psutil

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process import tree
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.sandbox import bubblewrap
from ryzykanci_referee.bots.sandbox.cgroup import Cgroup
from ryzykanci_referee.bots.sandbox.claims import claim_cores, claim_uid
from ryzykanci_referee.bots.sandbox.freezer import Freezer
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.mounts.view import View
from ryzykanci_referee.bots.sandbox.usage import Usage
from ryzykanci_referee.bots.sandbox.watcher import MIN_INTERVAL, Watcher
from ryzykanci_referee.errors import HostFault

_SET_UP_SECONDS = 60
_PARKED_INTERVAL = 1.0
"""Seconds between checks. A worker may have many parked processes."""
_LOG_TAIL = 2000
_CREDENTIALS = struct.Struct("iII")


class SandboxedProcess(Process):
    """Raises HostFault if the sandbox does not start. Any later failure is the job's fault."""

    def __init__(self, job: Job, log: Log, on_exit: Callable[[], None] = lambda: None) -> None:
        bubblewrap.require_tools()
        self.folders: dict[str, int] = {}
        """Its writable folders, open until `stop`."""
        self._job, self._log, self._log_start = job, log, log.written
        self._check_lock = threading.Lock()
        self._stopped = False
        self._unparked = threading.Event()
        try:
            with ExitStack() as self._held:
                self._set_up(on_exit)
                self._held = self._held.pop_all()
        except (OSError, psutil.Error) as error:
            raise HostFault(f"The sandbox did not start: {error}.") from None
        threading.Thread(target=self._enforce_limits, daemon=True).start()

    def freeze(self) -> None:
        if self.status is None:
            self._freezer.freeze()
            if not self._freezer.is_auditing:
                self._check()
        self._kill_if_broken(self._watcher.check_output())

    def thaw(self, decisions: int = 1) -> None:
        self._watcher.allow_output(max(1, decisions))
        if self.status is None:
            self._freezer.thaw()

    def take_stolen_seconds(self) -> float:
        return self._freezer.take_stolen_seconds()

    def find_broken_limit(self, error: str = "") -> str | None:
        self._check()
        if self.status and (printed := min(_LOG_TAIL, self._log.written - self._log_start)):
            error += self._log.text()[-printed:]
        self._kill_if_broken(self._watcher.check_error(error))
        if not self.broken and self._cgroup.killed_for_the_host():
            raise HostFault("This machine ran out of memory. Lower --jobs, or the limits.")
        return self.broken

    def park(self) -> None:
        """It is frozen already. Its cores are left to others."""
        self._parked = True
        self._core_claim.close()

    def unpark(self) -> None:
        if self._parked:
            self._parked = False
            self._unparked.set()
            before = self.cores
            self._claim_cores()
            if self.cores != before:
                for thread in (thread for pid in self._inside() for thread in tree.threads(pid)):
                    with suppress(ProcessLookupError):
                        os.sched_setaffinity(thread, self.cores)
            self._check()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._freezer.freeze()
        try:
            yield
        finally:
            self._freezer.thaw()

    @property
    def may_hide_cpu(self) -> bool:
        """Only a cgroup counts the CPU time of a child that nobody waits for."""
        return self._watcher.saw_a_process_end and self._cgroup.cpu_seconds() is None

    def cpu_seconds(self, pids: list[int]) -> float:
        counted = self._cgroup.cpu_seconds()
        return super().cpu_seconds(pids) if counted is None else counted

    def memory(self) -> int:
        return self._usage.memory()

    def private_memory(self) -> int:
        return self._usage.memory(exact_above=sys.maxsize) + self._usage.disk()[0]

    def stop(self) -> None:
        with self._check_lock:
            self._stopped = True
        self._held.close()

    def _set_up(self, on_exit: Callable[[], None]) -> None:
        job, limits, held = self._job, self._job.sandbox.limits, self._held
        uid = held.enter_context(claim_uid())
        self._core_claim = held.enter_context(ExitStack())
        self._claim_cores()
        self._cgroup = cgroup = Cgroup()
        held.callback(cgroup.remove)
        cgroup.limit((job.memory_mb + job.disk_mb) * MB, limits.processes + 1)
        view = bubblewrap.view_of(job, uid)
        ours, theirs = socket.socketpair()
        with ours:
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            ours.settimeout(_SET_UP_SECONDS)
            with theirs:
                self._spawn(view, uid, cgroup, theirs.fileno(), on_exit)
            shell = self._await_shell(ours)
            self._init = psutil.Process(shell).ppid()
            for pid in (self._init, shell):
                cgroup.add(pid)
                os.sched_setaffinity(pid, self.cores)
            # So that it can open /dev/stderr and the like.
            os.chown(f"/proc/{self._init}/fd/2", uid, -1)
            for pipe in job.pipes or ():
                os.fchown(pipe, uid, -1)
            self.folders = {name: self._open(name) for name in job.writable}
            for folder in self.folders.values():
                os.fchown(folder, uid, -1)
            self._usage = Usage(self._open("/proc"), self.folders.values())
            self._freezer = Freezer(os.getpgid(shell), len(self.cores))
            self._watcher = Watcher(job, self._usage, cgroup, self._freezer, self._log)
            ours.sendall(bubblewrap.script(job, view))

    def _claim_cores(self) -> None:
        claim = claim_cores(self._job.sandbox.limits.cores)
        self.cores = frozenset(self._core_claim.enter_context(claim))

    def _inside(self) -> list[int]:
        return [self._init, *tree.descendants(self._init)] if self.status is None else []

    def _spawn(
        self, view: View, uid: int, cgroup: Cgroup, channel: int, on_exit: Callable[[], None]
    ) -> None:
        pipes = self._job.pipes
        fds = [channel, pipes.input] if pipes else [channel]
        with ExitStack() as files:

            def as_fd(data: bytes) -> int:
                # Not every build of Python has os.memfd_create: conda's does not.
                fds.append(fd := files.enter_context(tempfile.TemporaryFile()).fileno())
                os.pwrite(fd, data, 0)
                return fd

            command = bubblewrap.command_line(self._job, view, uid, cgroup.folders, as_fd)
            options = [f"--input={channel}", *(f"--remove={f}" for f in cgroup.folders.values())]
            env = {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
            super().__init__(command, None, env, self._log, on_exit, pipes, options, fds)
        self._held.callback(super().stop)

    def _await_shell(self, channel: socket.socket) -> int:
        """Returns the shell's pid on the host. The kernel attaches it to the shell's greeting."""
        greeting, extras, _, _ = channel.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
        if not greeting:
            self.wait(5)
            output = self._log.tail(3) if self._log.written > self._log_start else ""
            cause = output or f"bubblewrap {self.how_it_ended()}"
            raise HostFault(f"The sandbox did not start: {cause}\n{bubblewrap.advice(output)}")
        return int(_CREDENTIALS.unpack(extras[0][2])[0])

    def _open(self, inside: str) -> int:
        folder = os.open(f"/proc/{self._init}/root{inside}", os.O_RDONLY | os.O_DIRECTORY)
        self._held.callback(os.close, folder)
        return folder

    def _enforce_limits(self) -> None:
        while not (self.wait(MIN_INTERVAL) or self._stopped or self.broken):
            if self._parked and not self._freezer.has_stolen:
                self._unparked.wait(_PARKED_INTERVAL)
                self._unparked.clear()
            if self._watcher.is_due():
                self._check()

    def _check(self) -> None:
        with self._check_lock:
            if not self._stopped:
                self._kill_if_broken(self._watcher.check())

    def _kill_if_broken(self, limit: str | None) -> None:
        if limit and not self.broken:
            self.broken = limit
            if self.status is None:
                with suppress(ProcessLookupError):
                    os.kill(self._init, signal.SIGKILL)  # This kills its whole namespace.
