"""Writes another file's column in the codes of the sheet's, so that one answer has one code."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.data.cells import Cell, Cells
from regdesk.data.column import Column, Kind
from regdesk.data.ladders.scoring import is_scored
from regdesk.data.notation import number_text, read_number

MOST_CATEGORIES = 60


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def coded_as(model: Column, column: Column) -> Column:
    """Return the column with all of the model's settings that say what an entry means."""
    return replace(
        column,
        kind=model.kind,
        value_labels=model.value_labels,
        order=model.order,
        missing_codes=model.missing_codes,
        repaired=model.repaired,
        synonyms=model.synonyms,
    )


@dataclass(frozen=True, eq=False)
class Recoding:
    """Named categories go by their names. A bare number is taken at its face value."""

    ours: Column
    theirs: Column
    synonyms: Mapping[str, str]
    """The user's word that a category of theirs is one of ours."""

    @cached_property
    def column(self) -> Column:
        """Return their cells under our settings, with their labels for codes that are free."""
        ours, theirs = self.ours, self.theirs
        if ours.cells.empty.all() and not ours.value_labels:
            return replace(coded_as(theirs, ours), cells=theirs.cells)
        if self._is_plain:
            return replace(ours, cells=theirs.cells)
        entries, places = theirs.cells.distinct()
        codes = [self._code(entry) for entry in entries]
        kept = (e for e, code in zip(entries, codes, strict=True) if e == code)
        labels = {e: theirs.value_labels[e] for e in kept if e in theirs.value_labels}
        gaps = [code for code in map(theirs.name_of, self._gaps) if code in codes]
        words = tuple(dict.fromkeys([*ours.missing_codes.words, *gaps]))
        return replace(
            ours,
            cells=Cells.spread(codes, places),
            value_labels={**labels, **ours.value_labels},
            missing_codes=replace(ours.missing_codes, words=words),
        )

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """Ours, whether anybody is in them or not. Empty for amounts, names and comments."""
        ours = self.ours
        if ours.kind in (Kind.TEXT, Kind.DATE) or not (ours.is_category or ours.value_labels):
            return ()
        names = tuple(dict.fromkeys([*ours.value_labels.values(), *ours.categories.names]))
        return names if len(names) <= MOST_CATEGORIES else ()

    @cached_property
    def strangers(self) -> tuple[str, ...]:
        """Their categories that ours lack, but for what the user has said."""
        if not self.categories or len(self.theirs.categories.names) > MOST_CATEGORIES:
            return ()
        unaided = replace(replace(self, synonyms={}).column, kind=Kind.NOMINAL)
        firsts = np.unique(self.theirs.categories.codes, return_index=True)[1]
        known = {folded(name) for name in self.categories}
        valid = firsts[~unaided.missing[firsts]]
        return tuple(self.theirs.text(r) for r in valid if folded(unaided.text(r)) not in known)

    @property
    def _is_plain(self) -> bool:
        """Whether the cells can stand as they are, as amounts and names nearly always can."""
        ours, theirs = self.ours, self.theirs
        if theirs.value_labels or self.synonyms or theirs.missing_codes != ours.missing_codes:
            return False
        if (ours.kind is Kind.DATE) != (theirs.kind is Kind.DATE):
            return False
        if theirs.cells.has_words:
            return ours.kind is Kind.TEXT and bool(np.isnan(theirs.cells.numbers).all())
        return not self._is_in_words

    @cached_property
    def _is_in_words(self) -> bool:
        return self.ours.cells.has_words and bool(np.isnan(self.ours.cells.numbers).all())

    @cached_property
    def _gaps(self) -> set[float | str]:
        """The entries that their file has declared missing."""
        codes, numbers = self.theirs.missing_codes, self.theirs.cells.numbers
        return {*np.unique(numbers[codes.among(numbers)]).tolist(), *codes.words}

    @cached_property
    def _code_for(self) -> dict[str, float | str]:
        """Our entry for each name. Capitals count in IDs and comments, which have no list."""
        ours = self.ours
        words = ours.cells.distinct()[0] if self.categories else []
        named = {ours.name_of(entry): entry for entry in (*words, *reversed([*ours.value_labels]))}
        return {folded(name): entry for name, entry in {**ours.synonyms, **named}.items()}

    def _code(self, entry: float | str) -> Cell:
        ours, theirs = self.ours, self.theirs
        name = theirs.name_of(entry)
        if name in self.synonyms and folded(self.synonyms[name]) in self._code_for:
            return self._code_for[folded(self.synonyms[name])]
        if entry in self._gaps:
            return self._gap(entry, name)
        if isinstance(entry, str):
            return self._code_for.get(folded(name), self._unlisted(name))
        if entry in theirs.value_labels and folded(name) in self._code_for:
            return self._code_for[folded(name)]
        if self._is_in_words or (ours.kind is Kind.DATE) != (theirs.kind is Kind.DATE):
            return name
        return name if entry in theirs.value_labels and not self._is_free(entry) else entry

    def _unlisted(self, word: str) -> float | str:
        """Digits join our numbers, unless they would lose a leading zero or a last digit."""
        number = None if self._is_in_words or self.ours.kind is Kind.DATE else read_number(word)
        return number if number is not None and number_text(number) == word else word

    def _gap(self, entry: float | str, name: str) -> Cell:
        """No answer there stays no answer here, though its code may be a real value of ours."""
        ours = self.ours
        if isinstance(entry, float) and ours.missing_codes.among(np.array([entry]))[0]:
            return entry if ours.name_of(entry) in (name, ours.spelled(entry)) else None
        is_an_answer = ours.holds(name) and name not in ours.missing_codes.words
        return None if is_an_answer or read_number(name) is not None else name

    def _is_free(self, code: float) -> bool:
        """Whether their label can have this code here. A score from another ladder cannot."""
        ours = self.ours
        is_taken = code in ours.value_labels or ours.missing_codes.among(np.array([code]))[0]
        return not (is_taken or is_scored(ours))
