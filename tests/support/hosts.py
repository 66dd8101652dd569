"""Running the command as root or as an ordinary user, with or without cgroups."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from helpers import COMMAND, ROOT, eventually, need
from ladders import Club
from ryzykanci_referee.bots.sandbox import cgroup

# The two short forms cover both kinds of user, and both ways to enforce limits.
KINDS = [
    "root+cgroups",
    pytest.param("root", marks=pytest.mark.long),
    pytest.param("user+cgroups", marks=pytest.mark.long),
    "user",
]
NOBODY = 65534


class Host(ExitStack):
    """A ladder, and a folder for the test's files. With no `kind`, it is the current user."""

    def __init__(self, kind=None):
        super().__init__()
        self.kind, self.command, self.owner = kind, COMMAND, None

    def __enter__(self):
        kind, is_root = self.kind or "", os.geteuid() == 0
        if kind.startswith("root"):
            need("root access", is_root)
        if kind.endswith("cgroups"):
            need("a writable cgroup", len(cgroup.parents()) == 3)
        # Not in pytest's own folder, which is closed to other users and too long for a socket.
        self.top = Path(tempfile.mkdtemp(dir="/tmp"))
        self.callback(shutil.rmtree, self.top)
        self.folder, self.temporary = self.top / "files", self.top / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.club = Club(self.folder)
        self.env = os.environ | {
            "RYZYKANCI_CACHE": str(self.top / "cache"),
            "TMPDIR": str(self.temporary),
        }
        if kind and not kind.endswith("cgroups"):
            self.env["RYZYKANCI_CGROUP"] = "none"
        if kind.startswith("user") and is_root:
            self._become_nobody(kind.endswith("cgroups"))
        return self

    def start(self, *words):
        if self.owner:
            subprocess.run(["chown", "-R", f"{self.owner}:{self.owner}", self.top], check=True)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen(
            [*self.command, *map(str, words)], cwd=self.folder, env=self.env, **pipes
        )

    def do(self, *words, status=0):
        """All that it printed."""
        run = self.start(*words)
        said = run.communicate()[0]
        assert run.returncode == status, said
        return said

    def json(self, *words, status=0):
        said = self.do(*words, "--json", status=status)
        return json.JSONDecoder().raw_decode(said, said.index("{\n"))[0]

    def on_ladder(self, *words, status=0):
        return self.do(*words, "--ladder", self.club.folder, status=status)

    def submit(self, bot, status=0):
        return self.on_ladder("submit", bot, "--owner", "ola", status=status)

    def bot(self, name, top="", move="pass", build=""):
        """It does `move` before each random move. `build` is a shell command."""
        (folder := self.folder / name).mkdir()
        body = f"def choose(self, view, moves):\n    {move}\n    return self.random.choice(moves)"
        self.club.bot(f"{name}/bot", body, top)
        (folder / "bot.toml").write_text(f'run = "python bot.py"\nbuild = {json.dumps(build)}\n')
        return folder

    def _become_nobody(self, with_cgroups):
        """Our Python and the checkout may lie in root's home, so it gets other ways to them."""
        python = f"/usr/bin/python{sysconfig.get_python_version()}"
        need(python)
        project, packages = self.top / "project", self.top / "packages"
        steps = []
        for source, target in ((ROOT, project), (sysconfig.get_path("purelib"), packages)):
            target.mkdir()
            steps.append(shlex.join(["mount", "--bind", "-o", "ro", str(source), str(target)]))
        for parent in set(cgroup.parents().values()) if with_cgroups else ():
            (group := parent / f"test-{self.top.name}").mkdir()
            self.callback(eventually, lambda group=group: _remove_group(group))
            for path in (group, *group.glob("cgroup.*"), *group.glob("tasks")):
                os.chown(path, NOBODY, NOBODY)
            steps.append(f"echo $$ >{shlex.quote(str(group))}/cgroup.procs")
        steps.append(f'exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"')
        self.command = ["unshare", "--mount", "sh", "-ec", "\n".join(steps), "sh", python]
        self.command += COMMAND[1:]
        paths = [project / "sdk", project / "referee", project / "example_bots", packages]
        self.env |= {"HOME": str(self.folder), "PYTHONPATH": ":".join(map(str, paths))}
        self.env["PATH"] = "/usr/bin:/bin"
        self.owner = NOBODY


def _remove_group(group):
    for folder in (*filter(Path.is_dir, group.iterdir()), group):
        subprocess.run(["rmdir", folder], capture_output=True)
    return not group.exists()
