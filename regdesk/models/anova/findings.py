"""What an experiment shows: each effect's test, and the comparisons that follow up those found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.models.anova.errors import Errors
from regdesk.models.anova.experiment import (
    Cell,
    Effect,
    Experiment,
    Factor,
    Weights,
    cells_of,
    picking,
)
from regdesk.models.anova.fit import Anova
from regdesk.models.lone_cases import without_tests_of
from regdesk.models.margins import Differences, bonferroni, pair_weights, pairs_of
from regdesk.models.sensitivity import WHOLE_MODEL
from regdesk.stats.estimates import Estimates, FTest


@dataclass(frozen=True, eq=False)
class SimpleEffect:
    """One factor at some levels of others. At none, it is the main effect."""

    factor: Factor
    at: Cell
    test: FTest
    means: list[Estimate]
    differences: Differences
    """Allowing for their number, by Bonferroni's rule."""

    @property
    def where(self) -> str:
        return ", ".join(f"{f.name}: {f.levels[level]}" for f, level in self.at.items())


@dataclass(frozen=True, eq=False)
class Findings:
    anova: Anova
    errors: Errors
    level: float
    marked: tuple[Effect, ...] = ()
    """The user's own questions, each of which is tested alone."""
    is_for_tables: bool = False
    """SPSS's tables test a group of one case like any other. The sentences do not."""

    @property
    def experiment(self) -> Experiment:
        return self.anova.experiment

    def test(self, effect: Effect) -> FTest:
        return self.errors.test(self.experiment.hypothesis_of(effect))

    @cached_property
    def tests(self) -> dict[Effect, FTest]:
        """An effect that rests on one case has none."""
        tests = {effect: self.test(effect) for effect in self.experiment.effects}
        return tests | {effect: replace(tests[effect], f=nan) for effect in self.on_one_case}

    @cached_property
    def on_one_case(self) -> list[Effect]:
        """The effects that are clear, and would not be without the groups of one case."""
        effects = self.experiment.effects if self.experiment.lone else ()
        return [e for e in effects if self.is_clear(self.test(e)) and not self._holds_in_others(e)]

    def _holds_in_others(self, effect: Effect) -> bool:
        weights = {factor: factor.trends for factor in effect.factors}
        for factor, lone in self.experiment.lone.items():
            others = np.delete(np.eye(len(factor)), [*lone], axis=0)
            if len(others) < (2 if factor in weights else 1):
                return False
            is_compared = factor in weights
            weights[factor] = np.diff(others, axis=0) if is_compared else others.mean(axis=0)[None]
        return self.is_clear(self.errors.test(self.experiment.hypothesis(weights)))

    @cached_property
    def slopes(self) -> dict[Effect, FTest]:
        """The covariates' tests, which are no part of the experiment's question."""
        return {e: self.test(e) for e in self.experiment.between_effects if e.covariate}

    def is_clear(self, test: Estimate | FTest) -> bool:
        return test.p < 1 - self.level

    @cached_property
    def overall_p(self) -> float:
        """That there is no effect at all, from all the tests by Simes's (1986) rule."""
        ps = np.sort([test.p for test in self.tests.values() if np.isfinite(test.p)])
        return float(np.min(ps * len(ps) / np.arange(1, len(ps) + 1), initial=1))

    def finds(self, effect: Effect) -> bool:
        is_protected = effect in self.marked or self.overall_p < 1 - self.level
        return is_protected and self.is_clear(self.tests[effect])

    @cached_property
    def leading(self) -> list[Effect]:
        """The effects that are found and are no part of a larger one, from the highest order."""
        found = [effect for effect in self.tests if self.finds(effect)]
        whole = (effect for effect in found if not any(map(effect.is_part_of, found)))
        return sorted(whole, key=lambda effect: -len(effect.factors))

    def contrasts(self, weights: Weights) -> list[Estimate]:
        """Return the estimate for each row of weights. One of a group of one case has no test."""
        experiment = self.experiment
        found = self.errors.estimates(experiment.hypothesis(weights)).each(self.level)
        for factor in experiment.lone.keys() & weights.keys():
            of_lone = weights[factor] * np.isin(range(len(factor)), [*experiment.lone[factor]])
            cells = experiment.hypothesis({**weights, factor: of_lone}).between
            for row in np.flatnonzero(cells.any(axis=1)):
                found[row] = Estimate(found[row].value)
        return found

    def means(self, factors: Sequence[Factor]) -> list[Estimate]:
        """Return the marginal means of `cells_of` some factors, given in the experiment's order."""
        weights = {factor: np.eye(len(factor)) for factor in factors}
        return self.errors.estimates(self.experiment.hypothesis(weights)).each(self.level)

    def simple_effect(self, factor: Factor, at: Cell) -> SimpleEffect:
        experiment, errors, count = self.experiment, self.errors, len(factor)

        def estimates(weights: Floats) -> Estimates:
            return errors.estimates(experiment.hypothesis({factor: weights, **picking(at)}))

        means, pairs = estimates(np.eye(count)), pairs_of(count)
        tests = bonferroni(estimates(pair_weights(count)), self.level) if pairs else []
        differences = dict(zip(pairs, tests, strict=True))
        test = errors.test(experiment.hypothesis_of(experiment.main_effect(factor), at))
        lone = {} if self.is_for_tables else experiment.lone
        if any(level in lone.get(other, ()) for other, level in at.items()):
            test = replace(test, f=nan)
            differences = without_tests_of({*range(count)}, differences)
        differences = without_tests_of(lone.get(factor, set()), differences)
        return SimpleEffect(factor, at, test, means.each(self.level), differences)

    @cached_property
    def follow_ups(self) -> dict[Effect, list[SimpleEffect]]:
        """For each leading effect, its first factor at each combination of its others."""
        found = {}
        for effect in self.leading:
            focal, *others = effect.factors
            found[effect] = [self.simple_effect(focal, at) for at in cells_of(others)]
        return found

    @cached_property
    def claims(self) -> dict[str, Estimate]:
        """Each effect's test. Only one with a single df has a value, and so a direction."""
        found = {}
        for effect, test in self.tests.items():
            value = nan
            if all(len(factor) == 2 for factor in effect.factors):
                hypothesis = self.experiment.hypothesis(
                    dict.fromkeys(effect.factors, pair_weights(2))
                )
                value = float(self.errors.estimates(hypothesis).values[0])
            found[effect.name] = Estimate(value, df=test.df2, p=test.p)
        if len(found) > 1:
            found[WHOLE_MODEL] = Estimate(nan, p=self.overall_p)
        return found
