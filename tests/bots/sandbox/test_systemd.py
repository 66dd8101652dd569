"""Cgroup v2 under a real systemd, in a virtual machine. test_cgroups.py is the short form."""

import json
import re
import shlex
import sys
import textwrap

import pytest

from helpers import COMMAND, ROOT, ryzykanci, sdk_bot
from ryzykanci_referee.bots.sandbox.mounts.python import compile_sdk
from vm import USER, VirtualMachine, need_packages

pytestmark = pytest.mark.long

MOVE_SECONDS = 4
SERVICE = ["systemd-run", "--quiet", "--wait", "--pipe", "--collect"]
USER_SCOPE = ["systemd-run", "--quiet", "--user", "--scope"]


def logged_in(*words):
    return ["runuser", "--login", USER, "--command", shlex.join(map(str, words))]


def in_the_documented_service(*words):
    unit = (ROOT / "docs/site.md").read_text("utf-8").split("[Service]\n")[1].split("\n\n")[0]
    kept = [line for line in unit.splitlines() if not line.startswith(("ExecStart=", "Restart="))]
    return [*SERVICE, *(f"--property={line}" for line in kept), *words]


def in_a_delegated_user_scope(*words):
    return logged_in(*USER_SCOPE, "-p", "Delegate=yes", *words)


DELEGATED = {"service": in_the_documented_service, "user scope": in_a_delegated_user_scope}
NOT_DELEGATED = {
    "service": lambda *words: [*SERVICE, f"--property=User={USER}", *words],
    "root's service": lambda *words: [*SERVICE, *words],
    "login session": logged_in,
    "terminal's scope": lambda *words: logged_in(*USER_SCOPE, *words),
    "user's service": lambda *words: logged_in(*SERVICE, "--user", *words),
}


@pytest.fixture(scope="module")
def vm(tmp_path_factory):
    need_packages()
    folder = tmp_path_factory.mktemp("vm")
    # The virtual machine cannot save bytecode, and would take minutes to compile it at each start.
    env = {"PYTHONDONTWRITEBYTECODE": "", "RYZYKANCI_CACHE": str(folder / "cache")}
    ryzykanci("doctor", "--help", env=env)
    ryzykanci("play", "random", "random", "--json", env=env)
    compile_sdk()
    with VirtualMachine(folder) as machine:
        machine.run("loginctl", "enable-linger", USER)
        yield machine


@pytest.fixture(params=DELEGATED)
def delegated(request):
    return DELEGATED[request.param]


def python(program):
    return [sys.executable, "-c", textwrap.dedent(program)]


@pytest.mark.parametrize("place", NOT_DELEGATED)
def test_a_group_that_is_not_delegated_is_left_alone(vm, place):
    program = """
        import json
        from pathlib import Path
        from ryzykanci_referee.bots.sandbox import cgroup

        own = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().strip()[3:])
        print(json.dumps({
            "used": list(cgroup.parents()),
            "children": [path.name for path in own.iterdir() if path.is_dir()],
            "enabled": (own / "cgroup.subtree_control").read_text().split(),
        }))
    """
    found = json.loads(vm.run(*NOT_DELEGATED[place](*python(program))))
    assert found == {"used": [], "children": [], "enabled": []}


def test_a_group_counts_ended_children_and_kills_for_memory(vm, delegated):
    """The referee must outlive that kill: systemd stops some units when the kernel kills."""
    program = """
        import json, os, signal, time
        from ryzykanci_referee.bots.sandbox.cgroup import Cgroup

        def in_child(work):
            if not (child := os.fork()):
                group.add(os.getpid())
                work()
                os._exit(0)
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

        def spin():
            end = time.process_time() + 0.5
            while time.process_time() < end:
                pass

        group = Cgroup()
        group.limit(32 << 20, 10)
        found = {"before": group.cpu_seconds()}
        in_child(spin)
        in_child(spin)
        found |= {"after": group.cpu_seconds(), "children": sum(os.times()[2:4])}
        found |= {"status": in_child(lambda: b"x" * (64 << 20))}
        found |= {"memory": group.killed_for_memory(), "host": group.killed_for_the_host()}
        time.sleep(2)
        group.remove()
        print(json.dumps(found | {"left": any(map(os.path.exists, group.folders.values()))}))
    """
    found = json.loads(vm.run(*delegated(*python(program))))
    assert 0.9 < found.pop("after") < found.pop("children") + 0.1
    assert found == {"before": 0, "status": -9, "memory": True, "host": False, "left": False}


