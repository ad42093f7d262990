"""Would a square or a cube, of a predictor or of the predicted values, improve the fit?"""

from dataclasses import dataclass

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.distributions import f_upper, normal_two_sided
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict, corrected, judged
from regdesk.stats.linear.checks.subject import Scaled, Subject

NOTABLE, SEVERE = 0.03, 0.10
"""Shares of the residual variance that the curve would explain."""
_PATTERNS = {0: Pattern.OFF_ORIGIN, 2: Pattern.BEND, 3: Pattern.WAVE}


@dataclass(frozen=True, eq=False)
class _Addition:
    """A column that the model might lack. Power 0 is the constant."""

    number: Scaled | None
    power: int
    share: float
    projection: Floats
    """Its coefficients on the model's centred columns."""


def linearity(subject: Subject) -> Diagnostic:
    """Its size is the share of the residual variance that the best addition explains."""
    numbers = subject.likeliest(subject.residuals, (2, 3))
    if not (additions := _additions(subject, numbers)):
        return Diagnostic(Verdict.OK, Pattern.CANNOT_FAIL)
    df = subject.fit.df - 1
    looks = len(additions) + 2 * (len(subject.numbers) - len(numbers))

    def p_of(addition: _Addition) -> float:
        f = addition.share / max(1 - addition.share, 1e-300) * df
        return corrected(f_upper(f, 1, df), looks)

    def verdict_of(addition: _Addition) -> tuple[Verdict, Pattern]:
        share, pattern = addition.share, _PATTERNS[addition.power]
        return judged(p_of(addition), share >= NOTABLE, share >= SEVERE, pattern)

    best = max(additions, key=lambda addition: addition.share)
    # Of those that do nearly as well as the best, name the one that is simplest to act on.
    rivals = [a for a in additions if a.share > 0.6 * best.share or not a.power]
    failing = [a for a in rivals if verdict_of(a)[0] is not Verdict.OK]
    chosen = min(failing, key=_awkwardness, default=best)
    verdict, pattern = verdict_of(chosen)
    p = p_of(chosen)
    if failing and (robust := _robust_p(subject, chosen)) > 0.01:
        verdict, pattern, p = Verdict.OK, Pattern.NONE, corrected(robust, looks)
    source = chosen.number.source if chosen.number else None
    sources = () if source is None else (source,)
    return Diagnostic(verdict, pattern, chosen.share, p, chosen.power, sources)


def _awkwardness(addition: _Addition) -> tuple[bool, int, float]:
    of_predicted = addition.number is not None and addition.number.source is None
    return of_predicted, addition.power, -addition.share


def _additions(subject: Subject, numbers: tuple[Scaled, ...]) -> list[_Addition]:
    """One pass over the cases. A column that the model already spans is left out."""
    fit, design = subject.fit, subject.fit.design
    wanted: list[tuple[Scaled | None, int]] = [(n, power) for power in (2, 3) for n in numbers]
    wanted += [] if design.intercept else [(None, 0)]
    count = len(numbers)
    if not wanted:
        return []

    def sums(span: slice, block: Floats) -> tuple[Floats, Floats]:
        block[:, -1] = subject.cases.residuals[span]
        added = np.empty((len(wanted), len(block)))
        squares, cubes = added[:count], added[count : 2 * count]
        for number, line in zip(numbers, cubes, strict=True):
            number.scores(span, out=line)
        np.square(cubes, out=squares)
        cubes *= squares
        added[2 * count :] = 1
        weighted = added if design.mass is None else added * design.mass[span]
        return weighted @ block, np.vecdot(weighted, added)

    products, lengths = np.zeros((len(wanted), fit.parameters + 1)), np.zeros(len(wanted))
    for more_products, more_lengths in design.each_block(sums, fit.centres, subject.checkpoint):
        products += more_products
        lengths += more_lengths
    explained = products[:, :-1] @ fit.centred_root
    left = lengths - np.square(explained).sum(axis=1)
    pulls = products[:, -1] / fit.residual_ss**0.5
    return [
        _Addition(*wanted[j], min(1.0, pulls[j] ** 2 / left[j]), fit.centred_root @ explained[j])
        for j in np.flatnonzero(left > lengths * max(1e-9, 1e-13 * fit.condition))
    ]


def _robust_p(subject: Subject, addition: _Addition) -> float:
    """The same test with White's standard error, so that unequal spread is not taken for a bend."""
    fit, design = subject.fit, subject.fit.design
    added = np.ones(len(design.outcome))
    for span in design.spans(subject.checkpoint):
        if addition.number:
            added[span] = addition.number.scores(span) ** addition.power
        added[span] -= design.block(span, fit.centres)[:, :-1] @ addition.projection
    residuals = subject.cases.standardized
    added = added if design.weights is None else added * np.sqrt(design.weights)
    residuals = np.where(subject.counts > 0, residuals, 0)
    pull = subject.mean(added * residuals)
    left = residuals - added * (pull / subject.mean(added**2))
    error = (subject.mean((added * left) ** 2) / subject.n) ** 0.5
    return float(normal_two_sided(pull / error)) if error else 0.0
