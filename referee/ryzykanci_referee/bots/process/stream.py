"""The referee's end of one bot's gRPC stream."""

import hmac
import os
import re
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import grpc
from google.protobuf.message import DecodeError

from ryzykanci.v1.referee_pb2 import BotMessage, Hello
from ryzykanci_referee.bots.process.temp_dirs import temp_folder
from ryzykanci_referee.errors import HostFault

MESSAGE_LIMIT = 4 * 1024 * 1024
SOCKETS_VARIABLE = "RYZYKANCI_SOCKETS"
_SOCKET_FOLDER = re.compile(r"[\w./-]{1,50}", re.ASCII)  # A socket's path has about 100 bytes.
_OPTIONS = [
    ("grpc.so_reuseport", 0),
    # gRPC drops a longer message without telling us why, so we let some pass to name the fault.
    ("grpc.max_receive_message_length", 16 * MESSAGE_LIMIT),
]
# A frozen bot acknowledges nothing, which gRPC would take for a dead connection after a minute.
_PATIENCE = [
    (f"grpc.{name}", 2**31 - 1)
    for name in ("http2.ping_timeout_ms", "http2.settings_timeout", "keepalive_time_ms")
]


def socket_folder() -> str:
    """A new private folder, whose path suits a gRPC address."""
    if parent := os.environ.get(SOCKETS_VARIABLE):  # The process that made it will remove it.
        return tempfile.mkdtemp(prefix="", dir=parent)
    usual = tempfile.gettempdir()
    return temp_folder(usual if os.name == "nt" or _SOCKET_FOLDER.fullmatch(usual) else "/tmp")


class Stream:
    """A server for one process, so that no bot can crowd another out of it.

    `inbox` gets the Hello, then each message as bytes, and None when the bot is gone.
    """

    def __init__(self, sandboxed: bool = False) -> None:
        self._sandboxed = sandboxed
        self.inbox: SimpleQueue[Hello | bytes | None] = SimpleQueue()
        self.called = False
        self.refusal = ""
        """Why the last connection was refused."""
        self.folder: str | None = None
        """Where the socket is, if there is one."""
        self._token = secrets.token_hex(16)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._taken = threading.Lock()
        self._threads = ThreadPoolExecutor(4)
        handler = grpc.method_handlers_generic_handler(
            "ryzykanci.v1.RefereeService",
            {"Play": grpc.stream_stream_rpc_method_handler(self._play)},
        )
        self._server = grpc.server(
            self._threads, [handler], options=_OPTIONS + _PATIENCE, maximum_concurrent_rpcs=4
        )
        try:
            self.address = self._listen()
            self._server.start()
        except (OSError, RuntimeError) as error:
            self.close()
            raise HostFault(f"The referee cannot open a socket: {error}") from None

    @property
    def variables(self) -> dict[str, str]:
        return {"RYZYKANCI_ADDRESS": self.address, "RYZYKANCI_TOKEN": self._token}

    @property
    def socket(self) -> Path | None:
        return Path(self.folder, "referee") if self.folder else None

    def send(self, message: bytes) -> None:
        """Never blocks, even if the bot does not read."""
        self._outbox.put(message)

    def bot_exited(self) -> None:
        self.inbox.put(None)

    def end(self) -> None:
        """End the call with status OK."""
        self._outbox.put(None)

    def close(self, grace: float | None = None) -> None:
        self.end()
        self._server.stop(grace).wait(5)
        self._threads.shutdown(wait=False)
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _listen(self) -> str:
        wants_tcp = os.environ.get("RYZYKANCI_TRANSPORT") == "tcp" and not self._sandboxed
        if os.name == "nt" or wants_tcp:
            return f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self.folder = socket_folder()
        address = f"unix://{self.socket}"
        self._server.add_insecure_port(address)
        self._set_socket_mode(0o666)  # The bot may be another user. The folder keeps out the rest.
        return address

    def _set_socket_mode(self, mode: int) -> None:
        if self._sandboxed and self.socket:
            with suppress(FileNotFoundError):
                self.socket.chmod(mode)

    def _play(self, messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        self.called = True
        try:
            first = BotMessage.FromString(next(messages, b""))
        except DecodeError:
            first = BotMessage()
        if not first.HasField("hello"):
            self.refusal = "its first message was not a Hello"
        elif not hmac.compare_digest(first.hello.token.encode(), self._token.encode()):
            self.refusal = "its Hello did not contain the value of RYZYKANCI_TOKEN"
        elif not self._taken.acquire(blocking=False):
            self.refusal = "it called Play a second time"
        else:
            self._set_socket_mode(0)  # Further connections would only use up our files.
            self.inbox.put(first.hello)
            threading.Thread(target=self._read, args=[messages], daemon=True).start()
            yield from iter(self._outbox.get, None)
            return
        context.abort(grpc.StatusCode.UNAUTHENTICATED, f"The bot was refused: {self.refusal}.")

    def _read(self, messages: Iterator[bytes]) -> None:
        with suppress(grpc.RpcError):
            for message in messages:
                self.inbox.put(message)
                if self.inbox.qsize() > 2:  # It sends messages unasked, so it will be stopped.
                    return
        self.inbox.put(None)
