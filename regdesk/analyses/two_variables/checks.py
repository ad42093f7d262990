"""Step 5: the regression's own checks, the spread of the strips, and the warnings they raise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.case_names import full_name
from regdesk.analyses.common.evidence import bounded, percent
from regdesk.analyses.common.units import place_cell, size_cell
from regdesk.analyses.models.checks import EVIDENCE, MEANING, VERDICT
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression.diagnostics.sentences import Names, explain
from regdesk.analyses.regression.diagnostics.verdict_statistics import statistic_behind
from regdesk.analyses.two_variables.pair import Pair
from regdesk.data.phrases import listed
from regdesk.results.actions import Action, AddAnalysis, SetOptions, ShowRows
from regdesk.results.blocks import Block, Notice
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.design import Design
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.checks.finding import Diagnostic
from regdesk.stats.linear.checks.residuals import Check, check_residuals
from regdesk.stats.linear.checks.spread import strips_of, variance_ratio
from regdesk.stats.linear.checks.subject import Source, Subject
from regdesk.stats.linear.checks.textbook import chance_of_ratio
from regdesk.stats.linear.fit import least_squares
from regdesk.stats.scores import members_of, standardize
from regdesk.work import Checkpoint

_CAVEATS = {
    Check.LINEARITY: "a curved relation",
    Check.VARIANCE: "unequal spread",
    Check.NORMALITY: "residuals that are not normal",
    Check.INDEPENDENCE: "residuals that are not independent",
    Check.OUTLIERS: "outliers",
    Check.INFLUENCE: "influential cases",
}


@dataclass(frozen=True, eq=False)
class Checked:
    pair: Pair
    subject: Subject
    found: dict[Check, Diagnostic]

    def shows(self, check: Check) -> bool:
        """Whether it fails for the cloud as a whole, and not because of a case or two."""
        return self.found[check].fails and not self.found[check].blamed

    @property
    def caveats(self) -> str:
        troubles = listed(words for check, words in _CAVEATS.items() if self.shows(check))
        if not troubles:
            return ""
        return f"The checks found signs of {troubles}, which calls for caution."


def checked(pair: Pair, checkpoint: Checkpoint) -> Checked:
    # Standard scores give the same verdicts as the values, and cannot overflow.
    x = pair.cloud.across.z
    y = x if pair.is_perfect else pair.cloud.up.z
    design = Design((x,), y, frequencies=pair.cloud.frequencies)
    cases = case_statistics(least_squares(design, checkpoint), checkpoint)
    subject = Subject(cases, (Source(x),), checkpoint)
    return Checked(pair, subject, check_residuals(subject))


def checks_step(checks: Checked) -> Iterator[Block]:
    yield _card(checks)
    if not checks.pair.is_perfect:
        yield _strips(checks)


def _card(checks: Checked) -> Table:
    pair, rows = checks.pair, checks.pair.sample.rows
    names = Names(
        pair.y.name, (pair.x.name,), lambda place: full_name(pair.case_name, int(rows[place]))
    )
    lines = tuple(
        Row(
            (check.value,),
            {
                VERDICT: finding.verdict.value,
                EVIDENCE: statistic_behind(check, finding),
                MEANING: explain(check, checks.found, names, pair.cloud.n),
            },
            actions=(ShowRows("Show", rows[list(finding.cases)]),)
            if finding.fails and finding.cases
            else (),
        )
        for check, finding in checks.found.items()
    )
    return Table("checks", "Assumption Checks", ("",), (VERDICT, EVIDENCE, MEANING), lines)


def _strips(checks: Checked) -> Table:
    pair, cloud = checks.pair, checks.pair.cloud
    if pair.levels is None:
        strips = strips_of(cloud.across.z, checks.subject)
    else:
        strips = np.searchsorted(pair.levels, cloud.x).astype(np.int8)
    start, end = (Heading(text, "Predictor") for text in ("From", "To"))
    n, mean = Heading("N", form=Form.COUNT), Heading("Mean", "Outcome")
    sd, variance = (Heading(text, "Residuals") for text in ("Std. Deviation", "Variance"))
    rows: list[Row] = []
    for own in filter(len, members_of(strips, int(strips.max()) + 1)):
        x, counts = cloud.x[own], cloud.counts[own]
        spread = standardize(cloud.misses[own], counts).sd * cloud.up.sd
        cells = {
            start: place_cell(float(x.min()), pair.x, 0),
            end: place_cell(float(x.max()), pair.x, 0),
            n: Number(float(counts.sum()), Form.COUNT),
            mean: place_cell(standardize(cloud.y[own], counts).mean, pair.y, 2),
            sd: size_cell(spread, pair.y, 3),
            variance: Number(spread * spread, Form.ESTIMATE),
        }
        rows.append(Row((str(len(rows) + 1),), cells))
    ratio, sizes = variance_ratio(cloud.misses, strips, cloud.counts)
    rows.append(Row(("Variance ratio",), {variance: ratio}))
    notes: list[Words] = [
        "The ratio is the largest variance over the smallest, each with divisor n − 1. (The ratio "
        "in the checks above is of studentized residuals.)"
    ]
    if len(sizes) < len(rows) - 1:
        notes.append("The ratio leaves out strips with too few cases to show their spread.")
    if not math.isnan(ratio):
        notes.append(
            _against_cut_off(ratio, chance_of_ratio(sizes - 1, pair.options.variance_ratio), pair)
        )
    headings = (start, end, n, mean, sd, variance)
    return Table(
        "strips", "Spread of the Strips", ("Strip",), headings, tuple(rows), notes=(joined(*notes),)
    )


def _against_cut_off(ratio: float, chance: float, pair: Pair) -> Words:
    return say(
        "This one is {side} the cut-off of {cut_off}, which chance alone would pass in {chance} of "
        "such samples.",
        side="above" if ratio > pair.options.variance_ratio else "within",
        cut_off=Number(pair.options.variance_ratio, decimals=1),
        chance=Number(100 * chance, Form.PERCENT, 0),
    )


def curve_notices(checks: Checked) -> Iterator[Notice]:
    if not checks.shows(Check.LINEARITY):
        return
    pair, finding = checks.pair, checks.found[Check.LINEARITY]
    r = pair.cloud.r
    misreading = (
        "A high *r* ({r}) does not show that a line fits"
        if abs(r) >= 0.5
        else "*r* ({r}) measures only the straight part of it, and understates its strength"
    )
    words = say(
        "The relation of {both} is curved. " + misreading + ": a curve would account for {curve} "
        "of the variance, against the line's {line}.",
        both=pair.both,
        r=bounded(r),
        curve=percent(r * r + finding.size * pair.cloud.unexplained),
        line=percent(r * r),
    )
    powers = tuple(Term((pair.x.id,) * power) for power in range(1, int(finding.second) + 1))
    model = {"dependent": pair.y.id, "blocks": (TermBlock(powers),)}
    actions: list[Action] = [AddAnalysis("Fit the curve in Regression", "regression", model)]
    if not pair.options.smooth:
        actions.insert(0, SetOptions("Show the smooth", {"smooth": True}))
    yield Notice("curved", words, actions=tuple(actions))


def prediction_doubts(checks: Checked) -> tuple[Notice, ...]:
    doubts = {
        Check.LINEARITY: "The relation is curved, so the line's predictions are too high at some "
        "values of x and too low at others. Where the strip holds many cases, trust their mean.",
        Check.VARIANCE: "The strips disagree in their spread, so one RMS error does not suit them "
        "all. The normal curve and the intervals are too wide at some x and too narrow at others.",
        Check.NORMALITY: "The residuals are not normal, so the normal curve's shares and "
        "percentiles are rough. Compare them with the observed ones.",
    }
    return tuple(Notice(f"doubt {c.name}", words) for c, words in doubts.items() if checks.shows(c))
