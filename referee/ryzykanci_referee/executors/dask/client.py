"""The connection to a Dask scheduler, made again whenever it is lost."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from distributed import Client
from distributed.client import ClosedClientError

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.executors.dask.task import PROGRESS
from ryzykanci_referee.text import counted

LOST = (OSError, CancelledError, RuntimeError, ClosedClientError)
"""What a client's calls raise while its scheduler, or the worker called, is away."""
_CONNECT_SECONDS, _LOOK_EVERY = 10, 1.0


class SchedulerClient:
    def __init__(
        self, address: str, tell: Callable[[str], None], on_progress: Callable[[str, int], None]
    ) -> None:
        self.client: Any = None
        """None while the scheduler is away. A new one knows nothing of the old one's tasks."""
        self.threads: dict[str, int] = {}
        """By worker."""
        self._address, self._tell, self._on_progress = address, tell, on_progress
        self._closed = threading.Event()
        self._news = ""
        for name in ("distributed", "distributed.client"):  # Dask gives each a level of its own.
            logging.getLogger(name).setLevel(logging.CRITICAL)  # We report our own errors.
        try:
            if not address.strip():  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            self._connect()
            self._count_workers()
        except (*LOST, ValueError, TypeError, KeyError) as error:
            cause = str(error).rstrip(".")
            raise BadInput(
                f"No Dask scheduler answers at {address}: {cause}. "
                "Give the address that `dask scheduler` printed."
            ) from None
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._closed.set()
        self._hang_up()

    def _connect(self) -> None:
        client: Any = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        client.subscribe_topic(PROGRESS, lambda event: self._on_progress(*event[1]))
        self.client = client

    def _hang_up(self) -> None:
        client, self.client = self.client, None
        if client:
            with suppress(*LOST):
                client.close(timeout=2)

    def _watch(self) -> None:
        while not self._closed.wait(_LOOK_EVERY):
            try:
                if self.client is None:
                    self._connect()
                self._count_workers()
            except (*LOST, AttributeError):  # A client that is closing has no scheduler.
                self.threads = {}
                self._report(
                    "The Dask scheduler cannot be reached. Its matches will be played again."
                )
                self._hang_up()
        self._hang_up()

    def _count_workers(self) -> None:
        client = self.client
        if client is None or client.status != "running":
            raise ConnectionError
        self.threads = client.nthreads(callback_timeout=3 * _CONNECT_SECONDS)
        workers, jobs = len(self.threads), sum(self.threads.values())
        found = f"Dask has {counted(workers, 'worker')}, for {counted(jobs, 'job')}."
        self._report(found if workers else f"Waiting for a worker: dask worker {self._address}")

    def _report(self, news: str) -> None:
        if news != self._news and not self._closed.is_set():
            self._news = news
            self._tell(news)
