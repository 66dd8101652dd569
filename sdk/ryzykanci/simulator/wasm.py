"""Calling simulator.wasm. `sdk/wasm/src/lib.rs` is the other side."""

import sys
import threading
from pathlib import Path
from typing import cast

import wasmtime

from ryzykanci.rules.state import IllegalMove
from ryzykanci.simulator.wire import read_moves

_DONE, _ILLEGAL_MOVE, _IMPOSSIBLE = range(3)


class SimulatorError(RuntimeError):
    """The simulator crashed (a WebAssembly trap). The next call starts a new simulator."""


def _address_space_is_limited() -> bool:
    """By `ulimit -v`, as on many shared servers."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def _compile() -> tuple[wasmtime.Engine, wasmtime.Module]:
    config = wasmtime.Config()
    config.parallel_compilation = False  # Threads count against a sandbox's limit of processes.
    if sys.platform == "darwin":
        config.macos_use_mach_ports = False  # With them, a forked child cannot run WebAssembly.
    if _address_space_is_limited():
        # Each instance would reserve 4 GB of addresses, which saves checking each access.
        config.memory_reservation = config.memory_reservation_for_growth = 2**24
    engine = wasmtime.Engine(config)
    return engine, wasmtime.Module(engine, Path(__file__).with_name("simulator.wasm").read_bytes())


_ENGINE, _MODULE = _compile()


class Instance:
    """One simulator, with a memory of its own. It serves one thread at a time."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._store = wasmtime.Store(_ENGINE)
        self._exports = wasmtime.Instance(self._store, _MODULE, []).exports(self._store)

    def call(self, name: str, *arguments: bytes | memoryview) -> memoryview:
        """The answer is in the simulator's memory, so it is valid only until the next call."""
        try:
            address = self._invoke("request", sum(map(len, arguments))) % 2**32
            memory = self._memory()
            for argument in arguments:
                memory[address : address + len(argument)] = argument
                address += len(argument)
            status, answer = self._answer(name)
        except wasmtime.Trap as trap:
            why = str(self._answer("panic_message")[1], "utf-8") or trap.message
            self._start()
            raise SimulatorError(f"the simulator stopped: {why}") from None
        if status == _ILLEGAL_MOVE:
            raise IllegalMove(f"cannot {read_moves(answer)[0]}: that is not legal now")
        if status == _IMPOSSIBLE:
            raise ValueError(str(answer, "utf-8"))
        return answer

    def _invoke(self, name: str, *numbers: int) -> int:
        return cast(int, cast(wasmtime.Func, self._exports[name])(self._store, *numbers))

    def _memory(self) -> memoryview:
        memory = cast(wasmtime.Memory, self._exports["memory"])
        return memoryview(memory.get_buffer_ptr(self._store)).cast("B")

    def _answer(self, name: str) -> tuple[int, memoryview]:
        located = self._invoke(name) % 2**64
        status, size, address = located >> 62, (located >> 32) % 2**30, located % 2**32
        return status, self._memory()[address : address + size]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.instance = Instance()


_shared = _PerThread()


def call(name: str, *arguments: bytes | memoryview) -> bytes:
    """For the functions that keep nothing between calls."""
    return bytes(_shared.instance.call(name, *arguments))
