"""A real `ryzykanci serve` on loopback, and its visitors."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager

import httpx
from playwright.sync_api import sync_playwright

from helpers import COMMAND, eventually, need

PASSWORD = "correct horse"


class Server:
    """`with Server(club) as server:`. Set the club's settings first, or wait for them to hold."""

    def __init__(self, club, *words, settled=True):
        """A `settled` ladder plays one short match and then rests, which spares the cores."""
        self.club, self._words = club, words or ("--no-sandbox",)
        self._log = club.parent / "serve.log"
        self._clients, self._status = [], 0
        if settled:
            club.set(settled_games=0, trickle_minutes=1000)

    def __enter__(self):
        words = ["serve", "--ladder", self.club.folder, "--port", "0", "--jobs", "1", *self._words]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, *words], stdout=log, stderr=log, start_new_session=True
            )
        try:
            self.url = eventually(self._address)[1]
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, kind, *_):
        for client in self._clients:
            client.close()
        self.process.terminate()
        try:
            status = self.process.wait(90)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            raise
        if kind is None:
            assert status == self._status and "Traceback" not in self.log, self.log
        else:
            print(self.log)

    def kill(self):
        self._status = -signal.SIGKILL
        self.process.kill()

    def _address(self):
        assert self.process.poll() is None, self.log
        return re.search(r"The site is at (\S+)\. ", self.log)

    @property
    def log(self):
        return self._log.read_text("utf-8")

    def stranger(self):
        """A client that keeps cookies and names its origin, as a browser on the site does."""
        headers = {"Origin": self.url}
        client = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        self._clients.append(client)
        return client

    def user(self, nickname, invitation=""):
        client = self.stranger()
        asked = {"nickname": nickname, "password": PASSWORD, "invitation": invitation}
        client.me = ok(client.post("/api/v1/accounts", json=asked))
        return client

    def admin(self, nickname="Organiser"):
        return self.user(nickname, re.search(r"invitation=(\w+)", self.log)[1])


def ok(response):
    assert response.is_success, (response.status_code, response.text)
    return response.json() if response.content else None


def upload(client, path, **query):
    query = {"filename": path.name, **query}
    return client.post("/api/v1/submissions", params=query, content=path.read_bytes())


def verdict(client, submission):
    def given():
        now = ok(client.get(f"/api/v1/submissions/{submission['id']}"))
        return now["status"] in ("accepted", "rejected") and now

    return eventually(given, 300)


def enter(client, path):
    done = verdict(client, ok(upload(client, path)))
    assert done["status"] == "accepted", done["log"]
    return done


@contextmanager
def chromium():
    """Debian's, with nothing that would reach for the network."""
    need("chromium")
    flags = (
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=flags.split()
        )
        try:
            yield browser
        finally:
            browser.close()


def watched_page(browser, **options):
    """A page whose `errors` lists what went wrong in its console."""
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(120_000)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    return page


def page_of(client, browser, **options):
    """A watched page that is signed in as the client is. Its addresses can be paths."""
    url = str(client.base_url)
    page = watched_page(browser, base_url=url, **options)
    for name, value in client.cookies.items():
        page.context.add_cookies([{"name": name, "value": value, "url": url}])
    return page
