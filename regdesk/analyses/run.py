"""What an analysis is handed besides its options and the data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ParamSpec, TypeVar

from regdesk.work import Checkpoint, stage, unwatched

P = ParamSpec("P")
T = TypeVar("T")

Cache = dict[Callable[..., Any], tuple[object, Any]]
"""For each stage of one analysis, what it was last given and what it made."""


@dataclass(frozen=True)
class Run:
    checkpoint: Checkpoint = unwatched
    cache: Cache = field(default_factory=dict)
    """The caller keeps it from one run of an analysis to the next."""
    hurried: bool = False
    """Leave out what is slow, such as advice, and yield `Pending` to ask for a second run."""

    def cached(self, make: Callable[P, T], /, *given: P.args, **named: P.kwargs) -> T:
        """What `make` gives, made again only if it is given something else than last time.

        So a stage must be given all that it reads. Its `checkpoint`, by name, does not count.
        Columns, frames and fits compare by identity.
        """
        key = given, {name: value for name, value in named.items() if name != "checkpoint"}
        last = self.cache.get(make)
        if last is None or last[0] != key:
            last = self.cache[make] = key, make(*given, **named)
        made: T = last[1]
        return made

    def has_cached(self, make: Callable[..., Any], /, *given: object) -> bool:
        """Whether `cached` would answer at once, so that even a hurried run can ask it."""
        return make in self.cache and self.cache[make][0] == (given, {})

    def during(self, start: float, end: float) -> "Run":
        """For one part of the work, which counts its own progress from 0 to 1."""
        return replace(self, checkpoint=stage(self.checkpoint, start, end))
