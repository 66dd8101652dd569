import pytest

from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.text import printable


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[1;31mred\x1b[0m [ok]",
        "\x1b[38:2::255:0:0mred\x1b(B\x1b[m [ok]\x1b[K",
        "\x1b[?25l\x1b]8;;file:///a\x1b\\red\x1b]8;;\x07 [ok]",
    ],
)
def test_colour_codes_are_stripped(text):
    log = Log()
    for byte in text.encode():
        log.write(bytes([byte]))
    assert printable(text) == log.text() == "red [ok]"


def test_what_stripping_leaves_is_no_code():
    assert printable("\x1b\x1b[m[2J") == "\ufffd[2J"
