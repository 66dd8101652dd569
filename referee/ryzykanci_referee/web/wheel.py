"""This release as a wheel, so that entrants install exactly the release that the server runs."""

import base64
import hashlib
import io
import zipfile
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import ryzykanci
import ryzykanci_bots
from ryzykanci_referee.bots.kits import PROTOS
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.web.lines_guide import GUIDE

_INSTALLED = distribution("ryzykanci")
RELEASE = _INSTALLED.version
WHEEL = f"ryzykanci-{RELEASE}-py3-none-any.whl"
_INFO = f"ryzykanci-{RELEASE}.dist-info"


@cache
def wheel() -> bytes:
    folders = {
        package.__name__: Path(package.__path__[0]) for package in (ryzykanci, ryzykanci_bots)
    }
    folders["ryzykanci_referee"] = Path(__file__).parents[1]
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for name, folder in (folders | {"ryzykanci_bots/proto/ryzykanci": PROTOS}).items()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and set(path.relative_to(folder).parts).isdisjoint(NOT_SOURCES)
    }
    files["ryzykanci_referee/web/docs/lines.md"] = GUIDE.read_bytes()
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{_INFO}/{name}"] = (_INSTALLED.read_text(name) or "").encode()
    record = "".join(f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        archive.writestr(f"{_INFO}/RECORD", f"{record}{_INFO}/RECORD,,\n")
    return packed.getvalue()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
