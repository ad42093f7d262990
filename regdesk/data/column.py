"""A variable: its cells, and the settings that say how to read them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache

import numpy as np

from regdesk.data.cells import Cells, Codes, Floats, Mask, Rows, distinct_numbers
from regdesk.data.notation import date_text, number_text, read_date, read_number
from regdesk.data.phrases import brief
from regdesk.data.questions import stem_and_item

ColumnId = int
"""Names a column for life, so that a rename breaks nothing."""


class Kind(StrEnum):
    SCALE = "scale"
    ORDINAL = "ordinal"
    NOMINAL = "nominal"
    DATE = "date"
    TEXT = "text"


@dataclass(frozen=True)
class MissingCodes:
    """Entries that stand for no answer, such as -999."""

    numbers: tuple[float, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    words: tuple[str, ...] = ()

    def with_entries(self, entries: Iterable[float | str]) -> "MissingCodes":
        """With these in place of its numbers and words."""
        codes = dict.fromkeys(entries)
        numbers = tuple(code for code in codes if not isinstance(code, str))
        words = tuple(code for code in codes if isinstance(code, str))
        return MissingCodes(numbers, self.ranges, words)

    def union(self, *others: "MissingCodes") -> "MissingCodes":
        each = (self, *others)
        return MissingCodes(
            tuple(dict.fromkeys(number for codes in each for number in codes.numbers)),
            tuple(dict.fromkeys(span for codes in each for span in codes.ranges)),
            tuple(dict.fromkeys(word for codes in each for word in codes.words)),
        )

    def has_in_a_range(self, entry: float | str) -> bool:
        return not isinstance(entry, str) and any(low <= entry <= high for low, high in self.ranges)

    def among(self, numbers: Floats) -> Mask:
        found = np.isin(numbers, self.numbers)
        for low, high in self.ranges:
            found |= (numbers >= low) & (numbers <= high)
        return found


@dataclass(frozen=True, eq=False)
class Categories:
    """A column read as groups. Every category has at least one case."""

    codes: Codes
    """Each row's place in `names`; -1 where it is missing."""
    names: tuple[str, ...]
    numbers: Floats
    """The number behind each category; NaN for a word."""


