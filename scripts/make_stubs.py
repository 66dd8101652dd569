"""Generate the SDK's protobuf stubs from proto/. With --check, only say whether they are stale."""

import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from shutil import which

ROOT = Path(__file__).resolve().parent.parent
STUBS = ROOT / "sdk/ryzykanci/v1"


def generate() -> dict[str, str]:
    protos = sorted(p.relative_to(ROOT / "proto") for p in (ROOT / "proto").rglob("*.proto"))
    plugin = which("protoc-gen-mypy", path=sysconfig.get_path("scripts"))
    with tempfile.TemporaryDirectory() as folder:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I."]
        outputs = [f"--python_out={folder}", f"--mypy_out=quiet:{folder}"]
        subprocess.run(
            [*protoc, f"--plugin=protoc-gen-mypy={plugin}", *outputs, *protos],
            cwd=ROOT / "proto",
            check=True,
        )
        service = [f"--grpc_python_out={folder}", "ryzykanci/v1/referee.proto"]
        subprocess.run([*protoc, *service], cwd=ROOT / "proto", check=True)
        files = {p.name: p.read_text("utf-8") for p in Path(folder, "ryzykanci/v1").iterdir()}
    return {"__init__.py": '"""Generated from proto/ by `make proto`."""\n', **files}


def main() -> None:
    fresh = generate()
    committed = {path.name: path.read_text("utf-8") for path in STUBS.glob("*.py*")}
    if "--check" in sys.argv:
        sys.exit(0 if fresh == committed else "The stubs are stale: run `make proto`.")
    STUBS.mkdir(exist_ok=True)
    for name in committed:
        (STUBS / name).unlink()
    for name, text in fresh.items():
        (STUBS / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
