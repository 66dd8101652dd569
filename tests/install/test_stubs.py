import subprocess
import sys
from importlib.util import find_spec

import pytest

from helpers import ROOT, need


@pytest.mark.parametrize("script", ["make_stubs.py", "make_go_stubs.py"])
def test_the_stubs_are_fresh(script):
    need("grpcio-tools (only for Python 3.14 or older)", find_spec("grpc_tools") is not None)
    if script == "make_go_stubs.py":
        need("go")
    command = [sys.executable, ROOT / "scripts" / script, "--check"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
