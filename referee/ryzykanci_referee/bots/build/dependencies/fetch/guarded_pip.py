"""pip, which stops at any requirement that has a URL. This file is run as a script.

A wheel can depend on a URL. pip would fetch it from any host and run its build script, even with
--only-binary.
"""

import os
import runpy

from pip._vendor.packaging.requirements import Requirement

_parse = Requirement.__init__


def _parse_without_url(self: Requirement, requirement_string: str) -> None:
    _parse(self, requirement_string)
    if self.url:
        print(f"\nRequired by URL: {self.name}", flush=True)
        os._exit(1)  # pip would catch an exception.


if __name__ == "__main__":
    Requirement.__init__ = _parse_without_url  # type: ignore[method-assign]
    runpy.run_module("pip", run_name="__main__")
