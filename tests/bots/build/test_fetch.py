"""Fetching an upload's packages by name, and building with them in the sandbox."""

import json
import os

import pytest

from helpers import need
from registries import SECRET, bot_needing
from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies.fetch.download import DownloadFailed, Refused, Watch
from ryzykanci_referee.bots.build.dependencies.fetch.packages import fetch_for
from ryzykanci_referee.bots.build.dependencies.missing import missing, stock
from ryzykanci_referee.bots.build.policy import built
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.sandbox.probe import local_sandbox

pytestmark = pytest.mark.usefixtures("registries")
CARGO = '[package]\nname = "bot"\n[lib]\npath = "lib.rs"\n[dependencies]\n'


def fetch(folder, **watch):
    archive = pack(folder, Limits()).archive
    fetch_for(archive, {p.registry for p in missing(archive, stock())}, True, Watch(**watch))
    assert missing(archive, stock()) == []


def cached_files():
    return {path: path.read_bytes() for path in cache_dirs.root().rglob("*") if path.is_file()}


def builds_offline(folder):
    assert [p for p, data in cached_files().items() if SECRET.encode() in bytes(p) + data] == []
    need("bwrap")
    built(read_manifest(folder), local_sandbox())


@pytest.mark.parametrize(
    ("requirement", "reason"),
    [
        ("source", "source has no wheel for Python .* would run its code"),
        ("windows", "windows has no wheel .* Remove it, or add a marker"),
        ("linked", "needs source from a URL"),
        ("dice==2.0", "dice==2.0 has no wheel .* Choose another version"),
        ("ancient", "conflict: ancient 1.0 depends on protobuf<3; this machine has protobuf=="),
    ],
)
def test_python_packages_that_cannot_be_had_by_name(tmp_path, registries, requirement, reason):
    address = registries.source_package("source", "1.0", f"open({str(tmp_path / 'ran')!r}, 'w')")
    registries.wheel("linked", "1.0", [f"source @ {address}"])
    registries.wheel("dice", "1.0")
    registries.wheel("ancient", "1.0", ["protobuf<3"])
    registries.wheel("protobuf", "2.0")
    registries.wheel("windows", "1.0", platform="win32")
    with pytest.raises(Refused, match=reason):
        fetch(bot_needing(tmp_path / "bot", requirement))
    assert not (tmp_path / "ran").exists() and cached_files() == {}
    assert [path for path in registries.asked if path.endswith(".tar.gz")] == []


def test_a_failed_download_leaves_the_packages_as_they_were(tmp_path, registries):
    need("go")
    registries.wheel("dice", "1.0")
    registries.wheel("cards", "1.0")
    registries.wheel("huge", "1.0", files={"zeros": "0" * 3_000_000})
    fetch(bot_needing(tmp_path / "first", "dice"))
    before = cached_files()

    with pytest.raises(DownloadFailed, match="limit of 2 MB"):
        fetch(bot_needing(tmp_path / "large", "cards\nhuge"), limit_mb=2)
    both = bot_needing(tmp_path / "both", "cards", build="true", go__mod="require a.test/b v1.0.0")
    with pytest.raises(DownloadFailed, match=r"(?s)go could not .*a\.test/b.*404") as failure:
        fetch(both)
    assert SECRET not in str(failure.value)
    assert cached_files() == before


def test_a_download_is_stopped_as_it_passes_the_limit(tmp_path, registries):
    registries.wheel("huge", "1.0", files={"noise": os.urandom(3_000_000)})
    with pytest.raises(DownloadFailed, match="limit of 1 MB"):
        fetch(bot_needing(tmp_path / "bot", "huge"), limit_mb=1)


def test_crates_are_fetched_as_locked_and_without_the_bots_settings(tmp_path, registries):
    need("cargo")
    ran = tmp_path / "ran"
    script = f'fn main() {{ let _ = std::fs::write("{ran}", ""); }}'
    checksum = registries.crate("dice", "1.0.0", yanked=True, build=script)
    registries.crate("dice", "1.1.0")
    lock = f"""version = 3
        [[package]]
        name = "bot"
        version = "0.0.0"
        dependencies = ["dice"]
        [[package]]
        name = "dice"
        version = "1.0.0"
        source = "registry+https://github.com/rust-lang/crates.io-index"
        checksum = "{checksum}"
    """
    files = {"Cargo__toml": f'{CARGO}dice = "1"', "Cargo__lock": lock, "lib__rs": ""}
    bot = bot_needing(tmp_path / "bot", build="rm -r .cargo && cargo check --locked", **files)
    (bot / ".cargo").mkdir()
    (bot / ".cargo/config.toml").write_text('[build]\nrustc = "/no/such/compiler"\n')
    fetch(bot)
    assert stock()["cargo"] == {"dice": ["1.0.0"]} and not ran.exists()
    builds_offline(bot)


def test_go_modules_and_their_replacements_are_fetched(tmp_path, registries):
    need("go")
    registries.go_module("club.test/dice", "v1.0.0")
    registries.go_module("club.test/fork", "v1.1.0", declares="club.test/cards")
    mod = """module bot
        go 1.21
        require club.test/dice v1.0.0
        require club.test/cards v1.0.0
        replace club.test/cards => club.test/fork v1.1.0
    """
    code = 'package bot\nimport _ "club.test/dice"\nimport _ "club.test/cards"\n'
    bot = bot_needing(tmp_path / "bot", build="go build -mod=mod", go__mod=mod, bot__go=code)
    fetch(bot)
    builds_offline(bot)


def test_go_never_contacts_the_host_in_a_modules_name(tmp_path, monkeypatch):
    need("go")
    monkeypatch.setenv("GOPROXY", "direct")
    monkeypatch.setenv("HTTPS_PROXY", os.environ["PIP_INDEX_URL"])  # In case it tries.
    with pytest.raises(DownloadFailed, match="no module proxy"):
        fetch(bot_needing(tmp_path / "bot", build="true", go__mod="require a.test/b v1.0.0"))


def test_npm_packages_are_fetched_with_their_dependencies_and_run_no_script(tmp_path, registries):
    need("npm")
    registries.npm_package("cards", "1.0.0")
    registries.npm_package("cards", "2.0.0")
    registries.npm_package("windows", "1.0.0", os=["win32"])
    more = {"dependencies": {"cards": "^1"}, "optionalDependencies": {"windows": "1.0.0"}}
    registries.npm_package("dice", "1.0.0", scripts={"install": f"touch {tmp_path}/ran"}, **more)
    manifest = json.dumps({"dependencies": {"dice": "latest"}})
    build = "npm install --ignore-scripts && node -e \"require('cards')\""
    bot = bot_needing(tmp_path / "bot", build=build, package__json=manifest)
    fetch(bot)
    assert stock()["npm"]["cards"] == ["1.0.0"] and not (tmp_path / "ran").exists()
    assert [path for path in registries.asked if "windows-" in path] == []
    builds_offline(bot)


def test_an_npm_package_that_depends_on_a_url_is_refused(tmp_path, registries):
    need("npm")
    registries.npm_package("dice", "1.0.0", dependencies={"x": f"{registries.address}/x.tgz"})
    manifest = json.dumps({"dependencies": {"dice": "1.0.0"}})
    with pytest.raises(Refused, match=r"dice@1\.0\.0 needs x from a URL") as refusal:
        fetch(bot_needing(tmp_path / "bot", build="npm install", package__json=manifest))
    assert SECRET not in str(refusal.value)
    assert [path for path in registries.asked if "x.tgz" in path] == []
