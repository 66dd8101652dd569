"""A Windows job object does the subreaper's work: its processes end when it is closed.

Windows closes it when the referee ends, even if that is killed.
"""

import ctypes
import struct
import sys
from contextlib import suppress

import psutil

assert sys.platform == "win32"

import _winapi  # noqa: E402

CREATE_SUSPENDED = 0x4
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # Or else a crash may wait for a click in a dialog box.
# Of JOBOBJECT_EXTENDED_LIMIT_INFORMATION, only LimitFlags is set.
_LIMITS = struct.pack(
    "16xI124x" if struct.calcsize("P") == 8 else "16xI92x",
    _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION,
)

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = ctypes.c_void_p


class JobObject:
    def __init__(self, pid: int) -> None:
        """Takes a process that was created suspended, so that it has no child yet, and resumes it.

        If Windows refuses a job, the process runs without one.
        """
        self._job = job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, _LIMITS, len(_LIMITS))
        with suppress(OSError):
            process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
            _kernel.AssignProcessToJobObject(job, ctypes.c_void_p(process))
            _winapi.CloseHandle(process)
        with suppress(psutil.NoSuchProcess):
            psutil.Process(pid).resume()

    def close(self) -> None:
        _kernel.CloseHandle(self._job)
