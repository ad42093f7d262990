"""How long work talks to whoever asked for it: progress, and a refusal in plain words."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
Made = TypeVar("Made")
_SEVERAL_STEPS, _MANY_ITEMS, _MANY_ROWS = 4, 20_000, 100_000
_AHEAD = 2

Checkpoint = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises to cancel the work."""


_heeded: ContextVar[Callable[[], None]] = ContextVar("heeded", default=lambda: None)


def unwatched(_share: float) -> None:
    """The checkpoint of work whose progress nobody follows. It stops only within `heeding`."""
    _heeded.get()()


@contextmanager
def heeding(stop_if_cancelled: Callable[[], None]) -> Iterator[None]:
    """Let this thread's `unwatched` work be cancelled too, such as a result made on demand."""
    token = _heeded.set(stop_if_cancelled)
    try:
        yield
    finally:
        _heeded.reset(token)


def stage(checkpoint: Checkpoint, start: float, end: float) -> Checkpoint:
    """The checkpoint for one part of a job, which counts its own progress from 0 to 1."""
    return lambda share: checkpoint(start + min(share, 1.0) * (end - start))


def watched(steps: Sequence[T], checkpoint: Checkpoint) -> Iterator[T]:
    """Each step in turn, with a checkpoint before it."""
    for done, step in enumerate(steps):
        checkpoint(done / len(steps))
        yield step


def heedful(items: Iterable[T]) -> Iterator[T]:
    """Each of very many small items, with a chance to cancel now and then."""
    remaining = iter(items)
    while run := list(islice(remaining, _MANY_ITEMS)):
        unwatched(0)
        yield from run


def on_two_cores(
    work: Callable[[T], Made], steps: Sequence[T], checkpoint: Checkpoint, rows: int = _MANY_ROWS
) -> Iterator[Made]:
    """What `work` makes of each step, in order. It gains where numpy does the work.

    Threads are worth starting for several steps, unless each passes over few `rows`.
    """
    is_large = len(steps) >= _SEVERAL_STEPS and rows >= _MANY_ROWS
    return (overlapped if is_large else map)(work, watched(steps, checkpoint))


def overlapped(work: Callable[[T], Made], steps: Iterable[T]) -> Generator[Made]:
    """As `map`, on two threads that keep a few steps ahead of the caller."""
    waiting: deque[Future[Made]] = deque()
    threads = ThreadPoolExecutor(2)
    try:
        for step in steps:
            waiting.append(threads.submit(work, step))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)


class Refusal(Exception):
    """Work that cannot be done. The message is for the user: the cause, and what to do."""
