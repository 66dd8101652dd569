"""The text of a file, however an editor has saved it."""

import codecs

from bs4.dammit import UnicodeDammit

# Windows-1250 with errors="replace". It accepts any bytes, so UnicodeDammit never gets to guess.
_CP1250 = codecs.lookup("cp1250")
_ANY_CP1250 = codecs.CodecInfo(_CP1250.encode, lambda data, _="": _CP1250.decode(data, "replace"))
codecs.register({"cp1250_replace": _ANY_CP1250}.get)


def decode_text(data: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, or else Windows-1250. Every kind of line end becomes \\n."""
    # UnicodeDammit misreads an empty file, so add padding: two Ctrl-Z, or one UTF-16 character.
    found = UnicodeDammit(data + b"\x1a\x1a", user_encodings=["utf-8", "cp1250_replace"])
    text = str(found.unicode_markup)[:-1]
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
