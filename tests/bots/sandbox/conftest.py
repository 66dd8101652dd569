import pytest

from helpers import need
from hosts import KINDS, Host


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    need("bwrap")
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    for name in ("RYZYKANCI_TOOLCHAINS", "RYZYKANCI_LADDER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=KINDS)
def any_host(request):
    with Host(request.param) as host:
        yield host


@pytest.fixture
def host():
    with Host() as host:
        yield host
