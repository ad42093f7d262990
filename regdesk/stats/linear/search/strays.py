"""Cases that do not belong with the rest, singly or in a group whose members mask one another.

Candidate groups come from a resistant fit, and from deleting the most influential case in turn.
Each is tested by the F of giving its members a parameter each, corrected for every group of its
size that could have been picked. Bonferroni's correction may share out the chance of a false alarm
in any way that ignores the outcome: here equally, and again by leverage, where strays do most harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import log

import numpy as np
from scipy import linalg, special

from regdesk.stats.design import Design, Floats
from regdesk.stats.distributions import f_upper
from regdesk.stats.linear.checks.normality import FEWEST, skewness_z
from regdesk.stats.linear.checks.subject import Source
from regdesk.stats.linear.checks.unusual import NOTABLE_PULL, largest
from regdesk.stats.linear.search.candidate import Candidate, Places, log_f_upper, p_of_gain
from regdesk.stats.linear.search.resistant import trimmed_residuals

ALONE, TOGETHER = 0.012, 0.05
"""The corrected p that one case needs, and a group. The correction is the harsher for groups."""
HANDFUL = 3
GAP = 1.5
"""More than a handful are strays only if all lie this many times as far out as any other case."""
NOTABLE_SHARE = 0.05
"""Of the residual sum of squares."""
_GAP_IN_A_TAIL = 1.8
_SUSPECT = 2.5
_FEWEST_DF = 4


@dataclass(frozen=True, eq=False)
class Strays:
    places: Places = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """The most extreme first."""
    surprise: float = 0.0
    """Minus the log of the corrected p: about what allowing for them adds to the log likelihood."""

    @property
    def beyond_chance(self) -> bool:
        return self.surprise > -log(ALONE if len(self.places) == 1 else TOGETHER)


def likeliest_strays(model: Candidate) -> Strays:
    """The group that chance explains least well. It may be no more than a long tail."""
    if _most(model) < 1:
        return Strays()
    masked = _best_group(model, _by_resistant_fit(model))
    pulling = _best_group(model, _by_influence(model))
    # Where two groups are at odds with each other, the resistant fit says which of them strays.
    at_odds = masked.beyond_chance and not np.isin(masked.places, pulling.places).any()
    return masked if at_odds or masked.surprise >= pulling.surprise else pulling


def set_apart(model: Candidate, strays: Strays) -> Places:
    """Those that are beyond chance, and are not just the tip of a long tail or of a slow wave."""
    if not strays.beyond_chance:
        return Strays().places
    distances = _distances(model, strays.places)
    places = strays.places[np.argsort(-np.abs(distances[strays.places]), kind="stable")]
    rest = np.delete(distances, places) * np.sign(distances[places[0]])
    in_a_run = np.count_nonzero(np.diff(np.sort(places)) == 1) > len(places) / 2
    wave = in_a_run and model.without(places).drift > 0
    tail = _has_long_tail(rest)
    if len(places) <= HANDFUL and not (wave or tail):
        return places
    gap = 2 * GAP if wave else _GAP_IN_A_TAIL if tail else GAP
    sizes = np.r_[np.abs(distances[places]), np.abs(rest).max()]
    gaps = np.flatnonzero(sizes[:-1] >= gap * sizes[1:])
    return places[: gaps[-1] + 1 if len(gaps) else 0]


def off_any_curve(model: Candidate, places: Places) -> Places:
    """Less those that only carry on a curve that the other cases show by themselves."""
    if not (len(places) and model.terms):
        return places
    predicted = model.predicted - model.basis @ _pull(model, places)[0] / model.roots
    new, sources = len(model.sources), (*model.sources, Source(predicted - np.median(predicted)))
    curved = replace(model, sources=sources).adding([(new, new), (new, new, new)])
    if not p_of_gain(model.without(places), curved.without(places)) < ALONE:
        return places
    # A curve that is carried far beyond the other cases could be made to meet anything.
    rest = np.delete(predicted, places)
    remote = np.abs(predicted[places] - (rest.min() + rest.max()) / 2) > np.ptp(rest)
    still = set_apart(curved, likeliest_strays(curved))
    return np.compress(remote | np.isin(places, still), places)


def confirmed(model: Candidate, places: Places) -> Places:
    """The strays that matter, and are not just the wide end of a funnel."""
    if len(places) and (weights := _evening_weights(model, places)) is not None:
        model = replace(model, weights=weights)
        places = places[np.isin(places, set_apart(model, likeliest_strays(model)))]
    return places if len(places) and _matter(model, places) else Strays().places


def as_far_out(design: Design, columns: Sequence[int], clean: Places, strays: Places) -> Places:
    """All the cases that lie with the strays, away from the fit to the `clean` ones.

    There are none unless few cases lie between the two groups.
    """
    roots = np.ones(len(design.outcome)) if design.weights is None else np.sqrt(design.weights)
    used = [design.columns[j] for j in columns] + [np.ones(len(roots))] * design.intercept
    rows = np.column_stack([column[clean] for column in used]) * roots[clean, None]
    slopes = linalg.lstsq(rows, (design.outcome * roots)[clean])[0]
    residuals = design.outcome.copy()
    for column, slope in zip(used, slopes, strict=True):
        residuals -= slope * column
    sizes = np.abs(residuals) * roots
    steps = np.sort(np.r_[sizes[clean].max(), sizes[strays]])
    for low, high in pairwise(steps):
        if low == steps[0] or high >= GAP * low:
            beyond = largest(sizes, len(sizes), border := (low + high) / 2)
            if np.count_nonzero(sizes > 0.8 * border) < 1.1 * len(beyond):
                return beyond
    return Strays().places


def _most(model: Candidate) -> int:
    return min(model.n // 3, model.df // 2, model.df - _FEWEST_DF)


def _by_resistant_fit(model: Candidate) -> Places:
    most = _most(model)
    sizes = np.abs(trimmed_residuals(model.basis, model.residuals, model.n - most))
    count = np.count_nonzero(sizes > _SUSPECT * 1.4826 * np.median(sizes))
    return np.argsort(-sizes, kind="stable")[: min(max(count, 1), most)]


def _by_influence(model: Candidate) -> Places:
    """The case with the largest Cook's distance, then the largest without that one, and so on."""
    residuals, freedom = model.residuals.copy(), 1 - model.leverage
    order: list[int] = []
    pulls = np.empty((0, model.n))
    for _ in range(min(HANDFUL + 1, _most(model))):
        cooks = residuals**2 * (1 - freedom) / np.maximum(freedom, 1e-9) ** 2
        cooks[freedom < 1e-9] = -1
        order.append(case := int(cooks.argmax()))
        # The case's column of I − H in the fit without those deleted so far, scaled to length 1.
        pull = -model.basis @ model.basis[case] - pulls[:, case] @ pulls
        pull[case] += 1
        pull /= np.sqrt(freedom[case])
        residuals -= pull * residuals[case] / pull[case]
        freedom = freedom - pull**2
        pulls = np.vstack([pulls, pull])
    return np.array(order, dtype=np.intp)


