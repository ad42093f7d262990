"""False alarms and detections of the assumption checks: python -m tests.benchmarks.calibration

Prints the two tables of resources/manual/checks.md, and fails if a promised rate is missed.
"""

import argparse
import sys
from collections import Counter

import numpy as np

from regdesk.analyses.models.frame import frame_of
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression import Regression
from regdesk.analyses.regression.diagnostics.examination import examine
from regdesk.analyses.regression.family import LeastSquares
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.stats.linear.checks.finding import Verdict
from regdesk.stats.linear.checks.residuals import Check
from regdesk.work import unwatched


def findings(y, *predictors, weights=None, intercept=True):
    """Predictors of whole numbers are categories."""
    columns = [y, *predictors, *([] if weights is None else [weights])]
    data = Dataset(
        tuple(
            Column(
                j,
                f"x{j}",
                Kind.NOMINAL if values.dtype.kind == "i" else Kind.SCALE,
                Cells.of_numbers(values.astype(float)),
            )
            for j, values in enumerate(columns)
        )
    )
    terms = tuple(Term((j + 1,)) for j in range(len(predictors)))
    weight = None if weights is None else len(columns) - 1
    options = Regression(0, (TermBlock(terms),), intercept=intercept, weights=weight)
    return examine(
        options, LeastSquares().fit(frame_of(options.specification(), data)), unwatched
    ).found


def three(rng, n):
    return rng.normal(size=n), rng.uniform(-2, 2, n), rng.normal(size=n)


def plain(rng, n, errors=None, x=None):
    x = x or three(rng, n)
    errors = rng.normal(size=n) if errors is None else errors
    return findings(5 + x[0] + 0.5 * x[1] - 0.5 * x[2] + errors, *x)


def with_errors(errors):
    def design(rng, n):
        x = three(rng, n)
        return plain(rng, n, errors(rng, n, x), x)

    return design


def one_sorted(rng, n):
    x = np.sort(rng.normal(size=n))
    return findings(x + rng.normal(size=n), x)


def five_correlated(rng, n):
    x = rng.normal(size=(5, n)) + 0.8 * rng.normal(size=n)
    return findings(0.3 * x.sum(axis=0) + rng.normal(size=n), *x)


def categories(rng, n, spreads=(1, 1, 1)):
    x, group, sex = rng.normal(size=n), rng.choice(3, n, p=(0.5, 0.3, 0.2)), rng.choice(2, n)
    errors = rng.normal(size=n) * np.take(spreads, group)
    return findings(x + 0.5 * group + 0.3 * sex + errors, x, group, sex)


def skewed(rng, n):
    return plain(rng, n, x=(rng.lognormal(size=n), rng.exponential(size=n), rng.normal(size=n)))


def likert(rng, n):
    x, item = rng.normal(size=n), rng.integers(1, 6, n) * 1.0
    liking = 3.2 + 0.4 * x + 0.2 * (item - 3) + 0.9 * rng.normal(size=n)
    return findings(liking.round().clip(1, 5), x, item)


def weighted(rng, n):
    x, weights = three(rng, n), rng.uniform(0.2, 5, n)
    return findings(sum(x) + rng.normal(size=n) / np.sqrt(weights), *x, weights=weights)


def through_origin(rng, n):
    x = rng.uniform(0, 10, n), rng.normal(size=n)
    return findings(sum(x) + rng.normal(size=n), *x, intercept=False)


def carried_over(rng, n, _x):
    errors = rng.normal(size=n)
    for i in range(1, n):
        errors[i] += 0.4 * errors[i - 1]
    return errors


def influential(rng, n):
    x, errors = three(rng, n), rng.normal(size=n)
    x[0][0], errors[0] = 10, -8
    return plain(rng, n, errors, x)


def overlapping(rng, n):
    x = three(rng, n)
    return plain(rng, n, x=(x[0], x[1], x[0] + 0.3 * x[2]))


def harmless(rng, n, x):
    errors = rng.normal(size=n)
    return errors * np.exp(0.05 * x[1]) + 0.05 * x[0] ** 2 + 0.05 * errors**2


