import io
import os
import tarfile
import zipfile

import pytest

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import file_names, pack, unpack
from ryzykanci_referee.errors import Failed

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
    litter = {"target/bot": b"x", "a/node_modules/b.js": b"x", ".git/HEAD": b"x", ".DS_Store": b"x"}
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
