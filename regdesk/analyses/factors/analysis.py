"""The factors of some items, among the cases that answered them all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.common.cases import Counted
from regdesk.analyses.factors import Factors
from regdesk.analyses.reliability.consistency import complete_answers, independent_n
from regdesk.analyses.reliability.items import (
    MOST_ITEMS,
    Scale,
    ends_of,
    separate_items,
    taking_out,
)
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import Redirection, SetOptions
from regdesk.stats.factors import extraction, rotation
from regdesk.stats.factors.extraction import Extraction, degrees_of_freedom
from regdesk.stats.factors.rotation import Solution
from regdesk.stats.factors.suitability import exact_dependence, parallel_analysis
from regdesk.stats.reliability import ItemCovariance
from regdesk.stats.scores import varies
from regdesk.work import Checkpoint, Refusal

SALIENT = 0.3
"""The least loading at which an item belongs to a factor."""

_LEAST_ITEMS = 3
_EXTRACTIONS = {
    "axes": extraction.principal_axes,
    "likelihood": extraction.maximum_likelihood,
    "components": extraction.principal_components,
}
_ROTATIONS = {"oblimin": rotation.oblimin, "promax": rotation.promax, "varimax": rotation.varimax}


@dataclass(frozen=True, eq=False)
class FactorAnalysis:
    options: Factors
    pool: Scale
    """The items that were analysed, as they were answered."""
    flat: tuple[Column, ...]
    """Items that were left out, since everyone gave the same answer."""
    cases: Counted
    covariance: ItemCovariance
    suggested: int
    """By parallel analysis."""
    extraction: Extraction
    solution: Solution
    """After any rotation."""

    @property
    def items(self) -> list[Column]:
        return self.pool.columns

    @property
    def n(self) -> float:
        return independent_n(self.cases)

    @property
    def count(self) -> int:
        return len(self.solution.correlations)

    @property
    def noun(self) -> str:
        return "component" if self.options.extraction == "components" else "factor"

    @property
    def is_rotated(self) -> bool:
        return self.count > 1 and self.options.rotation != "none"

    @property
    def is_oblique(self) -> bool:
        return self.is_rotated and self.options.rotation != "varimax"

    @property
    def sorts_items(self) -> bool:
        """Whether the factors can be read as scales. Unrotated ones share most of their items."""
        is_wanted = bool(self.options.count or self.suggested)
        return is_wanted and (self.is_rotated or self.count == 1)

    @property
    def explained(self) -> float:
        """The share of the items' variance that the factors account for."""
        return float(self.extraction.communalities.mean())

    @cached_property
    def homes(self) -> Rows:
        """Each item's factor, on which it loads most. For a weak item it is `count`."""
        sizes = np.abs(self.solution.pattern)
        return np.where(sizes.max(axis=1) >= SALIENT, sizes.argmax(axis=1), self.count)

    @property
    def order(self) -> Rows:
        """The items factor by factor, each from its largest loading down."""
        return np.lexsort((-np.abs(self.solution.pattern).max(axis=1), self.homes))

    @property
    def weak(self) -> list[Column]:
        return self._loading_on(range(1))

    @property
    def cross_loading(self) -> list[Column]:
        return self._loading_on(range(2, self.count + 1))

    def _loading_on(self, factors: range) -> list[Column]:
        salient = np.count_nonzero(np.abs(self.solution.pattern) >= SALIENT, axis=1)
        return [item for item, own in zip(self.items, salient, strict=True) if own in factors]

    def reversing(self, marked: Collection[ColumnId]) -> "FactorAnalysis":
        """Turn round each factor whose marked items would otherwise count towards it."""
        is_marked = np.array([item.id in marked for item in self.items])
        is_own = self.homes[:, None] == np.arange(self.count)
        towards = is_marked @ (self.solution.pattern * is_own) > 0
        return replace(self, solution=self.solution.times(np.where(towards, -1.0, 1.0)))

    def factor_scores(self, data: Dataset) -> Floats:
        """By Thurstone's regression method: a row for each factor, NaN for the cases left out."""
        cases, answers = complete_answers(self.pool, data)
        weights = np.linalg.solve(self.covariance.correlations, self.solution.structure)
        scores = np.full((data.row_count, self.count), np.nan)
        z = (answers - self.covariance.means) / self.covariance.sds
        scores[cases.sample.rows] = z @ weights
        return scores.T


def factor_analysis(options: Factors, data: Dataset, checkpoint: Checkpoint) -> FactorAnalysis:
    pool, flat = _pool([data[column] for column in dict.fromkeys(options.items)], data)
    cases, answers = complete_answers(pool, data)
    _check_size(cases, len(pool.items))
    covariance = ItemCovariance.of(answers, cases.counts)
    _check_separate(covariance, pool.columns, options)
    checkpoint(0.3)
    suggested = parallel_analysis(covariance.eigenvalues, independent_n(cases))
    extracted = _extracted(covariance, int(options.count or max(suggested, 1)), options, checkpoint)
    solution = Solution.orthogonal(extracted.loadings)
    if len(solution.correlations) > 1 and options.rotation != "none":
        solution = _ROTATIONS[options.rotation](extracted.loadings, checkpoint).largest_first()
    return FactorAnalysis(
        options, pool, flat, cases, covariance, suggested, extracted, solution.upright()
    )


def _pool(columns: Sequence[Column], data: Dataset) -> tuple[Scale, tuple[Column, ...]]:
    """Return the items that vary, and the others, such as an attention check that all passed."""
    if len(columns) > MOST_ITEMS:
        raise Refusal(f"Factor analysis takes at most {MOST_ITEMS} items.")
    items = separate_items(columns)
    kept = tuple(i for i in items if varies(i.given[data.included & ~np.isnan(i.given)]))
    if len(kept) < _LEAST_ITEMS:
        raise Refusal(f"Factor analysis needs at least {_LEAST_ITEMS} items whose answers vary.")
    return Scale(kept, ends_of(kept, data), ()), tuple(i.column for i in items if i not in kept)


def _check_size(cases: Counted, items: int) -> None:
    n = int(min(len(cases.sample.rows), independent_n(cases)))
    if n <= items:
        left_out = f" ({cases.sample.left_out})" if cases.sample.left_out else ""
        raise Refusal(
            f"There are {items} items, but only {n} cases answered them all{left_out}. Factor "
            "analysis needs more cases than items, and as a rule 100 or more. Use fewer items, or "
            "check each scale by itself in Scales."
        )


def _check_separate(covariance: ItemCovariance, items: Sequence[Column], options: Factors) -> None:
    if dependence := exact_dependence(covariance.correlations):
        item, makers = items[dependence[0]], (items[index].name for index in dependence[1])
        raise Redirection(
            f"{item.name} follows exactly from {listed(makers, most=6)}, as a total or a copy "
            "does. That makes the correlation matrix singular, and no factors can be found.",
            taking_out([item], options.items),
        )


def _extracted(
    covariance: ItemCovariance, count: int, options: Factors, checkpoint: Checkpoint
) -> Extraction:
    items = covariance.k
    is_unidentified = options.extraction == "likelihood" and degrees_of_freedom(items, count) < 0
    if count <= items and not is_unidentified:
        found = _EXTRACTIONS[options.extraction](covariance.correlations, count, checkpoint)
        if found.is_complete:
            return found
    if count == 1:
        raise Refusal("These items are not correlated at all, so they have no factor.")
    fewer = min(count, items) - 1
    raise Redirection(
        f"These {items} items cannot tell {count} factors apart. Ask for fewer, or add items.",
        SetOptions(f"Try {counted(fewer, 'factor')}", {"count": fewer}),
    )
