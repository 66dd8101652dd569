"""Turning a CSV file into text, and saying how."""

import codecs
import re

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.rows import quoted
from ryzykanci_referee.text import one_line

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1250": "Windows-1250 (Central European)",
    "cp1252": "Windows-1252 (Western European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "iso8859-2": "ISO 8859-2 (Central European)",
    "cp852": "DOS 852 (Central European)",
    "mac-roman": "Mac (Western European)",
    "mac-latin2": "Mac (Central European)",
}
# Windows-1250 can be valid UTF-8 by chance, as ÓŻ is, but hardly gives these.
_SURELY_UTF_8 = re.compile("[\xa0-\u017f\u0400-\u045f]|[^\0-\x7f\ufffd]{3}")


def decoded(data: bytes, encoding: str) -> tuple[str, str, list[str]]:
    """The text, the codec's name, and notes for the admin."""
    if encoding := encoding or _unicode_encoding(data):
        text, notes = _strictly(data, encoding), []
    else:
        text, encoding = data.decode("cp1250", "replace"), "cp1250"
        notes = ["This file is not UTF-8. It was read as Windows-1250. Check the names."]
    if "\ufffd" in text:
        line = _last_line(text.partition("\ufffd")[0])
        notes.append(f"Line {line} has a character that could not be read. Check the names.")
    text = re.sub("\r\n?", "\n", text).removeprefix("\ufeff").rstrip("\x1a")
    return text, codecs.lookup(encoding).name or encoding, notes


def _unicode_encoding(data: bytes) -> str:
    """A few bad bytes do not stop a file from being UTF-8."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    is_utf_8 = data.startswith(codecs.BOM_UTF8) or bad <= 10 * len(_SURELY_UTF_8.findall(text))
    return "utf-8" if is_utf_8 else ""


def _strictly(data: bytes, encoding: str) -> str:
    try:
        name = codecs.lookup(encoding).name  # Decoding an empty file does not look it up.
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            line = _last_line(data[: error.start].decode(encoding, "replace"))
    except (LookupError, ValueError):
        raise BadInput(
            f"{quoted(one_line(encoding))} is not an encoding of text files. "
            f"Common ones are {', '.join(ENCODINGS)}."
        ) from None
    raise BadInput(
        f"Line {line} has a character that is not valid in {ENCODINGS.get(name, name)}. "
        "Type it again, or choose another encoding."
    )


def _last_line(text: str) -> int:
    return len(re.findall("\r\n?|\n", text)) + 1
