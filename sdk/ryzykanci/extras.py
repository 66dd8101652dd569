"""Advice for a missing optional dependency."""

import sys


def how_to_install(extra: str) -> str:
    """The `pip` on the PATH may belong to another Python, and there may be no clone."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'Install it with: {python} -m pip install "ryzykanci[{extra}]"'
