"""Correlation matrices in SPSS's layout, and the list of their intervals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.analyses.chapter.stars import starred
from regdesk.analyses.common.evidence import interval_headings
from regdesk.analyses.common.units import place_cell, size_cell
from regdesk.analyses.correlation.matrices import Matrix
from regdesk.analyses.correlation.measures import Measure, opening
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Number, say
from regdesk.stats.correlation import MOST_EXACT, Coefficient

_SIG = "Sig. (2-tailed)"


def descriptive_statistics(measures: Sequence[Measure]) -> Table:
    mean, sd, n = Heading("Mean"), Heading("Std. Deviation"), Heading("N", form=Form.COUNT)
    rows = []
    for measure in measures:
        cells: dict[Heading, Value] = {mean: math.nan, sd: math.nan, n: measure.n}
        if tally := measure.tally:
            cells[mean] = place_cell(tally.mean, measure.column, 2)
            cells[sd] = size_cell(tally.sd, measure.column, 3)
        rows.append(Row((measure.name,), cells))
    return Table("descriptives", "Descriptive Statistics", ("",), (mean, sd, n), tuple(rows))


def matrix_table(matrix: Matrix, measures: Sequence[Measure], controls: str) -> Table:
    headings = tuple(Heading(measure.name, named=True) for measure in measures)
    labels = (matrix.method.label, _SIG, "df" if matrix.partials else "N")
    rows: list[Row] = []
    for i, measure in enumerate(measures):
        cells = [
            _diagonal(matrix, measures, i) if i == j else _cells(matrix, i, j)
            for j in range(len(measures))
        ]
        rows += (
            Row(
                (measure.name, label),
                {h: v for h, cell in zip(headings, cells, strict=True) if (v := cell[line])},
            )
            for line, label in enumerate(labels)
        )
    notes = [f"Controlling for {controls}."] if matrix.partials else []
    if any(found.is_exact for found in matrix.pairs.values()):
        notes.append(
            f"With {MOST_EXACT} cases or fewer, Sig. is exact. SPSS prints an approximation."
        )
    method = matrix.method
    return Table(method.name, method.title, ("", ""), headings, tuple(rows), notes=tuple(notes))


_Cells = tuple[Number | Noted | None, Number | None, Number | None]


def _diagonal(matrix: Matrix, measures: Sequence[Measure], i: int) -> _Cells:
    one = Number(1 if measures[i].varies else math.nan, Form.BOUNDED, 0)
    return one, None, None if matrix.partials else Number(measures[i].n, Form.COUNT)


def _cells(matrix: Matrix, i: int, j: int) -> _Cells:
    found = matrix.between(i, j)
    size = matrix.df((min(i, j), max(i, j))) if matrix.partials else found.n
    return _marked(found.r, found.p), Number(found.p, Form.P), Number(size, Form.COUNT)


def _marked(r: float, p: float) -> Number | Noted:
    for level, stars in ((0.01, "**"), (0.05, "*")):
        if p < level:
            note = f"Correlation is significant at the {level} level (2-tailed)."
            return Noted(Number(r, Form.BOUNDED), note, stars)
    return Number(r, Form.BOUNDED)


def apa_table(matrix: Matrix, measures: Sequence[Measure], controls: str) -> Table:
    """The lower triangle, for the chapter."""
    numbers = [Heading(str(place), form=Form.BOUNDED) for place in range(1, len(measures))]

    def cell(found: Coefficient) -> Value:
        return starred(Number(found.r, Form.BOUNDED), found.p)

    rows = tuple(
        Row((f"{i + 1}. {measure.name}",), {numbers[j]: cell(matrix.pairs[j, i]) for j in range(i)})
        for i, measure in enumerate(measures)
    )
    note = say(
        "*N* = {n}.{held}",
        n=matrix.sizes,
        held=f" Controlling for {controls}." if matrix.partials else "",
    )
    title = matrix.method.title
    return Table("apa table", title, ("Variable",), tuple(numbers), rows, notes=(note,), apa=True)


def semipartial_table(matrix: Matrix, measures: Sequence[Measure], controls: str) -> Table:
    headings = tuple(Heading(m.name, form=Form.BOUNDED, named=True) for m in measures)

    def cell(i: int, j: int) -> Value:
        found = matrix.partials[min(i, j), max(i, j)]
        return _marked(found.semipartial[0 if i < j else 1], found.coefficient.p)

    rows = tuple(
        Row((measure.name,), {heading: cell(i, j) for j, heading in enumerate(headings) if j != i})
        for i, measure in enumerate(measures)
    )
    note = (
        f"The variable of each row is left whole, and that of each column is adjusted for "
        f"{controls}. Each has the significance of its partial correlation."
    )
    title = matrix.method.title.replace("Partial", "Semipartial")
    return Table(f"semi {matrix.method.name}", title, ("",), headings, rows, notes=(note,))


def interval_table(made: Sequence[Matrix], measures: Sequence[Measure], confidence: float) -> Table:
    r, p = Heading("Correlation", form=Form.BOUNDED), Heading(_SIG, form=Form.P)
    n, (lower, upper) = Heading("N", form=Form.COUNT), interval_headings(confidence, Form.BOUNDED)

    def rows() -> Iterator[Row]:
        for matrix in made:
            for (i, j), found in matrix.pairs.items():
                low, high = found.interval(confidence / 100)
                yield Row(
                    (matrix.method.name, f"{measures[i].name} - {measures[j].name}"),
                    {r: found.r, lower: low, upper: high, p: found.p, n: found.n},
                    actions=(replace(opening(measures[i], measures[j]), label="Open"),),
                )

    note = "By Fisher's r-to-z transformation"
    if any(matrix.method.is_ranked for matrix in made):
        note += ", with Fieller, Hartley and Pearson's standard errors for ranks"
    headings = (r, lower, upper, p, n)
    return Table(
        "intervals", "Confidence Intervals", ("", ""), headings, tuple(rows()), notes=(note + ".",)
    )
