"""Whatever a lines bot prints, and in whatever pieces, it has answered or is told its fault."""

import os
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from fuzzing import damaged, fuzz, timeout
from ryzykanci.v1.referee_pb2 import Decision, RefereeMessage
from ryzykanci_referee.match.transports.lines import LinesTransport
from ryzykanci_referee.match.wire.answers import BotFault

pytestmark = timeout

PIPE_BYTES = 8000
"""So much fits in a pipe that nobody reads."""


def answers_to(data, cuts, count):
    """Each answer's index and note, from a bot that prints `data` and exits. Raises BotFault."""
    transport, games = LinesTransport(count), range(1, count + 1)
    with closing(transport.stream) as stream:
        asked = RefereeMessage(decisions=[Decision(game_id=game) for game in games])
        transport.send(asked.SerializeToString())
        for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
            os.write(stream.pipes[1], data[start:end])
        if (reply := first_reply(stream)) is None:
            raise transport.crash("The bot exited instead of answering.")
        answers = transport.read(reply, games)
        assert [answer.game_id for answer in answers] == list(games)
        return [(answer.move_index, answer.note) for answer in answers]


def first_reply(stream):
    stream._its_output.close()
    while stream._reader.is_alive() and stream.inbox.empty():
        stream._reader.join(0.001)
    return None if stream.inbox.empty() else stream.inbox.get()


cuts = st.lists(st.integers(0, 30), max_size=4)
notes = st.text(st.characters(codec="utf-8", exclude_characters="\n"), max_size=9)


@fuzz(30)
@given(
    answers=st.lists(st.tuples(st.integers(0, 999), notes), min_size=1, max_size=4),
    end=st.sampled_from(["\n", "\r\n", " \n\n"]),
    start=st.sampled_from(["", "\ufeff", "\n"]),
    cuts=cuts,
)
def test_right_answers_are_read_as_they_were_meant(answers, end, start, cuts):
    data = start + "".join(f"{index} {note}{end}" for index, note in answers)
    meant = [(index, note.rstrip(" \t\r\v\f")) for index, note in answers]
    assert answers_to(data.encode(), cuts, len(answers)) == meant


@fuzz(40)
@given(data=damaged(b"1\n0 a note\n", b"\xef\xbb\xbf12\tb\r\n\r\n3\r\n"), cuts=cuts)
def test_damaged_answers(data, cuts):
    data = data[:PIPE_BYTES]
    try:
        answers = answers_to(data, cuts, 2)
    except BotFault as fault:
        assert 20 < len(fault.detail) < 400 and fault.hint
        assert not set(fault.detail) & set("\0\n\r\x1b")
    else:
        lines = [line.removeprefix(b"\xef\xbb\xbf").split() for line in data.split(b"\n")]
        assert [index for index, _ in answers] == [int(w[0]) for w in [*filter(None, lines)][:2]]
