"""What a model says of a variable that curves: its two tests, and where it rises and falls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from math import nan
from typing import NamedTuple

import numpy as np

from regdesk.data.cells import Floats
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import LinearPredictor
from regdesk.models.margins import rows_at
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import Estimates, FTest
from regdesk.work import Checkpoint, unwatched

_STEPS = 40
"""Points of the curve from one knot to the next."""


class Stretch(NamedTuple):
    """Part of a curve, from one value of its variable to another."""

    start: float
    end: float
    direction: int
    """1 or −1 if it clearly rises or falls, and otherwise 0."""
    first: float
    last: float
    """What the model expects at its start and at its end, on the outcome's own scale."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A spline, with the other predictors at their averages."""

    conclusions: Conclusions
    variable: ModelVariable

    def overall(self, checkpoint: Checkpoint = unwatched) -> FTest:
        """The test against a model without the variable."""
        fitted = self.conclusions.fitted
        own = [index for indices in self._coefficients for index in indices]
        return self.conclusions.curve_test(fitted.picking(sorted(own)), checkpoint)

    def bend(self, checkpoint: Checkpoint = unwatched) -> FTest:
        """The test against a model in which it is straight, in any interaction too."""
        assert self.variable.spline is not None
        fitted, bends = self.conclusions.fitted, self.variable.spline.bends
        if any(len(indices) < bends.shape[1] for indices in self._coefficients):
            return FTest(nan, len(bends), nan)  # Part of the curve could not be estimated.
        contrasts = np.vstack([bends @ fitted.picking(own) for own in self._coefficients])
        return self.conclusions.curve_test(contrasts, checkpoint)

    @property
    def is_found(self) -> bool:
        return self.variable in self.conclusions.clear_variables

    @property
    def bends_clearly(self) -> bool:
        return self.is_found and self.conclusions.is_clear(self.bend().p)

    @property
    def category(self) -> str:
        """The outcome's category whose chance the stretches follow, if it has categories."""
        return self._followed.category

    @cached_property
    def stretches(self) -> tuple[Stretch, ...]:
        """From the first knot to the last, split where the curve turns. Empty if it is unknown."""
        grid, expected = self._grid.tolist(), self._expected.tolist()
        if np.isnan(expected).any() or self.conclusions.fitted.in_levels:
            return ()
        turns = np.flatnonzero(np.diff(np.sign(np.diff(expected)))) + 1
        legs = pairwise([0, *turns.tolist(), len(expected) - 1])
        found = []
        for direction, alike in groupby(legs, key=lambda leg: self._direction(*leg)):
            start, *_, end = chain.from_iterable(alike)
            found.append(Stretch(grid[start], grid[end], direction, expected[start], expected[end]))
        return tuple(found)

    @property
    def steepest(self) -> tuple[float, float]:
        """The two neighbouring knots between which the expected outcome changes fastest."""
        knots = self._grid[::_STEPS]
        slopes = np.diff(self._expected[::_STEPS]) / np.diff(self.variable.to_own(knots))
        first = int(np.abs(slopes).argmax())
        return float(knots[first]), float(knots[first + 1])

    def _direction(self, start: int, end: int) -> int:
        """The data chose these two points, so their difference must pass Scheffé's (1953) test."""
        found, count = self._rise(self._followed, start, end), len(self.variable.knots) - 1
        test = FTest(float(found.t[0]) ** 2 / count, count, float(np.min(found.df)))
        is_clear = self.conclusions.is_clear(test.p) or not self.conclusions.is_tested
        return int(np.sign(self._expected[end] - self._expected[start])) if is_clear else 0

    def _rise(self, along: LinearPredictor, start: int, end: int) -> Estimates:
        difference = along.values[[end]] - along.values[[start]]
        contrast = along.gradient[[end]] - along.gradient[[start]]
        return self.conclusions.fitted.vcov.estimates(difference, contrast)

    @cached_property
    def _coefficients(self) -> list[list[int]]:
        """The indices of each curve's coefficients: the main one's, and each interaction's."""
        found: dict[object, list[int]] = {}
        for index, parameter in enumerate(self.conclusions.fitted.parameters):
            if parameter.predictor and self.variable in parameter.predictor.term.variables:
                others = (f for f in parameter.predictor.factors if f.variable is not self.variable)
                found.setdefault((parameter.equation, *others), []).append(index)
        return list(found.values())

    @cached_property
    def _grid(self) -> Floats:
        knots = self.variable.knots
        steps = np.arange((len(knots) - 1) * _STEPS + 1) / _STEPS
        return np.interp(steps, np.arange(len(knots)), knots)

    @cached_property
    def _followed(self) -> LinearPredictor:
        """Of ordered categories the highest, and of others the one that moves most clearly."""
        fitted = self.conclusions.fitted
        each = list(fitted.linear_predictors(rows_at(fitted, {self.variable: self._grid})))
        if len(fitted.equations) > 1:
            rises = [self._rise(e, int(e.values.argmin()), int(e.values.argmax())) for e in each]
            return each[int(np.nan_to_num([rise.t[0] for rise in rises]).argmax())]
        return each[-1]

    @cached_property
    def _expected(self) -> Floats:
        outcome, followed = self.conclusions.fitted.frame.outcome, self._followed
        return (outcome.to_own if outcome.unlogged else followed.inverse_link)(followed.values)


def curves_in(conclusions: Conclusions) -> Iterator[Curve]:
    return (Curve(conclusions, v) for v in conclusions.fitted.variables if v.spline)
