"""Registries for pip, Cargo, Go and npm, on loopback. Their address holds a secret."""

import base64
import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

SECRET = "hunter2"


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.open.wait()
        if self.server.broken:
            self.send_error(403)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


class Registries(ThreadingHTTPServer):
    """`asked` lists the paths. Clear `open` to hold every answer back, or set `broken`."""

    def __init__(self, parent):
        self.folder = parent / "registries" / SECRET
        self.folder.mkdir(parents=True)
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=self.folder.parent))
        self.address = f"http://127.0.0.1:{self.server_port}/{SECRET}"
        self.asked, self.open, self.broken = [], threading.Event(), False
        self.open.set()
        self._write("cargo/config.json", json.dumps({"dl": f"{self.address}/crates"}))
        (cargo := parent / "cargo-home").mkdir()
        (cargo / "config.toml").write_text(
            '[source.crates-io]\nreplace-with = "ours"\n'
            f'[source.ours]\nregistry = "sparse+{self.address}/cargo/"\n'
        )
        self.env = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{self.address}/pip/",
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_FIND_LINKS": "",
            "CARGO_HOME": str(cargo),
            "GOPROXY": f"{self.address}/go",
            "GOSUMDB": "off",
            "npm_config_registry": f"{self.address}/npm/",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Some tests kill a tool in the middle of a download."""

    def wheel(self, name, version, requires=(), files=None, platform="any"):
        info, about = f"{name}-{version}.dist-info", [f"Name: {name}", f"Version: {version}"]
        about += [f"Requires-Dist: {each}" for each in requires]
        files = {f"{name}.py": f"VERSION = {version!r}", **(files or {})} | {
            f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *about, ""]),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            f"{info}/RECORD": "",
        }
        self._write(f"pip/{name}/{name}-{version}-py3-none-{platform}.whl", _zip(files))

    def source_package(self, name, version, code):
        """Returns its address."""
        path = f"pip/{name}/{name}-{version}.tar.gz"
        self._write(path, _tar({f"{name}-{version}/setup.py": code}))
        return f"{self.address}/{path}"

    def crate(self, name, version, optional=(), yanked=False, build="fn main() {}"):
        """Its name has four letters or more. Returns its checksum."""
        manifest = f'[package]\nname = "{name}"\nversion = "{version}"\n[dependencies]\n'
        manifest += "".join(f'{each} = {{ version = "1", optional = true }}\n' for each in optional)
        code = f'pub const VERSION: &str = "{version}";'
        files = {"Cargo.toml": manifest, "src/lib.rs": code, "build.rs": build}
        data = _tar({f"{name}-{version}/{path}": text for path, text in files.items()})
        self._write(f"crates/{name}/{version}/download", data)
        usual = {"req": "^1", "features": [], "optional": True, "default_features": True}
        entry = {"name": name, "vers": version, "features": {}, "yanked": yanked}
        entry["deps"] = [usual | {"name": each, "kind": "normal"} for each in optional]
        entry["cksum"] = hashlib.sha256(data).hexdigest()
        index = f"cargo/{name[:2]}/{name[2:4]}/{name}"
        self._write(index, self._read(index, "") + json.dumps(entry) + "\n")
        return entry["cksum"]

    def go_module(self, name, version, declares=None):
        stem, mod = f"go/{name}/@v/{version}", f"module {declares or name}\n"
        self._write(f"{stem}.info", json.dumps({"Version": version}))
        self._write(f"{stem}.mod", mod)
        files = {"go.mod": mod, "lib.go": "package lib\n"}
        self._write(f"{stem}.zip", _zip({f"{name}@{version}/{k}": v for k, v in files.items()}))

    def npm_package(self, name, version, **more):
        """Returns its integrity."""
        about, path = {"name": name, "version": version, **more}, f"tarballs/{name}-{version}.tgz"
        data = _tar({"package/package.json": json.dumps(about), "package/index.js": ""})
        self._write(path, data)
        integrity = f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}"
        about["dist"] = {"tarball": f"{self.address}/{path}", "integrity": integrity}
        versions = json.loads(self._read(f"npm/{name}", "{}")).get("versions", {})
        listing = {"name": name, "dist-tags": {"latest": version}}
        self._write(f"npm/{name}", json.dumps(listing | {"versions": versions | {version: about}}))
        return integrity

    def _read(self, name, default):
        return path.read_text() if (path := self.folder / name).exists() else default

    def _write(self, name, data):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())


def _zip(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def _tar(files):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            (info := tarfile.TarInfo(name)).size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))
    return packed.getvalue()


def bot_needing(folder, requirements="", top="", build="", **files):
    """A Python bot's folder. In the names of `files`, __ stands for a dot."""
    from helpers import sdk_bot
    from ladders import PLAYS

    folder.mkdir(parents=True, exist_ok=True)
    sdk_bot(folder / "bot.py", PLAYS, top)
    (folder / "bot.toml").write_text(f'run = "python bot.py"\nbuild = {json.dumps(build)}\n')
    for name, text in files.items():
        (folder / name.replace("__", ".")).write_text(text)
    if requirements:
        (folder / "requirements.txt").write_text(requirements)
    return folder
