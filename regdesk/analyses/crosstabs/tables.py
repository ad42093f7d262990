"""SPSS's tables for CROSSTABS."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.common.headings import DF, VALUE, interval_headings
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.crosstabs.crossing import Crossing
from regdesk.data.cells import Floats
from regdesk.results.actions import Action
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats import contingency

ASYMPTOTIC = Heading("Asymptotic Significance (2-sided)", form=Form.P)
EXACT_TWO = Heading("Exact Sig. (2-sided)", form=Form.P)
_EXACT_ONE = Heading("Exact Sig. (1-sided)", form=Form.P)
APPROXIMATE = Heading("Approximate Significance", form=Form.P)


def crosstabulation(crossing: Crossing, options: Crosstabs, *offers: Action) -> Table:
    down, across = crossing.down, crossing.across
    headings = [*(Heading(n, across.title, named=True) for n in across.names), Heading("Total")]
    groups = [*((down.title, name) for name in down.names), ("Total", "")]
    statistics, rows = list(_cell_statistics(crossing, options)), []
    for i, group in enumerate(groups):
        for label, form, values in statistics:
            if i < len(values):
                line = (Number(v, form, None if form is Form.COUNT else 1) for v in values[i])
                rows.append(Row((*group, label), dict(zip(headings, line, strict=False))))
    note = ""
    if options.residuals and crossing.is_testable:
        note = "An adjusted residual beyond ±2 marks a count that is far from its expected count."
    title = f"{down.title} * {across.title} Crosstabulation"
    return Table.of("counts", title, rows, note, actions=offers)


def apa_table(crossing: Crossing) -> Table:
    """Counts with their row percentages, for the chapter."""
    down, across = crossing.down, crossing.across
    headings = [Heading(name, across.title, named=True) for name in across.names]
    total = Heading("Total", form=Form.COUNT)

    def cell(count: float, among: float) -> Words:
        share = Number(100 * count / among, Form.PERCENT)
        return say("{count} ({share})", count=Number(count, Form.COUNT), share=share)

    rows = []
    lines = _with_totals(crossing.counts).tolist()
    for name, (*counts, n) in zip((*down.names, "Total"), lines, strict=True):
        cells = {h: cell(count, n) for h, count in zip(headings, counts, strict=True)}
        rows.append(Row((name,), {**cells, total: n}))
    title, note = f"{across.title} by {down.title}", "Percentages are within rows."
    return Table.of("apa table", title, rows, note, stubs=(down.title,), apa=True)


def _cell_statistics(crossing: Crossing, options: Crosstabs) -> Iterator[tuple[str, Form, Floats]]:
    """Each ends in a row and a column of totals, but for the residuals, which have none."""
    counts = _with_totals(crossing.counts)
    yield "Count", Form.COUNT, counts
    if options.expected:
        yield "Expected Count", Form.PLAIN, _with_totals(crossing.expected)
    if options.row_percent:
        yield f"% within {crossing.down.title}", Form.PERCENT, 100 * counts / counts[:, -1:]
    if options.column_percent:
        yield f"% within {crossing.across.title}", Form.PERCENT, 100 * counts / counts[-1]
    if options.total_percent:
        yield "% of Total", Form.PERCENT, 100 * counts / crossing.n
    if options.residuals and crossing.is_testable:
        yield "Adjusted Residual", Form.PLAIN, contingency.adjusted_residuals(crossing.counts)


def _with_totals(cells: Floats) -> Floats:
    wider = np.column_stack([cells, cells.sum(axis=1)])
    return np.vstack([wider, wider.sum(axis=0)])


def chi_square_tests(crossing: Crossing) -> Table:
    counts, two_by_two = crossing.counts, crossing.is_two_by_two
    rows = [_test("Pearson Chi-Square", crossing.pearson, _expected_note(crossing))]
    if two_by_two:
        corrected = contingency.pearson_chi_square(counts, correction=0.5)
        rows.append(_test("Continuity Correction", corrected, "Computed only for a 2x2 table"))
    rows.append(_test("Likelihood Ratio", contingency.likelihood_ratio(counts)))
    if two_by_two:
        exact = {EXACT_TWO: crossing.exact.two_sided, _EXACT_ONE: crossing.exact.one_sided}
        rows.append(Row(("Fisher's Exact Test",), exact))
    if crossing.down.scores is not None and crossing.across.scores is not None:
        trend = contingency.linear_by_linear(counts, crossing.down.scores, crossing.across.scores)
        note = "" if two_by_two else "Has a meaning only if the categories are in order."
        rows.append(_test("Linear-by-Linear Association", trend, note))
    rows.append(valid_cases(crossing, VALUE))
    return Table.of("tests", "Chi-Square Tests", rows)


def _test(label: str, test: contingency.ChiSquare, note: Words = "") -> Row:
    value: Value = Noted(test.value, note) if note else test.value
    return Row((label,), {VALUE: value, DF: test.df, ASYMPTOTIC: test.p})


def _expected_note(crossing: Crossing) -> Words:
    small = crossing.expected < 5
    return say(
        "{cells} cells ({share}) have expected count less than 5. "
        "The minimum expected count is {least}.",
        cells=str(small.sum()),
        share=Number(100 * float(small.mean()), Form.PERCENT),
        least=Number(float(crossing.expected.min()), decimals=2),
    )


def valid_cases(crossing: Crossing, heading: Heading, *blanks: str) -> Row:
    return Row(("N of Valid Cases", *blanks), {heading: Number(crossing.n, Form.COUNT)})


def symmetric_measures(crossing: Crossing) -> Table:
    value, counts = Heading("Value", form=Form.BOUNDED), crossing.counts
    # Phi can pass 1 once both variables have three categories.
    phi = Number(contingency.phi(counts), Form.BOUNDED if min(counts.shape) == 2 else Form.PLAIN)
    rows = [
        Row(("Nominal by Nominal", label), {value: size, APPROXIMATE: crossing.pearson.p})
        for label, size in (("Phi", phi), ("Cramer's V", contingency.cramers_v(counts)))
    ]
    return Table.of("measures", "Symmetric Measures", [*rows, valid_cases(crossing, value, "")])


def risk_estimate(crossing: Crossing, confidence: float) -> Table:
    down, across, counts, level = crossing.down, crossing.across, crossing.counts, confidence / 100
    value = Heading("Value", form=Form.ESTIMATE)
    lower, upper = interval_headings(confidence, Form.ESTIMATE)
    odds = f"Odds Ratio for {down.title} ({' / '.join(down.names)})"
    ratios = {odds: contingency.odds_ratio(counts, level)}
    for j in (0, 1):
        ratios[f"For cohort {across.is_(j)}"] = contingency.relative_risk(counts, j, level)
    rows = [
        Row((label,), {value: ratio.value, lower: ratio.low, upper: ratio.high})
        for label, ratio in ratios.items()
    ]
    note = f"{ratio_note(crossing)} The cohort rows are relative risks."
    return Table.of("risk", "Risk Estimate", [*rows, valid_cases(crossing, value)], note)


def ratio_note(crossing: Crossing) -> str:
    down, across = crossing.down, crossing.across
    return (
        f"A ratio divides the figure for {down.is_(0)} by that for {down.is_(1)}. The odds are "
        f"those of {across.is_(0)}."
    )
