"""Decode only what a bot reads, and cache the moves and events that repeat."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from ryzykanci.decoding import decode_event, decode_move, view_fields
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


class _LazyView(View):
    """A View that decodes its fields at the first read. Many decisions never read it."""

    def __getattr__(self, name: str) -> Any:
        # Python calls this only for an attribute that is not set.
        attributes = vars(self)
        if (data := attributes.get("_data")) is not None:
            attributes.update(view_fields(game_pb2.View.FromString(data)))
            attributes.pop("_data", None)
        return object.__getattribute__(self, name)

    def __reduce__(self) -> tuple[type[View], tuple[Any, ...]]:
        return View, _field_values(self)

    # A dataclass's own == and repr would treat this class as different from View.

    def __eq__(self, other: object) -> bool:
        return View(*_field_values(self)) == other

    def __repr__(self) -> str:
        return repr(View(*_field_values(self)))

    __hash__ = View.__hash__


_field_values = attrgetter(*View.__match_args__)


def view_from(data: bytes) -> View:
    view = object.__new__(_LazyView)
    view.__dict__["_data"] = data
    return view
