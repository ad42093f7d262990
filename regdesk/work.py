"""How long work talks to whoever asked for it: progress, and a refusal in plain words."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Checkpoint = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises to cancel the work."""


def unwatched(_share: float) -> None:
    """The checkpoint of work that nobody watches or cancels."""


def stage(checkpoint: Checkpoint, start: float, end: float) -> Checkpoint:
    """The checkpoint for one part of a job, which counts its own progress from 0 to 1."""
    return lambda share: checkpoint(start + min(share, 1.0) * (end - start))


def watched(steps: Sequence[T], checkpoint: Checkpoint) -> Iterator[T]:
    """Each step in turn, with a checkpoint before it."""
    for done, step in enumerate(steps):
        checkpoint(done / len(steps))
        yield step


class Refusal(Exception):
    """Work that cannot be done. The message is for the user: the cause, and what to do."""
