"""Conditional logistic regression: each case is compared only with the others of its set."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from regdesk.data.cells import Floats, Mask, has_fractions
from regdesk.models.families import fitting
from regdesk.models.families.binomial import BinomialModel
from regdesk.models.families.categorical import LogisticModel, with_event
from regdesk.models.families.likelihood import LikelihoodCases, LikelihoodModel
from regdesk.models.families.likelihood_checks import LikelihoodFamily
from regdesk.models.fitted import LinearPredictor, Measure
from regdesk.models.frame import ModelFrame
from regdesk.models.grouping import Clusters
from regdesk.models.margins import rows_at
from regdesk.models.refusals import UnusableRole
from regdesk.stats.likelihood.cases import influence_in
from regdesk.stats.likelihood.conditional import (
    ConditionalLikelihood,
    MatchedSets,
    conditional_working_model,
)
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.response import Binomial
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True, eq=False, kw_only=True)
class ConditionalModel(LikelihoodModel):
    """It knows no set's own level, so it predicts odds ratios and not chances."""

    sets: MatchedSets

    kind = "a conditional logistic regression"
    gives_chances = False

    @property
    def own_groups(self) -> tuple[Clusters, ...]:
        return self.frame.groups

    @property
    def lacks_a_random_slope(self) -> bool:
        """Several events of a set may hang together, as a person's years do. One cannot."""
        return bool(self.sets.rarer.max() > 1)

    def expected_name(self, category: str = "") -> str:
        return "odds ratio against an average case"

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        gradient = rows - self._average_case
        return (LinearPredictor(gradient @ self.coefficients, gradient, _ratio),)

    @property
    def observed(self) -> Floats:
        return np.full(len(self.frame.rows), np.nan)

    def is_remote(self, rows: Floats) -> Mask:
        return np.zeros(len(rows), dtype=bool)

    @property
    def glance(self) -> Mapping[str, Measure]:
        return {"McFadden R²": Measure(self.pseudo_r_squared[2], is_share=True)}

    @cached_property
    def fitted_chances(self) -> Floats:
        """Each case's chance of the event, given how many its set has."""
        likelihood = self.finite.likelihood
        assert isinstance(likelihood, ConditionalLikelihood)
        return likelihood.at(self.finite.theta).chances

    def diagnostics(self, checkpoint: Checkpoint) -> LikelihoodCases[Any]:
        means, influence = self.fitted_chances[None], influence_in(self._row_model, checkpoint)
        return ConditionalCases(self, means, *self.chances(means, self.sets.outcome), influence)

    @property
    def informative_cases(self) -> tuple[float, str]:
        return float(self.sets.weights @ self.sets.rarer), "with a set's rarer outcome"

    @property
    def residuals(self) -> Floats:
        return self._row_model.residuals

    def working_model(self) -> WorkingModel | None:
        return self._row_model

    def working_response(self, checkpoint: Checkpoint) -> tuple[Floats, Floats | None] | None:
        if self.separation:
            return None
        chances, columns = self.fitted_chances, self.frame.design.unabsorbed.columns
        eta = sum(b * columns[j] for b, j in zip(self.coefficients, self.columns, strict=True))
        variances = np.maximum(chances * (1 - chances), 1e-6)
        return eta + (self.sets.outcome - chances) / variances, variances * self.frame.trials

    @cached_property
    def _average_case(self) -> Floats:
        """Its row of the design. If some pair of categories has no case, the mean row stands in."""
        design = self.frame.design.unabsorbed
        mean_row = np.array([design.mean(design.columns[j]) for j in self.columns])
        return mean_row if np.isnan(row := rows_at(self, {})).any() else row

    @cached_property
    def _row_model(self) -> WorkingModel:
        return conditional_working_model(self.finite, self.fitted_chances)


def _ratio(log_ratio: Floats) -> Floats:
    return np.exp(np.minimum(log_ratio, 700))


class ConditionalCases(LikelihoodCases[ConditionalModel]):
    predicted_name = "Chance within its set"


@dataclass(frozen=True, eq=False, kw_only=True)
class MatchedModel(ConditionalModel, LogisticModel):
    """Of an outcome with two values."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MatchedBinomialModel(ConditionalModel, BinomialModel):
    """Of successes out of trials."""


@dataclass(frozen=True)
class ConditionalLogit(LikelihoodFamily):
    event: str | None = None

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> ConditionalModel:
        plain = fitting.likelihood_of(frame, Binomial())
        make: Callable[..., ConditionalModel] = MatchedBinomialModel
        outcome = plain.design.outcome
        if frame.spec.trials is None:
            categories = with_event(frame, self.event)
            make = partial(MatchedModel, categories=categories)
            outcome = 1.0 * (outcome == frame.outcome.levels.index(categories[1]))
        sets = _matched_sets(frame, outcome)
        plain = replace(plain, design=replace(plain.design, outcome=outcome))
        with fitting.converging():
            whole = fit_likelihood(ConditionalLikelihood.within(plain, sets), checkpoint)
            return fitting.by_blocks(partial(make, sets=sets), frame, whole, [], checkpoint)


def _matched_sets(frame: ModelFrame, outcome: Floats) -> MatchedSets:
    """A weight that is the same throughout each set counts sets. Any other counts cases."""
    trials, frequencies, absorbed = frame.trials, frame.design.frequencies, frame.design.absorbed
    assert absorbed is not None
    sets = Clusters(frame.groups[0].column, absorbed.groupings[0])
    if frequencies is None:
        return MatchedSets(sets.codes, outcome, trials, np.ones(sets.count))
    if sets.share(frequencies):
        return MatchedSets(sets.codes, outcome, trials, frequencies[sets.examples])
    if frame.spec.rescaled or has_fractions(frequencies):
        assert frame.frequency is not None
        raise UnusableRole(
            f"{frame.frequency.name} differs within the same {sets.column.name}, and matched sets "
            "can only be weighted whole. If it counts identical cases, say so under Data ▸ Study "
            "design.",
            "within",
        )
    return MatchedSets(sets.codes, outcome, trials * frequencies, np.ones(sets.count))
