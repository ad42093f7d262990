"""The tests that the sentences rest on: Welch's, or cluster-robust ones for grouped cases."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.compare.samples import Layout, Samples
from regdesk.data.cells import Floats, Rows
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.stats import effect_sizes, rank_tests
from regdesk.stats.effect_sizes import EffectSize
from regdesk.stats.estimates import FTest
from regdesk.stats.means import TTest, clustered_vcov, simultaneous

MOST_GROUPS_PAIRED = 20

Differences = Mapping[tuple[int, int], TTest]
"""By the places of two groups: the first's mean less the second's."""


@dataclass(frozen=True, eq=False)
class Comparison:
    samples: Samples
    level: float
    basis: Basis
    test: TTest | FTest
    """Of the one difference, or of all the groups."""
    means: Sequence[TTest]
    """One for each of the samples' names."""
    differences: Differences
    """Among three groups or more, allowing for their number."""

    @property
    def confidence(self) -> float:
        return 100 * self.level

    def is_clear(self, test: TTest | FTest) -> bool:
        return test.p < 1 - self.level

    def conclusions(self) -> Iterator[Conclusion]:
        samples, test = self.samples, self.test
        if isinstance(test, FTest):
            yield Conclusion(samples.term, self.basis, p=test.p)
        differences = self.differences if isinstance(test, FTest) else {(0, 1): test}
        for (first, second), d in differences.items():
            term = samples.term
            if samples.group:
                term += f": {samples.names[first]} (vs {samples.names[second]})"
            yield Conclusion(term, self.basis, d.estimate, d.se, d.df, d.p, d.low, d.high)


def compared(samples: Samples, level: float, clusters: Rows | None = None) -> Comparison:
    if clusters is not None:
        return _clustered(samples, level, clusters)
    tested = samples.tested
    means = [samples.described.mean(place, level) for place in range(len(samples.names))]
    if not samples.group:
        return Comparison(samples, level, Basis.CLASSICAL, tested.mean(0, level), means, {})
    # Welch's tests need every group's own variance.
    if samples.layout is Layout.TWO_GROUPS:
        if math.isnan((welch := tested.welch(0, 1, level)).p):
            return Comparison(samples, level, Basis.CLASSICAL, student(samples, level), means, {})
        return Comparison(samples, level, Basis.ROBUST, welch, means, {})
    if math.isnan((omnibus := tested.welch_anova()).p):
        pairs = tukey(samples, level)
        return Comparison(samples, level, Basis.CLASSICAL, tested.anova(), means, pairs)
    return Comparison(samples, level, Basis.ROBUST, omnibus, means, games_howell(samples, level))


def _clustered(samples: Samples, level: float, clusters: Rows) -> Comparison:
    tested, counts = samples.tested, samples.cases.counts
    vcov = clustered_vcov(samples.values, samples.codes, counts, clusters)
    each = np.eye(tested.k)

    def tests(values: Floats, contrasts: Floats) -> list[TTest]:
        found = vcov.estimates(values, contrasts)
        parts = (found.values, found.errors, np.broadcast_to(found.df, len(values)))
        return [TTest.of(b, se, df, level) for b, se, df in np.column_stack(parts).tolist()]

    if not samples.group:
        (test,) = tests(tested.means, each)
        means = [_clustered_mean(samples, i, level, clusters) for i in range(len(samples.names))]
        return Comparison(samples, level, Basis.CLUSTERED, test, means, {})
    pairs, means = _pairs(samples), tests(tested.means, each)
    contrasts = np.array([each[first] - each[second] for first, second in pairs])
    differences = tests(contrasts @ tested.offsets, contrasts) if pairs else []
    if samples.layout is Layout.TWO_GROUPS:
        return Comparison(samples, level, Basis.CLUSTERED, differences[0], means, {})
    omnibus = vcov.wald(tested.offsets, each[1:] - each[0])
    adjusted = _adjusted(samples, differences, level)
    return Comparison(samples, level, Basis.CLUSTERED, omnibus, means, adjusted)


def _clustered_mean(samples: Samples, place: int, level: float, clusters: Rows) -> TTest:
    values = samples.measures[place].values[samples.rows]
    vcov = clustered_vcov(values, samples.codes, samples.cases.counts, clusters)
    found = vcov.estimates(samples.described.means[place : place + 1])
    return TTest.of(float(found.values[0]), float(found.errors[0]), float(np.max(found.df)), level)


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
    if samples.layout is Layout.MANY_GROUPS:
        return effect_sizes.eta_squared(samples.tested.anova(), level)
    return effect_sizes.cohens_d(student(samples, level), samples.tested.pooled_sd, level)


def rank_test(samples: Samples) -> rank_tests.RankTest:
    if samples.group:
        return rank_tests.between_groups(samples.values, samples.codes, samples.cases.counts)
    return rank_tests.signed_ranks(samples.values, samples.cases.counts, samples.rounding)
