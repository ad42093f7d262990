"""Single cases: those far from the fit, and those that move it."""

import numpy as np
from numpy.typing import NDArray

from regdesk.stats.design import Floats
from regdesk.stats.distributions import t_critical, t_two_sided
from regdesk.stats.linear.checks.finding import (
    LOOK,
    Diagnostic,
    Pattern,
    Verdict,
    corrected,
    judged,
)
from regdesk.stats.linear.checks.subject import Subject

NOTABLE_SHARE, SEVERE_SHARE = 0.01, 0.10
"""Shares of the residual sum of squares that one outlier makes."""
STRAYS = 20
"""More outliers than this are the shape of the data, not stray cases."""
GROSS = 6.5
"""A residual that is worth a look among any number of cases."""
NOTABLE_PULL, SEVERE_PULL, DECISIVE_PULL = 0.5, 1.0, 2.0
"""Cook's distances. The last is worth a look even where chance could have made it."""


def largest(values: Floats, most: int, above: float = -np.inf) -> NDArray[np.intp]:
    """The places of the largest values above a floor, largest first. NaN is never among them."""
    places = np.flatnonzero(values > above)
    if len(places) > most:
        floor = np.partition(values[places], -most)[-most]
        places = places[values[places] >= floor]
    return places[np.argsort(-values[places], kind="stable")[:most]]


def studentized_tail(size: Floats | float, df: float) -> Floats:
    """The chance that a studentized residual is at least this far from 0."""
    squares = np.minimum(np.square(size), df * (1 - 1e-15))
    return np.asarray(t_two_sided(np.sqrt(squares * (df - 1) / (df - squares)), df - 1))


def outliers(subject: Subject) -> Diagnostic:
    """Its size is the largest studentized deleted residual; its second figure counts outliers."""
    sizes, df = np.abs(subject.residuals), subject.fit.df
    worst = int(sizes.argmax())
    p = corrected(float(studentized_tail(sizes[worst], df)), subject.n)
    notable = min(GROSS, (NOTABLE_SHARE * df) ** 0.5)
    severe = sizes[worst] ** 2 >= SEVERE_SHARE * df
    verdict, pattern = judged(p, sizes[worst] > notable, severe, Pattern.FAR)
    limit = float(t_critical(1 - max(LOOK / subject.n, 1e-15), df - 1))
    limit = max(notable, limit * (df / (df - 1 + limit**2)) ** 0.5)
    cases = tuple(largest(sizes, len(sizes), limit).tolist()) or (worst,)
    count = int(np.count_nonzero(sizes > limit))
    deleted = float(subject.cases.studentized_deleted[worst])
    return Diagnostic(verdict, pattern, deleted, p, count, cases=cases)


def influence(subject: Subject) -> Diagnostic:
    """Its size is the largest Cook's distance."""
    lone = np.flatnonzero(subject.cases.leverage >= 1)
    if decisive := [row for row in lone[:50].tolist() if not _alone_in_group(subject, row)]:
        return Diagnostic(Verdict.PROBLEM, Pattern.FIXES_SLOPE, cases=tuple(decisive))
    cooks = np.where(subject.counts > 0, subject.cases.cooks, 0)
    cases = tuple(largest(cooks, len(cooks), NOTABLE_PULL).tolist()) or (int(cooks.argmax()),)
    size = float(cooks[cases[0]])
    if size > NOTABLE_PULL:
        p = min(1.0, expected_cooks(subject, size))
        if size >= SEVERE_PULL and p < LOOK / 2:
            return Diagnostic(Verdict.PROBLEM, Pattern.PULLS, size, p, cases=cases)
        if p < (0.05 if size >= SEVERE_PULL else 2 * LOOK) or size >= DECISIVE_PULL:
            return Diagnostic(Verdict.LOOK, Pattern.PULLS, size, p, cases=cases)
    if len(lone):
        return Diagnostic(Verdict.LOOK, Pattern.ALONE_IN_GROUP, cases=tuple(lone.tolist()))
    pattern = Pattern.BY_CHANCE if size >= SEVERE_PULL else Pattern.NONE
    return Diagnostic(Verdict.OK, pattern, size, cases=cases[:1])


def expected_cooks(subject: Subject, distance: float) -> float:
    """How many cases chance alone would give this Cook's distance, with these leverages."""
    fit, leverage = subject.fit, subject.cases.leverage
    pull = distance * fit.parameters
    # Lower leverages would need a residual that is impossible, or beyond 9.
    able = (leverage > pull / (pull + min(fit.df, 81))) & (subject.counts > 0)
    needed = np.sqrt(pull * (1 - leverage[able]) / leverage[able])
    return float(studentized_tail(needed, fit.df) @ subject.counts[able])


def _alone_in_group(subject: Subject, row: int) -> bool:
    """Whether no other case has this one's category, or its combination of categories."""
    alike = np.ones(len(subject.counts), dtype=bool)
    for source in subject.sources:
        if source.is_category:
            alike &= source.values == source.values[row]
    return bool(np.count_nonzero(alike) == 1)
