"""Passwords. Hashing is slow on purpose, so do it outside a transaction that writes."""

import threading
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from ryzykanci_referee.errors import BadInput

MIN_LENGTH = 8
# Argon2id at OWASP's minimum, one at a time, so that sign-ins leave the cores to the bots.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_hashing = threading.Lock()


def hashed(password: str) -> str:
    if len(password) < MIN_LENGTH:
        raise BadInput(f"A password needs {MIN_LENGTH} characters or more, not {len(password)}.")
    with _hashing:
        return _HASHER.hash(unicodedata.normalize("NFKC", password))


def matches(password: str, stored: str | None) -> bool:
    if stored is None:
        return False
    try:
        with _hashing:
            return _HASHER.verify(stored, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False
