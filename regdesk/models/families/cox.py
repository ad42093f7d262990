"""Cox's proportional hazards model of the time to an event, with its check and its fixes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import inf

import numpy as np
from numpy.typing import NDArray

from regdesk.claims import Remedy, RemedyKind
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.models.families import fitting
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.families.likelihood import LikelihoodCases, LikelihoodModel
from regdesk.models.families.likelihood_checks import UNDER_SEPARATION, LikelihoodFamily
from regdesk.models.fitted import Fitted, LinearPredictor, Measure
from regdesk.models.frame import ModelFrame
from regdesk.models.inference import EffectKind
from regdesk.models.model import Model, Results
from regdesk.models.problems import Change, Problem
from regdesk.models.refusals import UnusableRole
from regdesk.models.remedies.search import design_effect
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.fit import fit_likelihood
from regdesk.stats.likelihood.newton import Height
from regdesk.stats.likelihood.separation import slopes_along
from regdesk.stats.linear.checks.result import CheckResult, Pattern, Verdict, corrected, judged
from regdesk.stats.missing.variable import IncompleteVariable
from regdesk.stats.qr import inverse_of
from regdesk.stats.sandwich import WorkingModel
from regdesk.stats.survival import residuals
from regdesk.stats.survival.baseline import Baseline
from regdesk.stats.survival.clustered import MANY_GROUPS, clustered_vcov
from regdesk.stats.survival.concordance import concordant_pairs
from regdesk.stats.survival.cox import Hazards, PartialLikelihood
from regdesk.stats.survival.kaplan_meier import score_test
from regdesk.stats.survival.residuals import Proportionality
from regdesk.work import Checkpoint, Refusal, unwatched

HAZARD_RATIO = EffectKind("hazard ratio", "a", "HR")
PROPORTIONAL_HAZARDS = "Proportional hazards"
_NOTABLE_DRIFT, _SEVERE_DRIFT = 0.005, 0.02
"""Chi-square for each event, beyond chance. Between two equal groups, the hazard ratio then
changes 1.6 and 2.7 times over from the first event to the last."""
_FLAT = 1e-10
_SPLITS = 0.5, 0.25
"""The shares of the events after which a split of the time is tried."""


@dataclass(frozen=True, eq=False, kw_only=True)
class CoxModel(LikelihoodModel):
    follow_up: FollowUp
    horizon: float
    """The time by which chances are given."""
    split: float | None
    """The time after which each predictor has another slope."""
    at_zero: Height
    """Of the whole model's likelihood, with every slope at 0."""
    groupings: Sequence[Rows] = ()
    """Those that its errors allow for."""

    kind = "a Cox regression"
    effect = HAZARD_RATIO
    gives_chances = True
    rare = 0.005

    def subject(self, equation: str = "") -> str:
        return f"the hazard of the event {equation}".rstrip()

    def expected_name(self, category: str = "") -> str:
        return f"chance of {self.follow_up.event_name} by {self.follow_up.when(self.horizon)}"

    @property
    def observed(self) -> Floats:
        """Nobody knows whether a censored case had the event by the horizon."""
        return np.full(len(self.frame.rows), np.nan)

    @cached_property
    def hazards(self) -> list[Hazards]:
        return residuals.partial_of(self.finite).hazards(self.finite.theta)

    @cached_property
    def baseline(self) -> Baseline:
        """It follows the coefficients, which imputation may have pooled."""
        likelihood = residuals.partial_of(self.fit)
        theta = inverse_of(likelihood.unwhitening) @ self.coefficients
        each_row = [np.arange(len(self.frame.rows))] if self.frame.spec.rescaled else []
        return Baseline(likelihood, theta, self.horizon, self.groupings or each_row)

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        values, gradient, errors = self.baseline.log_hazards(rows)
        return (LinearPredictor(values, gradient, _chance, self.follow_up.event_name, errors),)

    @property
    def score_test(self) -> FTest:
        """Against no predictors. An earlier block's whitened predictors are the first of all."""
        width = len(self.frame.columns_by_block[-1])
        own = np.flatnonzero(np.arange(len(self.at_zero.gradient)) % width < len(self.columns))
        information = self.at_zero.information[np.ix_(own, own)]
        return score_test(self.at_zero.gradient[own], information, 0.0)

    @cached_property
    def concordance(self) -> float:
        right, pairs = np.sum([concordant_pairs(h.sets, h.eta) for h in self.hazards], axis=0)
        return float(right / pairs) if pairs else np.nan

    @property
    def glance(self) -> Mapping[str, Measure]:
        return {"Concordance": Measure(self.concordance, is_share=True)}

    def diagnostics(self, checkpoint: Checkpoint) -> "CoxCases":
        below, own = self.chances(self._expected[None], self.follow_up.sets.count)
        influence = residuals.influence_of(self.finite, checkpoint)
        return CoxCases(self, self._expected[None], below, own, influence)

    def chances(self, means: Floats, outcome: Floats) -> tuple[Floats, Floats]:
        """A censored case's own outcome is any time after the one at which it was last seen."""
        jump = sum(h.risks * h.sets.at_own_event(h.jumps) for h in self.hazards)
        before = (means[0] - jump).clip(0)
        return -np.expm1(-before), np.exp(-before) - outcome * np.exp(-means[0])

    @property
    def informative_cases(self) -> tuple[float, str]:
        fewest = min(float(hazards.sets.events.sum()) for hazards in self.hazards)
        return fewest, "with the event in one period" if self.split else "with the event"

    @property
    def outcome_cells(self) -> tuple[NDArray[np.int8], Sequence[str]]:
        return self.follow_up.sets.event.astype(np.int8), ["", "ending in the event"]

    @cached_property
    def residuals(self) -> Floats:
        """Martingale residuals."""
        return self.follow_up.sets.event - self._expected

    def working_response(self, checkpoint: Checkpoint) -> tuple[Floats, Floats | None] | None:
        """A martingale residual's variance is the case's chance of an observed event."""
        if self.split or self.separation:
            return None
        (hazards,), design = self.hazards, self.frame.design
        typical = -np.log1p(-min(design.mean(self._expected), 0.999))
        chances = -np.expm1(-typical * np.exp(hazards.eta.clip(-5, 5)))
        return hazards.eta + self.residuals / chances, chances

    def working_model(self) -> WorkingModel | None:
        fit, frequencies = self.finite, self.frame.design.frequencies
        if len(self.frame.rows) <= len(self.parameters):
            return None
        model = WorkingModel.of_scores(fit.theta_root, residuals.score_residuals(fit), frequencies)
        return replace(model, root=fit.likelihood.unwhitening @ model.root)

    def with_clusters(self, groupings: Sequence[Rows], checkpoint: Checkpoint) -> Fitted:
        vcov = clustered_vcov(self.finite, groupings, not self.separation, checkpoint)
        return replace(self, vcov=vcov, groupings=groupings)

    @property
    def cluster_method(self) -> str:
        counts = [int(codes.max()) + 1 for codes in self.groupings]
        if self.separation or min(counts, default=MANY_GROUPS) >= MANY_GROUPS:
            return "Lin and Wei's sandwich"
        return "the jackknife, leaving out each group in turn"

    def stand_ins(self, data: Dataset, rows: Rows) -> Mapping[ColumnId, IncompleteVariable]:
        return self.follow_up.for_imputing(data, rows)

    @cached_property
    def _expected(self) -> Floats:
        return np.asarray(np.sum([hazards.expected for hazards in self.hazards], axis=0))