def _best_group(model: Candidate, order: Places) -> Strays:
    """Of the first case in `order`, the first two, and so on: one Cholesky factor serves all."""
    rows, sizes = model.basis[order], np.arange(1, len(order) + 1)
    root = np.linalg.cholesky((1 + 1e-9) * np.eye(len(order)) - rows @ rows.T)
    removed = np.cumsum(linalg.solve_triangular(root, model.residuals[order], lower=True) ** 2)
    df = model.df - sizes
    variance = np.maximum((model.residual_ss - removed) / df, model.least_variance)
    log_p = log_f_upper(removed / sizes / variance, sizes, df)
    equal = -np.cumsum(np.log((model.n - sizes + 1) / sizes))
    odds = np.square(np.where(model.leverage < 1 - 1e-9, model.leverage, 0)) + 1e-300
    by_leverage = np.cumsum(np.log(odds[order] / odds.sum())) + special.gammaln(sizes + 1)
    surprises = np.maximum(equal, by_leverage) - log_p
    best = int(surprises.argmax())
    return Strays(order[: best + 1], max(float(surprises[best]), 0.0))


def _distances(model: Candidate, places: Places) -> Floats:
    """Each case's residual from the fit without `places`, over its standard error but for σ."""
    rows = model.basis[places]
    inverse = np.linalg.inv((1 + 1e-9) * np.eye(rows.shape[1]) - rows.T @ rows)
    turned = model.basis @ inverse
    residuals = model.residuals + turned @ (rows.T @ model.residuals[places])
    leverage = np.vecdot(turned, model.basis)
    leverage[places] *= -1
    return np.asarray(residuals / np.sqrt(np.maximum(1 - leverage, 1e-6)))


def _pull(model: Candidate, places: Places) -> tuple[Floats, float]:
    """How far these cases move the fit along its basis, and the error that goes with them."""
    rows, residuals = model.basis[places], model.residuals[places]
    deleted = np.linalg.solve((1 + 1e-9) * np.eye(len(places)) - rows @ rows.T, residuals)
    return rows.T @ deleted, float(deleted @ residuals)


def _evening_weights(model: Candidate, places: Places) -> Floats | None:
    """Weights that even out the spread of the other cases, if it changes along anything."""
    if not model.terms:
        return None  # The predictions differ by rounding alone.
    rest = np.delete(np.arange(model.n), places)
    distances = _distances(model, places)
    predicted = model.predicted - model.basis @ _pull(model, places)[0] / model.roots
    trends = [np.argsort(np.argsort(predicted))[:, None] / model.n, predicted[:, None]]
    trends += [model.columns_of((j,)) for j in range(len(model.sources))]
    # The cube root of a squared normal residual is all but normal itself.
    sizes = np.cbrt(distances[rest] ** 2)
    sizes -= (mean := sizes.mean())
    best, weights = 0.02 / len(trends), None
    for trend in trends:
        trend = trend - trend[rest].mean(axis=0)
        slopes, _, rank, _ = np.linalg.lstsq(trend[rest], sizes)
        explained = np.square(trend[rest] @ slopes).sum()
        df = model.df - len(places) - rank
        if not rank or df < 1 or not explained < sizes @ sizes:
            continue
        if (p := f_upper(explained / rank / (sizes @ sizes - explained) * df, rank, df)) < best:
            best, weights = p, model.roots**2 / np.maximum(1 + trend @ slopes / mean, 0.3) ** 3
    return weights


def _has_long_tail(values: Floats) -> bool:
    deviations = values - values.mean()
    skewness = float((deviations**3).mean() / max(deviations.std() ** 3, 1e-300))
    return len(values) >= FEWEST and skewness_z(skewness, len(values)) > 2


def _matter(model: Candidate, places: Places) -> bool:
    """Whether they make a notable share of the error, or together have a notable Cook's D."""
    shift, removed = _pull(model, places)
    cooks = float(shift @ shift) / len(shift) / (model.residual_ss / model.df)
    return removed >= NOTABLE_SHARE * model.residual_ss or cooks >= NOTABLE_PULL