def test_doctor_finds_that_every_limit_works(vm, delegated):
    report = json.loads(vm.run(*delegated(*COMMAND, "doctor", "--json")))
    steps = {step["name"]: step for step in report["steps"]}
    for name in ("memory", "processes", "disk", "output", "cores", "freezing"):
        assert steps[name]["outcome"] == "ok", steps[name]
    for name in ("memory", "processes"):
        assert steps[name]["detail"].endswith("with cgroups v2")


SPIN = """
    import os, signal, time

    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass
"""
BOTS = {
    "sound": f"""
        slow_moves = 3

        def choose(self, view, moves):
            if Mine.slow_moves:
                Mine.slow_moves -= 1
                with open("/proc/self/comm", "w") as name:
                    name.write("thinking")
                start = time.monotonic()
                spin({0.6 * MOVE_SECONDS})
                print("wall time", time.monotonic() - start, flush=True)
            return moves[0]
    """,
    # With SIGCHLD ignored, only the cgroup keeps the CPU time of a child that has ended.
    "children": f"""
        def choose(self, view, moves):
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            for _ in range(6):
                ended, running = os.pipe()
                if not os.fork():
                    spin({MOVE_SECONDS / 2})
                    os._exit(0)
                os.close(running)
                os.read(ended, 1)
            print("answered", flush=True)
            return moves[0]
    """,
    "sleeper": f"""
        def choose(self, view, moves):
            time.sleep({3 * MOVE_SECONDS})
            print("answered", flush=True)
            return moves[0]
    """,
}
# They wait for the first decision, or else the start would take minutes.
BUSY_LOOPS = """
    until grep -qsx thinking /proc/[0-9]*/comm; do sleep 2; done
    for loop in 1 2 3; do setsid sh -c 'while :; do :; done' & done
    wait
"""


@pytest.fixture
def busy_loops(vm):
    """They take three quarters of the core."""
    options = ["--unit=busy", "--slice=-.slice", "--property=CPUWeight=300"]
    vm.run("systemd-run", *options, "sh", "-c", BUSY_LOOPS)
    yield
    vm.run("systemctl", "stop", "busy")


def test_the_clock_is_fair_beside_busy_loops(vm, delegated, busy_loops, tmp_path):
    folder = vm.run(*logged_in("mktemp", "-d")).strip()
    for name, body in BOTS.items():
        vm.write(f"{folder}/{name}.py", sdk_bot(tmp_path / name, body, SPIN).read_text())
    words = ["play", *(f"{folder}/{name}.py" for name in BOTS), "random", "--sandbox", "--seed", 1]
    words += ["--move-ms", 1000 * MOVE_SECONDS, "--reserve-ms", 0, "--json"]
    words += ["--replays", f"{folder}/replays", "--logs", f"{folder}/logs"]
    vm.run(*delegated(*COMMAND, *words))

    events = json.loads(vm.run("sh", "-c", f"cat {folder}/replays/*.json"))["events"]
    logs = vm.run("sh", "-c", f"cat {folder}/logs/*")
    forfeits = [event["forfeited"] for event in events if "forfeited" in event]
    faults = {forfeit.get("seat", 0): forfeit["fault"] for forfeit in forfeits}
    assert faults == {1: "FAULT_TIMEOUT", 2: "FAULT_TIMEOUT"}, (forfeits, logs)
    assert "answered" not in logs
    walls = [float(seconds) for seconds in re.findall(r"wall time (\S+)", logs)]
    assert len(walls) == 3
    assert min(walls[1:]) > MOVE_SECONDS, "the busy loops did not slow the bot down"
