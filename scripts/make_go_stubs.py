"""Generate the Go kit's stubs from proto/. With --check, only say whether they are stale."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import which

ROOT = Path(__file__).resolve().parent.parent
STUBS = ROOT / "example_bots/ryzykanci_bots/kits/go/ryzykanci/pb"
PACKAGE = "bot/ryzykanci/pb"
# Keep these in step with the kit's go.mod: generated code needs libraries that are no older.
PLUGINS = {
    "go": "google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12",
    "go-grpc": "google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.1",
}


def generate() -> dict[str, str]:
    source = ROOT / "proto"
    protos = sorted(path.relative_to(source).as_posix() for path in source.rglob("*.proto"))
    options = ",".join([f"module={PACKAGE}", *(f"M{proto}={PACKAGE};pb" for proto in protos)])
    with tempfile.TemporaryDirectory() as folder:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I."]
        for name, package in PLUGINS.items():
            env = os.environ | {"GOBIN": folder}
            subprocess.run(["go", "install", package], cwd=folder, env=env, check=True)
            plugin = which(f"protoc-gen-{name}", path=folder)
            protoc += [f"--plugin=protoc-gen-{name}={plugin}"]
            protoc += [f"--{name}_out={folder}", f"--{name}_opt={options}"]
        subprocess.run([*protoc, *protos], cwd=source, check=True)
        return read(Path(folder))


def read(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.pb.go")}


def main() -> None:
    if not which("go"):
        sys.exit("`go` was not found. Install Go, and put it on the PATH.")
    fresh, committed = generate(), read(STUBS)
    if "--check" in sys.argv:
        stale = "The Go kit's stubs are stale: run `python scripts/make_go_stubs.py`."
        sys.exit(0 if fresh == committed else stale)
    STUBS.mkdir(exist_ok=True)
    for name in committed:
        (STUBS / name).unlink()
    for name, text in fresh.items():
        (STUBS / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
