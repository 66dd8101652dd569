"""Adding packages, libraries and toolchains, from mirrors that the tests make."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from helpers import PATIENT, need
from ryzykanci_referee.bots.build.dependencies.packages import read_requirements

SECRET = "hunter2"


@pytest.fixture
def mirror(tmp_path):
    """Its folder and its address, which holds a secret."""
    (folder := tmp_path / SECRET).mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/{SECRET}"
        server.shutdown()


def wheel(folder, name, version):
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as files:
        files.writestr(f"{name}.py", f"VERSION = {version!r}")
        files.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        files.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        files.writestr(f"{info}/RECORD", "")


def leaks(host):
    files = [path for path in (host.top / "cache").rglob("*") if path.is_file()]
    assert files
    return [path for path in files if SECRET.encode() in bytes(path) + path.read_bytes()]


def check(host, bot, status=0):
    return host.do("check", bot, "--sandbox", *PATIENT, status=status)


def test_python_packages_are_added_kept_and_removed(host, mirror):
    folder, address = mirror
    host.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{address}/"}
    wheel(folder, "abacus", "1.0")
    wheel(folder, "dice", "1.0")
    bot = host.bot("counter", "import abacus, dice; assert abacus.VERSION == '1.0'")
    said = check(host, bot, status=1)
    assert "No module named 'abacus'" in said and "prepare --package" in said

    host.do("prepare", "--package", "abacus")
    wheel(folder, "abacus", "2.0")
    (bot / "requirements.txt").write_text("ryzykanci\r\nDice >= 1  # mine\r\n", "utf-16")
    assert "abacus 1.0, dice 1.0" in host.do("prepare", "--like", bot)
    assert "absent" in host.do("prepare", "--package", "absent", status=1)
    check(host, bot)
    assert leaks(host) == []

    said = host.do("prepare", "--package", "abacus", "--remove-package", "dice")
    assert "can import: abacus 2.0\n" in said


def test_npm_packages_come_through_a_mirror_that_no_build_learns_of(host, mirror):
    need("npm")
    folder, address = mirror
    about = {"name": "@club/dice", "version": "1.0.0"}
    with tarfile.open(folder / "dice.tgz", "w:gz") as files:
        for name, text in (("package.json", json.dumps(about)), ("index.js", "")):
            (info := tarfile.TarInfo(f"package/{name}")).size = len(text)
            files.addfile(info, io.BytesIO(text.encode()))
    digest = base64.b64encode(hashlib.sha512((folder / "dice.tgz").read_bytes()).digest())
    dist = {"tarball": f"{address}/dice.tgz", "integrity": f"sha512-{digest.decode()}"}
    (folder / "@club").mkdir()
    versions = {"1.0.0": about | {"dist": dist}}
    (folder / "@club/dice").write_text(json.dumps({"name": "@club/dice", "versions": versions}))
    host.env["npm_config_registry"] = f"{address}/"
    bot = host.bot("bot", build="npm install && node -e \"require('@club/dice')\"")
    (bot / "package.json").write_text(json.dumps({"dependencies": {"@club/dice": "^1.0.0"}}))

    host.do("prepare", "--like", bot)
    check(host, bot)
    assert leaks(host) == []
    (bot / "package.json").write_text(json.dumps({"dependencies": {"other": "1.0.0"}}))
    assert "--like FOLDER" in check(host, bot, status=1)


def test_go_modules_do_too(host, mirror):
    need("go")
    folder, address = mirror
    (versions := folder / "club.test/dice/@v").mkdir(parents=True)
    (versions / "v1.0.0.info").write_text('{"Version": "v1.0.0"}')
    (versions / "v1.0.0.mod").write_text("module club.test/dice\n")
    with zipfile.ZipFile(versions / "v1.0.0.zip", "w") as files:
        files.writestr("club.test/dice@v1.0.0/dice.go", "package dice\n")
    host.env |= {"GOPROXY": address, "GOSUMDB": "off"}
    bot = host.bot("bot", build="go mod download && go mod tidy && go build")
    (bot / "go.mod").write_text("module bot\ngo 1.21\nrequire club.test/dice v1.0.0\n")
    (bot / "bot.go").write_text('package bot\nimport _ "club.test/dice"\n')

    assert "--like FOLDER" in check(host, bot, status=1)
    host.do("prepare", "--like", bot)
    check(host, bot)
    assert leaks(host) == []


@pytest.mark.long
def test_an_added_toolchain_builds_and_runs_bots_but_keeps_its_mirror(host):
    for name, text in (
        ("bin/snake", '#!/bin/sh\nexec python "$@"\n'),
        ("etc/npmrc", SECRET),
        ("conf/settings.xml", SECRET),
    ):
        (path := host.folder / "snake" / name).parent.mkdir(parents=True)
        path.write_text(text)
        path.chmod(0o755)
    bot = host.bot("bot")
    build = f"snake -V && ! grep -r {SECRET} /toolchains/added"
    (bot / "bot.toml").write_text(f'run = "snake bot.py"\nbuild = "{build}"\n')
    assert "`snake` was not found" in host.submit(bot, status=1)

    host.club.set(toolchains=[str(host.folder / "snake")])
    host.submit(bot)
    host.env["RYZYKANCI_TOOLCHAINS"] = str(host.folder / "snake")
    check(host, bot)
    toolchains = host.json("doctor")["toolchains"]
    assert toolchains["snake"] == toolchains["python"]


def test_wrong_calls_are_explained(host):
    assert "no such folder" in host.do("prepare", "--like", "absent", status=2)
    assert "go.mod" in host.do("prepare", "--like", host.bot("bot"), status=2)
    assert "numpy==" in host.do("prepare", "--package=--pre", status=2)
    assert "never added" in host.do("prepare", "--remove-package", "dice", status=2)


def test_requirements_are_read_as_tools_write_them(tmp_path):
    path = tmp_path / "requirements.txt"
    path.write_text("a==1 \\\n  --hash=sha256:00\n  # via b\n\nb[c]~=2.0; os_name == 'posix'\n")
    assert [package.spelled for package in read_requirements(path)] == ["a==1", "b[c]~=2.0"]


def test_the_sdk_and_its_packages_are_never_added_again(tmp_path):
    path = tmp_path / "requirements.txt"
    path.write_text("ryzykanci @ file:///ryzykanci.whl\nwasmtime==1\ngrpcio==1\nprotobuf==1\n")
    assert read_requirements(path) == []
