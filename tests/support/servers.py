"""A real PostgreSQL server and a real Dask cluster, on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from glob import glob
from pathlib import Path

import psutil

from helpers import eventually, need

PASSWORD = "s3cret-of-the-database"


def free_port():
    """Below the ports that the kernel hands out, so that no connection takes it meanwhile."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Postgres:
    def __enter__(self):
        folders = [*sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"]]
        initdb = shutil.which("initdb", path=os.pathsep.join(folders))
        need("PostgreSQL's initdb", initdb is not None)
        self.bin, self.port = Path(initdb).parent, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(self.folder, self.user)
        login = ["-U", "ladder", "-A", "scram-sha-256", "--pwfile", "password"]
        self._run("initdb", "-D", "data", *login, "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k ''"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options, "-w", "-t", "300")

    def crash(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        name = f"ladder_{secrets.token_hex(4)}"
        self._run("createdb", "--maintenance-db", self._url("postgres"), name)
        return self._url(name)

    def _url(self, name):
        return f"postgresql://ladder:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def _run(self, tool, *words):
        command = [self.bin / tool, *words]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)


class Dask:
    """Each worker has one thread, and a cache of its own."""

    def __init__(self, folder, scheme="tcp", env=None):
        self.folder, self.env = folder, os.environ | (env or {})
        self.scheme, self.port = scheme, free_port()
        self.address = f"{scheme}://127.0.0.1:{self.port}"
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)

    def start_scheduler(self):
        where = ["--host", "127.0.0.1", "--port", self.port, "--protocol", self.scheme]
        self._start("scheduler", "Scheduler at", {}, "scheduler", *where)

    def start_worker(self, name, **env):
        env = {"RYZYKANCI_CACHE": str(self.folder / f"{name}-cache")} | env
        words = ["worker", self.address, "--host", "127.0.0.1", "--nthreads", 1, "--no-nanny"]
        self._start(name, "Registered to", env, *words, "--local-directory", self.folder)

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def bots_of(self, name):
        family = psutil.Process(self.processes[name].pid).children(recursive=True)
        return [p for p in family if _has_token(p)]

    def _start(self, name, ready, env, *words):
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (self.folder / f"{name}.log").open("a") as log:
            before = self.log(name).count(ready)
            self.processes[name] = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, words), *quiet],
                env=self.env | env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: self.log(name).count(ready) > before)


def _has_token(process):
    with suppress(psutil.Error):
        return "RYZYKANCI_TOKEN" in process.environ()
