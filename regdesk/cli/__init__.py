"""The `regdesk` command: opens the window, or does the same work without one."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

_COMMANDS = ("run", "inspect", "self-test")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    # Each branch imports only what it needs: the window must paint fast, and text needs no Qt.
    if words and (words[0] in _COMMANDS or words[0].startswith("-")):
        with _uncollected() if arguments is None else nullcontext():
            from regdesk.cli.commands import carry_out

            return carry_out(words)
    from regdesk.ui.app import launch

    return launch(words[0] if words else None)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Spare a process that is about to end most of its collections, and the long one at exit."""
    gc.set_threshold(200_000)
    yield
    gc.freeze()
