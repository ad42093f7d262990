"""SPSS's tables for a binary logistic regression. Each block is a numbered step."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from regdesk.analyses.common.headings import DF, EXP_B, SIG, B, N, cells, rows_from
from regdesk.analyses.generalized.tables import (
    WALD,
    classification_rows,
    equation_table,
    guessing_note,
    test_cells,
)
from regdesk.analyses.modelling.tables import model_table
from regdesk.models.families.binomial import BinomialModel
from regdesk.models.families.categorical import LogisticModel
from regdesk.models.families.likelihood import LikelihoodModel
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, Number, say
from regdesk.stats.estimates import Vcov
from regdesk.stats.likelihood.score_tests import score_tests
from regdesk.work import Checkpoint

Steps = Sequence[LogisticModel]
Step = TypeVar("Step", bound=LikelihoodModel)

ODDS = "An odds ratio is not a ratio of chances: it lies further from 1, unless the event is rare."
MINUS_TWO_LL = Heading("-2 Log likelihood")
CHI_SQUARE, ERROR = Heading("Chi-square"), Heading("S.E.", form=Form.ESTIMATE)
_SUMMARY = (
    MINUS_TWO_LL,
    Heading("Cox & Snell R Square", form=Form.BOUNDED),
    Heading("Nagelkerke R Square", form=Form.BOUNDED),
    Heading("Area Under the ROC Curve", form=Form.BOUNDED),
)
_CORRECT = Heading("Percentage Correct", "Predicted", decimals=1)


def steps_of(fitted: Step) -> list[Step]:
    return [step for step in (*fitted.earlier, fitted) if isinstance(step, type(fitted))]


def main_tables(
    steps: Sequence[LogisticModel | BinomialModel], summary: Table, confidence: float
) -> tuple[Table, ...]:
    coefficients = () if steps[0].separation else (_variables_in(steps, confidence),)
    return _omnibus(steps), summary, *coefficients


def _omnibus(steps: Sequence[LikelihoodModel]) -> Table:
    """With the method Enter a step is a block, so SPSS's line for it would only repeat that."""
    rows = []
    for (number, step), before in zip(_numbered(steps), (None, *steps), strict=False):
        for name, smaller in (("Block", before.fit if before else step.null), ("Model", step.null)):
            rows.append(Row((number, name), test_cells(CHI_SQUARE, step.fit.against(smaller))))
    title = "Omnibus Tests of Model Coefficients"
    return model_table(steps[-1], title, (CHI_SQUARE, DF, SIG), rows)


def model_summary(steps: Sequence[LogisticModel | BinomialModel]) -> Table:
    rows = []
    for number, step in _numbered(steps):
        figures = abs(2 * step.log_likelihood), *step.pseudo_r_squared[:2], step.ranking.area
        rows.append(Row((number,), cells(_SUMMARY, *figures)))
    return model_table(steps[-1], "Model Summary", _SUMMARY, rows)


def classification(steps: Steps, cut: float) -> Table:
    rows, last = [], steps[-1]
    for number, step in _numbered(steps):
        counts = step.ranking.classification(cut)
        headings, own = classification_rows(last.categories, counts, _CORRECT, number)
        rows += own
    note = say("The cut value is {cut}.", cut=Number(cut, Form.BOUNDED, 3))
    return model_table(last, "Classification Table", headings, rows, note, guessing_note(last))


def _variables_in(steps: Sequence[LogisticModel | BinomialModel], confidence: float) -> Table:
    note = f"Exp(B) is the odds ratio for {steps[-1].event}."
    return equation_table(steps, ERROR, f"{confidence:g}% C.I.for EXP(B)", confidence / 100, note)


def hosmer_lemeshow(steps: Steps) -> Iterator[Table]:
    last, tests = steps[-1], []
    for number, step in _numbered(steps):
        bins = step.ranking.bins()
        tests.append(Row((number,), test_cells(CHI_SQUARE, bins.hosmer_lemeshow)))
    yield model_table(last, "Hosmer and Lemeshow Test", (CHI_SQUARE, DF, SIG), tests)
    sides = (f"{last.frame.outcome.name} = {name}" for name in last.categories)
    forms = (("Observed", Form.COUNT), ("Expected", Form.PLAIN))
    headings = [Heading(text, side, form) for side in sides for text, form in forms]
    headings.append(Heading("Total", form=Form.COUNT))
    events = np.array([bins.observed, bins.expected])
    lines = np.vstack([bins.sizes - events, events, bins.sizes]).T
    rows = [Row((number, str(i)), cells(headings, *line)) for i, line in enumerate(lines, 1)]
    yield model_table(last, "Contingency Table for Hosmer and Lemeshow Test", headings, rows)


def codings(fitted: LogisticModel) -> Iterator[Table]:
    frame, share = fitted.frame, Heading("Percent", decimals=1)
    used, total = len(frame.rows), int(frame.data.included.sum())
    counts = {"Included in Analysis": used, "Missing Cases": total - used, "Total": total}
    rows = [Row((name,), cells((N, share), n, 100 * n / total)) for name, n in counts.items()]
    yield model_table(fitted, "Case Processing Summary", (N, share), rows)
    internal = Heading("Internal Value", form=Form.COUNT)
    rows = rows_from(fitted.categories, {internal: (0, 1)})
    yield model_table(fitted, "Dependent Variable Encoding", (internal,), rows)
    frequency, coding = Heading("Frequency", form=Form.COUNT), Heading("Parameter coding")
    rows = []
    for v in (variable for variable in fitted.variables if variable.is_category):
        roles = ["Reference" if j == v.reference else "Dummy" for j in range(len(v.levels))]
        rows += rows_from(v.levels, {frequency: v.counts, coding: roles}, v.name)
    if rows:
        yield model_table(fitted, "Categorical Variables Codings", (frequency, coding), rows)


def beginning_block(fitted: LogisticModel, checkpoint: Checkpoint) -> Iterator[Table]:
    null, design = fitted.null, fitted.fit.likelihood.design
    found = Vcov(null.root).estimates(null.coefficients)
    b, headings = found.values[0], (B, ERROR, WALD, DF, SIG, EXP_B)
    figures = b, found.errors[0], found.t[0] ** 2, 1, found.p[0], np.exp(b)
    rows = [Row(("0", "Constant"), cells(headings, *figures))]
    yield model_table(fitted, "Block 0: Variables in the Equation", headings, rows)
    first = (fitted.earlier or (fitted,))[0]
    offered = {p.label: [design.columns[j]] for j, p in enumerate(first.predictors)}
    offered["Overall Statistics"] = list(design.columns[: len(first.predictors)])
    score = Heading("Score")
    tests = zip(offered, score_tests(null, list(offered.values()), checkpoint), strict=True)
    rows = [Row(("0", name), test_cells(score, test)) for name, test in tests]
    yield model_table(fitted, "Variables not in the Equation", (score, DF, SIG), rows)


def _numbered(steps: Sequence[Step]) -> Iterator[tuple[str, Step]]:
    return ((str(number), step) for number, step in enumerate(steps, 1))