@dataclass(frozen=True, eq=False)
class Column:
    """Compared by identity: an edit makes a new Column, and an unchanged one is shared."""

    id: ColumnId
    name: str
    kind: Kind
    cells: Cells
    label: str = ""
    value_labels: Mapping[float | str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    """Names of categories that the user has put in order. The rest follow, sorted."""
    missing_codes: MissingCodes = field(default_factory=MissingCodes)
    decimals: int | None = None
    """For display. None leaves it to the data."""
    formula: str = ""
    """What a computed variable is made from. It refers to column 3 as [#3]."""
    formula_notes: tuple[str, ...] = ()
    """Why the formula gives no value in some rows, as whole sentences."""
    former_name: str = ""
    """What the file called it, if the user has renamed it since."""
    settled: frozenset[str] = frozenset()
    """Kinds of finding that the user has looked at and left as they are."""
    repaired: frozenset[str] = frozenset()
    """What import has put right on its own, under the same keys as `settled`."""
    names_cases: bool = False
    """Whether the user has chosen it to name the cases in results. At most one column does."""
    synonyms: Mapping[str, float] = field(default_factory=dict)
    """Answers that were given the score of another answer, and so show under its label."""
    repeated_for: ColumnId | None = None
    """After stacking: the column that names the cases, for each of which this has one value."""
    folded: bool = False
    """Whether the pickers fold it away, as they do a survey service's bookkeeping."""
    private: bool = False
    """Whether it identifies people, and so is left out of saved projects and data files."""

    @property
    def heading(self) -> str:
        """What the file calls it."""
        return self.former_name or self.name

    @property
    def wording(self) -> str:
        """The whole question, as far as it is known."""
        return self.label or self.name

    @property
    def statement(self) -> str:
        """An item's own words, without what its grid asks of every item."""
        return stem_and_item(self.wording)[1]

    @property
    def is_category(self) -> bool:
        """Whether a model takes it as groups. Ordinal numbers count as numbers, as in SPSS."""
        if self.kind is Kind.ORDINAL:
            return bool(np.isnan(self.categories.numbers).any())
        return self.kind in (Kind.NOMINAL, Kind.TEXT)

    @cached_property
    def values(self) -> Floats:
        """The numbers to calculate with: NaN for a gap, a missing code or a true word."""
        numbers = self.cells.numbers
        if self.cells.has_words:
            spelled = [
                None if word in self.missing_codes.words else self.read(word)
                for word in self.cells.words
            ]
            if any(number is not None for number in spelled):
                by_word = np.array(spelled, dtype=np.float64)[self.cells.codes]
                numbers = np.where(self.cells.codes >= 0, by_word, numbers)
        if self.missing_codes.numbers or self.missing_codes.ranges:
            numbers = np.where(self.missing_codes.among(numbers), np.nan, numbers)
        return numbers

    @cached_property
    def missing(self) -> Mask:
        """The rows that an analysis cannot use."""
        if not self.is_category:
            gaps = np.isnan(self.values)
            return gaps if gaps.any() else _no_gaps(len(gaps))
        numbers = self.cells.numbers
        no_number = np.isnan(numbers) | self.missing_codes.among(numbers)
        return no_number & ~self._has_valid_word()

    @cached_property
    def categories(self) -> Categories:
        """The distinct entries under their labels: numbers rising, then words from A to Z."""
        numbers, word_codes = self.cells.numbers, self.cells.codes
        has_number = ~np.isnan(numbers) & ~self.missing_codes.among(numbers)
        has_word = self._has_valid_word()
        distinct, number_codes = distinct_numbers(numbers[has_number])
        in_use = np.flatnonzero(np.bincount(word_codes[has_word]))
        number_names = [self.category_of(number) for number in distinct.tolist()]
        word_names = [self.category_of(word) for word in self.cells.words[in_use]]

        names = dict.fromkeys([*number_names, *sorted(word_names, key=natural_order)])
        placed = (name for name in map(brief, self.order) if name in names)
        ordered = tuple(dict.fromkeys([*placed, *names]))
        place = {name: index for index, name in enumerate(ordered)}
        number_places = np.array([place[name] for name in number_names], dtype=np.int32)
        word_places = np.zeros(len(self.cells.words), dtype=np.int32)
        word_places[in_use] = [place[name] for name in word_names]

        codes = np.full(len(numbers), -1, dtype=np.int32)
        codes[has_number] = number_places[number_codes]
        codes[has_word] = word_places[word_codes[has_word]]
        behind = np.full(len(ordered), np.nan)
        behind[number_places] = distinct
        return Categories(codes, ordered, behind)

    @cached_property
    def display_decimals(self) -> int:
        """SPSS's d. Unless set, the places that the first thousand numbers need, up to six."""
        if self.decimals is not None:
            return self.decimals
        first = self.cells.numbers[:1000]
        first = first[np.abs(first) < 1e15]
        exact = (d for d in range(6) if np.allclose(first.round(d), first, rtol=1e-12, atol=0))
        return next(exact, 6)

    def take(self, rows: Rows | Mask) -> "Column":
        return replace(self, cells=self.cells.take(rows))

    def read(self, text: str) -> float | None:
        """The number that `spelled` would write as this text, if there is one."""
        return read_date(text) if self.kind is Kind.DATE else read_number(text)

    def name_of(self, entry: float | str) -> str:
        """An entry's value label, or the entry itself as text."""
        return self.value_labels.get(entry) or self.spelled(entry)

    def category_of(self, entry: float | str) -> str:
        """Its name among `categories`, where a very long one is cut short."""
        return brief(self.name_of(entry))

    def spelled(self, entry: float | str | None) -> str:
        """An entry as one would type it, to its last digit."""
        if entry is None or isinstance(entry, str):
            return entry or ""
        return date_text(entry) if self.kind is Kind.DATE else number_text(entry)

    def text(self, row: int) -> str:
        """What a person would call this row's entry."""
        entry = self.cells.at(row)
        return "" if entry is None else self.name_of(entry)

    def holds(self, word: str) -> bool:
        """Whether it has this word or this value label, in any capitals."""
        return word.casefold() in map(
            str.casefold, (*self.value_labels.values(), *self.cells.words)
        )

    def _has_valid_word(self) -> Mask:
        has_word = self.cells.codes >= 0
        if self.missing_codes.words and self.cells.has_words:
            declared = np.array([word in self.missing_codes.words for word in self.cells.words])
            has_word &= ~declared[self.cells.codes]
        return has_word


@lru_cache(maxsize=1)
def _no_gaps(rows: int) -> Mask:
    """One mask for all the complete columns of a sheet."""
    mask = np.zeros(rows, dtype=bool)
    mask.flags.writeable = False
    return mask


def natural_order(name: str) -> tuple[str, str]:
    """Puts "Year 2" before "Year 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name
