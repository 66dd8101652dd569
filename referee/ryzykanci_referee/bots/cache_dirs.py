"""Where downloads and builds are kept between runs."""

import os
import sys
from pathlib import Path

VARIABLE = "RYZYKANCI_CACHE"
DEPENDENCIES_INSIDE = "/dependencies"
HOME = "home"
"""A folder of the dependencies that is copied into each build's HOME."""
GO_HOME, RUST_HOME = "go-home", "rust-home"
"""The same, for builds in that language only: the kit's libraries, already compiled."""


def root() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "ryzykanci")
    return Path(os.environ.get(VARIABLE) or usual).absolute()


def dependencies() -> Path:
    """What builds may read."""
    return root() / "dependencies"


def python_packages() -> Path:
    return root() / f"packages-{sys.implementation.cache_tag}"


def approved_wheels() -> Path:
    """The Python packages that an organiser has approved, for the bots that ask for them."""
    return root() / f"wheels-{sys.implementation.cache_tag}"


def python_libraries() -> Path:
    """A folder for each version of a Python package that some bot's requirements.txt asks for."""
    return root() / f"libraries-{sys.implementation.cache_tag}"


def bots() -> Path:
    """The user's build cache."""
    return root() / "bots"


def revisions() -> Path:
    """Copies of git revisions, and the libraries that their builds compiled."""
    return root() / "revisions"
