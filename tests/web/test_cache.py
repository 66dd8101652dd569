import asyncio
from itertools import count

from ryzykanci_referee.web.cache import Cache


def test_a_new_stamp_replaces_a_value_and_crowds_out_no_other():
    cache, make = Cache(size=2), count().__next__
    assert cache.get("other", 999, make) == 0
    stamps = ["a", "a", "b", "c", "c"]
    assert [asyncio.run(cache.await_get("page", 999, make, s)) for s in stamps] == [1, 1, 2, 3, 3]
    assert cache.get("other", 999, make) == 0
