"""Runs as root in the virtual machine: a shell command for each line of JSON on its input."""

import json
import subprocess
import sys

print(json.dumps("ready"), flush=True)
for line in sys.stdin:
    done = subprocess.run(
        json.loads(line),
        shell=True,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    print(json.dumps([done.returncode, done.stdout, done.stderr]), flush=True)
