"""A fit as the checks see it: its residuals, and the variables to look along."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.linear.case_statistics import CaseStatistics, case_statistics
from regdesk.stats.linear.fit import Fit, least_squares
from regdesk.work import Checkpoint, unwatched

_SCREENED_ABOVE, _SCREEN, _SHORTLIST = 100_000, 10_000, 3


@dataclass(frozen=True, eq=False)
class Source:
    """A variable of the model, once, however many columns it has."""

    values: Floats
    """For a category, its codes from 0."""
    is_category: bool = False


@dataclass(frozen=True, eq=False)
class Scaled:
    """A numeric source, or the predicted values, with what standardizes it."""

    source: int | None
    values: Floats
    mean: float
    deviation: float

    def scores(self, span: slice, out: Floats | None = None) -> Floats:
        scores: Floats = np.subtract(self.values[span], self.mean, out=out)
        scores *= 1 / self.deviation
        return scores


@dataclass(frozen=True, eq=False)
class Residuals:
    cases: CaseStatistics
    sources: tuple[Source, ...]
    checkpoint: Checkpoint = unwatched

    @property
    def fit(self) -> Fit:
        return self.cases.fit

    @cached_property
    def counts(self) -> Floats:
        """How many cases each row stands for; none, if a leverage of 1 leaves it no residual."""
        frequencies = self.fit.design.frequencies
        return np.where(self.cases.leverage < 1, 1.0 if frequencies is None else frequencies, 0.0)

    @cached_property
    def n(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def studentized(self) -> Floats:
        """Studentized, so of equal variance if the model is right; 0 in rows that do not count."""
        studentized = self.cases.studentized
        return studentized if self.counts.all() else np.where(self.counts > 0, studentized, 0)

    @cached_property
    def numbers(self) -> tuple[Scaled, ...]:
        """The numeric sources and, unless they only repeat the one source, the predicted values."""
        scaled = [
            self._scaled(j, source.values)
            for j, source in enumerate(self.sources)
            if not source.is_category
        ]
        if len(self.sources) > 1 and np.isfinite(self.cases.standardized_predicted[0]):
            scaled.append(Scaled(None, self.cases.standardized_predicted, 0.0, 1.0))
        return tuple(number for number in scaled if number.deviation > 0)

    def likeliest(self, values: Floats, powers: tuple[int, ...]) -> tuple[Scaled, ...]:
        """The numbers worth testing on all the rows: those whose powers go with these values.

        Among very many rows a sample picks a few. A departure that matters cannot hide in it.
        """
        if len(values) <= _SCREENED_ABOVE or len(self.numbers) <= _SHORTLIST:
            return self.numbers
        some = np.sort(np.random.default_rng(0).integers(len(values), size=_SCREEN))
        sampled = values[some]

        def promise(number: Scaled) -> float:
            scores = (number.values[some] - number.mean) / number.deviation
            basis = np.linalg.qr(np.vander(scores, max(powers) + 1, increasing=True))[0]
            return float(np.square(sampled @ basis[:, powers]).sum())

        return tuple(sorted(self.numbers, key=promise)[-_SHORTLIST:])

    def mean(self, values: Floats) -> float:
        return float(values @ self.counts) / self.n

    def without(self, rows: Sequence[int]) -> "Residuals":
        """Refitted with these rows counting for nothing, which needs no copy of the columns."""
        design = self.fit.design
        counts = np.ones(len(design.outcome)) if design.frequencies is None else design.frequencies
        counts = counts.copy()
        counts[list(rows)] = 0
        fit = least_squares(design.counting(counts), self.checkpoint)
        return replace(self, cases=case_statistics(fit, self.checkpoint))

    def _scaled(self, source: int, values: Floats) -> Scaled:
        fit = self.fit
        if fit.design.intercept and fit.design.weights is None:
            for j, column in enumerate(fit.design.columns):
                if column is values:
                    return Scaled(source, values, fit.centres[j], fit.norms[j] / fit.n**0.5)
        self.checkpoint(0)
        deviations = values - (mean := self.mean(values))
        unit = float(np.abs(deviations).max()) or 1.0
        return Scaled(source, values, mean, unit * self.mean((deviations / unit) ** 2) ** 0.5)
