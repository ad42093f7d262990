"""How long work talks to whoever asked for it: progress, and a refusal in plain words."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
Made = TypeVar("Made")
_WORTH_SHARING = 24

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


def on_two_cores(
    work: Callable[[T], Made], steps: Sequence[T], checkpoint: Checkpoint
) -> Iterator[Made]:
    """What `work` makes of each step, in order. It gains where numpy does the work."""
    if len(steps) < _WORTH_SHARING:
        yield from map(work, watched(steps, checkpoint))
        return
    with ThreadPoolExecutor(2) as pool:
        for start in watched(range(0, len(steps), _WORTH_SHARING), checkpoint):
            yield from pool.map(work, steps[start : start + _WORTH_SHARING])


class Refusal(Exception):
    """Work that cannot be done. The message is for the user: the cause, and what to do."""
