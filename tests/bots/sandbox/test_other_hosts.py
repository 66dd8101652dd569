"""Mocks of Ubuntu's hosts: toolchains from snap, an old bubblewrap, and AppArmor's profile."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import need
from hosts import Host

# As in version 0.6.1, the first unknown option is an error, unless --version comes before it.
WITHOUT_SIZE = """
for word; do case $word in
    --version | --) break ;;
    --size) echo "bwrap: Unknown option --size" >&2; exit 1 ;;
esac; done
"""
# Under the profile bwrap-userns-restrict, no program that bubblewrap starts has a capability.
WITHOUT_CAPABILITIES = """
for word; do
    shift
    [ "$word" = --cap-add ] && word=--cap-drop
    set -- "$@" "$word"
done
"""
# Every command in /snap/bin is a link to this program, which looks at the name it was called by.
SNAP = """
name=${0##*/}
case $name in
    rustc | cargo)
        rust=$HOME/snap/rustup/common/rustup/toolchains/stable
        [ -d "$rust" ] || { echo "help: run 'rustup default stable'" >&2; exit 1; }
        exec "$rust/bin/$name" "$@" ;;
    npm) exec /snap/node/current/bin/npm "$@" ;;
    *) exec "$(realpath "/snap/$name/current")/bin/$name" "$@" ;;