def _chance(log_hazard: Floats) -> Floats:
    return np.asarray(-np.expm1(-np.exp(np.minimum(log_hazard, 700))))


class CoxCases(LikelihoodCases[CoxModel]):
    """Its `means` are the cumulative hazards."""

    residual_name = "Deviance residual"
    predicted_name = "Relative hazard"

    @property
    def predicted(self) -> Floats:
        """The hazard over that of the average case, in the period where the case ends."""
        first, last = self.fitted.hazards[0], self.fitted.hazards[-1]
        is_late = self.fitted.follow_up.sets.time > (self.fitted.split or inf)
        return np.asarray(np.exp(np.where(is_late, last.eta, first.eta).clip(-700, 700)))

    @cached_property
    def residuals(self) -> Floats:
        return residuals.deviance_residuals(self.fitted.follow_up.sets.count, self.means[0])


@dataclass(frozen=True, eq=False)
class NotProportional(Problem):
    """A hazard ratio changes over time. Each fix is there only if it was tried and holds."""

    variable: ModelVariable
    split: CoxModel | None
    """The model with a slope for each of two periods."""
    remains: bool
    """Whether some change is left within those periods."""
    can_stratify: bool


@dataclass(frozen=True)
class Cox(LikelihoodFamily):
    status: ColumnId
    event: str | None = None
    """Left open, it is the higher value."""
    strata: ColumnId | None = None
    efron: bool = False
    split: float | None = None
    horizon: float | None = None

    def follow_up(self, frame: ModelFrame) -> FollowUp:
        return FollowUp.of(frame, self.status, self.event, self.strata, self.efron)

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> CoxModel:
        follow_up = self.follow_up(frame)
        periods = follow_up.periods(self.split)
        likelihood = PartialLikelihood.over(
            frame.qr, frame.columns_by_block[-1], [*periods.values()]
        )
        horizon = follow_up.horizon(self.horizon)
        at_zero = likelihood.height(likelihood.null_theta(), checkpoint)
        make = partial(
            CoxModel, follow_up=follow_up, horizon=horizon, split=self.split, at_zero=at_zero
        )
        _check_comparable(frame, follow_up, likelihood, at_zero, list(periods))
        with fitting.converging():
            whole = fit_likelihood(likelihood, checkpoint)
            return fitting.by_blocks(make, frame, whole, [], checkpoint, equations=tuple(periods))

    def own_checks(self, model: Model, cases: CoxCases, checkpoint: Checkpoint) -> Results:
        return {PROPORTIONAL_HAZARDS: _proportionality(model, checkpoint)}

    def problems(self, model: Model, results: Results, checkpoint: Checkpoint) -> Iterator[Problem]:
        result, fitted = results[PROPORTIONAL_HAZARDS], cox_of(model.checked)
        if not result.fails or self.split:
            return
        variable = fitted.variables[result.sources[0]]
        splits = (fitted.follow_up.after_share(share) for share in _SPLITS)
        trials = (_tried(model, replace(self, split=at), Change(), checkpoint) for at in splits)
        split, remains = _first_that_holds(trials, checkpoint)
        stratified = None
        if self.strata is None and not variable.is_continuous and len(fitted.variables) > 1:
            column = variable.column.id
            family, change = replace(self, strata=column), Change(removed=(column,))
            stratified = _tried(model, family, change, checkpoint)
        can_stratify = not _first_that_holds([stratified], checkpoint)[1]
        names = variable.own.name, fitted.frame.outcome.name
        yield NotProportional(
            variable,
            cox_of(split.reported) if split else None,
            remains,
            can_stratify,
            shows_in=PROPORTIONAL_HAZARDS,
            explains=frozenset({PROPORTIONAL_HAZARDS}),
            remedies=(Remedy(RemedyKind.INTERACTION, names),),
        )


