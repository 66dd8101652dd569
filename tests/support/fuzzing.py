"""Damaged input for tests/fuzz. FUZZ_EXAMPLES=20000 makes a long run, with new inputs each time."""

import os
import re
import time
import tracemalloc
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.errors import UserFacingError

LONG = os.environ.get("FUZZ_EXAMPLES")
timeout = pytest.mark.timeout(0 if LONG else 900)
MOST_MB, MOST_CPU_SECONDS = 64, 10

AWKWARD = [
    *"""
    0 -1 1e999 nan 1.5 true null [] {} [[]] "" ' " \"\"\" \\ \\u0000 \\ud800 "\\u0000" "\\ud800"
    2147483648 0x10 ² ٣ ß İ .. / ~ "~nobody-here/x" ["~nobody-here/x"] ["\\u0000"] , ; = . #
    9999-12-31T23:59:59-23:59 0001-01-01T00:00:00+23:59 2027-01-15 23:59:00 {a=1} "/dev/null"
    """.split(),
    *("\0", "\n", "\r", "\t", " ", "\ufeff", "\u2028", "9" * 5000, "0x" + "f" * 5000),
    *("[" * 5000, "a" * 40_000, "a " * 20_000, "a." * 20_000, '"' + "x" * 300 + '"'),
]
_WORD = re.compile(rb'"[^"\n]*"|[\w.:+-]+|\S')


def fuzz(examples, most=10**9):
    """Hypothesis's settings: so many fixed examples, or in a long run up to `most` new ones."""
    return settings(
        max_examples=min(most, int(LONG or examples)),
        derandomize=not LONG,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def damaged(draw, *samples):
    """A sample with some of its words or bytes replaced."""
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        words = [found.span() for found in _WORD.finditer(data)] or [(0, 0)]
        start, end = words[draw(st.integers(0, len(words) - 1))]
        other = data[slice(*words[draw(st.integers(0, len(words) - 1))])]
        new = draw(
            st.sampled_from(AWKWARD).map(str.encode) | st.just(other) | st.binary(max_size=6)
        )
        data = data[:start] + new + data[draw(st.sampled_from([end, end, start, len(data)])) :]
    return data


@st.composite
def flipped(draw, sample):
    """A binary sample with some bytes overwritten, so that its offsets still hold."""
    data = bytearray(sample)
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, len(data) - 1))
        new = draw(st.binary(min_size=1, max_size=2) | st.sampled_from([b"\xff" * 4, b"\0" * 4]))
        data[start : start + len(new)] = new
    return bytes(data)


@contextmanager
def result_or_refusal(*refusals):
    started = time.process_time()
    tracemalloc.start()
    try:
        yield
    except (UserFacingError, *refusals) as refusal:
        assert len(str(refusal)) > 10
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < MOST_MB * MB and time.process_time() - started < MOST_CPU_SECONDS
