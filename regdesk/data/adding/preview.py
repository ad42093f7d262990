"""All that the user sees of a join before it is made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.adding import words
from regdesk.data.adding.bringing import headings_taken
from regdesk.data.adding.matching import Fate, NearMiss, matched
from regdesk.data.adding.proposing import twins
from regdesk.data.adding.records import Join
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed, plural, quoted

_FEW_REPEATS = 0.1
"""Up to this share of the rows, repeats are second attempts. Beyond it they are the design."""


@dataclass(frozen=True, eq=False)
class JoinPreview:
    tally: Sequence[tuple[int, str]]
    near_misses: Sequence[tuple[NearMiss, str]]
    """Whether confirmed or not, each with the two keys as they are written."""
    remarks: str
    has_repeats: bool
    not_unique: str
    """A message, if the repeats are too many to be settled unasked."""
    unmatched: int
    twins: str
    """Two of the sheet's keys that differ only in capitals, spaces or leading zeros."""
    twins_are_two_cases: bool
    news: str
    """What to say afterwards. Empty if nothing matches."""


def preview(data: Dataset, file: Dataset, join: Join) -> JoinPreview:
    keys = [data[key.column] for key in join.keys]
    matching = matched(keys, file, join)
    ours, theirs = matching.pairs[0]
    unaided = matched(keys, file, replace(join, confirmed={})) if join.confirmed else matching
    near = unaided.near_misses()
    still_open = [miss for miss in near if matching.fates[miss.row] == Fate.UNKNOWN]
    repeats = len(matching.having(Fate.REPEAT))
    is_by_design = repeats > max(_FEW_REPEATS * file.row_count, 1)
    alike, are_two = twins(ours, theirs)
    found = int(np.count_nonzero(matching.rows[data.included] >= 0))
    brought = [c for c in file.columns if c.name not in {key.theirs for key in join.keys}]
    news = (
        f"Joined {counted(len(brought), 'variable')} from {join.path.name}, for {found:,} of "
        f"your {counted(int(data.included.sum()), 'case')}."
    )
    remarks = [*words.on_cases(matching, data.included), *_on_clashes(data, brought, join)]
    is_any = bool((matching.rows >= 0).any())
    return JoinPreview(
        words.tally(matching, data.included, still_open),
        [(miss, f"{theirs.text(miss.row)}  →  {ours.text(miss.case)}") for miss in near],
        " ".join(remarks) if is_any else "No row matches. Choose other variables to match by.",
        has_repeats=repeats > 0,
        not_unique=words.not_unique(matching) if is_by_design and is_any else "",
        unmatched=len(matching.having(Fate.UNKNOWN)) + len(matching.having(Fate.BLANK)),
        twins=" from ".join(quoted(ours.text(row), 20) for row in alike),
        twins_are_two_cases=are_two,
        news=news if is_any else "",
    )


def _on_clashes(data: Dataset, brought: Sequence[Column], join: Join) -> Iterator[str]:
    taken = headings_taken(data)
    if clashing := [words.short(c) for c in brought if c.name.casefold() in taken]:
        example = quoted(f"{clashing[0]} ({join.title})", 70)
        yield plural(
            len(clashing),
            f"You have {clashing[0]} too, so the file's will be called {example}.",
            f"You have {listed(clashing, 4)} too, so the file's get names such as {example}.",
        )
