"""Decode only what a bot reads, and what recurs only once."""

from functools import lru_cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from ryzykanci.decoding import decode_event, decode_move, decode_view
from ryzykanci.rules.events import Event
from ryzykanci.rules.moves import Move
from ryzykanci.rules.view import View
from ryzykanci.v1 import game_pb2, referee_pb2


def _shallow_referee_message() -> Any:
    """RefereeMessage with its views, moves, events and results left as bytes.

    On the wire, a nested message and a bytes field are the same.
    """
    file = descriptor_pb2.FileDescriptorProto.FromString(referee_pb2.DESCRIPTOR.serialized_pb)
    own = {f".{file.package}.{message.name}" for message in file.message_type}
    for message in file.message_type:
        for field in message.field:
            if field.type_name and field.type_name not in own:
                field.type = (
                    field.TYPE_BYTES if field.type == field.TYPE_MESSAGE else field.TYPE_INT32
                )
                field.ClearField("type_name")
    file.ClearField("dependency")
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    descriptor = pool.FindMessageTypeByName(referee_pb2.RefereeMessage.DESCRIPTOR.full_name)
    return message_factory.GetMessageClass(descriptor)


ShallowRefereeMessage = _shallow_referee_message()


class _Moves(dict[bytes, Move]):
    def __missing__(self, data: bytes) -> Move:
        return self.setdefault(data, decode_move(game_pb2.Move.FromString(data)))


move_from = _Moves().__getitem__  # Quicker than functools.cache.


@lru_cache(maxsize=8192)
def event_from(data: bytes) -> Event | None:
    return decode_event(game_pb2.Event.FromString(data))


class UnreadView(View):
    """Turns into a plain View when it is first read."""

    def __init__(self, data: bytes) -> None:
        self.__dict__["_data"] = data

    def _read(self) -> View:
        view = decode_view(game_pb2.View.FromString(self.__dict__.pop("_data")))
        self.__dict__.update(view.__dict__)
        object.__setattr__(self, "__class__", View)
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._read(), name)

    def __eq__(self, other: object) -> bool:
        return self._read() == other

    def __hash__(self) -> int:
        return hash(self._read())

    def __repr__(self) -> str:
        return repr(self._read())

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._read().__reduce_ex__(protocol)
