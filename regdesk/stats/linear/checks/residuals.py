"""Runs the checks of the residuals together, and asks whether a few cases are behind a failure."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from regdesk.stats.linear.checks import normality
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict
from regdesk.stats.linear.checks.independence import independence
from regdesk.stats.linear.checks.linearity import linearity
from regdesk.stats.linear.checks.spread import constant_variance
from regdesk.stats.linear.checks.subject import Subject
from regdesk.stats.linear.checks.unusual import STRAYS, influence, outliers


class Check(StrEnum):
    LINEARITY = "Linearity"
    VARIANCE = "Constant variance"
    NORMALITY = "Normality"
    INDEPENDENCE = "Independence"
    OUTLIERS = "Outliers"
    INFLUENCE = "Influence"
    CASES = "Enough cases"

    @property
    def key(self) -> str:
        return self.name.lower()


_TESTS: dict[Check, tuple[Callable[[Subject], Diagnostic], int]] = {
    # Each with the fewest residual degrees of freedom at which it means anything.
    Check.LINEARITY: (linearity, 3),
    Check.VARIANCE: (constant_variance, 6),
    Check.NORMALITY: (normality.normality, 6),
    Check.INDEPENDENCE: (independence, 6),
    Check.OUTLIERS: (outliers, 3),
    Check.INFLUENCE: (influence, 2),
}
SHAPES = (Check.LINEARITY, Check.VARIANCE, Check.NORMALITY)
_MOST_BLAMED = 3


def check_residuals(subject: Subject) -> dict[Check, Diagnostic]:
    found = {check: run_check(check, subject) for check in _TESTS}
    lone = found[Check.INFLUENCE].pattern is Pattern.FIXES_SLOPE
    for check in SHAPES:
        if lone and found[check].pattern is Pattern.CANNOT_FAIL:
            found[check] = Diagnostic(Verdict.NOT_CHECKED, Pattern.FIXES_SLOPE)
    for suspects in _suspects(subject, found):
        if failing := [c for c in SHAPES if found[c].fails and not found[c].blamed]:
            rest = subject.without(suspects)
            # What is left of a fit that was all but perfect without them is rounding.
            exact = rest.fit.residual_ss < 1e-4 * subject.fit.residual_ss
            for check in failing:
                if exact or not run_check(check, rest).fails:
                    found[check] = replace(
                        found[check], verdict=Verdict.LOOK, cases=suspects, blamed=True
                    )
    return found


def run_check(check: Check, subject: Subject) -> Diagnostic:
    test, fewest = _TESTS[check]
    subject.checkpoint(0)
    if subject.fit.perfect:
        return Diagnostic(Verdict.NOT_CHECKED, Pattern.PERFECT_FIT)
    least_n = normality.FEWEST if check is Check.NORMALITY else 2
    if subject.fit.df < fewest or subject.n < least_n:
        return Diagnostic(Verdict.NOT_CHECKED, Pattern.TOO_FEW)
    return test(subject)


def _suspects(subject: Subject, found: dict[Check, Diagnostic]) -> list[tuple[int, ...]]:
    """The most extreme case alone, and then the few that were flagged, if they are few."""
    flagged = [
        case
        for check in (Check.INFLUENCE, Check.OUTLIERS)
        if found[check].pattern in (Pattern.PULLS, Pattern.FAR)
        and len(found[check].cases) <= STRAYS
        for case in found[check].cases
    ]
    cases = tuple(dict.fromkeys(flagged))
    sets = dict.fromkeys([cases[:1], cases if len(cases) <= _MOST_BLAMED else ()])
    return [rows for rows in sets if rows and subject.counts[list(rows)].sum() < subject.fit.df - 1]
