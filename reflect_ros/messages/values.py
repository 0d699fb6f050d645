"""The package's own messages, which mirror the model's values name for name.

A `stamp` is a builtin_interfaces/Time, and an optional field is a sequence of at most one.
"""

from array import array
from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from reflect_ros.model.errors import DamagedDataError

ValueT = TypeVar("ValueT")
MessageClasses = Callable[[str], Any]
"""Gives the class for a type name, such as sensor_msgs/msg/Image."""

_fields: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


@cache
def installed_class(type_name: str) -> Any:
    """The class that rosidl generated for a type name."""
    package, kind, name = type_name.split("/")
    return getattr(import_module(f"{package}.{kind}"), name)


def type_name(value_type: type) -> str:
    return f"reflect_ros/msg/{value_type.__name__}"


def seconds(time: Any) -> float:
    return float(time.sec + time.nanosec / 1e9)


def to_time(stamp: float, classes: MessageClasses = installed_class) -> Any:
    whole, fraction = divmod(stamp, 1)
    return classes("builtin_interfaces/msg/Time")(
        sec=int(whole), nanosec=min(round(fraction * 1e9), 999_999_999)
    )


def to_message(value: Any, classes: MessageClasses = installed_class) -> Any:
    fields = {
        name: (to_time if name == "stamp" else _writer(hint))(getattr(value, name), classes)
        for name, hint in _fields(type(value)).items()
    }
    return classes(type_name(type(value)))(**fields)


def from_message(message: Any, value_type: type[ValueT]) -> ValueT:
    """Raises DamagedDataError for a word that its field does not allow."""
    fields = {
        name: (seconds if name == "stamp" else _reader(hint))(getattr(message, name))
        for name, hint in _fields(value_type).items()
    }
    return value_type(**fields)


@cache
def _writer(hint: Any) -> Callable[[Any, MessageClasses], Any]:
    if get_origin(hint) is tuple:
        write = _writer(get_args(hint)[0])
        return lambda items, classes: [write(item, classes) for item in items]
    if get_origin(hint) is UnionType:
        write = _writer(get_args(hint)[0])
        return lambda item, classes: [] if item is None else [write(item, classes)]
    if is_dataclass(hint):
        return to_message
    if hint is bytes:
        return lambda data, _: array("B", data)
    plain = str if issubclass(hint, str) else hint
    return lambda item, _: plain(item)


@cache
def _reader(hint: Any) -> Callable[[Any], Any]:
    if get_origin(hint) is tuple:
        read = _reader(get_args(hint)[0])
        return lambda items: tuple(map(read, items))
    if get_origin(hint) is UnionType:
        read = _reader(get_args(hint)[0])
        return lambda items: read(items[0]) if len(items) else None
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda message: from_message(message, hint)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return lambda word: _member(hint, word)
    return hint


def _member(kind: type[Enum], word: Any) -> Enum:
    if not any(word == member.value for member in kind):
        raise DamagedDataError(f"{word!r} is not a valid {kind.__name__}")
    return kind(word)
