"""The system calls that a sandbox refuses."""

import errno
import socket
import tempfile
from functools import cache

from ryzykanci_referee.errors import HostFault

_FORBIDDEN = """
    ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp
    mount umount2 pivot_root chroot mount_setattr move_mount open_tree fsopen fsconfig fsmount
    fspick unshare setns add_key keyctl request_key bpf perf_event_open userfaultfd fanotify_init
    open_by_handle_at name_to_handle_at quotactl quotactl_fd syslog acct swapon swapoff reboot
    kexec_load kexec_file_load init_module finit_module delete_module iopl ioperm modify_ldt
    sched_setaffinity
""".split()
# Libraries fall back to older calls if these seem absent. A filter cannot read clone3's flags.
_ABSENT = "clone3 io_uring_setup io_uring_enter io_uring_register memfd_secret".split()
_UNCOUNTED_MEMORY = "memfd_create shmget msgget semget mq_open".split()
_NEW_NAMESPACES = [0x00020000, *(1 << bit for bit in range(25, 31))]
_SHARED_ANONYMOUS = 0x21
_F_SETLEASE = 1024
_INT = 0xFFFFFFFF


@cache
def compiled_filter(freezable: bool, has_memory_cgroup: bool) -> bytes:
    """In the form that bubblewrap loads. A call for another architecture kills its thread."""
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError):
        raise HostFault(
            "The sandbox needs libseccomp. Install it: apt install libseccomp2"
        ) from None
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)

    def answer(code: int, call: str, *conditions: object) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, call) != -1:
            rules.add_rule(pyseccomp.ERRNO(code), call, *conditions)

    def bits(index: int, mask: int, value: int) -> object:
        return pyseccomp.Arg(index, pyseccomp.MASKED_EQ, mask, value)

    for call in _FORBIDDEN:
        answer(errno.EPERM, call)
    for call in _ABSENT:
        answer(errno.ENOSYS, call)
    for flag in _NEW_NAMESPACES:
        answer(errno.EPERM, "clone", bits(0, flag, flag))

    usual = {socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK}
    for call in ("socket", "socketpair"):
        answer(errno.EAFNOSUPPORT, call, pyseccomp.Arg(0, pyseccomp.GT, max(usual)))
        for family in set(range(max(usual))) - usual:
            answer(errno.EAFNOSUPPORT, call, pyseccomp.Arg(0, pyseccomp.EQ, family))
    netlink = pyseccomp.Arg(0, pyseccomp.EQ, socket.AF_NETLINK)
    not_routing = pyseccomp.Arg(2, pyseccomp.NE, socket.NETLINK_ROUTE)
    answer(errno.EPROTONOSUPPORT, "socket", netlink, not_routing)

    # A lock or a lease on a file that all sandboxes share would block the others.
    answer(0, "flock")
    answer(errno.EPERM, "fcntl", bits(1, _INT, _F_SETLEASE))

    if freezable:  # These succeed but do nothing, so all its processes stay in one group.
        answer(0, "setsid")
        answer(0, "setpgid")
    if not has_memory_cgroup:
        for call in _UNCOUNTED_MEMORY:
            answer(errno.ENOSYS, call)
        answer(errno.EPERM, "mmap", bits(3, _SHARED_ANONYMOUS, _SHARED_ANONYMOUS))

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
