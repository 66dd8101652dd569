"""The wheel, in an empty environment outside the checkout."""

import json
import os
import subprocess
import sys
import tomllib
import venv

import pytest

from helpers import ROOT


def pip(*words):
    done = subprocess.run([sys.executable, "-m", "pip", *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def floors():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [
        d.replace(">=", "==")
        for d in dependencies
        if d.startswith(("grpcio", "protobuf", "typer", "wasmtime"))
    ]


# The other tests run on recent versions, so the short form is the one with the lowest.
@pytest.mark.parametrize(
    "pins", [pytest.param([], marks=pytest.mark.long), floors()], ids=["newest", "lowest"]
)
def test_the_wheel_runs_a_tournament(wheel, tmp_path, pins):
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip("--python", tmp_path / "env", "install", "--no-compile", wheel, *pins)
    command = [scripts / "ryzykanci", "tournament", "--games", "30", "--jobs", "1", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [(s["games"], s["forfeits"]) for s in json.loads(done.stdout)["standings"]] == [
        (30, 0)
    ] * 3
    subprocess.run([command[0], "new", "bot", "--search"], cwd=tmp_path, check=True)
    words = "play", "bot", "expert", "--move-ms", "2", "--reserve-ms", "60000", "--json"
    played = json.loads(subprocess.check_output([command[0], *words], cwd=tmp_path))
    assert [standing["forfeits"] for standing in played["standings"]] == [0, 0]
    assert wheel.name.endswith("-py3-none-any.whl")
