"""Multiple imputation by chained equations.

Every gap is filled from a donor, a case that has the variable, so no impossible value arises.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations

import numpy as np
from numpy.random import Generator

from regdesk.stats.design import Floats
from regdesk.stats.missing.draws import (
    DrawnLine,
    DrawnLogit,
    Indices,
    chosen,
    draw_linear,
    draw_logit,
    matched,
)
from regdesk.work import Checkpoint, stage, unwatched

ITERATIONS = 10
_CANDIDATES = 30

Product = tuple[int, ...]
"""The variables that are multiplied. A power repeats its variable."""


@dataclass(frozen=True, eq=False)
class GappedVariable:
    values: Floats
    """NaN in a gap."""
    is_category: bool = False
    """It must then have two categories or more."""

    @cached_property
    def gaps(self) -> Indices:
        return np.flatnonzero(np.isnan(self.values))

    @cached_property
    def present(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.values))

    @cached_property
    def examples(self) -> Indices:
        """A case for each distinct value, from the lowest."""
        return self.present[np.unique(self.values[self.present], return_index=True)[1]]

    @cached_property
    def codes(self) -> Indices:
        return np.searchsorted(self.values[self.examples], self.values)

    @cached_property
    def coded(self) -> Floats:
        """A column for an amount, or one for each category but the first, in z scores."""
        columns = self.values[:, None]
        if self.is_category:
            columns = 1.0 * (columns == self.values[self.examples[1:]])
        columns = columns - columns[self.present].mean(axis=0)
        columns /= np.abs(columns[self.present]).max(axis=0).clip(min=1e-300)
        return np.asarray(columns / columns[self.present].std(axis=0).clip(min=1e-300))


def imputations(
    variables: Sequence[GappedVariable],
    products: Sequence[Product],
    count: int,
    seed: int = 0,
    checkpoint: Checkpoint = unwatched,
) -> Iterator[dict[int, Indices]]:
    """For each variable that has gaps, their donors. The first variable is the model's outcome."""
    # Products of centred columns span those of the raw ones only along with all their parts.
    parts = (combinations(sorted(p), size) for p in products for size in range(2, len(p) + 1))
    closed = sorted({part for some in parts for part in some})
    for number in range(count):
        waiting = stage(checkpoint, number / count, number / count)
        yield _Chain(variables, closed, np.random.default_rng([seed, number]), waiting).run()


class _Chain:
    def __init__(
        self,
        variables: Sequence[GappedVariable],
        products: Sequence[Product],
        random: Generator,
        checkpoint: Checkpoint,
    ) -> None:
        self._variables, self._products, self._random = variables, products, random
        self._checkpoint = checkpoint
        self._donors = [np.arange(len(variable.values)) for variable in variables]
        self._current = [variable.coded for variable in variables]

    def run(self) -> dict[int, Indices]:
        everything = range(len(self._variables))
        gapped = [j for j in everything if len(self._variables[j].gaps)]
        gapped.sort(key=lambda j: len(self._variables[j].gaps))
        # Starting from what is known by then, variables that go missing together agree at once.
        for done, j in enumerate(gapped):
            self._impute(j, [(k,) for k in everything if k not in gapped[done:]])
        for _ in range(ITERATIONS if len(gapped) > 1 or self._products else 0):
            for j in gapped:
                if any(j in product for product in self._products):
                    self._impute_factor(j)
                else:
                    self._impute(j, self._terms_without(j))
        return {j: self._donors[j][self._variables[j].gaps] for j in gapped}

    def _terms_without(self, *left_out: int) -> list[Product]:
        terms = [*((j,) for j in range(len(self._variables))), *self._products]
        return [term for term in terms if set(term).isdisjoint(left_out)]

    def _impute(self, j: int, terms: Sequence[Product]) -> None:
        variable, x = self._variables[j], _design(terms, self._current)
        known, unknown = x[variable.present], x[variable.gaps]
        if variable.is_category:
            model = self._logit(known, variable.codes[variable.present])
            self._fill(j, variable.examples[chosen(model.log_chances(unknown), self._random)])
        else:
            line = self._line(known, variable.coded[variable.present, 0])
            places = matched(known @ line.fitted, unknown @ line.drawn, self._random)
            self._fill(j, variable.present[places])

    def _impute_factor(self, j: int) -> None:
        """Part of a product or a power, which a straight line on the outcome would flatten.

        So candidates that suit the other predictors are weighed by how likely each makes the
        case's outcome under the model: Bartlett's substantive-model-compatible imputation.
        """
        gaps, outcome, terms = self._variables[j].gaps, self._variables[0], self._terms_without(0)
        candidates, weights = self._candidates(j)
        x, codes = _design(terms, self._current), outcome.codes[self._donors[0]]
        y = codes * 1.0 if outcome.is_category else self._current[0][:, 0]
        model = self._logit(x, codes) if outcome.is_category else self._line(x, y)
        trial = [columns[gaps] for columns in self._current]
        for place, donors in enumerate(candidates.T):
            self._checkpoint(0)
            trial[j] = self._variables[j].coded[donors]
            weights[:, place] += model.log_likelihoods(_design(terms, trial), y[gaps])
        self._fill(j, candidates[np.arange(len(gaps)), chosen(weights, self._random)])

    def _candidates(self, j: int) -> tuple[Indices, Floats]:
        """Donors for each gap, with their log chances before the outcome is looked at."""
        variable, x = self._variables[j], _design(self._terms_without(0, j), self._current)
        gaps, examples = variable.gaps, variable.examples
        if variable.is_category or len(examples) == 2:
            model = self._logit(x, variable.codes[self._donors[j]])
            return np.tile(examples, (len(gaps), 1)), model.log_chances(x[gaps])
        line = self._line(x, self._current[j][:, 0])
        residuals = self._current[j][:, 0] - x @ line.fitted
        wanted = x[gaps] @ line.drawn + self._random.choice(residuals, (_CANDIDATES, len(gaps)))
        values = variable.coded[examples, 0]
        nearest = examples[np.searchsorted((values[1:] + values[:-1]) / 2, wanted)]
        candidates = np.vstack([nearest, self._donors[j][gaps]]).T
        return candidates, np.zeros(candidates.shape)

    def _line(self, x: Floats, y: Floats) -> DrawnLine:
        self._checkpoint(0)
        return draw_linear(x, y, self._random)

    def _logit(self, x: Floats, codes: Indices) -> DrawnLogit:
        return draw_logit(x, codes, self._random, self._checkpoint)

    def _fill(self, j: int, donors: Indices) -> None:
        self._donors[j][self._variables[j].gaps] = donors
        self._current[j] = self._variables[j].coded[self._donors[j]]


def _design(terms: Sequence[Product], coded: Sequence[Floats]) -> Floats:
    """The constant, and each term's columns."""
    rows = len(coded[0])

    def times(a: Floats, b: Floats) -> Floats:
        return (a[:, :, None] * b[:, None, :]).reshape(rows, -1)

    columns = (reduce(times, (coded[j] for j in term)) for term in terms)
    return np.hstack([np.ones((rows, 1)), *columns])
