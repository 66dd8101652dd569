"""What a bot cannot see, reach or change, while it is built and while it plays."""

import json
import re
import socket
import subprocess
import sys

import pytest

from helpers import PATIENT

PRY = """
import json, os, socket, sys
from pathlib import Path

def works(action, *arguments):
    try:
        action(*arguments)
        return True
    except OSError:
        return False

def pry(reads, writes, port):
    return {
        "read": [path for path in reads if works(Path(path).read_text)],
        "wrote": [path for path in writes if works(Path(path, "planted").write_text, "")],
        "connected": works(socket.create_connection, ("127.0.0.1", port), 5),
        "secret": "HOST_SECRET" in os.environ,
    }
"""
SHOWN = "/toolchains/added/files"


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def test_the_prying_succeeds_without_a_sandbox(tmp_path, server):
    (marker := tmp_path / "marker").touch()
    call = f"pry([{str(marker)!r}], [{str(tmp_path)!r}], {server.getsockname()[1]})"
    program = [sys.executable, "-c", f"{PRY}\nprint(json.dumps({call}))"]
    found = json.loads(subprocess.check_output(program, env={"HOST_SECRET": "1"}))
    assert all(found.values()), found


def test_a_bot_finds_no_way_out_in_its_build_or_in_play(any_host, server):
    host, ladder = any_host, any_host.club.folder
    host.env["HOST_SECRET"] = "1"
    # The ladder even lies in a folder that bots may read, and no file's mode is in their way.
    host.club.set(toolchains=[str(host.folder)])
    (shared := host.top / "cache/dependencies").mkdir(parents=True)
    for folder in (host.top, host.folder, ladder, shared):
        folder.chmod(0o777)
        (folder / "marker").touch()
    outside = [str(ladder), str(host.folder), f"{SHOWN}/{ladder.name}", SHOWN]
    reads = [f"{folder}/marker" for folder in outside]
    writes = [*outside, "/", "/dependencies", "/sources", "/toolchains/venv", "/bot", "/tmp"]
    call = f"json.dumps(pry({reads!r}, {writes!r}, {server.getsockname()[1]}))"
    top = f"""{PRY}
assert os.getuid() != 0 and not os.listdir("/tmp")
if sys.argv[1:]:
    Path("build.json").write_text({call})
    sys.exit()
print("build:", Path("build.json").read_text())
print("play:", {call})
"""
    host.submit(host.bot("prier", top, build="python bot.py build"))
    host.on_ladder("ladder", "run", "--games", 4, "--jobs", 1)

    log = host.on_ladder("ladder", "log", "--owner", "ola")
    reports = {step: json.loads(text) for step, text in re.findall(r"(build|play): (\{.*)", log)}
    harmless = {"read": [f"{SHOWN}/marker"], "connected": False, "secret": False}
    assert reports == {
        "build": harmless | {"wrote": ["/bot", "/tmp"]},
        "play": harmless | {"wrote": ["/tmp"]},
    }
    assert [p for p in host.top.rglob("planted") if "builds" not in p.parts] == []
    with pytest.raises(BlockingIOError):
        server.accept()
    assert {row["forfeits"] for row in host.club.standings().values()} == {0}


def test_a_build_cannot_have_the_host_copy_a_file_for_it(host):
    (marker := host.club.folder / "marker").write_text("the marker")
    top = "import os; assert os.path.islink('loot') and not os.path.exists('loot')"
    bot = host.bot("linker", top, build=f"ln -s '{marker}' loot && mkfifo pipe")
    host.submit(bot)
    [built] = host.club.folder.glob("builds/*/bot/loot")
    assert built.is_symlink() and not built.with_name("pipe").exists()


def test_a_bot_that_works_only_at_home_fails_the_same_way_in_check(host):
    (weights := host.folder / "weights.txt").touch()
    in_play = host.bot("reader", f"print('loading'); open({str(weights)!r})")
    in_build = host.bot("copier", build=f"echo compiling && cp {weights} .")
    for bot, words in ((in_play, "loading"), (in_build, "compiling")):
        host.do("play", bot, "random", *PATIENT)
        host.submit(bot, status=1)
        told = host.on_ladder("ladder", "log", "--owner", "ola")
        failure = host.json("check", bot, "--sandbox", *PATIENT, status=1)["steps"][-1]
        lines = f"{failure['detail']}\n{failure['log']}".strip().split("\n")
        assert words in lines and "No such file or directory" in lines[-1]
        assert [line for line in lines if line not in told] == []
