"""The tests that the sentences rest on: Welch's, or a regression's where cases are not separate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.samples import Arrangement, Samples, samples_of
from regdesk.analyses.modelling.retests import fit_for_claims, with_scores
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.models.families.linear import LeastSquares
from regdesk.models.lone_cases import groups_of_one, without_tests_of
from regdesk.models.margins import Differences, pairs_of, rows_at
from regdesk.models.model import Model
from regdesk.models.terms import Specification
from regdesk.results.conclusions import Basis
from regdesk.stages import Run
from regdesk.stats import effect_sizes, rank_tests
from regdesk.stats.estimates import FTest, t_test
from regdesk.stats.means import GroupMeans, simultaneous
from regdesk.stats.scores import counts_among
from regdesk.work import Checkpoint, Refusal


@dataclass(frozen=True)
class Procedure:
    basis: Basis
    prefix: str
    """Before the statistic in a sentence."""
    pairs: str
    """The name of its comparisons of pairs."""
    caution: str = ""
    """The note on SPSS's tests, only where they do not hold."""


_NEED = "Do not use it: these data need {} errors."
STUDENT = Procedure(Basis.CLASSICAL, "", "Tukey HSD")
WELCH = Procedure(Basis.ROBUST, "Welch's ", "Games-Howell")
CLUSTERED = Procedure(
    Basis.CLUSTERED, "cluster-robust ", "Tukey (clustered)", _NEED.format("clustered")
)
SERIAL = Procedure(Basis.SERIAL, "time-series ", "Tukey (time series)", _NEED.format("time-series"))
WEIGHTED = Procedure(Basis.ROBUST, "robust ", "Tukey (robust)", _NEED.format("robust"))
BY_ROW_ORDER = Procedure(
    Basis.SERIAL,
    "order-adjusted ",
    "Tukey (order-adjusted)",
    "Do not use it if the rows follow something over time.",
)


@dataclass(frozen=True, eq=False)
class Comparison:
    samples: Samples
    level: float
    method: Procedure
    test: Estimate | FTest
    """Of the one difference, or of all the groups."""
    means: Sequence[Estimate]
    """One for each of the samples' names."""
    differences: Differences
    """Among three groups or more, allowing for their number."""
    model: Model | None = None

    @property
    def is_independent(self) -> bool:
        """Whether the cases can be taken as SPSS takes them."""
        return not self.method.caution

    @property
    def is_lagged(self) -> bool:
        """Whether its differences allow for a trend, and so are not those between the means."""
        return bool(self.model and self.model.reported.in_levels)

    @property
    def sizes(self) -> Floats:
        """Survey weights do not count people."""
        if self.model and self.model.reported.frame.spec.rescaled:
            return np.bincount(self.samples.codes).astype(np.float64)
        return self.samples.tested.n

    @property
    def confidence(self) -> float:
        return 100 * self.level

    def is_clear(self, test: Estimate | FTest) -> bool:
        return test.p < 1 - self.level

    @cached_property
    def lone(self) -> set[int]:
        """The groups of one case."""
        return {*np.flatnonzero(groups_of_one(self.samples.codes, self.samples.cases.counts))}

    @cached_property
    def rests_on_one_case(self) -> bool:
        """Whether its test is clear, though the groups of several cases do not clearly differ."""
        if not (self.lone and self.is_clear(self.test)):
            return False
        samples, counts = self.samples, self.samples.cases.counts
        kept = ~np.isin(samples.codes, [*self.lone])
        others, codes = np.unique(samples.codes[kept], return_inverse=True)
        means = GroupMeans.of(samples.values[kept], codes, counts_among(counts, kept))
        return len(others) < 2 or not self.is_clear(means.welch_anova())

    @property
    def stated_test(self) -> Estimate | FTest:
        """The test, unless it rests on one case."""
        if not self.rests_on_one_case:
            return self.test
        test = self.test
        return replace(test, f=nan) if isinstance(test, FTest) else Estimate(test.value)

    @property
    def stated_differences(self) -> Differences:
        return without_tests_of(self.lone, self.differences)

    @property
    def claims(self) -> dict[str, Estimate]:
        samples, test = self.samples, self.stated_test
        whole = {samples.term: Estimate(nan, p=test.p)} if isinstance(test, FTest) else {}
        differences = self.stated_differences if isinstance(test, FTest) else {(0, 1): test}
        if not samples.group:
            return {samples.term: differences[0, 1]}
        return whole | {
            f"{samples.term}: {samples.names[first]} (vs {samples.names[second]})": difference
            for (first, second), difference in differences.items()
        }


def compared(options: Compare, data: Dataset, checkpoint: Checkpoint) -> Comparison:
    samples = samples_of(options, data)
    model = regressed(samples, options, data, checkpoint)
    if model and model.vcov_choice.clusters:
        return _by_model(samples, model, CLUSTERED)
    if model and model.vcov_choice.is_dependent:
        is_in_doubt = model.vcov_choice.study.is_series_in_doubt
        return _by_model(samples, model, BY_ROW_ORDER if is_in_doubt else SERIAL)
    if model and model.vcov_choice.is_by_design:
        return _by_model(samples, model, WEIGHTED)
    return replace(independent(samples, options.level), model=model)


