"""What is left when a sandboxed ladder is killed."""

import os
from contextlib import suppress

import psutil
import pytest

from helpers import eventually
from hosts import Host
from ryzykanci_referee.bots.sandbox import cgroup

STALL = "os.path.exists('/toolchains/added/signs/stall') and os.system('setsid sleep 987')"


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != "zombie"
    return False


def stalls(process):
    with suppress(psutil.Error):
        return process.cmdline() == ["sleep", "987"]


@pytest.mark.parametrize(
    ("kind", "workers_too"), [("root+cgroups", False), ("user+cgroups", True), ("user", False)]
)
def test_kill_9_leaves_no_process_cgroup_or_socket(kind, workers_too):
    with Host(kind) as host:
        (signs := host.folder / "signs").mkdir()
        host.club.set(toolchains=[str(signs)], reserve_ms=600_000)
        host.submit(host.bot("staller", "import os", STALL))
        (signs / "stall").touch()
        run = host.start("ladder", "run", "--ladder", host.club.folder, "--jobs", 1)
        ladder = psutil.Process(run.pid)
        try:
            eventually(lambda: any(map(stalls, ladder.children(recursive=True))))
            family, workers = ladder.children(recursive=True), ladder.children()
            groups = [
                group
                for parent in cgroup.parents().values()
                for worker in workers
                for below in ("", f"test-{host.top.name}/")
                for group in parent.glob(f"{below}ryzykanci-{worker.pid}-*")
            ]
            assert bool(groups) == kind.endswith("cgroups")
            assert list(host.temporary.rglob("referee"))
            if workers_too:
                ladder.suspend()  # Or it would hire others.
                for worker in workers:
                    worker.kill()
        finally:
            run.kill()
            run.communicate()
        eventually(lambda: not any(map(is_alive, family)))
        assert [group for group in groups if group.exists()] == []
        eventually(lambda: not os.listdir(host.temporary))
