"""Finds the rows of a table in another version of it, by what they hold."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from regdesk.data.cells import Cells, Rows

Marks = NDArray[np.uint64]
"""A number for each row, which is equal where the rows' entries are."""
Pairs = Sequence[tuple[Cells, Cells]]
"""Each variable as it was, and as it is."""

_MOST_SEARCHED = 300
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def matched_rows(pairs: Pairs, same_file: bool = False) -> Rows | None:
    """Where each old row now is, or -1. None unless most of them are there unchanged."""
    steady = sum(new.begins_with(old) for old, new in pairs)
    old_count, new_count = len(pairs[0][0]), len(pairs[0][1])
    # Another file with the same design may hold other people, so there every variable must agree.
    if steady == len(pairs) or (same_file and 2 * steady > len(pairs) and _tells_apart(pairs)):
        return np.arange(old_count)
    old, new = _row_marks(pairs, 0), _row_marks(pairs, 1)
    places = np.full(old_count, -1)
    _match_ends(places, old, new)
    _match_unique(places, old, new)
    _match_between(places, pairs, new_count)
    _match_moved(places, pairs, new_count)
    found = np.flatnonzero(places >= 0)
    unchanged = np.count_nonzero(old[found] == new[places[found]])
    return places if 2 * unchanged > old_count else None


def _tells_apart(pairs: Pairs) -> bool:
    """Whether the unchanged variables would show it if rows had moved."""
    marks = _row_marks([(old, new) for old, new in pairs if new.begins_with(old)], 0)
    return len(np.unique(marks)) == len(marks)


def _marks(cells: Cells) -> Marks:
    numbers = np.where(np.isnan(cells.numbers), np.inf, cells.numbers + 0.0).view(np.uint64)
    if not cells.has_words:
        return numbers
    words = np.fromiter(map(hash, cells.words), dtype=np.int64).view(np.uint64)
    return np.where(cells.codes >= 0, words[cells.codes], numbers)


def _row_marks(pairs: Pairs, side: int) -> Marks:
    marks = np.zeros(len(pairs[0][side]), dtype=np.uint64)
    for pair in pairs:
        marks ^= _marks(pair[side])
        marks ^= marks >> np.uint64(32)
        marks *= _MIXER
        marks ^= marks >> np.uint64(29)
    return marks


def _match_ends(places: Rows, old: Marks, new: Marks) -> None:
    """The rows above the first difference, and those below the last."""
    shared = min(len(old), len(new))
    top = _run_of(old[:shared] == new[:shared])
    foot = _run_of(old[::-1][: shared - top] == new[::-1][: shared - top])
    places[:top] = np.arange(top)
    places[len(old) - foot :] = np.arange(len(new) - foot, len(new))


def _run_of(equal: NDArray[np.bool_]) -> int:
    return int(np.argmin(np.append(equal, False)))


def _match_unique(places: Rows, old: Marks, new: Marks) -> None:
    """Rows that are like no other, wherever they have gone."""
    old_rows, new_rows = _unique_rows(old), _unique_rows(new)
    _, here, there = np.intersect1d(old[old_rows], new[new_rows], True, return_indices=True)
    places[old_rows[here]] = new_rows[there]


def _unique_rows(marks: Marks) -> Rows:
    _, first, counts = np.unique(marks, return_index=True, return_counts=True)
    alone: Rows = first[counts == 1]
    return alone


def _match_between(places: Rows, pairs: Pairs, new_count: int) -> None:
    """Corrected rows and duplicates, which still lie between the same neighbours."""
    rows, lost = np.flatnonzero(places >= 0), np.flatnonzero(places < 0)
    shifts = places[rows] - rows
    gap = np.searchsorted(rows, lost)
    above = np.append(0, shifts)[gap]
    # Below the last match, rows may have been added but none taken away.
    below = np.append(shifts, np.minimum(shifts[-1:].sum(), new_count - len(places)))[gap]
    lost, guess = lost[above == below], (lost + above)[above == below]
    free = np.isin(guess, _unclaimed(places, new_count))
    lost, guess = lost[free], guess[free]
    alike = _differences(pairs, lost, guess) <= max(1, len(pairs) // 4)
    places[lost[alike]] = guess[alike]


def _match_moved(places: Rows, pairs: Pairs, new_count: int) -> None:
    """A few rows that were corrected and have moved too, if each has only one likeness."""
    lost, free = np.flatnonzero(places < 0), _unclaimed(places, new_count)
    if max(len(lost), len(free)) <= _MOST_SEARCHED:
        alike = _differences(pairs, lost[:, None], free[None, :]) <= len(pairs) // 4
        alone = alike & (alike.sum(axis=0) == 1) & (alike.sum(axis=1, keepdims=True) == 1)
        here, there = np.nonzero(alone)
        places[lost[here]] = free[there]


def _unclaimed(places: Rows, new_count: int) -> Rows:
    return np.setdiff1d(np.arange(new_count), places)


def _differences(pairs: Pairs, old_rows: Rows, new_rows: Rows) -> Rows:
    """In how many variables these rows differ."""
    counts = np.zeros(np.broadcast_shapes(old_rows.shape, new_rows.shape), dtype=np.intp)
    for old, new in pairs:
        counts += _marks(old)[old_rows] != _marks(new)[new_rows]
    return counts