CLEAN = {
    "Three predictors": plain,
    "One predictor, rows sorted by it": one_sorted,
    "Five correlated predictors": five_correlated,
    "Two categories and a number": categories,
    "Skewed predictors": skewed,
    "Five-point Likert outcome": likert,
    "Precision weights": weighted,
    "No constant": through_origin,
}
_ERRORS = {
    (Check.LINEARITY, "0.4 x² added"): lambda rng, n, x: rng.normal(0.4 * x[0] ** 2),
    (Check.LINEARITY, "0.4 x³ added"): lambda rng, n, x: rng.normal(0.4 * x[1] ** 3),
    (Check.VARIANCE, "SD triples along x"): lambda rng, n, x: rng.normal(0, 2 + x[1] / 2),
    (Check.VARIANCE, "Bow tie"): lambda rng, n, x: rng.normal(0, 0.5 + abs(x[1])),
    (Check.NORMALITY, "Exponential errors"): lambda rng, n, x: rng.exponential(size=n),
    (Check.NORMALITY, "Errors from t with 3 df"): lambda rng, n, x: rng.standard_t(3, n),
    (Check.INDEPENDENCE, "Neighbours correlate .4"): carried_over,
    (Check.OUTLIERS, "One error of 5 SD"): lambda rng, n, x: np.r_[5, rng.normal(size=n - 1)],
}
PLANTED = {
    **{trouble: with_errors(errors) for trouble, errors in _ERRORS.items()},
    (Check.VARIANCE, "One group has 2.5 times the SD"): lambda rng, n: categories(
        rng, n, (1, 1, 2.5)
    ),
    (Check.INFLUENCE, "One case at x = 10, 8 SD off"): influential,
    (Check.MULTICOLLINEARITY, "Two predictors correlate .96"): overlapping,
}
HARMLESS = with_errors(harmless)


def false_alarms(design, n, runs, rng):
    """The shares of reports with any flag and with a Problem, and who raised the flags."""
    reports = [design(rng, n) for _ in range(runs)]
    flagged = [[check for check, f in r.items() if f.verdict is not Verdict.OK] for r in reports]
    problems = [any(f.verdict is Verdict.PROBLEM for f in r.values()) for r in reports]
    raisers = Counter(check.value for checks in flagged for check in checks)
    return np.mean([bool(checks) for checks in flagged]), np.mean(problems), raisers


def detections(check, design, runs, rng):
    return np.mean([design(rng, 200)[check].fails for _ in range(runs)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="for each design up to n = 1,000")
    parser.add_argument("--largest", type=int, default=1_000_000)
    parser.add_argument("--detail", action="store_true", help="say which checks raised the alarms")
    given, rng, held = parser.parse_args(), np.random.default_rng(1), True
    runs = {30: 1, 100: 1, 1000: 1, 10_000: 0.3, 1_000_000: 0.04}
    runs = {n: round(share * given.runs) for n, share in runs.items() if n <= given.largest}
    print("| Design |", *(f"n = {n:,} |" for n in runs), "\n|---" + "|---" * len(runs) + "|")
    for name, design in CLEAN.items():
        rates = [false_alarms(design, n, count, rng) for n, count in runs.items()]
        print(f"| {name} |", *(f"{flag:.0%} ({bad:.1%}) |" for flag, bad, _ in rates), flush=True)
        held &= all(flag <= 0.2 and bad <= 0.05 for flag, bad, _ in rates)
        for _, _, raisers in rates if given.detail else ():
            print("   ", dict(raisers))
    print("\n| Check | Planted at n = 200 | Found |\n|---|---|---|")
    for (check, name), design in sorted(PLANTED.items(), key=lambda p: list(Check).index(p[0][0])):
        found = detections(check, design, given.runs, rng)
        print(f"| {check} | {name} | {found:.0%} |", flush=True)
        held &= found >= 0.9
    n = max(runs)
    flag, bad, _ = false_alarms(HARMLESS, n, runs[n], rng)
    print(f"\nHarmless departures at n = {n:,}: {flag:.0%} flagged, {bad:.0%} with a Problem")
    print("Simulations in each column:", *runs.values())
    return 0 if held and not bad else 1


if __name__ == "__main__":
    sys.exit(main())
