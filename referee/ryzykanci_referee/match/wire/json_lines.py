"""A RefereeMessage as a lines bot reads it: protobuf's JSON mapping, as in replay files.

protobuf's own printer would take longer than all the rest of a decision. The tests compare the two.
"""

import json
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from ryzykanci.v1.game_pb2 import Event, Move, Player
from ryzykanci.v1.referee_pb2 import Decision, GameOver, RefereeMessage

_Printer = Callable[[Any], str]
_RECURRING: dict[object, type[Message]] = {kind.DESCRIPTOR: kind for kind in (Event, Move, Player)}


def as_lines(message: RefereeMessage) -> bytes:
    end = (
        f',"timeLimitMs":{message.time_limit_ms}'
        f',"timePerDecisionMs":{message.time_per_decision_ms}}}\n'
    )
    game_over, decision = _printer(GameOver.DESCRIPTOR), _printer(Decision.DESCRIPTOR)
    lines = [f'{{"finished":{game_over(over)}{end}' for over in message.finished]
    lines += [f'{{"decision":{decision(asked)}{end}' for asked in message.decisions]
    return "".join(lines).encode()


@cache
def _printer(descriptor: Any) -> _Printer:
    fields = [
        (field.name, field.has_presence, f'"{field.json_name}":', _field_printer(field))
        for field in descriptor.fields
    ]

    def printed(message: Message) -> str:
        pairs = [
            key + print_value(getattr(message, name))
            for name, optional, key, print_value in fields
            if not optional or message.HasField(name)
        ]
        return "{" + ",".join(pairs) + "}"

    if (kind := _RECURRING.get(descriptor)) is None:
        return printed
    remembered = lru_cache(maxsize=8192)(lambda data: printed(kind.FromString(data)))
    return lambda message: remembered(message.SerializeToString())


def _field_printer(field: Any) -> _Printer:
    one: _Printer
    if field.message_type:
        one = _printer(field.message_type)
    elif field.enum_type:
        one = {value.number: f'"{value.name}"' for value in field.enum_type.values}.__getitem__
    else:
        one = str if field.type == FieldDescriptor.TYPE_INT32 else json.dumps
    if field.is_repeated:
        return lambda values: "[" + ",".join(map(one, values[:])) + "]"
    return one
