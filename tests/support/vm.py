"""A virtual machine with Debian's kernel, systemd and cgroup v2. It needs no root and no KVM.

It sees this host's /usr, Python and checkout at their own paths, read-only. Everything else is in
its memory. It has one core, no network, and an ordinary user called `ladder`.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from helpers import ROOT, need

USER = "ladder"
_MODULES = ("virtio_pci", "virtio_console", "9pnet_virtio", "9p")
# With random addresses, QEMU would translate Python's code again for each process.
_KERNEL_OPTIONS = """
    console=ttyS0 quiet panic=-1 mitigations=off norandmaps cryptomgr.notests
    systemd.unit=agent.service
""".split()
# The host's own start-up work, under /usr/lib/systemd. It is slow, and nothing here needs it.
_HIDDEN = "*-generators system/sysinit.target.wants"
_PAM = """\
auth required pam_permit.so
account required pam_permit.so
session required pam_systemd.so
"""
_ETC = {
    "passwd": f"""\
root:x:0:0::/root:/bin/sh
messagebus:x:100:100::/:/bin/false
{USER}:x:1000:1000::/home/{USER}:/bin/sh
""",
    "group": f"root:x:0:\nmessagebus:x:100:\n{USER}:x:1000:\n",
    "machine-id": "1" * 32 + "\n",
    "pam.d/runuser-l": _PAM,
    "pam.d/systemd-user": _PAM,
    # The input ends when the test's process does, even if that is killed.
    "systemd/system/agent.service": f"""\
[Unit]
Wants=dbus.service systemd-logind.service systemd-journald.service
After=dbus.service systemd-logind.service systemd-journald.service
SuccessAction=poweroff-immediate
FailureAction=poweroff-immediate

[Service]
ExecStart=/bin/sh -c 'exec "$$@" <>/dev/vport0p1 >&0 2>/dev/console' sh \\
    "{sys.executable}" -I -S "{Path(__file__).with_name("vm_agent.py")}"
""",
}


class VirtualMachine:
    def __init__(self, folder):
        """`folder` is for its initrd and its console's log."""
        self._folder, self._console = folder, folder / "console.log"

    def __enter__(self):
        kernel, shares = need_packages(), _shares()
        command = ["qemu-system-x86_64", "-accel", "tcg", "-nic", "none", "-m", "2048"]
        command += ["-nodefaults", "-display", "none", "-no-reboot"]
        command += ["-kernel", kernel, "-append", " ".join(_KERNEL_OPTIONS)]
        command += ["-initrd", _make_initrd(self._folder, kernel, shares)]
        command += ["-serial", f"file:{self._console}", "-chardev", "stdio,id=agent"]
        command += ["-device", "virtio-serial", "-device", "virtserialport,chardev=agent"]
        for tag, path in shares.items():
            options = "security_model=none,readonly=on,multidevs=remap"
            command += ["-virtfs", f"local,path={path},mount_tag={tag},{options}"]
        self._qemu = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        try:
            self._receive()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.communicate()

    def run(self, *words):
        """Runs a command as root. It must succeed. Returns what it printed."""
        self._qemu.stdin.write(json.dumps(shlex.join(map(str, words))).encode() + b"\n")
        self._qemu.stdin.flush()
        status, stdout, stderr = self._receive()
        assert status == 0, stdout + stderr
        return stdout

    def write(self, path, text):
        self.run("sh", "-c", 'printf %s "$1" >"$2"', "sh", text, path)

    def _receive(self):
        line = self._qemu.stdout.readline()
        assert line, f"The virtual machine stopped:\n{self._console.read_text(errors='replace')}"
        return json.loads(line)


def need_packages():
    """Returns the kernel's file."""
    kernels = sorted(Path("/boot").glob("vmlinuz-*[0-9]-amd64"))
    need("qemu-system-x86_64")
    need("linux-image-amd64", bool(kernels) and os.access(kernels[-1], os.R_OK))
    need("busybox-static", Path("/usr/share/doc/busybox-static").exists())
    need("dbus-user-session", Path("/usr/lib/systemd/user/dbus.socket").exists())
    need("systemd-run")
    need("bwrap")
    return kernels[-1]


def _shares():
    """The folders that it sees, by their 9p tags."""
    paths = {Path("/usr"), Path(sys.base_prefix), Path(sys.prefix), ROOT}
    tops = sorted(path for path in paths if not paths.intersection(path.parents))
    return {f"share{number}": path for number, path in enumerate(tops)}


def _modules(kernel):
    """The files of the modules, each after those that it needs."""
    folder = Path("/lib/modules", kernel.name.removeprefix("vmlinuz-"))
    needs = {}
    for line in (folder / "modules.dep").read_text().splitlines():
        files = line.replace(":", "").split()
        needs[Path(files[0]).name.partition(".")[0]] = files[::-1]
    return list(dict.fromkeys(folder / file for name in _MODULES for file in needs.get(name, ())))


def _make_initrd(folder, kernel, shares):
    (tree := folder / "initrd").mkdir()
    shutil.copy(shutil.which("busybox"), tree)
    for name, text in _ETC.items():
        (tree / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / "etc" / name).write_text(text)
    shutil.copy("/etc/ld.so.cache", tree / "etc")
    shutil.copy("/etc/os-release", tree / "etc")
    steps = ["#!/busybox sh", "set -e", "/busybox mkdir -p /bin", "/busybox --install -s /bin"]
    for module in _modules(kernel):
        shutil.copy(module, tree)
        steps.append(f"insmod /{module.name}")
    steps += [
        # bubblewrap cannot pivot away from an initrd, so the root is a file system of its own.
        "mkdir /new; mount -t tmpfs -o mode=755 root /new; cd /new",
        "cp -r /etc .; chmod -R a+rX etc",
        f"mkdir -p dev proc run sys tmp var home/{USER}; chmod 1777 tmp; chown 1000 home/{USER}",
        "ln -s usr/bin usr/sbin usr/lib usr/lib64 .; ln -s /run var/run",
    ]
    for tag, path in shares.items():
        place, options = shlex.quote(f".{path}"), "ro,trans=virtio,cache=loose,msize=512000"
        steps.append(f"mkdir -p {place}; mount -t 9p -o {options} {tag} {place}")
    steps.append(f"cd usr/lib/systemd; for path in {_HIDDEN}; do mount -t tmpfs none $path; done")
    steps.append("exec switch_root /new /usr/lib/systemd/systemd")
    (tree / "init").write_text("\n".join(steps) + "\n")
    (tree / "init").chmod(0o755)
    names = "".join(f"{path.relative_to(tree)}\n" for path in sorted(tree.rglob("*")))
    with (initrd := folder / "initrd.cpio").open("wb") as file:
        command = ["busybox", "cpio", "-o", "-H", "newc"]
        subprocess.run(command, input=names.encode(), stdout=file, cwd=tree, check=True)
    return initrd
