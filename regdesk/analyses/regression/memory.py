"""Remembers the parts of the latest regression, so that a small change costs little."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Memory:
    """One result for each function. Models and columns in a key compare by identity."""

    subject: object = None
    parts: dict[Hashable, tuple[object, Any]] = field(default_factory=dict)

    def recall(self, name: Hashable, key: object, make: Callable[[], T]) -> T:
        if name not in self.parts or self.parts[name][0] != key:
            self.parts[name] = key, make()
        found: T = self.parts[name][1]
        return found


_latest = Memory()


def memory_of(subject: object) -> Memory:
    """The same memory as last time if the subject is the same. Otherwise that is let go."""
    global _latest
    memory = _latest
    if memory.subject != subject:
        memory = _latest = Memory(subject)
    return memory
