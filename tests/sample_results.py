"""Results made by hand, with every feature that a renderer must cope with."""

import math

import numpy as np

from regdesk.results.actions import ExcludeRows, ShowRows
from regdesk.results.blocks import (
    CaseCount,
    CaseValues,
    Controls,
    Level,
    Notice,
    Panel,
    Report,
    Role,
    Section,
    Text,
)
from regdesk.results.figure import Axis, Figure, Plot, Points
from regdesk.results.table import Heading, Noted, Row, Table
from regdesk.results.wording import Form, Number, say

AWKWARD_NAMES = ("<b>x</b>", "=1+1", "年齢", "R&D")

B = Heading("B", "Unstandardized Coefficients", Form.ESTIMATE)
ERROR = Heading("Std. Error", "Unstandardized Coefficients", Form.ESTIMATE)
BETA = Heading("Beta", "Standardized Coefficients", Form.BOUNDED)
T = Heading("t")
SIG = Heading("Sig.", form=Form.P)
COEFFICIENTS = Table(
    "coefficients",
    "Coefficients",
    ("Model", ""),
    (B, ERROR, BETA, T, SIG),
    (
        Row(("1", "(Constant)"), {B: 12.3456789012, ERROR: 1.5, T: 8.23, SIG: 1e-9}),
        Row(("1", "<b>x</b>"), {B: -7.564e-5, ERROR: 0.00042, BETA: -0.25, T: -0.18, SIG: 0.857}),
        Row(("2", "=1+1"), {B: 0.5, ERROR: 0.25, BETA: 0.1, T: 2.0, SIG: Noted(0.048, "Robust.")}),
        Row(("2", "年齢"), {B: 3.0, ERROR: math.nan, BETA: 0.3, T: math.inf, SIG: math.nan}),
        Row(("2", "R&D"), {B: 1234.5, ERROR: 100.0, BETA: 0.6, T: 12.345, SIG: 0.0007}),
    ),
    title_notes=("Dependent Variable: Wellbeing",),
)

VERDICT, FINDING = Heading("Verdict", verdicts=True), Heading("Finding")
LONG = "The spread of the residuals grows with the predicted value, so intervals are too narrow. "
SHOW = ShowRows("Show the cases", (4, 41))
EXCLUDE = ExcludeRows("Exclude", (41,))
CHECKS = Table(
    "checks",
    "Assumption Checks",
    ("",),
    (VERDICT, FINDING),
    (
        Row(("Linearity",), {VERDICT: "OK", FINDING: "No sign of a curve."}),
        Row(("Constant variance",), {VERDICT: "Problem", FINDING: LONG * 2}),
        Row(("Outliers",), {VERDICT: "Look", FINDING: "Two stand out."}, actions=(SHOW, EXCLUDE)),
        Row(("Independence",), {VERDICT: "Not checked", FINDING: "It rests on the design."}),
    ),
)

RESIDUAL, N = Heading("Std. Residual"), Heading("N", form=Form.COUNT)
CASES = Table(
    "cases",
    "Casewise Diagnostics",
    ("Case Number",),
    (RESIDUAL, N),
    tuple(
        Row((str(case + 1),), {RESIDUAL: residual, N: 117.0}, case=case)
        for case, residual in ((4, 3.2), (8, math.nan), (41, -4.1), (99, 3.9))
    ),
    sortable=True,
)


def wide_table(columns=16, rows=60):
    """Each cell is its row plus a thousandth of its column, so a lost one can be named."""
    names = [f"Satisfaction with part {c} of the course" for c in range(columns)]
    headings = tuple(Heading(name, "Variance Proportions", named=True) for name in names)
    lines = tuple(
        Row(
            (str(r // 40 + 1), f"Hours spent on task number {r} in a usual week"),
            {heading: r + 1 + c / 1000 for c, heading in enumerate(headings)},
        )
        for r in range(rows)
    )
    return Table("wide", "Collinearity Diagnostics", ("Model", ""), headings, lines, ("Last word",))


def scatter():
    x = np.arange(20.0)
    return Plot(Axis("Age"), Axis("Residual"), (Points(x, np.sin(x), np.arange(20)),))


FIGURE = Figure("residuals", "Residuals by age", scatter, "Look for a level band.")
PARAGRAPH = Text(
    "apa",
    say("{name} mattered, *p* {p}.", name="<b>x</b>", p=Number(0.0002, Form.P, relation=True)),
    title="For your report",
)
WARNING = Notice("codes", "Age holds -999 in 3 rows.", actions=(SHOW,))


def report(*blocks):
    blocks = blocks or (
        CaseCount("cases used", "117 of 120 cases used.", n=117.0),
        Text("reading", "Older people tend to score higher.", Role.READING),
        WARNING,
        Notice("coding", "Therapy is compared with Control.", Level.INFO),
        COEFFICIENTS,
        CHECKS,
        Controls("try", "Try a value", ()),
        Text("next", "", actions=(SHOW,)),
        CaseValues("saved", list),
        Panel("plots", "Plots", (FIGURE, FIGURE)),
        PARAGRAPH,
    )
    return Report((Section("Linear regression: R&D", blocks),), ("Data: study.xlsx", "RegDesk 1"))
