"""False alarms and detections of checks and advice: python -m tests.benchmarks.calibration

Prints the three tables of resources/manual/checks.md, and fails if a promised rate is missed.
"""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from regdesk.analyses.modelling.checks.card import CARD, VERDICT
from regdesk.analyses.regression import Regression
from regdesk.analyses.reports import own_results
from regdesk.data.cells import Cells
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.models.diagnosis import diagnose
from regdesk.models.families.linear import LeastSquares
from regdesk.models.model import fit
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.stages import Run


@dataclass
class Found:
    verdicts: dict
    advice: list
    """Its kinds, the basis's included."""

    def fails(self, checks):
        return any(self.verdicts[check] in ("Look", "Problem") for check in checks)


def dataset(columns):
    """Arrays of integers are categories."""
    return Dataset(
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


def findings(y, *predictors, weights=None, intercept=True, idle=()):
    columns = [y, *predictors, *idle, *([] if weights is None else [weights])]
    data = dataset(columns)
    terms = tuple(Term((j + 1,)) for j in range(len(predictors)))
    weight = None if weights is None else len(columns) - 1
    options = Regression(0, (TermBlock(terms),), intercept=intercept, weights=weight)
    blocks = {block.key: block for block in own_results(options, data, Run())}
    verdicts = {row.labels[0]: row.cells[VERDICT] for row in blocks[CARD].rows}
    return Found(verdicts, [advice.kind.value for advice in blocks["claims"].advice])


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


def categories(rng, n, sds=(1, 1, 1)):
    x, group, sex = rng.normal(size=n), rng.choice(3, n, p=(0.5, 0.3, 0.2)), rng.choice(2, n)
    errors = rng.normal(size=n) * np.take(sds, group)
    return findings(x + 0.5 * group + 0.3 * sex + errors, x, group, sex)


def skewed(rng, n):
    return plain(rng, n, x=(rng.lognormal(size=n), rng.exponential(size=n), rng.normal(size=n)))


def likert(rng, n):
    x, item = rng.normal(size=n), rng.integers(1, 6, n) * 1.0
    liking = 3.2 + 0.4 * x + 0.2 * (item - 3) + 0.9 * rng.normal(size=n)
    return findings(liking.round().clip(1, 5), x, item)


def idle_columns(rng, n):
    x, z = rng.lognormal(3, 0.3, n), rng.uniform(18, 70, n)
    idle = [rng.choice(groups, n) for groups in (2, 2, 3, 4, 6, 12)]
    return findings(rng.normal(40 + 0.5 * x + 0.2 * z, 8), x, z, idle=idle)


def weighted(rng, n):
    x, weights = three(rng, n), rng.uniform(0.2, 5, n)
    return findings(sum(x) + rng.normal(size=n) / np.sqrt(weights), *x, weights=weights)


def through_origin(rng, n):
    x = rng.uniform(0, 10, n), rng.normal(size=n)
    return findings(sum(x) + rng.normal(size=n), *x, intercept=False)


def carried_over(rng, n):
    """Along a trend, since runs move only the errors of predictors that have runs too."""
    errors, x = rng.normal(size=n), three(rng, n)
    for i in range(1, n):
        errors[i] += 0.4 * errors[i - 1]
    return plain(rng, n, errors, (np.sort(x[0]), *x[1:]))


def multiplied(rng, n):
    x = three(rng, n)
    return findings(rng.lognormal(0.5 * x[0] + 0.3 * x[1], 0.4), *x)


def influential(rng, n, count=1):
    x, errors = three(rng, n), rng.normal(size=n)
    x[0][:count], errors[:count] = rng.normal(10, 0.3, count), rng.normal(-8, 0.3, count)
    return plain(rng, n, errors, x)


def overlapping(rng, n):
    x = three(rng, n)
    return plain(rng, n, x=(x[0], x[1], x[0] + 0.3 * x[2]))


def harmless(rng, n, x):
    errors = rng.normal(size=n)
    return errors * np.exp(0.05 * x[1]) + 0.05 * x[0] ** 2 + 0.05 * errors**2


def groups(rng, sizes, sds):
    group = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return rng.normal(0, np.take(sds, group)), group


def funnel(rng, n):
    x = rng.uniform(0, 1, n)
    return rng.normal(0, 0.3 + 2 * x), x


UNEQUAL = {
    "6 against 24, twice the SD": partial(groups, sizes=(6, 24), sds=(2, 1)),
    "6 against 24, three times the SD": partial(groups, sizes=(6, 24), sds=(3, 1)),
    "15 against 60, twice the SD": partial(groups, sizes=(15, 60), sds=(2, 1)),
    "6, 12 and 24, with SDs of 3, 1.5 and 1": partial(groups, sizes=(6, 12, 24), sds=(3, 1.5, 1)),
    "A funnel of 30 cases": partial(funnel, n=30),
}
"""Studies with no effect and no outlier."""
CLEAN = {
    "Three predictors": plain,
    "One predictor, rows sorted by it": one_sorted,
    "Five correlated predictors": five_correlated,
    "Two categories and a number": categories,
    "Skewed predictors": skewed,
    "Five-point Likert outcome": likert,
    "Positive amounts, six unused categories": idle_columns,
    "Precision weights": weighted,
    "No constant": through_origin,
}
_ERRORS = {
    ("Linearity", "0.4 x² added", "power"): lambda rng, n, x: rng.normal(0.4 * x[0] ** 2),
    ("Linearity", "0.4 x³ added", "power"): lambda rng, n, x: rng.normal(0.4 * x[1] ** 3),
    ("Linearity", "0.4 xz added", "interaction"): lambda rng, n, x: rng.normal(0.4 * x[0] * x[1]),
    ("Constant variance", "SD triples along x", ""): lambda rng, n, x: rng.normal(0, 2 + x[1] / 2),
    ("Constant variance", "Bow tie", "robust"): lambda rng, n, x: rng.normal(0, 0.5 + abs(x[1])),
    ("Normality", "Exponential errors", ""): lambda rng, n, x: rng.exponential(size=n),
    ("Normality or Outliers", "t errors, 3 df", ""): lambda rng, n, x: rng.standard_t(3, n),
    ("Outliers", "One error of 6 SD", "cases"): lambda rng, n, x: np.r_[6, rng.normal(size=n - 1)],
}
PLANTED = {
    **{trouble: with_errors(errors) for trouble, errors in _ERRORS.items()},
    ("Independence", "Neighbours correlate .4, along a trend", "serial"): carried_over,
    ("Linearity", "The outcome's log is linear", "log"): multiplied,
    ("Constant variance", "One group has 2.5 times the SD", "robust"): lambda rng, n: categories(
        rng, n, (1, 1, 2.5)
    ),
    ("Influence", "One case at x = 10, 8 SD off", "cases"): influential,
    ("Influence", "Ten such cases, masking each other", "cases"): partial(influential, count=10),
    ("Multicollinearity", "Two predictors correlate .96", ""): overlapping,
}
"""By the check that should fail, the fault, and the advice that it calls for, if it is just one."""
HARMLESS = with_errors(harmless)
PROMISED = (0.15, 0.2, 0.05)
"""The most false alarms: advice, any flag, a Problem."""


def false_alarms(design, n, runs, rng):
    """The shares of reports with advice, with any flag and with a Problem, and who raised them."""
    reports = [design(rng, n) for _ in range(runs)]
    flagged = [[check for check, said in r.verdicts.items() if said != "OK"] for r in reports]
    raisers = Counter(chain(*flagged, *(r.advice for r in reports)))
    lines = zip(reports, flagged, strict=True)
    alarms = [(bool(r.advice), bool(f), "Problem" in r.verdicts.values()) for r, f in lines]
    return *np.mean(alarms, axis=0), raisers


def print_false_alarms(runs, rng, detail):
    held = True
    print("| Design |", *(f"n = {n:,} |" for n in runs), "\n|---" + "|---" * len(runs) + "|")
    for name, design in CLEAN.items():
        rates = [false_alarms(design, n, count, rng) for n, count in runs.items()]
        cells = (f"{advice:.0%}, {flag:.0%}, {bad:.0%} |" for advice, flag, bad, _ in rates)
        print(f"| {name} |", *cells, flush=True)
        held &= bool((np.array([rate[:3] for rate in rates]) <= PROMISED).all())
        for *_, raisers in rates if detail else ():
            print("   ", dict(raisers))
    print("Simulations in each column:", *runs.values())
    return held


def detections(trouble, runs, rng):
    """The shares of reports in which the check fails, and that give the right advice."""
    check, _, kind = trouble
    reports = [PLANTED[trouble](rng, 200) for _ in range(runs)]
    return np.mean([(r.fails(check.split(" or ")), kind in r.advice) for r in reports], axis=0)


def print_detections(runs, rng):
    held = True
    print("\n| Check | Planted at n = 200 | Flagged | Right advice |\n|---|---|---|---|")
    for check, name, kind in sorted(PLANTED):
        found, right = detections((check, name, kind), runs, rng)
        advised = f"{right:.0%} ({kind})" if kind else ""
        print(f"| {check} | {name} | {found:.0%} | {advised} |", flush=True)
        held &= found >= 0.9
    return held


def false_findings(design, runs, rng):
    """The shares with a finding before and after the advised cases go, and with such advice."""

    def finds(model):
        return model.conclusions.by_variable["x1"].is_significant(0.95)

    def study():
        data = dataset(UNEQUAL[design](rng))
        spec = Specification.of(0, 1)
        model = fit(LeastSquares(), spec, data)
        rows = {row: "" for remedy in diagnose(model).remedies for row in remedy.rows}
        after = fit(LeastSquares(), spec, replace(data, excluded=rows)) if rows else model
        return finds(model), finds(after), bool(rows)

    return np.mean([study() for _ in range(runs)], axis=0)


def print_false_findings(runs, rng):
    held = True
    print("\n| Design | Cases named | False findings | Without those cases |\n|---|---|---|---|")
    for design in UNEQUAL:
        before, after, advised = false_findings(design, runs, rng)
        print(f"| {design} | {advised:.0%} | {before:.1%} | {after:.1%} |", flush=True)
        held &= after - before <= 0.025
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400, help="for each design up to n = 100")
    parser.add_argument("--largest", type=int, default=10_000)
    parser.add_argument("--detail", action="store_true", help="say what raised the alarms")
    given, rng = parser.parse_args(), np.random.default_rng(1)
    shares = {30: 1, 100: 1, 1000: 0.5, 10_000: 0.25, 1_000_000: 0.02}
    runs = {n: round(share * given.runs) for n, share in shares.items() if n <= given.largest}
    held = print_false_alarms(runs, rng, given.detail) & print_detections(given.runs // 2, rng)
    held &= print_false_findings(5 * given.runs, rng)
    n = max(runs)
    advice, _, bad, _ = false_alarms(HARMLESS, n, runs[n], rng)
    print(f"\nHarmless departures at n = {n:,}: {advice:.0%} with advice, {bad:.0%} with a Problem")
    return 0 if held and not bad else 1


if __name__ == "__main__":
    sys.exit(main())
