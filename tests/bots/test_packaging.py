import io
import os
import re
import tarfile
import venv
import zipfile

import pytest

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.packaging.upload import file_names, pack, unpack
from ryzykanci_referee.errors import BadInput, Failed

CLEAN = {
    "bot.toml": b'run = "./go.sh"\n',
    "go.sh": "#!/bin/sh\nexec python lib/ż.py\n".encode(),
    "lib/ż.py": b"pass\n",
}
SMALL = Limits(packed_mb=1, unpacked_mb=2, files=20)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def tarred(path, files, **special):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        if special:
            info = tarfile.TarInfo("special")
            for key, value in special.items():
                setattr(info, key, value)
            archive.addfile(info)
    return path


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_every_packing_gives_the_same_bot(tmp_path):
    litter = {
        "target/CACHEDIR.TAG": b"x",
        "target/bot": b"x",
        "a/node_modules/b.js": b"x",
        ".git/HEAD": b"x",
        ".DS_Store": b"x",
    }
    windows = {"bot\\" + name.replace("/", "\\"): data for name, data in CLEAN.items()}
    windows["bot\\go.sh"] = CLEAN["go.sh"].replace(b"\n", b"\r\n")
    mac = {f"bot/{name}".replace("ż", "z\u0307"): data for name, data in CLEAN.items()}
    uploads = [
        pack(path, SMALL)
        for path in (
            written(tmp_path / "bot", CLEAN | litter),
            zipped(tmp_path / "bot.ZIP", CLEAN | litter),
            zipped(tmp_path / "windows.zip", windows | {"bot\\lib\\": b""}),
            zipped(tmp_path / "mac.zip", mac | {"__MACOSX/bot/._go.sh": b"x"}),
            tarred(
                tmp_path / "bot.tar.gz",
                {f"./{n}": d for n, d in CLEAN.items()} | {"._bot.toml": b"x"},
            ),
        )
    ]
    assert len({(upload.digest, upload.program.name) for upload in uploads}) == 1
    unpack(uploads[2].archive, tmp_path / "out")
    assert {
        name: (tmp_path / "out" / name).read_bytes() for name in file_names(uploads[2].archive)
    } == CLEAN
    assert os.access(tmp_path / "out/go.sh", os.X_OK)


def test_one_python_file_needs_no_manifest(tmp_path):
    lone = pack(written(tmp_path, {"mój bot.py": b"pass"}) / "mój bot.py", SMALL)
    assert (lone.program.name, lone.program.run) == ("mój bot", ("python", "./mój bot.py"))
    assert pack(zipped(tmp_path / "a.zip", {"x/mój bot.py": b"pass"}), SMALL).digest == lone.digest


def test_a_link_within_becomes_a_copy(tmp_path):
    upload = pack(
        tarred(tmp_path / "a.tar.gz", CLEAN, type=tarfile.SYMTYPE, linkname="lib/../go.sh"), SMALL
    )
    unpack(upload.archive, tmp_path / "out")
    assert not (tmp_path / "out/special").is_symlink()
    assert (tmp_path / "out/special").read_bytes() == CLEAN["go.sh"]


@pytest.mark.parametrize("packer", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../out": b"x"}, "leads out"),
        ({"a\\..\\..\\out": b"x"}, "leads out"),
        ({"/tmp/out": b"x"}, "leads out"),
        ({"C:/out": b"x"}, "leads out"),
        ({"zeros": bytes(3 * 2**20)}, "limit of 2 MB"),
        ({"noise": os.urandom(2**20 + 1)}, "limit of 1 MB packed"),
        ({str(n): b"" for n in range(20)}, "limit of 20 files"),
        ({"go.sh/x": b""}, "both a file and a folder"),
        ({"./go.sh": b""}, "twice"),
        ({"a/" * 99 + "b": b""}, "too long"),
        ({"bot.toml": b"rnu = 1"}, "bot.toml: unknown key rnu"),
    ],
)
def test_a_refused_archive(tmp_path, packer, files, words):
    with pytest.raises(Failed, match=f"upload.*{words}"):
        pack(packer(tmp_path / "upload", CLEAN | files), SMALL)
    assert [path.name for path in tmp_path.iterdir()] == ["upload"]


@pytest.mark.parametrize(
    ("special", "words"),
    [
        ({"type": tarfile.SYMTYPE, "linkname": "../secret"}, "leads out"),
        ({"type": tarfile.SYMTYPE, "linkname": "/secret"}, "leads out"),
        ({"type": tarfile.LNKTYPE, "linkname": "../secret"}, "leads out"),
        ({"type": tarfile.SYMTYPE, "linkname": "special"}, "points to no file"),
        ({"type": tarfile.FIFOTYPE}, "device or a pipe"),
        ({"pax_headers": {"comment": "x" * 2**21}}, "overlong header"),
    ],
)
def test_a_refused_entry(tmp_path, special, words):
    with pytest.raises(Failed, match=words):
        pack(tarred(tmp_path / "a.tar.gz", CLEAN, **special), SMALL)


