"""Temporary folders that are removed when this process ends, even by `kill -9`."""

import os
import secrets
import subprocess
import tempfile
from contextlib import suppress
from functools import cache

# It waits in the background for its input to end. Only this process holds the other end.
_CLEAN_UP = 'exec 3<&0; { read -r _ <&3; rm -rf -- "$0"*; } &'


def temp_folder(parent: str) -> str:
    """New and private. Whoever asks for it should still remove it."""
    return tempfile.mkdtemp(prefix=_watched_prefix(os.path.abspath(parent)), dir=parent)


@cache
def _watched_prefix(parent: str) -> str:
    prefix = f"ryzykanci-{secrets.token_urlsafe(6)}"
    if os.name == "posix":
        theirs, _ours = os.pipe()
        with suppress(OSError):
            subprocess.run(
                ["/bin/sh", "-c", _CLEAN_UP, os.path.join(parent, prefix)],
                cwd="/",
                env={"PATH": os.environ.get("PATH", os.defpath)},
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        os.close(theirs)
    return prefix
