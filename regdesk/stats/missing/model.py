"""The imputation model: what each variable is imputed from, by which method, and at which level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import combinations
from math import prod

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.missing.multilevel import Grouping
from regdesk.stats.missing.variable import IncompleteVariable

_CASES_PER_COLUMN = 3

Term = tuple[int, ...]
"""One variable, or those that are multiplied. A power repeats its variable."""


class Method(Enum):
    COPY = auto()
    """Every missing value is known from another row of its group."""
    MATCHING = auto()
    LOGISTIC = auto()
    COMPATIBLE = auto()
    """Draws that are compatible with the user's model (Bartlett, Seaman, White and Carpenter)."""


@dataclass(frozen=True, eq=False)
class GroupLevel:
    """A variable that is constant within the groups of a grouping."""

    grouping: Grouping
    variable: IncompleteVariable
    """With a value for each group."""


@dataclass(frozen=True, eq=False)
class ImputationModel:
    given: Sequence[IncompleteVariable]
    """The outcome, the predictors and any auxiliary variables."""
    terms: Sequence[Term] = ()
    """Those of the user's model. In groups, the first few get random slopes."""
    groupings: Sequence[Grouping] = ()
    """Nested or crossed, from the one with fewest groups."""
    times: Floats | None = None
    """Of a series, one for each case."""
    survey_weights: Floats | None = None
    precisions: Floats | None = None
    """The weights of weighted least squares."""

    @cached_property
    def group_levels(self) -> dict[int, GroupLevel]:
        """For each variable that has one value to a group, at the highest level where it has."""
        return {
            j: GroupLevel(grouping, replace(variable, values=values))
            for grouping in reversed(self.groupings)
            for j, variable in enumerate(self.given)
            if (values := grouping.constants(variable.values)) is not None
        }

    @cached_property
    def variables(self) -> list[IncompleteVariable]:
        """Those given, with each group's one value copied to its rows; then time and weights."""
        variables = list(self.given)
        for j, level in self.group_levels.items():
            variables[j] = replace(variables[j], values=level.variable.values[level.grouping.codes])
        times = [] if self.times is None else [self.times]
        return [*variables, *map(IncompleteVariable, (*times, *self._log_weights))]

    @cached_property
    def products(self) -> list[Term]:
        # Products of centred columns span those of the raw ones only along with all their parts.
        parts = (combinations(sorted(t), size) for t in self.terms for size in range(2, len(t) + 1))
        return sorted({part for some in parts for part in some})

    @cached_property
    def all_terms(self) -> list[Term]:
        """Every variable and product and, with cases enough, each variable times the weight.

        Without the last, the imputed values would follow the sample's slopes and not the
        population's (Quartagno, Carpenter and Goldstein, 2020).
        """
        count = len(self.variables)
        terms = [*((j,) for j in range(count)), *self.products]
        weights = range(count - len(self._log_weights), count)
        richer = [*terms, *((j, weight) for j in range(len(self.given)) for weight in weights)]
        return richer if self._can_afford(sum(map(self._width, richer))) else terms

    def lagged(self, j: int) -> list[int]:
        """Return the variables whose neighbours in a series help to impute this one."""
        single = (
            k for k, variable in enumerate(self.given) if variable.width == 1 or variable.spline
        )
        every = sorted({0, j, *single})
        columns = sum(map(self._width, self.all_terms)) + 2 * len(every)
        return every if self._can_afford(columns) else sorted({0, j})

    @cached_property
    def random_slopes(self) -> list[Term]:
        """The terms that can vary within a group, with those of many columns last."""
        crossed = len(self.groupings) > 1
        varying = (t for t in self.terms if crossed or not self.group_levels.keys() >= set(t))
        return sorted(varying, key=self._width)

    @cached_property
    def compatible(self) -> set[int]:
        """The predictors that get Method.COMPATIBLE, as they are not linear in the outcome.

        Those are curves, factors of a product, and all under a log link, random slopes or WLS.
        """
        outcome_varies_within = bool(self.groupings) and 0 not in self.group_levels
        found = {j for product in self.products for j in product}
        found |= {j for j, variable in enumerate(self.given) if variable.spline}
        if self.given[0].is_count or outcome_varies_within or self.precisions is not None:
            found |= set(range(1, len(self.given)))
        return found - self.group_levels.keys()

    def method(self, j: int) -> Method:
        if not len(self.variables[j].missing):
            return Method.COPY
        if j in self.compatible:
            return Method.COMPATIBLE
        return Method.LOGISTIC if self.given[j].is_category else Method.MATCHING

    @cached_property
    def _log_weights(self) -> list[Floats]:
        return [np.log(w) for w in (self.survey_weights, self.precisions) if w is not None]

    def _can_afford(self, columns: int) -> bool:
        return all(len(v.observed) >= _CASES_PER_COLUMN * columns for v in self.variables)

    def _width(self, term: Term) -> int:
        return prod(self.variables[j].width for j in term)
