"""Bytes become the same text as in 0.1.0. An upload's digest depends on that."""

import codecs
from itertools import product
from random import Random

import pytest

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import decode, read_toml

UTF_16 = {"utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE}
BOMS = {"cp1250": b"", "utf-8": b"", "utf-8-sig": b""} | UTF_16
UNDEFINED_IN_CP1250 = b"\x81\x83\x88\x90\x98"
WORDS = [
    *"aąćęłńóśźżĄĆĘŁŃÓŚŹŻ“”€ ,=\n\r\t\x1a",
    *("\r\n", "RÓŻA", "PÓŁ", "Łukasz", "Świątek", '<?xml version="1.0" encoding="koi8-r"?>'),
]


def decode_of_0_1_0(data):
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1250", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def differences(files):
    return [data for data in files if decode(data) != decode_of_0_1_0(data)]


def texts(random, words=WORDS):
    for length in [0, *[1, 2, 3, 10, 200] * 200]:
        yield "".join(random.choices(words, k=length))


@pytest.mark.parametrize("encoding", BOMS)
def test_text_in_each_encoding(encoding, caplog):
    words = WORDS if encoding == "cp1250" else [*WORDS, "😀", "\ufeff", "\u1a1a"]
    files = (BOMS[encoding] + text.encode(encoding) for text in texts(Random(1), words))
    assert differences(files) == []
    assert caplog.records == []


def test_polish_text_with_a_byte_that_windows_1250_lacks():
    random = Random(2)
    files = (
        text.encode("cp1250") + bytes([random.choice(UNDEFINED_IN_CP1250)])
        for text in texts(random)
    )
    assert differences(files) == []


def test_any_bytes_without_a_bom():
    random = Random(3)
    short = (bytes(pair[:size]) for pair in product(range(0, 256, 5), repeat=2) for size in (1, 2))
    assert differences(short) == []
    assert differences(b"a" + random.randbytes(random.randrange(40)) for _ in range(2000)) == []


@pytest.mark.parametrize("encoding", UTF_16)
@pytest.mark.parametrize("damage", ["odd length", "half a surrogate pair"])
def test_damaged_utf_16_is_refused(tmp_path, encoding, damage):
    """0.1.0 put U+FFFD in place of the damage."""
    end = b"x" if damage == "odd length" else "\ud800".encode(encoding, "surrogatepass")
    (tmp_path / "a.toml").write_bytes(BOMS[encoding] + "a = 1\n".encode(encoding) + end)
    with pytest.raises(BadInput, match="not valid TOML"):
        read_toml(tmp_path / "a.toml", "a = 1")


def test_windows_1250_after_a_utf_8_bom():
    """0.1.0 kept the BOM as three letters."""
    assert decode(codecs.BOM_UTF8 + "żółw".encode("cp1250")) == "żółw"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"Puchar „Zimy”"', "Puchar „Zimy”"),
        ("'Kate’s\u00a0cup'", "Kate’s\u00a0cup"),
        ('"""\nfirst prize = a cake\n[the rules]\n"""', "first prize = a cake\n[the rules]\n"),
        ("'''\nfirst prize = “x”'''  # it's “y”", "first prize = “x”"),
        ('"a \\" „b” # c"', 'a " „b” # c'),
        ('“Puchar „Zimy” i "Kate’s"”', 'Puchar „Zimy” i "Kate’s"'),
        ('[„a”, ‘b’, "c”]', ["a", "b", "c"]),
        ('"C:\\Users\\tom\\bot"', "C:\\Users\\tom\\bot"),
        ('"a\\tb\\\\c"', "a\tb\\c"),
    ],
)
def test_the_repair_of_keys_never_changes_a_string(tmp_path, written, value):
    (tmp_path / "a.toml").write_text(f"title\u00a0= {written}\nmove ms = 10\n", "utf-8")
    assert read_toml(tmp_path / "a.toml", "a = 1") == {"title": value, "move ms": 10}