esac
"""
# Like a snap's real programs, these cannot start without a file of the base snap.
BASE_SHELL = "/snap/core22/current/bin/sh"


def script(path, text, shell="/bin/sh"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{shell}\n{text}\n")
    path.chmod(0o755)


def wrap_bubblewrap(host, steps):
    script(host.top / "bin/bwrap", f'{steps}\nexec {shutil.which("bwrap")} "$@"')
    host.env["PATH"] = f"{host.top}/bin:{host.env['PATH']}"


def output_of(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout.strip()


def steps_of(report):
    return {step["name"]: step for step in report["steps"]}


@pytest.fixture
def snap_host(host):
    """The real Go, Node.js and Rust, where snap puts them. The snap of CMake is only a script."""
    for tool in ("go", "node", "npm", "rustc", "c++"):
        need(tool)
    need("root access", os.geteuid() == 0)
    need("overlayfs", "overlay" in Path("/proc/filesystems").read_text())
    snaps, programs, home = host.top / "snap", host.top / "programs", host.top / "home"
    for name in ("go", "node", "cmake", "core22"):
        (snaps / name / "7/meta").mkdir(parents=True)
        base = "type: base" if name == "core22" else "base: core22"
        (snaps / name / "7/meta/snap.yaml").write_text(f"name: {name}\n{base}\n")
        (snaps / name / "current").symlink_to("7")
    (snaps / "core22/7/bin").mkdir()
    shutil.copy("/bin/sh", snaps / "core22/7/bin/sh")
    script(snaps / "cmake/7/bin/cmake", "echo cmake version 4.0.1", BASE_SHELL)
    script(snaps / "node/7/bin/node", 'exec "${0%/*}/../libexec/node" "$@"', BASE_SHELL)
    for name in ("include/node", "libexec", "lib/node_modules"):
        (snaps / "node/7" / name).mkdir(parents=True)
    (snaps / "node/7/bin/npm").symlink_to("../lib/node_modules/npm/bin/npm-cli.js")
    (snaps / "bin").mkdir()
    script(programs / "snap", SNAP)
    for command in ("go", "node", "node.npm", "rustup.rustc", "rustup.cargo", "cmake"):
        (snaps / "bin" / command).symlink_to("/usr/bin/snap")
        if (name := command.rpartition(".")[2]) != command:
            (snaps / "bin" / name).symlink_to(command)
        (programs / name).touch()  # It hides the one in /usr/bin.

    goroot = Path(output_of("go", "env", "GOROOT"))
    mounts = {f"/{entry.name}": entry for entry in Path("/").iterdir() if entry.exists()}
    mounts |= {"/snap": snaps} | {f"/snap/go/7/{entry.name}": entry for entry in goroot.iterdir()}
    mounts["/snap/node/7/libexec/node"] = output_of("node", "-p", "process.execPath")
    mounts["/snap/node/7/lib/node_modules/npm"] = Path(shutil.which("npm")).resolve().parents[1]
    rust = f"{home}/snap/rustup/common/rustup/toolchains/stable"
    mounts[rust] = output_of("rustc", "--print", "sysroot")
    words = ["bwrap", "--die-with-parent", "--cap-add", "ALL"]
    for inside, source in mounts.items():
        if Path(inside).parent == Path("/") and Path(inside).is_symlink():
            words += ["--symlink", os.readlink(inside), inside]
        else:
            words += ["--dev-bind", str(source), inside]
    overlay = ["mount", "-t", "overlay", "-o", f"lowerdir={programs}:/usr/bin", "none", "/usr/bin"]
    host.command = [*words, "sh", "-c", f'{shlex.join(overlay)} && exec "$@"', "sh", *host.command]
    host.env |= {"PATH": "/usr/bin:/bin:/snap/bin", "HOME": str(home)}
    host.env.pop("GOROOT", None)
    return host


def test_toolchains_from_snap_work_or_doctor_says_what_to_add(snap_host):
    snap_host.club.set(memory_mb=200, processes=50, disk_mb=2, output_mb=1)
    report = snap_host.json("doctor", "--ladder", snap_host.club.folder)
    found = report["toolchains"]
    assert f"go{found['go']} " in output_of("go", "version")
    assert f"v{found['node']}" == output_of("node", "--version")
    assert found["npm"] == output_of("npm", "--version")
    assert f"rustc {found['rust']}" in output_of("rustc", "--version")
    assert "cmake" not in found
    assert "Add /snap/cmake/current as a toolchain" in steps_of(report)["cpp"]["mend"]


def test_a_snap_that_is_added_as_a_toolchain_gets_its_base(snap_host):
    snap_host.env["RYZYKANCI_TOOLCHAINS"] = "/snap/cmake/current"
    bot = snap_host.bot("bot", build="cmake --version; false")
    assert "cmake version 4.0.1" in snap_host.do("play", bot, "random", "--sandbox", status=1)


@pytest.mark.long
@pytest.mark.parametrize("language", ["go", "rust", "typescript"])
def test_a_kit_builds_and_plays_with_a_toolchain_from_snap(snap_host, language):
    for name in (".npmrc", ".cargo/config.toml", ".config/go/env"):  # They may name mirrors.
        if (settings := Path.home() / name).exists():
            (copy := Path(snap_host.env["HOME"], name)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(settings, copy)
    snap_host.do("prepare", "--lang", language)
    snap_host.do("new", "mybot", "--lang", language)
    assert "Accepted" in snap_host.submit("mybot")


@pytest.mark.long
def test_doctor_shows_why_rustup_from_snap_does_not_work(snap_host):
    snap_host.env["HOME"] = str(snap_host.folder)
    advice = steps_of(snap_host.json("doctor"))["rust"]["mend"]
    assert "/snap/bin/rustc does not work outside" in advice and "rustup default stable" in advice


def test_bubblewrap_without_sizes_works_and_the_disk_limit_holds(any_host):
    wrap_bubblewrap(any_host, WITHOUT_SIZE)
    any_host.club.set(build_disk_mb=4, build_memory_mb=100)
    for name, build in {
        "one-file": "head -c 30M /dev/zero >big; sleep 60",
        "many-files": "for n in $(seq 9); do head -c 1M /dev/zero >/tmp/$n; done",
    }.items():
        said = any_host.submit(any_host.bot(name, build=build), status=1)
        assert "broke the disk limit of 4 MB" in said


def test_bubblewrap_without_sizes_or_cgroups_cannot_take_much_memory_at_once():
    with Host("user") as host:
        wrap_bubblewrap(host, WITHOUT_SIZE)
        host.club.set(build_disk_mb=4)
        said = host.submit(host.bot("bot", build="fallocate -l 200M big"), status=1)
        assert "broke the disk limit of 4 MB" in said and "File size limit exceeded" in said


@pytest.mark.long
def test_doctor_says_how_an_old_bubblewrap_keeps_the_disk_limit(any_host):
    wrap_bubblewrap(any_host, WITHOUT_SIZE)
    report = any_host.json("doctor")
    disk = steps_of(report)["disk"]
    assert report["works"]
    if any_host.kind.endswith("cgroups"):
        assert disk["outcome"] == "ok"
    else:
        assert disk["outcome"] == "warning" and "bubblewrap 0.7" in disk["mend"]


def test_root_under_apparmor_is_told_to_be_an_ordinary_user():
    with Host("root") as host:
        wrap_bubblewrap(host, WITHOUT_CAPABILITIES)
        said = host.do("doctor", status=1)
        assert "setpriv" in said and "AppArmor" in said and "as an ordinary user" in said
    with Host("user") as host:
        wrap_bubblewrap(host, WITHOUT_CAPABILITIES)
        result = host.json("play", "greedy", "random", "--sandbox", "--reserve-ms", 20_000)
        assert [row["forfeits"] for row in result["standings"]] == [0, 0]
