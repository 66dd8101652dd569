"""A school's OpenID provider on loopback: npm's `oidc-provider`, run by school/provider.js."""

import json
import shutil
import subprocess

from helpers import ROOT, need

CLIENT_SECRET = "s3cret+of/the:site"


class Provider:
    """`with Provider(folder, redirects) as provider:`. It is installed in that new folder."""

    def __init__(self, folder, redirects):
        need("node")
        need("npm")
        shutil.copytree(ROOT / "tests/support/school", folder)
        install = [shutil.which("npm"), "ci", "--ignore-scripts", "--prefer-offline"]
        subprocess.run(install, cwd=folder, check=True)
        self._command = ["node", folder / "provider.js", CLIENT_SECRET, *redirects]

    def __enter__(self):
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.issuer = self.said()
        assert self.issuer.startswith("http://127.0.0.1:")
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def said(self):
        return self._process.stdout.readline().strip()

    def behave(self, **how):
        """provider.js lists the keys. Those of the last call are forgotten."""
        print(json.dumps(how), file=self._process.stdin, flush=True)
        while (line := self.said()) != "ready":
            assert line == "hanging"
