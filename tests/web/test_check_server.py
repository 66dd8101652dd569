"""`check --server`, and reaching a site through a proxy or a campus certificate authority."""

import json
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler

import pytest

from helpers import ROOT, in_process, need, sdk_bot
from sites import Server, ok

PROXY_VARIABLES = [f"{kind}_proxy" for kind in ("http", "https", "all", "no")]
CA_VARIABLES = ["SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"]
SHOWS_ITS_GAME = """
def choose(self, view, moves):
    raise ValueError(f"{self.cards.count(Card.GUIDE_MAP)} maps, {self.time_left > 2}")
"""


@pytest.fixture(autouse=True)
def plain_computer(monkeypatch, tmp_path):
    for name in [*PROXY_VARIABLES, *map(str.upper, PROXY_VARIABLES), *CA_VARIABLES]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


def test_check_uses_the_terms_of_a_private_site(club, monkeypatch):
    deck = (ROOT / "docs/deck.toml").read_text("utf-8").split("\n")
    deck = [f"Guide = {json.dumps(['map'] * 9)}" if x.startswith("Guide") else x for x in deck]
    (club.folder / "deck.toml").write_text("\n".join(deck), "utf-8")
    club.set(private=True, move_ms=60_000, deck="deck.toml", files=5)
    (folder := club.parent / "bot").mkdir()
    (folder / "bot.toml").write_text('run = "python a.py"')
    sdk_bot(folder / "a.py", SHOWS_ITS_GAME, "import psutil  # This server has it.")

    with Server(club) as server:

        def check(*flags):
            done = in_process("check", folder, "--server", server.url, *flags, status=1)
            return done.stdout + done.stderr

        assert f"ryzykanci login {server.url}" in check()
        token = ok(server.admin().post("/api/v1/tokens", json={"name": "a"}))["token"]
        monkeypatch.setattr("builtins.input", lambda: token)
        in_process("login", server.url, "--with-token")
        assert "9 maps, True" in check()
        assert "9 maps, False" in check("--move-ms", 1000, "--reserve-ms", 20_000)
        (folder / "requirements.txt").write_text("psutil\nabacus==9; os_name == 'nt'\npytest<1")
        (folder / "bot.toml").write_text('run = "python a.py"\nbuild = "exit 1"')
        assert "The server lacks pytest<1 (pip)." in check()
        for name in "xyz":
            (folder / name).touch()
        assert "limit of 5 files" in check()


class OldSite(BaseHTTPRequestHandler):
    """As much of release 0.1.0 as `login --with-token` and `check --server` ask for."""

    def do_GET(self):
        contest = {"move_ms": 7, "reserve_ms": 8, "limits": {"memory_mb": 9}}
        answer = {"/api/v1/me": {"nickname": "Ola"}, "/api/v1/contest": contest}.get(self.path)
        self.send_response(200 if answer else 404)
        self.end_headers()
        self.wfile.write(json.dumps(answer or {"detail": "Not Found"}).encode())


@contextmanager
def serving(handler, tls=None):
    """Yields its port on loopback."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def test_an_older_server_is_named_with_the_flags_for_its_clock():
    with serving(OldSite) as port:
        said = in_process("check", "random", "--server", f"127.0.0.1:{port}", status=1).stderr
    assert "older Ryzykanci" in said and "--move-ms 7 --reserve-ms 8 --memory-mb 9" in said


@pytest.fixture
def campus(tmp_path, monkeypatch):
    """A site's port. Its certificate is ca.pem, which no computer trusts."""
    need("openssl")
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=campus "
    words += "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem"
    subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    monkeypatch.setattr("builtins.input", lambda: "token")
    with serving(OldSite, tls) as port:
        yield port


def login(port, status=0, **env):
    env = {name: str(value) for name, value in env.items()}
    done = in_process("login", f"https://127.0.0.1:{port}", "--with-token", status=status, env=env)
    return done.stdout + done.stderr


def test_a_campus_certificate_authority(campus, tmp_path):
    pem, der = tmp_path / "ca.pem", tmp_path / "ca.cer"
    der.write_bytes(ssl.PEM_cert_to_DER_cert(pem.read_text()))
    assert "own certificate authority" in login(campus, status=1)
    assert "Signed in as Ola" in login(campus, SSL_CERT_FILE=pem)
    assert "Signed in as Ola" in login(campus, REQUESTS_CA_BUNDLE=der)
    assert "SSL_CERT_FILE" in login(campus, status=2, SSL_CERT_FILE=tmp_path / "gone.pem")
    assert "holds no certificate" in login(campus, status=2, SSL_CERT_FILE=tmp_path / "key.pem")


def test_a_socks_proxy(campus, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    asked = []

    def copy(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(256)
            self.request.sendall(b"\5\0")
            asked.append(int.from_bytes(self.request.recv(256)[-2:]))
            with socket.create_connection(("127.0.0.1", campus)) as site:
                self.request.sendall(b"\5\0\0\1" + bytes(6))
                threading.Thread(target=copy, args=[site, self.request], daemon=True).start()
                copy(self.request, site)

    class NotSocks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(256)
            self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with serving(Socks) as port:
        assert "Signed in as Ola" in login(campus, ALL_PROXY=f"socks5://127.0.0.1:{port}")
        said = login(campus, status=2, ALL_PROXY=f"socks4://ola:s3cret@127.0.0.1:{port}")
    assert asked == [campus]
    assert "socks5://" in said and "s3cret" not in said
    with serving(NotSocks) as port:
        assert "the proxy" in login(campus, status=1, ALL_PROXY=f"socks5://127.0.0.1:{port}")
