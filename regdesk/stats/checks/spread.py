"""Do the residuals spread equally widely along each predictor and the predicted values?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.checks.finding import Finding, Pattern, Verdict, corrected, judged
from regdesk.stats.checks.subject import Subject
from regdesk.stats.design import Floats
from regdesk.stats.distributions import f_upper

NOTABLE, SEVERE = 2.0, 4.0
"""Ratios of the largest variance to the smallest."""
STRIPS = 5
_REACH = 2.0
"""Standard scores are capped here, so that one far case of a skewed predictor cannot decide."""


@dataclass(frozen=True, eq=False)
class _Trend:
    source: int | None
    values: Floats
    pattern: Pattern
    share: float
    df: int = 1


def constant_variance(subject: Subject) -> Finding:
    """Glejser's test along numbers and Levene's across groups; its size is a variance ratio."""
    sizes = np.abs(subject.residuals)
    sizes -= subject.mean(sizes)
    total = subject.mean(sizes**2) * subject.n
    trends = []
    if total > 1e-12 * subject.n:
        sizes *= subject.counts / total**0.5
        trends = [*_along_numbers(subject, sizes), *_across_groups(subject, sizes)]
    if not trends:
        return Finding(Verdict.OK, Pattern.CANNOT_FAIL)
    shares = np.minimum([trend.share for trend in trends], 1 - 1e-15)
    df1 = np.array([trend.df for trend in trends])
    # Residuals are not quite independent: the fit has used up some of their freedom.
    df2 = np.maximum(subject.fit.df - df1, 1)
    ps = f_upper(shares / (1 - shares) * df2 / df1, df1, df2)
    best = trends[np.lexsort((-shares, ps))[0]]
    grouped = best.source is not None and subject.sources[best.source].is_category
    groups = best.values.astype(np.intp) if grouped else strips_of(best.values, subject)
    ratio, _ = variance_ratio(subject.residuals, groups, subject.counts, about_zero=True)
    p = corrected(ps.min(), len(trends))
    verdict, pattern = judged(p, ratio >= NOTABLE, ratio >= SEVERE, best.pattern)
    sources = () if best.source is None else (best.source,)
    return Finding(verdict, pattern, ratio, p, sources=sources)


def strips_of(values: Floats, subject: Subject) -> NDArray[np.intp]:
    """Each row's strip: fifths of the cases, as nearly as ties allow."""
    shares = np.arange(1, STRIPS) / STRIPS
    if subject.n == len(values) and subject.fit.design.frequencies is None:
        # Numpy sorts a million numbers faster than it finds four quantiles of them.
        edges = np.sort(values)[np.ceil(shares * len(values) - 1e-9).astype(int) - 1]
    else:
        edges = np.quantile(values, shares, method="inverted_cdf", weights=subject.counts)
    # Predicted values that should tie differ by rounding.
    slack = 1e-10 * (values.max() - values.min())
    strips = np.zeros(len(values), dtype=np.int8)
    for edge in edges:
        strips += values > edge + slack
    if not strips.any():
        strips += values >= edges[0] - slack
    return strips.astype(np.intp)


def variance_ratio(
    residuals: Floats, groups: NDArray[np.intp], counts: Floats, about_zero: bool = False
) -> tuple[float, Floats]:
    """The largest variance over the smallest, and the sizes of the groups that were compared."""
    sizes = np.bincount(groups, counts).astype(np.float64)
    # A variance from a handful of cases is noise, where other groups have hundreds.
    kept = sizes >= max(2, min(10, sizes.sum() / np.count_nonzero(sizes) / 3))
    if np.count_nonzero(kept) < 2:
        kept = sizes >= 2
    sizes, weighted = sizes[kept], residuals * counts
    squares = np.bincount(groups, weighted * residuals)[kept]
    if about_zero:
        variances = squares / sizes
    else:
        variances = (squares - np.bincount(groups, weighted)[kept] ** 2 / sizes) / (sizes - 1)
    if len(variances) < 2 or not variances.max() > 0:
        return np.nan, sizes
    least = variances.min()
    return float(variances.max() / least) if least > 1e-12 * variances.max() else np.inf, sizes


def _along_numbers(subject: Subject, sizes: Floats) -> Iterator[_Trend]:
    """The sizes of the residuals against each number (a funnel) and its square (a bow tie)."""
    numbers, counts = subject.numbers, subject.counts
    count, plain = len(numbers), bool((counts == 1).all())
    sums, pulls, squares = np.zeros((3, 2 * count))
    for span in subject.fit.design.spans(subject.progress) if numbers else ():
        shapes = np.empty((2 * count, span.stop - span.start))
        scores = subject.scores(span, shapes[:count])
        np.square(scores.clip(-_REACH, _REACH, out=scores), out=shapes[count:])
        sums += shapes @ counts[span]
        pulls += shapes @ sizes[span]
        squares += np.vecdot(shapes, shapes if plain else shapes * counts[span])
    spreads = squares - sums**2 / subject.n
    varies = spreads > 1e-9 * squares
    shares = np.divide(pulls**2, spreads, out=np.zeros(2 * count), where=varies)
    for j, number in enumerate(numbers):
        if varies[j]:
            pattern = Pattern.WIDENS if pulls[j] > 0 else Pattern.NARROWS
            yield _Trend(number.source, number.values, pattern, shares[j])
        # With two values, the square says just what the number does.
        if varies[count + j] and not np.isclose(shares[count + j], shares[j], rtol=1e-7, atol=0):
            yield _Trend(number.source, number.values, Pattern.UNEVEN, shares[count + j])


def _across_groups(subject: Subject, sizes: Floats) -> Iterator[_Trend]:
    for j, source in enumerate(subject.sources):
        if not source.is_category:
            continue
        subject.progress(0)
        codes = source.values.astype(np.intp)
        members, pulls = np.bincount(codes, subject.counts), np.bincount(codes, sizes)
        # Two cases lie equally far from their own mean, so their sizes are not two observations.
        kept = members >= 3
        if np.count_nonzero(kept) > 1:
            members, pulls = members[kept], pulls[kept]
            share = (pulls**2 / members).sum() - pulls.sum() ** 2 / members.sum()
            yield _Trend(j, source.values, Pattern.UNEVEN, max(share, 0), len(members) - 1)
