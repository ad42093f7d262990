"""What a column holds. Each cell is a number, a word or empty, whatever the column's type."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Cell = float | str | None


def has_fractions(values: Floats) -> bool:
    """Whether any of them is not a whole number. Gaps are passed over."""
    return bool((np.floor(values) < values).any())


def distinct_numbers(numbers: Floats) -> tuple[Floats, Rows]:
    """The distinct ones, rising, and each one's place among them. None may be a gap."""
    low, high = (float(numbers.min()), float(numbers.max())) if len(numbers) else (0.0, 0.0)
    if not high - low < 4 * len(numbers) or has_fractions(numbers):
        return np.unique(numbers, return_inverse=True)
    # Whole numbers that lie close together can be counted, which needs no sorting.
    steps = (numbers - low).astype(np.intp)
    in_use = np.bincount(steps) > 0
    places = steps if in_use.all() else (np.cumsum(in_use) - 1)[steps]
    return np.add(low, np.flatnonzero(in_use), dtype=np.float64), places


@dataclass(frozen=True, eq=False)
class Cells:
    """Numbers and words side by side, so that a stray word or a change of type loses nothing."""

    numbers: Floats
    """NaN where the cell is empty or holds a word. Dates count days from 1 January 1970."""
    codes: Codes
    """Where in `words` each cell's word is; -1 where it has none."""
    words: NDArray[np.object_]
    """Distinct texts. Some may no longer be in use."""

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Self:
        # A broadcast array takes no memory.
        no_codes = np.broadcast_to(np.int32(-1), len(numbers))
        return cls(numbers, no_codes, np.empty(0, dtype=object))

    @classmethod
    def of_words(cls, codes: NDArray[np.integer[Any]], words: Iterable[str]) -> Self:
        no_numbers = np.broadcast_to(np.nan, len(codes))
        return cls(no_numbers, codes.astype(np.int32), np.fromiter(words, dtype=object))

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> Self:
        """From Python values, one at a time: for small tables."""
        cells = list(cells)
        places: dict[str, int] = {}
        codes = [places.setdefault(c, len(places)) if isinstance(c, str) else -1 for c in cells]
        numbers = [np.nan if c is None or isinstance(c, str) else c for c in cells]
        return cls(
            np.array(numbers, dtype=np.float64),
            np.array(codes, dtype=np.int32),
            np.fromiter(places, dtype=object),
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def at(self, row: int) -> Cell:
        if (code := self.codes[row]) >= 0:
            return str(self.words[code])
        number = float(self.numbers[row])
        return None if np.isnan(number) else number

    @cached_property
    def has_words(self) -> bool:
        return len(self.words) > 0 and bool((self.codes >= 0).any())

    def take(self, rows: Rows | Mask) -> "Cells":
        if not self.has_words:
            return Cells.of_numbers(self.numbers[rows])
        return Cells(self.numbers[rows], self.codes[rows], self.words)

    def head(self, count: int) -> "Cells":
        """The first so many, or all if there are fewer."""
        return self.take(np.arange(min(len(self), count)))

    def distinct(self) -> tuple[list[float | str], Codes]:
        """The entries in use, numbers rising and then words, and each row's place among them."""
        has_number, has_word = ~np.isnan(self.numbers), self.codes >= 0
        numbers, number_places = distinct_numbers(self.numbers[has_number])
        in_use = np.bincount(self.codes[has_word], minlength=len(self.words)) > 0
        places = np.full(len(self), -1, dtype=np.int32)
        places[has_number] = number_places
        places[has_word] = (len(numbers) + np.cumsum(in_use) - 1)[self.codes[has_word]]
        return [*numbers.tolist(), *self.words[in_use].tolist()], places

    def holding(self, entries: Iterable[float | str]) -> Mask:
        """The rows that hold any of these."""
        wanted = set(entries)
        by_word = np.array([*(word in wanted for word in self.words), False])[self.codes]
        numbers = [entry for entry in wanted if not isinstance(entry, str)]
        return by_word | np.isin(self.numbers, numbers) if numbers else by_word

    def without_unused_words(self) -> "Cells":
        in_use = np.bincount(self.codes[self.codes >= 0], minlength=len(self.words)) > 0
        if in_use.all():
            return self
        codes = np.append(np.cumsum(in_use) - 1, -1).astype(np.int32)[self.codes]
        return Cells(self.numbers, codes, self.words[in_use])

    @classmethod
    def spread(cls, entries: Iterable[Cell], places: NDArray[np.integer[Any]]) -> "Cells":
        """The reverse of `distinct`: each row gets the entry at its place, or none for -1."""
        return cls.of([*entries, None]).take(places.astype(np.intp))

    def with_entries(self, rows: Rows, entries: "Cells") -> "Cells":
        """With `entries` written into these rows: one for each row, or one for them all."""
        numbers = self.numbers.copy()
        numbers[rows] = entries.numbers
        if not (self.has_words or entries.has_words):
            return Cells.of_numbers(numbers)
        words, moved = self._merged(entries.words)
        codes = self.codes.copy()
        codes[rows] = np.append(moved, np.int32(-1))[entries.codes]
        return Cells(numbers, codes, words)

    def with_blanks(self, place: int, count: int) -> "Cells":
        """With `count` empty cells put in before row `place`."""
        numbers = np.concatenate(
            [self.numbers[:place], np.full(count, np.nan), self.numbers[place:]]
        )
        if not self.has_words:
            return Cells.of_numbers(numbers)
        blanks = np.full(count, -1, dtype=np.int32)
        codes = np.concatenate([self.codes[:place], blanks, self.codes[place:]])
        return Cells(numbers, codes, self.words)

    def begins_with(self, other: "Cells") -> bool:
        if len(self) < len(other):
            return False
        codes, has_word = self.codes[: len(other)], other.codes >= 0
        if not np.array_equal(self.numbers[: len(other)], other.numbers, equal_nan=True):
            return False
        if self.words is other.words:
            return np.array_equal(codes, other.codes)
        return np.array_equal(codes >= 0, has_word) and np.array_equal(
            self.words[codes[has_word]], other.words[other.codes[has_word]]
        )

    @cached_property
    def empty(self) -> Mask:
        no_number = np.isnan(self.numbers)
        return no_number & (self.codes < 0) if len(self.words) else no_number

    def _merged(self, others: NDArray[np.object_]) -> tuple[NDArray[np.object_], Codes]:
        """These words with any new ones after them, and where each of `others` now is."""
        if len(others) == 0:
            return self.words, np.empty(0, dtype=np.int32)
        if len(others) == 1:
            # One typed word among a million names must not wait for a dictionary of them all.
            found = np.flatnonzero(self.words == others)
            words = self.words if len(found) else np.concatenate([self.words, others])
            return words, np.array([found[0] if len(found) else len(self.words)], dtype=np.int32)
        places = {word: place for place, word in enumerate(self.words)}
        moved = [places.setdefault(word, len(places)) for word in others]
        return np.fromiter(places, dtype=object), np.array(moved, dtype=np.int32)
