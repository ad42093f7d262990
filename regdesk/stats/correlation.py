"""Pearson's, Spearman's and Kendall's correlations, with their tests and intervals.

A missing value is NaN, and each pair of variables uses the cases that have both.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from regdesk.stats.design import Floats
from regdesk.stats.distributions import normal_quantile, normal_two_sided, t_two_sided
from regdesk.stats.scores import Places, places_of, ranks_of, standardize, varies
from regdesk.work import Checkpoint

Pair = tuple[int, int]

_BLOCK = 16_384


@dataclass(frozen=True)
class Coefficient:
    """What the cases cannot give is NaN."""

    r: float
    n: int
    p: float = math.nan
    """Two-sided."""
    z_error: float = math.nan
    """The standard error of Fisher's z."""

    def interval(self, level: float) -> tuple[float, float]:
        if math.isnan(self.z_error) or not abs(self.r) < 1:
            return math.nan, math.nan
        z, reach = math.atanh(self.r), normal_quantile((1 + level) / 2) * self.z_error
        return math.tanh(z - reach), math.tanh(z + reach)


def tested(r: float, n: int, controls: int = 0, z_variance: float = 1.0) -> Coefficient:
    """A correlation with its t test, after `controls` columns were held constant."""
    df = n - 2 - controls
    if math.isnan(r) or df < 1:
        return Coefficient(r, n)
    p = float(t_two_sided(r * math.sqrt(df / ((1 - r) * (1 + r))), df)) if abs(r) < 1 else 0.0
    return Coefficient(r, n, p, math.sqrt(z_variance / (df - 1)) if df > 1 else math.nan)


def cosine(a: Floats, b: Floats) -> float:
    """The correlation of two centred columns; NaN if either is all zero."""
    lengths = math.sqrt(float(a @ a) * float(b @ b))
    return _bounded(float(a @ b) / lengths) if lengths else math.nan


def pearson_r(x: Floats, y: Floats) -> float:
    """Of two columns without gaps."""
    return cosine(standardize(x).z, standardize(y).z) if len(x) else math.nan


def pearson(columns: Sequence[Floats], checkpoint: Checkpoint) -> dict[Pair, Coefficient]:
    n, sums, squares, products = _pairwise_sums(columns, checkpoint)
    spread = squares - sums**2 / np.maximum(n, 1)
    found = {}
    for i, j in combinations(range(len(columns)), 2):
        if spread[i, j] > 0.01 * squares[i, j] and spread[j, i] > 0.01 * squares[j, i]:
            shared = products[i, j] - sums[i, j] * sums[j, i] / n[i, j]
            r = _bounded(float(shared) / math.sqrt(spread[i, j] * spread[j, i]))
        else:
            # The pair's cases lie far from a column's own mean, so the sums have lost digits.
            checkpoint(1.0)
            both = ~(np.isnan(columns[i]) | np.isnan(columns[j]))
            r = pearson_r(columns[i][both], columns[j][both])
        found[i, j] = tested(r, int(n[i, j]))
    return found


SPEARMAN_Z_VARIANCE = 1.06
"""Fieller, Hartley and Pearson's figure, as is Kendall's 0.437 below."""


def spearman(columns: Sequence[Floats], checkpoint: Checkpoint) -> dict[Pair, Coefficient]:
    @cache
    def whole(column: int) -> Floats:
        return _centred_ranks(places[column])

    found, places = {}, _places(columns, checkpoint)
    for pair, x, y in _complete_pairs(columns, places, checkpoint):
        n = len(x)
        # A pair that has lost cases must be ranked afresh.
        ranks = map(whole, pair) if n == len(columns[0]) else map(_centred_ranks, (x, y))
        r = cosine(*ranks)
        found[pair] = tested(r, n, z_variance=SPEARMAN_Z_VARIANCE)
        if abs(r) == 1 and n > 2:
            # The t test would give 0, though three cases fall in order one time in three.
            orders = gammaln(np.bincount(x) + 1).sum() - gammaln(n + 1)
            found[pair] = Coefficient(r, n, min(2 * math.exp(orders), 1.0))
    return found


def kendall(columns: Sequence[Floats], checkpoint: Checkpoint) -> dict[Pair, Coefficient]:
    pairs = _complete_pairs(columns, _places(columns, checkpoint), checkpoint)
    return {pair: _tau_b(x, y) for pair, x, y in pairs}


def _bounded(r: float) -> float:
    """Rounding must neither carry r past 1 nor make a perfect line look imperfect."""
    return math.copysign(1.0, r) if abs(r) > 1 - 1e-15 else r