def test_links_out_of_a_zip_or_a_folder(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    (written(tmp_path / "bot", CLEAN) / "link").symlink_to(tmp_path / "secret")
    for path in (tmp_path / "bot", zipped(tmp_path / "a.zip", CLEAN | {link: b"../secret"})):
        with pytest.raises(Failed, match="the link link leads out"):
            pack(path, SMALL)


@pytest.mark.parametrize("packer", [zipped, tarred])
def test_a_cut_off_archive(tmp_path, packer):
    path = packer(tmp_path / "a", CLEAN | {"data": os.urandom(50_000)})
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(Failed, match="cannot be read"):
        pack(path, SMALL)


ENVIRONMENTS = ["my env/pyvenv.cfg", "my env/lib/python3.11/site-packages/six.py", "my env/x.dll"]
ENVIRONMENTS += ["lib/c/conda-meta/history", "lib/c/python.exe", "lib/c/cwp.py"]
AROUND_SOURCES = [
    "pyvenv.cfg",
    "bin/python",
    "Scripts/pip.exe",
    "lib/python3.11/site-packages/a.py",
]
AROUND_SOURCES += ["Lib/site-packages/a.py", "src/pyvenv.cfg", "src/bin/activate"]


@pytest.mark.parametrize("packer", [written, zipped, tarred])
@pytest.mark.parametrize(
    ("kept", "left_out"),
    [
        (["env/game.py", "venv/a.py", "bin/a"], ENVIRONMENTS),
        (["src/main.py", "src/data/weights", "bin/start.sh"], AROUND_SOURCES),
        (["target/pick.py", "src/main/java/target/A.java", "lib/target"], []),
        (["Cargo.toml", "src/target/mod.rs", "j/pom.xml"], ["target/bot", "j/target/bot.jar"]),
        ([], ["x/target/CACHEDIR.TAG", "x/target/release/bot"]),
    ],
)
def test_only_what_tools_made_is_left_out(tmp_path, packer, kept, left_out):
    files = dict.fromkeys(reversed(kept + left_out), b"x") | CLEAN
    names = file_names(pack(packer(tmp_path / "bot", files), SMALL).archive)
    assert sorted(names) == sorted([*CLEAN, *kept])


def test_a_real_virtual_environment_is_left_out(tmp_path):
    venv.create(written(tmp_path, CLEAN) / "snake", symlinks=os.name == "posix")
    assert sorted(file_names(pack(tmp_path, SMALL).archive)) == sorted(CLEAN)


def test_one_python_file_brings_what_it_imports(tmp_path):
    needed = {
        "mybot.py": b"import json, helpers\ndef f():\n    from tools.deep import g",
        "helpers.py": b"import mybot, weights as w",
        "weights.py": b"syntax error",
        "tools/deep.py": b"from . import near\nimport far",
        "tools/table.csv": b"1",
        "far.py": b"",
    }
    others = dict.fromkeys(["old.py", "near.py", "json/a.py", "tools/__pycache__/a.pyc"], b"")
    upload = pack(written(tmp_path, needed | others) / "mybot.py", SMALL)
    assert sorted(file_names(upload.archive)) == sorted(["bot.toml", *needed])
    assert (upload.program.name, upload.program.run) == ("mybot", ("python", "./mybot.py"))
    received = pack(tmp_path / "mybot.py", SMALL, shown="mybot.py")
    assert file_names(received.archive) == ["bot.toml", "mybot.py"]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["bot.toml.txt", "bot.py", "util.py"], "Rename bot.toml.txt to"),
        (["Bot.toml.TXT", "bot.py"], "Rename Bot.toml.TXT to"),
        (["bot (1).toml", "main.go"], "Rename bot (1).toml to"),
        (["README.md", "mybot/bot.toml", "mybot/bot.py"], "There is mybot/bot.toml"),
        (["tool.py", "a/b/bot.toml", "c/bot.toml"], "There are c/bot.toml and a/b/bot.toml"),
        (["README.md", "mybot/bot.toml.txt"], "Rename mybot/bot.toml.txt to"),
        (["README.md", "node_modules/a/bot.toml"], "Add one"),
    ],
)
def test_a_misplaced_manifest_is_named(tmp_path, names, words):
    files = dict.fromkeys(names, b'run = "python bot.py"')
    with pytest.raises(Failed, match=re.escape(words)):
        pack(zipped(tmp_path / "a.zip", {f"repo-main/{n}": d for n, d in files.items()}), SMALL)
    with pytest.raises(BadInput, match=re.escape(words)):
        find_program(str(written(tmp_path / "repo", files)))
