"""Outliers and influence: single cases that lie far from the fit, or move it."""

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_critical, t_two_sided
from regdesk.stats.linear.checks.residuals import Residuals
from regdesk.stats.linear.checks.result import (
    LOOK,
    CheckResult,
    Pattern,
    Verdict,
    corrected,
    judged,
)

NOTABLE_SHARE, SEVERE_SHARE = 0.01, 0.10
"""Shares of the residual sum of squares that one outlier makes."""
HANDFUL = 3
MOST_OUTLIERS = 20
"""More outliers than this are the shape of the data, and not single cases."""
GROSS = 6.5
"""A residual that is worth a look among any number of cases."""
NOTABLE_COOKS, SEVERE_COOKS, DECISIVE_COOKS = 0.5, 1.0, 2.0
"""Cook's distances. The last is worth a look even where chance could have made it."""
_MOST_LONE = 50


def largest(values: Floats, most: int, above: float = -np.inf) -> NDArray[np.intp]:
    """The indices of the largest values above a floor, largest first. NaN is never among them."""
    indices = np.flatnonzero(values > above)
    if len(indices) > most:
        floor = np.partition(values[indices], -most)[-most]
        indices = indices[values[indices] >= floor]
    return indices[np.argsort(-values[indices], kind="stable")[:most]]


def studentized_tail(size: Floats | float, df: float) -> Floats:
    """The chance that a studentized residual is at least this far from 0."""
    squares = np.minimum(np.square(size), df * (1 - 1e-15))
    return np.asarray(t_two_sided(np.sqrt(squares * (df - 1) / (df - squares)), df - 1))


def outliers(checked: Residuals) -> CheckResult:
    """Its size is the largest studentized deleted residual; its second figure counts outliers."""
    sizes, df = np.abs(checked.studentized), checked.fit.df
    worst = int(sizes.argmax())
    p = corrected(float(studentized_tail(sizes[worst], df)), checked.n)
    notable = min(GROSS, (NOTABLE_SHARE * df) ** 0.5)
    severe = sizes[worst] ** 2 >= SEVERE_SHARE * df
    verdict, pattern = judged(p, sizes[worst] > notable, severe, Pattern.FAR)
    limit = float(t_critical(1 - max(LOOK / checked.n, 1e-15), df - 1))
    limit = max(notable, limit * (df / (df - 1 + limit**2)) ** 0.5)
    cases = tuple(largest(sizes, len(sizes), limit).tolist()) or (worst,)
    count = int(np.count_nonzero(sizes > limit))
    deleted = float(checked.cases.studentized_deleted[worst])
    return CheckResult(verdict, pattern, deleted, p, count, cases=cases)


def influence(checked: Residuals) -> CheckResult:
    """Its size is the largest distance of Cook (1977).

    The only member of a category is fitted exactly and moves no other estimate, so it is no fault.
    """
    has_a_say = checked.cases.centred_leverage > 1e-9
    lone = np.flatnonzero((checked.cases.leverage >= 1) & has_a_say)[:_MOST_LONE].tolist()
    if decisive := tuple(row for row in lone if not _alone_in_group(checked, row)):
        return CheckResult(Verdict.PROBLEM, Pattern.FIXES_SLOPE, cases=decisive)
    cooks = np.where(checked.counts > 0, checked.cases.cooks, 0)
    cases = tuple(largest(cooks, len(cooks), NOTABLE_COOKS).tolist()) or (int(cooks.argmax()),)
    size = float(cooks[cases[0]])
    if size > NOTABLE_COOKS:
        p = min(1.0, expected_cooks(checked, size))
        if size >= SEVERE_COOKS and p < LOOK / 2:
            return CheckResult(Verdict.PROBLEM, Pattern.INFLUENTIAL, size, p, cases=cases)
        if p < (0.05 if size >= SEVERE_COOKS else 2 * LOOK) or size >= DECISIVE_COOKS:
            return CheckResult(Verdict.LOOK, Pattern.INFLUENTIAL, size, p, cases=cases)
    pattern = Pattern.ALONE_IN_GROUP if lone else Pattern.NONE
    pattern = Pattern.BY_CHANCE if size >= SEVERE_COOKS else pattern
    return CheckResult(Verdict.OK, pattern, size, cases=cases[:1])


def expected_cooks(checked: Residuals, distance: float) -> float:
    """How many cases chance alone would give this Cook's distance, with these leverages."""
    fit, leverage = checked.fit, checked.cases.own_leverage
    shift = distance * fit.parameters
    # Lower leverages would need a residual that is impossible, or beyond 9.
    able = (leverage > shift / (shift + min(fit.df, 81))) & (checked.counts > 0)
    needed = np.sqrt(shift * (1 - checked.cases.leverage[able]) / leverage[able])
    return float(studentized_tail(needed, fit.df) @ checked.counts[able])


def _alone_in_group(checked: Residuals, row: int) -> bool:
    """Whether no other case has this one's category, or its combination of categories."""
    alike = np.ones(len(checked.counts), dtype=bool)
    for source in checked.sources:
        if source.is_category or np.isin(source.values, (0, 1)).all():
            alike &= source.values == source.values[row]
    return bool(np.count_nonzero(alike) == 1)
