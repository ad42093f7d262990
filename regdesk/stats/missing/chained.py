"""Multiple imputation by chained equations."""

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
    DrawnRate,
    Indices,
    chosen,
    draw_linear,
    draw_logit,
    draw_rate,
    matched,
)
from regdesk.work import Checkpoint, stage, unwatched

ITERATIONS = 10
_CANDIDATES = 30
_MOST_RATINGS = 11

Product = tuple[int, ...]
"""The variables that are multiplied. A power repeats its variable."""


@dataclass(frozen=True, eq=False)
class GappedVariable:
    values: Floats
    """NaN in a gap."""
    is_category: bool = False
    """It must then have two categories or more."""
    is_count: bool = False
    """Of the outcome: its model has a log link."""

    @cached_property
    def gaps(self) -> Indices:
        return np.flatnonzero(np.isnan(self.values))

    @cached_property
    def present(self) -> Indices:
        return np.flatnonzero(~np.isnan(self.values))

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.values[self.present])

    def places(self, values: Floats) -> Indices:
        """Of the nearest levels."""
        return np.searchsorted(self.levels[1:] / 2 + self.levels[:-1] / 2, values)

    def coded(self, values: Floats) -> Floats:
        """A column for an amount, or one for each category but the first, in z scores."""
        means, sds = self._moments
        return (self._columns(values) - means) / sds

    def decoded(self, scores: Floats) -> Floats:
        means, sds = self._moments
        return means + sds * scores

    def _columns(self, values: Floats) -> Floats:
        return 1.0 * (values[:, None] == self.levels[1:]) if self.is_category else values[:, None]

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        columns = self._columns(self.values[self.present])
        return columns.mean(axis=0), np.where(len(self.levels) > 1, columns.std(axis=0), 1)


def imputations(
    variables: Sequence[GappedVariable],
    products: Sequence[Product],
    count: int,
    checkpoint: Checkpoint = unwatched,
) -> Iterator[list[Floats]]:
    """The variables' values with their gaps filled. The first variable is the model's outcome."""
    # Products of centred columns span those of the raw ones only along with all their parts.
    parts = (combinations(sorted(p), size) for p in products for size in range(2, len(p) + 1))
    closed = sorted({part for some in parts for part in some})
    # One seed for all data would lean every study's estimates the same way. The gaps' places are
    # whole numbers, so they give the same seed on any computer.
    seed = sum(int(variable.gaps.sum()) for variable in variables)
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
        self._variables, self._products = variables, products
        self._random, self._checkpoint = random, checkpoint
        self._values = [variable.values.copy() for variable in variables]
        self._coded = [variable.coded(variable.values) for variable in variables]

    def run(self) -> list[Floats]:
        everything = range(len(self._variables))
        gapped = [j for j in everything if len(self._variables[j].gaps)]
        gapped.sort(key=lambda j: len(self._variables[j].gaps))
        # Starting from what is known by then, variables that go missing together agree at once.
        for done, j in enumerate(gapped):
            self._impute(j, [(k,) for k in everything if k not in gapped[done:]])
        curved = {j for product in self._products for j in product}
        curved |= set(everything[1:]) if self._variables[0].is_count else set()
        for _ in range(ITERATIONS if len(gapped) > 1 or curved else 0):
            for j in gapped:
                if j in curved:
                    self._impute_compatibly(j)
                else:
                    self._impute(j, self._terms_without(j))
        return self._values

    def _terms_without(self, *left_out: int) -> list[Product]:
        terms = [*((j,) for j in range(len(self._variables))), *self._products]
        return [term for term in terms if set(term).isdisjoint(left_out)]

    def _impute(self, j: int, terms: Sequence[Product]) -> None:
        variable, x = self._variables[j], _design(terms, self._coded)
        known, unknown = x[variable.present], x[variable.gaps]
        values = variable.values[variable.present]
        if variable.is_category:
            chances = self._logit(known, variable.places(values)).log_chances(unknown)
            self._fill(j, variable.levels[chosen(chances, self._random)])
        else:
            scores = self._coded[j][variable.present, 0]
            line = self._line(known, scores)
            theirs, wanted = known @ line.fitted, unknown @ line.drawn
            donors = matched(theirs, wanted, self._random)
            # Where gaps are commonest the donors lie to one side, so each makes up its shortfall.
            moved = variable.decoded(scores[donors] + wanted - theirs[donors])
            self._fill(j, variable.levels[variable.places(moved)])

    def _impute_compatibly(self, j: int) -> None:
        """Part of a product or a power, or a count's predictor: a straight line would flatten it.

        So candidates that suit the other predictors are weighed by how likely each makes the
        case's outcome under the model: Bartlett's substantive-model-compatible imputation.
        """
        gaps, terms = self._variables[j].gaps, self._terms_without(0)
        candidates, weights = self._candidates(j)
        model, y = self._outcome_model(_design(terms, self._coded))
        trial = [columns[gaps] for columns in self._coded]
        for place, values in enumerate(candidates.T):
            self._checkpoint(0)
            trial[j] = self._variables[j].coded(values)
            weights[:, place] += model.log_likelihoods(_design(terms, trial), y[gaps])
        self._fill(j, candidates[np.arange(len(gaps)), chosen(weights, self._random)])

    def _outcome_model(self, x: Floats) -> tuple[DrawnLine | DrawnLogit | DrawnRate, Floats]:
        """With the outcome as that model takes it."""
        outcome, values = self._variables[0], self._values[0]
        if outcome.is_count:
            return draw_rate(x, values, self._random), values
        if outcome.is_category:
            codes = outcome.places(values)
            return self._logit(x, codes), codes.astype(np.float64)
        return self._line(x, self._coded[0][:, 0]), self._coded[0][:, 0]

    def _candidates(self, j: int) -> tuple[Floats, Floats]:
        """Values for each gap, with their log chances before the outcome is looked at."""
        variable, x = self._variables[j], _design(self._terms_without(0, j), self._coded)
        gaps, levels = variable.gaps, variable.levels
        if variable.is_category or len(levels) == 2:
            model = self._logit(x, variable.places(self._values[j]))
            return np.tile(levels, (len(gaps), 1)), model.log_chances(x[gaps])
        line = self._line(x, self._coded[j][:, 0])
        residuals = self._coded[j][:, 0] - x @ line.fitted
        drawn = self._random.choice(residuals, (_CANDIDATES, len(gaps)))
        fresh = variable.decoded(x[gaps] @ line.drawn + drawn)
        if len(levels) <= _MOST_RATINGS:
            fresh = levels[variable.places(fresh)]
        candidates = np.vstack([fresh, self._values[j][gaps]]).T
        return candidates, np.zeros(candidates.shape)

    def _line(self, x: Floats, y: Floats) -> DrawnLine:
        self._checkpoint(0)
        return draw_linear(x, y, self._random)

    def _logit(self, x: Floats, codes: Indices) -> DrawnLogit:
        return draw_logit(x, codes, self._random, self._checkpoint)

    def _fill(self, j: int, values: Floats) -> None:
        variable = self._variables[j]
        self._values[j][variable.gaps] = values
        self._coded[j][variable.gaps] = variable.coded(values)


def _design(terms: Sequence[Product], coded: Sequence[Floats]) -> Floats:
    """The constant, and each term's columns."""
    rows = len(coded[0])

    def times(a: Floats, b: Floats) -> Floats:
        return (a[:, :, None] * b[:, None, :]).reshape(rows, -1)

    columns = (reduce(times, (coded[j] for j in term)) for term in terms)
    return np.hstack([np.ones((rows, 1)), *columns])
