import subprocess
import sys

from helpers import ROOT, need


def test_the_go_stubs_are_fresh():
    need("go")
    command = [sys.executable, ROOT / "scripts/make_go_stubs.py", "--check"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