def _pairwise_sums(columns: Sequence[Floats], checkpoint: Checkpoint) -> Floats:
    """Counts, sums, sums of squares and of products: [i, j] is column i's where j has a value."""
    scales = []
    for column in columns:
        checkpoint(0.0)
        present = column[~np.isnan(column)]
        scores = standardize(present) if varies(present) else None
        scales.append((scores.mean, scores.sd) if scores else (0.0, math.inf))
    means, sds = np.array(scales).T[:, :, None]
    totals = np.zeros((4, len(columns), len(columns)))
    for start in range(0, len(columns[0]), _BLOCK):
        checkpoint(start / len(columns[0]))
        z = (np.stack([column[start : start + _BLOCK] for column in columns]) - means) / sds
        gaps = np.isnan(z)
        z[gaps] = 0
        has = (~gaps).astype(np.float64)
        totals += (has @ has.T, z @ has.T, (z * z) @ has.T, z @ z.T)
    return totals


def _centred_ranks(places: Places) -> Floats:
    return ranks_of(places) - (len(places) + 1) / 2


def _places(columns: Sequence[Floats], checkpoint: Checkpoint) -> list[Places]:
    """Each column is sorted once, however many pairs it is in."""
    places = []
    for column in columns:
        checkpoint(0.0)
        places.append(places_of(column))
    return places


def _complete_pairs(
    columns: Sequence[Floats], places: Sequence[Places], checkpoint: Checkpoint
) -> Iterator[tuple[Pair, Places, Places]]:
    present = [~np.isnan(column) for column in columns]
    pairs = list(combinations(range(len(columns)), 2))
    for done, (i, j) in enumerate(pairs):
        checkpoint(done / len(pairs))
        both = present[i] & present[j]
        kept = slice(None) if both.all() else both
        yield (i, j), places[i][kept], places[j][kept]


def _tau_b(x: Places, y: Places) -> Coefficient:
    n = len(x)
    x_ties, y_ties = np.bincount(x).astype(np.float64), np.bincount(y).astype(np.float64)
    pairs, tied_x, tied_y = n * (n - 1) / 2, _pairs_within(x_ties), _pairs_within(y_ties)
    if pairs in (tied_x, tied_y):
        return Coefficient(math.nan, n)
    if len(y_ties) > len(x_ties):
        x, y = y, x
    bits = int(y.max()).bit_length()
    keys = np.sort(x.astype(np.int64) << bits | y)
    tied_both = _pairs_within(np.diff(_run_starts(keys), append=n).astype(np.float64))
    discordant = _inversions((keys & (1 << bits) - 1).astype(np.int32), bits)
    score = pairs - tied_x - tied_y + tied_both - 2 * discordant
    tau = _bounded(score / math.sqrt((pairs - tied_x) * (pairs - tied_y)))
    if n < 3:
        return Coefficient(tau, n)
    p = float(normal_two_sided(score / math.sqrt(_score_variance(n, x_ties, y_ties))))
    return Coefficient(tau, n, p, math.sqrt(0.437 / (n - 4)) if n > 4 else math.nan)


def _pairs_within(sizes: Floats) -> float:
    return float(sizes @ (sizes - 1)) / 2


def _run_starts(values: NDArray[np.integer]) -> Places:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))


def _inversions(values: NDArray[np.int32], bits: int) -> int:
    """How many pairs are out of order, counted one binary digit at a time from the highest.

    A pair is out of order at the first digit where it differs, if the 1 comes before the 0.
    Moving the zeros ahead of the ones keeps values with the same higher digits in one run.
    """
    total = 0
    for bit in reversed(range(bits)):
        starts = _run_starts(values >> (bit + 1))
        is_one = (values & (1 << bit)) != 0
        zeros, ones = np.flatnonzero(~is_one), np.flatnonzero(is_one)
        # The k-th zero has as many ones before it as its position less k.
        total += int(zeros.sum()) - len(zeros) * (len(zeros) - 1) // 2
        zeros_before = np.searchsorted(zeros, starts)
        total -= int(np.diff(zeros_before, append=len(zeros)) @ (starts - zeros_before))
        values = values[np.concatenate([zeros, ones])]
    return total


def _score_variance(n: int, x_ties: Floats, y_ties: Floats) -> float:
    """Of concordant less discordant pairs, when the variables are unrelated."""

    def untied(ties: Floats) -> tuple[float, float]:
        # Counting what is not tied avoids subtracting huge, nearly equal numbers.
        pairs = float(ties @ (n - ties))
        return pairs, float(ties @ ((n - ties) * (n + ties - 3)))

    (x_pairs, x_triples), (y_pairs, y_triples) = untied(x_ties), untied(y_ties)
    return (x_triples * y_triples / (9 * (n - 2)) + x_pairs * y_pairs / 2) / (n * (n - 1))