def independent(samples: Samples, level: float) -> Comparison:
    tested = samples.tested
    means = [samples.described.mean(index, level) for index in range(len(samples.names))]
    if not samples.group:
        return Comparison(samples, level, STUDENT, tested.mean(0, level), means, {})
    # Welch's tests need every group's own variance.
    if samples.layout is Arrangement.TWO_GROUPS:
        if math.isnan((welch := tested.welch(0, 1, level)).p):
            return Comparison(samples, level, STUDENT, student(samples, level), means, {})
        return Comparison(samples, level, WELCH, welch, means, {})
    if math.isnan((omnibus := tested.welch_anova()).p):
        return Comparison(samples, level, STUDENT, tested.anova(), means, tukey(samples, level))
    return Comparison(samples, level, WELCH, omnibus, means, games_howell(samples, level))


def _by_model(samples: Samples, model: Model, method: Procedure) -> Comparison:
    fitted, level = model.reported, model.conclusions.level

    def tests(contrasts: Sequence[Floats] | Floats) -> list[Estimate]:
        return fitted.estimates(np.array(contrasts)).each(level) if len(contrasts) else []

    if not samples.group:
        means = [mean_of(measure, model) for measure in samples.measures]
        return Comparison(samples, level, method, tests(np.eye(1))[0], means, {}, model)
    each = mean_contrasts(samples, model)
    means = model.predicting.fitted.estimates(each).each(level)
    differences = tests([each[first] - each[second] for first, second in _pairs(samples)])
    if samples.layout is Arrangement.TWO_GROUPS:
        return Comparison(samples, level, method, differences[0], means, {}, model)
    adjusted = _adjusted(samples, differences, level)
    return Comparison(samples, level, method, fitted.overall, means, adjusted, model)


def student(samples: Samples, level: float) -> Estimate:
    return samples.tested.student(0, 1, level) if samples.group else samples.tested.mean(0, level)


def tukey(samples: Samples, level: float) -> Differences:
    return _adjusted(samples, [samples.tested.student(*p, level) for p in _pairs(samples)], level)


def games_howell(samples: Samples, level: float) -> Differences:
    return _adjusted(samples, [samples.tested.welch(*p, level) for p in _pairs(samples)], level)


def _pairs(samples: Samples) -> list[tuple[int, int]]:
    return pairs_of(samples.tested.k)


def _adjusted(samples: Samples, differences: Sequence[Estimate], level: float) -> Differences:
    adjusted = simultaneous(differences, samples.tested.k, level)
    return dict(zip(_pairs(samples), adjusted, strict=True))


def effect_size(samples: Samples, level: float) -> Estimate:
    """Cohen's d or, for three groups or more, eta-squared."""
    if samples.layout is Arrangement.MANY_GROUPS:
        return effect_sizes.eta_squared(samples.tested.anova(), level)
    return effect_sizes.cohens_d(student(samples, level), samples.tested.pooled_sd, level)


def rank_test(samples: Samples) -> rank_tests.RankTest:
    if samples.group:
        return rank_tests.between_groups(samples.values, samples.codes, samples.cases.counts)
    return rank_tests.signed_ranks(samples.values, samples.cases.counts, samples.rounding)


def regressed(
    samples: Samples, options: Compare, data: Dataset, checkpoint: Checkpoint
) -> Model | None:
    """What is tested, on the groups if there are any. None with too few cases to check."""
    groups = [replace(samples.group, kind=Kind.NOMINAL)] if samples.group else []
    if samples.group and data.weight == samples.group.id:
        return None
    outcome = replace(samples.outcome, id=data.new_id())
    data = with_scores(data, outcome, samples.rows, samples.values)
    for group in groups:
        data = data.with_column(group)
    spec = Specification.of(outcome.id, *(group.id for group in groups))
    spec = replace(spec, needed=tuple(measure.id for measure in samples.measures))
    try:
        errors = options.errors()
        return fit_for_claims(LeastSquares(), spec, data, errors, Run(checkpoint))
    except Refusal:
        return None


def mean_contrasts(samples: Samples, model: Model) -> Floats:
    """For each group, the combination of coefficients that is its mean."""
    (group,) = model.reported.variables
    indices = np.array([group.levels.index(name) for name in samples.names], dtype=np.float64)
    (means,) = model.reported.linear_predictors(rows_at(model.reported, {group: indices}))
    return means.gradient


def mean_of(measure: Column, model: Model) -> Estimate:
    """Of one measure among the same cases, with the model's kind of error."""
    frame = model.reported.frame
    try:
        return model.refit(frame.changed(dependent=measure.id)).direct.estimates[0]
    except Refusal:
        # One of a pair may be the same in every case.
        return t_test(float(measure.values[frame.rows[0]]), 0, np.nan, model.conclusions.level)
