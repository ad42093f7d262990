"""The one list of conclusions that the headline, the readings, the plots and the write-up use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import comb, isnan, nan, prod

import numpy as np

from regdesk.analyses.models.coding import CodedTerm, Factor, Predictor
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.stats.distributions import t_critical, t_quantile
from regdesk.stats.estimates import Estimates, FTest

POWER = 0.8


@dataclass(frozen=True)
class BlockChange:
    added: tuple[Predictor, ...]
    share: float | None
    """Of R², if the model has one."""
    test: FTest


@dataclass(frozen=True, eq=False)
class Conclusions:
    """Where nothing is claimed, as after selection, errors, tests and intervals are NaN."""

    fitted: Fitted
    confidence: float

    @property
    def level(self) -> float:
        return self.confidence / 100

    @property
    def claims(self) -> bool:
        return self.fitted.basis is not Basis.SELECTED

    def is_clear(self, p: float) -> bool:
        return p < 1 - self.level

    @cached_property
    def at_means(self) -> bool:
        """Whether lower terms are stated at the others' means, and not where those are 0.

        That average does not exist if some combination of categories has no case.
        """
        terms = self.fitted.terms
        nested = any(a.is_part_of(b) for b in terms if b.is_product for a in terms)
        return nested and not self.fitted.implied and not any(t.every_level for t in terms)

    @cached_property
    def contrasts(self) -> Floats:
        """A row for each parameter: the effect that is stated for it."""
        parameters = self.fitted.parameters
        contrasts = np.eye(len(parameters))
        for j, larger in enumerate(parameters if self.at_means else ()):
            if larger.predictor and larger.predictor.term.is_product:
                for i, part in enumerate(parameters):
                    if part.predictor and part.equation == larger.equation:
                        contrasts[i, j] = _share_at_means(part.predictor, larger.predictor)
        return contrasts

    @cached_property
    def is_restated(self) -> bool:
        """Whether the stated effects differ from the coefficients. Centred ones need not."""
        if not self.at_means:
            return False
        shifts = np.abs(self.effects.values - self.fitted.coefficients)
        return bool((shifts > 1e-9 * np.abs(self.effects.values)).any())

    @cached_property
    def effects(self) -> Estimates:
        return self.of(self.contrasts if self.at_means else None)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        return self.effects.interval(self.level)

    def of(self, contrasts: Floats | None) -> Estimates:
        found = self.fitted.estimates(contrasts)
        return found if self.claims else Estimates(found.values, found.errors * nan, nan)

    @cached_property
    def overall(self) -> FTest:
        return self._claimed(self.fitted.overall)

    @cached_property
    def term_tests(self) -> dict[CodedTerm, FTest]:
        """Type III: beside an interaction, a term's effects are averaged over the others."""
        return {
            term: self._claimed(self.fitted.joint(self.contrasts[indices]))
            for term, indices in self.fitted.indices.items()
        }

    def p_of(self, term: CodedTerm) -> float:
        """A single coefficient's own p may follow an interval that is not Wald's."""
        first, *more = self.fitted.indices[term]
        return self.term_tests[term].p if more else float(self.effects.p[first])

    def _p_with_products(self, variable: ModelVariable) -> float:
        """A variable tested with its powers and interactions: its main effect is no test of it."""
        fitted = self.fitted
        terms = [term for term in fitted.terms if variable in term.variables]
        if len(terms) == 1:
            return self.p_of(terms[0])
        indices = [index for term in terms for index in fitted.indices[term]]
        return self._claimed(fitted.joint(fitted.picking(indices))).p

    @cached_property
    def clear_variables(self) -> tuple[ModelVariable, ...]:
        return tuple(v for v, p in self.p_by_variable.items() if self.is_clear(p))

    @cached_property
    def p_by_variable(self) -> dict[ModelVariable, float]:
        return {variable: self._p_with_products(variable) for variable in self.fitted.variables}

    @cached_property
    def leading_variable(self) -> ModelVariable:
        """The one with the strongest evidence in the last block that has a clear one.

        Earlier blocks hold the controls. The model must have a variable.
        """

        def weakness(variable: ModelVariable) -> tuple[int, float, float]:
            block = max(term.block for term in self.fitted.terms if variable in term.variables)
            lateness = block if variable in self.clear_variables else 0
            # Among many cases, several p-values underflow to 0.
            tests = (test for term, test in self.term_tests.items() if variable in term.variables)
            return -lateness, self.p_by_variable[variable], -max(test.chi_square for test in tests)

        return min(self.fitted.variables, key=weakness)

    @cached_property
    def changes(self) -> tuple[BlockChange, ...]:
        """What each block adds to those before it."""
        return tuple(self._changes())

    @cached_property
    def r_squared_interval(self) -> tuple[float, float] | None:
        exact = self.fitted.basis is Basis.CLASSICAL
        return self.fitted.r_squared_interval(self.level) if exact else None

    def detectable(self, index: int) -> float:
        """The effect that a study like this one would find four times in five."""
        df = np.broadcast_to(self.effects.df, len(self.effects.values))[index]
        reach = t_critical(self.level, df) + t_quantile(POWER, df)
        return float(reach * self.effects.errors[index])

    def listed(self) -> tuple[Conclusion, ...]:
        fitted, effects = self.fitted, self.effects
        df = np.broadcast_to(effects.df, len(effects.values))
        lines = zip(effects.values, effects.errors, df, effects.p, *self.limits, strict=True)
        found = [
            Conclusion(parameter.full_label, fitted.basis, *map(claimed, line))
            for parameter, line in zip(fitted.parameters, lines, strict=True)
        ]
        if fitted.r_squared is not None:
            low, high = self.r_squared_interval or (None, None)
            whole = Conclusion("R Square", fitted.basis, fitted.r_squared, low=low, high=high)
            found.append(replace(whole, p=claimed(self.overall.p)))
        return tuple(found)

    def _changes(self) -> Iterator[BlockChange]:
        steps: Sequence[Fitted | None] = (None, *self.fitted.earlier, self.fitted)
        for before, after in pairwise(steps):
            assert after is not None
            added = tuple(p for p in after.predictors if not before or p not in before.predictors)
            share = after.r_squared
            if share is not None and before:
                share -= before.r_squared or 0
            if added:
                yield BlockChange(added, share, self._claimed(after.test_against(before)))

    def _claimed(self, test: FTest) -> FTest:
        return test if self.claims else replace(test, f=nan)


def claimed(value: float) -> float | None:
    return None if isnan(value) else float(value)


def _share_at_means(part: Predictor, product: Predictor) -> float:
    """How much of a product's coefficient belongs to one of its parts, at the others' means."""
    own, all_of = Counter(part.factors), Counter(product.factors)
    if not own <= all_of:
        return 0.0
    return prod(
        comb(power, own[factor]) * _factor_mean(factor) ** (power - own[factor])
        for factor, power in all_of.items()
    )


def _factor_mean(factor: Factor) -> float:
    """Categories count equally, as in Type III sums of squares."""
    variable, level = factor
    return variable.mean - variable.centre if level is None else 1 / len(variable.levels)