def cox_of(fitted: Fitted) -> CoxModel:
    assert isinstance(fitted, CoxModel)
    return fitted


def _check_comparable(
    frame: ModelFrame,
    follow_up: FollowUp,
    likelihood: PartialLikelihood,
    at_zero: Height,
    periods: Sequence[str],
) -> None:
    """A slope comes from comparing each case that has the event with the others then at risk."""
    sizes, directions = np.linalg.eigh(at_zero.information)
    if sizes[0] > _FLAT * follow_up.events:
        return
    period, first = divmod(slopes_along(likelihood, directions[:, 0])[-1], len(likelihood.centres))
    name = frame.predictors[frame.columns_by_block[-1][first]].name
    if follow_up.strata and len(periods) == 1:
        raise UnusableRole(
            f"Within each {follow_up.strata.name}, {name} does not vary by itself among the cases "
            "at risk, so it can have no hazard ratio. Take it out of the predictors: the strata "
            "already allow for it.",
            "strata",
        )
    if len(periods) > 1:
        raise UnusableRole(
            f"{name} does not vary by itself among the cases at risk {periods[period]}, so it can "
            "have no hazard ratio there. Take it out, or split the time elsewhere.",
            "split",
        )
    raise Refusal(
        f"{name} does not vary by itself among the cases at risk when the events happen, so it can "
        "have no hazard ratio. Take it out, or merge its rare categories."
    )


def _tried(model: Model, family: Cox, change: Change, checkpoint: Checkpoint) -> Model | None:
    after = replace(model, family=family).tried(change, checkpoint)
    return after if after and not after.fitted.separation else None


def _first_that_holds(
    trials: Iterable[Model | None], checkpoint: Checkpoint
) -> tuple[Model | None, bool]:
    """Return the first that passes the check, or else the first of all; and whether it fails."""
    first = None
    for model in filter(None, trials):
        if not _proportionality(model, checkpoint).fails:
            return model, False
        first = first or model
    return first, True


def proportionality_of(fitted: CoxModel, checkpoint: Checkpoint) -> Proportionality:
    return Proportionality.of(
        fitted.fit, fitted.follow_up.curve, [*fitted.terms.values()], checkpoint
    )


def _proportionality(model: Model, checkpoint: Checkpoint) -> CheckResult:
    """Judge the term that drifts most clearly. Its detail is all the tests, and that term."""
    fitted = cox_of(model.checked)
    if fitted.separation:
        return UNDER_SEPARATION
    found, inflation = proportionality_of(fitted, checkpoint), design_effect(model)
    tests = {term: test for term, test in zip(fitted.terms, found.terms, strict=True) if test.df1}
    if not tests:
        return CheckResult(Verdict.NOT_CHECKED, Pattern.TOO_FEW)
    ps = {
        t: FTest.of_chi_square(test.chi_square / inflation, test.df1).p for t, test in tests.items()
    }
    term = min(tests, key=lambda term: (ps[term], -tests[term].f))
    size = (tests[term].chi_square - tests[term].df1) / fitted.follow_up.events
    p = corrected(ps[term], len(tests))
    verdict = judged(p, size > _NOTABLE_DRIFT, size > _SEVERE_DRIFT, Pattern.NONE)
    sources = tuple(fitted.variables.index(variable) for variable in term.variables)
    return CheckResult(*verdict, size, p, sources=sources, detail=(found, term))
