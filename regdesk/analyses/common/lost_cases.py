"""What missing values cost an analysis, and whether the cases lost differ from the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regdesk.analyses.common.evidence import percent
from regdesk.claims import Remedy, RemedyKind
from regdesk.data.cells import Mask, Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import row_noun
from regdesk.data.phrases import counted, listed
from regdesk.data.sample import distinct_entries
from regdesk.results.actions import AddAnalysis, SetOptions
from regdesk.results.blocks import Notice, Unreported
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.missing.patterns import Imbalance, mean_imbalance, share_imbalance

_MANY = 0.1
"""The share of cases lost from which a model says so at its top."""
_NOTABLE = 0.2
"""In standard deviations."""
_MOST_CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class Missingness:
    """The missing values of some columns, among the rows that are not set aside."""

    columns: tuple[Column, ...]
    rows: Rows

    @classmethod
    def of(cls, data: Dataset, columns: Iterable[ColumnId]) -> "Missingness":
        return cls(tuple(data[c] for c in dict.fromkeys(columns)), np.flatnonzero(data.included))

    @cached_property
    def masks(self) -> dict[Column, Mask]:
        """Where each incomplete column lacks a value, from the column that lacks most."""
        masks = ((c, c.missing[self.rows]) for c in self.columns if c.missing.any())
        return dict(sorted((m for m in masks if m[1].any()), key=lambda m: -m[1].sum()))

    @cached_property
    def per_case(self) -> Rows:
        counts = np.zeros(len(self.rows), dtype=np.intp)
        for mask in self.masks.values():
            counts += mask
        return counts

    @property
    def lost(self) -> int:
        return int(np.count_nonzero(self.per_case))

    @property
    def share(self) -> float:
        return self.lost / max(len(self.rows), 1)

    def lacking(self, column: Column) -> int:
        return int(np.count_nonzero(self.masks.get(column, 0)))

    def lacking_only(self, column: Column) -> int:
        """Count the cases that would be complete without this column."""
        return int(np.count_nonzero(self.masks.get(column, False) & (self.per_case == 1)))

    @cached_property
    def imbalances(self) -> dict[Column, Imbalance]:
        """How the incomplete cases differ from the complete, in each column that both have."""
        return dict(self._imbalances())

    def differing(self) -> list[Column]:
        """Return the columns whose imbalance is notable, and significant by Bonferroni's rule."""
        found = self.imbalances
        notable = (
            c for c, i in found.items() if i.p < 0.05 / len(found) and abs(i.size) > _NOTABLE
        )
        return sorted(notable, key=lambda column: found[column].p)

    def _imbalances(self) -> Iterator[tuple[Column, Imbalance]]:
        complete, rest = self.rows[self.per_case == 0], self.rows[self.per_case > 0]
        for column in self.columns if len(complete) else ():
            sides = complete, rest[~column.missing[rest]]
            if not len(sides[1]) or column.kind is Kind.DATE:
                continue
            if not column.is_category:
                yield column, mean_imbalance(*(column.values[side] for side in sides))
            elif distinct_entries(column, self.rows) <= _MOST_CATEGORIES:
                codes, count = column.categories.codes, len(column.categories.names)
                counts = (np.bincount(codes[side], minlength=count) for side in sides)
                yield column, share_imbalance(*(each.astype(np.float64) for each in counts))


def cost_words(missing: Missingness) -> Words:
    """Say how many cases are incomplete (some must be), and which variable costs most."""
    worst = next(iter(missing.masks))
    lost = say(
        "{lost} of {cases} ({share})",
        lost=f"{missing.lost:,}",
        cases=counted(len(missing.rows), "case"),
        share=Number(100 * missing.share, Form.PERCENT, 0 if 0.01 < missing.share < 0.99 else 1),
    )
    lack = "lacks" if missing.lost == 1 else "lack"
    if len(missing.masks) == 1:
        return joined(lost, f"{lack} {worst.name}.")
    return joined(lost, f"{lack} a value, most often of {worst.name} ({missing.lacking(worst):,}).")


def difference_words(missing: Missingness) -> Words:
    if not (differing := missing.differing()):
        tested = any(np.isfinite(found.p) for found in missing.imbalances.values())
        return "They show no clear difference from the complete cases." if tested else ""
    column, *others = differing
    found = missing.imbalances[column]
    if found.category is None:
        example = say(
            "their mean {name} is {theirs} against {rest}",
            name=column.name,
            theirs=Number(found.incomplete, Form.ESTIMATE),
            rest=Number(found.complete, Form.ESTIMATE),
        )
    else:
        example = say(
            "{name} is {category} in {theirs} of them against {rest}",
            name=column.name,
            category=column.categories.names[found.category],
            theirs=percent(found.incomplete),
            rest=percent(found.complete),
        )
    return say(
        "They differ from the complete cases{where}: {example}.",
        where=f" in {listed((c.name for c in differing), most=4)}" if others else "",
        example=example,
    )


def lost_cases(
    data: Dataset, columns: Iterable[ColumnId], can_impute: bool = True
) -> tuple[Notice, Remedy] | None:
    """Return a notice and a remedy for a model of these columns, if it loses many cases."""
    missing = Missingness.of(data, columns)
    if missing.share < _MANY:
        return None
    ids = tuple(column.id for column in missing.columns)
    patterns = AddAnalysis("Show the patterns", "missing", {"variables": ids})
    impute = SetOptions("Impute the missing values", {"impute": True})
    actions = (impute, patterns) if can_impute else (patterns,)
    words = joined("Many cases are left out:", cost_words(missing), difference_words(missing))
    advice = Remedy(RemedyKind.MISSING, tuple(column.name for column in missing.masks))
    reported: Words | Unreported = Unreported.IN_OPENING
    if differing := missing.differing():
        reported = (
            f"The {row_noun(data).many} left out for a missing value differed from the rest in "
            f"{listed((c.name for c in differing), most=4)}, so the results may not hold for them."
        )
    return Notice("lost cases", words, actions=actions, reported=reported), advice
