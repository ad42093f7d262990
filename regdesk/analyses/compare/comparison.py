"""The tests that the sentences rest on: Welch's, unless the cases are not independent."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.regressed import mean_contrasts, mean_of, regressed
from regdesk.analyses.compare.samples import Arrangement, Samples, samples_of
from regdesk.analyses.models.conclusions import claimed
from regdesk.analyses.models.model import Model
from regdesk.data.cells import Floats
from regdesk.data.dataset import Dataset
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.stats import effect_sizes, rank_tests
from regdesk.stats.effect_sizes import EffectSize
from regdesk.stats.estimates import FTest
from regdesk.stats.means import TTest, simultaneous
from regdesk.work import Checkpoint

MOST_GROUPS_PAIRED = 20

Differences = Mapping[tuple[int, int], TTest]
"""By the places of two groups: the first's mean less the second's."""


@dataclass(frozen=True)
class Procedure:
    basis: Basis
    prefix: str
    """Before the statistic in a sentence."""
    pairs: str
    """The name of its comparisons of pairs."""
    errors: str = ""
    """Only where SPSS's tests do not hold."""


STUDENT = Procedure(Basis.CLASSICAL, "", "Tukey HSD")
WELCH = Procedure(Basis.ROBUST, "Welch's ", "Games-Howell")
CLUSTERED = Procedure(Basis.CLUSTERED, "cluster-robust ", "Tukey (clustered)", "clustered errors")
SERIAL = Procedure(Basis.SERIAL, "Newey-West ", "Tukey (Newey-West)", "Newey-West errors")
WEIGHTED = Procedure(Basis.ROBUST, "robust ", "Tukey (robust)", "robust errors")


@dataclass(frozen=True, eq=False)
class Comparison:
    samples: Samples
    level: float
    method: Procedure
    test: TTest | FTest
    """Of the one difference, or of all the groups."""
    means: Sequence[TTest]
    """One for each of the samples' names."""
    differences: Differences
    """Among three groups or more, allowing for their number."""
    model: Model | None = None

    @property
    def is_independent(self) -> bool:
        """Whether the cases can be taken as SPSS takes them."""
        return not self.method.errors

    @property
    def sizes(self) -> Floats:
        """Survey weights do not count people."""
        if self.model and self.model.trusted.frame.spec.rescaled:
            return np.bincount(self.samples.codes).astype(np.float64)
        return self.samples.tested.n

    @property
    def confidence(self) -> float:
        return 100 * self.level

    def is_clear(self, test: TTest | FTest) -> bool:
        return test.p < 1 - self.level

    def conclusions(self) -> Iterator[Conclusion]:
        samples, test = self.samples, self.test
        if isinstance(test, FTest):
            yield Conclusion(samples.term, self.method.basis, p=claimed(test.p))
        differences = self.differences if isinstance(test, FTest) else {(0, 1): test}
        for (first, second), d in differences.items():
            term = samples.term
            if samples.group:
                term += f": {samples.names[first]} (vs {samples.names[second]})"
            yield Conclusion(term, self.method.basis, *d.figures)


def compared(options: Compare, data: Dataset, checkpoint: Checkpoint) -> Comparison:
    samples = samples_of(options, data)
    model = regressed(samples, options, data, checkpoint)
    if model and model.trusted.basis in (Basis.CLUSTERED, Basis.SERIAL):
        return _by_model(samples, model, CLUSTERED if model.grounds.cluster else SERIAL)
    if model and model.trusted.frame.spec.rescaled:
        return _by_model(samples, model, WEIGHTED)
    return replace(independent(samples, options.level), model=model)


def independent(samples: Samples, level: float) -> Comparison:
    tested = samples.tested
    means = [samples.described.mean(place, level) for place in range(len(samples.names))]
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
    fitted, level = model.trusted, model.conclusions.level

    def tests(contrasts: Sequence[Floats] | Floats) -> list[TTest]:
        return TTest.each_of(fitted.estimates(np.array(contrasts)), level) if len(contrasts) else []

    if not samples.group:
        means = [mean_of(measure, model) for measure in samples.measures]
        return Comparison(samples, level, method, tests(np.eye(1))[0], means, {}, model)
    each = mean_contrasts(samples, model)
    differences = tests([each[first] - each[second] for first, second in _pairs(samples)])
    if samples.layout is Arrangement.TWO_GROUPS:
        return Comparison(samples, level, method, differences[0], tests(each), {}, model)
    adjusted = _adjusted(samples, differences, level)
    return Comparison(samples, level, method, fitted.overall, tests(each), adjusted, model)


def student(samples: Samples, level: float) -> TTest:
    return samples.tested.student(0, 1, level) if samples.group else samples.tested.mean(0, level)


def tukey(samples: Samples, level: float) -> Differences:
    return _adjusted(samples, [samples.tested.student(*p, level) for p in _pairs(samples)], level)


def games_howell(samples: Samples, level: float) -> Differences:
    return _adjusted(samples, [samples.tested.welch(*p, level) for p in _pairs(samples)], level)


def _pairs(samples: Samples) -> list[tuple[int, int]]:
    return samples.tested.pairs if samples.tested.k <= MOST_GROUPS_PAIRED else []


def _adjusted(samples: Samples, differences: Sequence[TTest], level: float) -> Differences:
    adjusted = simultaneous(differences, samples.tested.k, level)
    return dict(zip(_pairs(samples), adjusted, strict=True))


def effect_size(samples: Samples, level: float) -> EffectSize:
    """Cohen's d or, for three groups or more, eta-squared."""
    if samples.layout is Arrangement.MANY_GROUPS:
        return effect_sizes.eta_squared(samples.tested.anova(), level)
    return effect_sizes.cohens_d(student(samples, level), samples.tested.pooled_sd, level)


def rank_test(samples: Samples) -> rank_tests.RankTest:
    if samples.group:
        return rank_tests.between_groups(samples.values, samples.codes, samples.cases.counts)
    return rank_tests.signed_ranks(samples.values, samples.cases.counts, samples.rounding)
