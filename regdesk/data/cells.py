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
