"""Takes values out of parsed JSON, trusting nothing about them."""

import math
from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Any, TypeVar

T = TypeVar("T")
U = TypeVar("U")
E = TypeVar("E", bound=StrEnum)
Reader = Callable[[object], T]

_LARGEST_WHOLE = 999_999_999


class Damage(Exception):
    """What is wrong with a project file, as the end of a sentence."""


class Unfamiliar(Damage):
    """Something that a later version may have written."""


class Record:
    """A JSON object. Leaving the `with` block refuses any field that was not read."""

    def __init__(self, value: object) -> None:
        self._unread = dict(mapping(value))

    def __enter__(self) -> "Record":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._unread and not failure:
            raise Unfamiliar(f"a setting called {_short(next(iter(self._unread)))}")

    def __contains__(self, name: str) -> bool:
        return name in self._unread

    def take(self, name: str, read: Reader[T]) -> T:
        if name not in self._unread:
            raise Damage(f"“{name}” is absent")
        return read(self._unread.pop(name))

    def take_or(self, name: str, read: Reader[T], default: T) -> T:
        """For a field that earlier files of this format lack."""
        return self.take(name, read) if name in self else default


def mapping(value: object) -> dict[str, Any]:
    return _of_type(value, dict, "a group of settings")


def text(value: object) -> str:
    return _of_type(value, str, "text")


def flag(value: object) -> bool:
    return _of_type(value, bool, "true or false")


def whole(value: object) -> int:
    if not 0 <= (found := _of_type(value, int, "a whole number")) <= _LARGEST_WHOLE:
        raise Damage(f"{_short(value)} is out of range")
    return found


def number(value: object) -> float:
    if type(value) is int and abs(value) < 1e300:
        return float(value)
    if not math.isfinite(found := _of_type(value, float, "a number")):
        raise Damage("a number is out of range")
    return found


def entry(value: object) -> float | str:
    return value if isinstance(value, str) else number(value)


def one_of(known: Collection[str], what: str) -> Reader[str]:
    def read(value: object) -> str:
        if text(value) not in known:
            raise Unfamiliar(f"{what} called {_short(value)}")
        return text(value)

    return read


def member(kind: type[E], what: str) -> Reader[E]:
    return lambda value: kind(one_of(list(kind), what)(value))


def optional(read: Reader[T]) -> Reader[T | None]:
    return lambda value: None if value is None else read(value)


def each(read: Reader[T]) -> Reader[tuple[T, ...]]:
    return lambda value: tuple(read(item) for item in _of_type(value, list, "a list"))


def by_name(read: Reader[T]) -> Reader[dict[str, T]]:
    return lambda value: {name: read(item) for name, item in mapping(value).items()}


def pair(first: Reader[T], second: Reader[U]) -> Reader[tuple[T, U]]:
    def read(value: object) -> tuple[T, U]:
        if len(both := _of_type(value, list, "a pair")) != 2:
            raise Damage(f"{_short(value)} is not a pair")
        return first(both[0]), second(both[1])

    return read


def _of_type(value: object, wanted: type[T], called: str) -> T:
    if not isinstance(value, wanted) or type(value) is not wanted:
        raise Damage(f"{_short(value)} stands where {called} belongs")
    return value


def _short(value: object) -> str:
    return f"“{str(value)[:40]}”"
