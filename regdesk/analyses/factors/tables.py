"""SPSS's tables of a factor analysis, the one for a paper, and the scree plot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.common.headings import CHI_SQUARE, DF, SIG, VALUE, cells, rows_from
from regdesk.analyses.factors import EXTRACTIONS, ROTATIONS
from regdesk.analyses.factors.analysis import SALIENT, FactorAnalysis
from regdesk.analyses.reliability.tables import worded_table
from regdesk.data.cells import Floats
from regdesk.results.figure import Axis, Figure, Line, Plot, Points, Tone
from regdesk.results.table import Heading, Row, RowCells, Table, Value
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.factors.rotation import Solution
from regdesk.stats.factors.suitability import chance_eigenvalues, sampling_adequacy, sphericity

_BOLD = say("Loadings of {least} or more, either way, are in bold.", least=bounded(SALIENT))
_MOST_ON_SCREE = 30


def loadings(found: FactorAnalysis, names: Sequence[str]) -> Table:
    """The matrix that is read: after any rotation, sorted, and beside the items' wording."""
    noun = found.noun.title()
    title = f"Rotated {noun} Matrix" if found.is_rotated else f"{noun} Matrix"
    headings = [
        replace(heading, spanner=noun if name == f"{noun} {heading.text}" else name)
        for heading, name in zip(_numbered(found), names, strict=True)
    ]
    columns = dict(zip(headings, _emphasized(found), strict=True))
    items = [found.items[index] for index in found.order]
    title = "Pattern Matrix" if found.is_oblique else title
    return worded_table("loadings", title, items, columns, _method(found), _BOLD)


def apa_table(found: FactorAnalysis, names: Sequence[str]) -> Table:
    spanner = f"{found.noun.title()} loading"
    headings = (Heading(name, spanner, Form.BOUNDED, named=True) for name in names)
    columns = dict(zip(headings, _emphasized(found), strict=True))
    communalities = found.extraction.communalities[found.order].tolist()
    columns[Heading("h²", form=Form.BOUNDED)] = communalities
    notes: list[Words] = [
        say("*N* = {n}.", n=Number(found.n, Form.COUNT)),
        _method(found),
        "Loadings are pattern coefficients." if found.is_oblique else "",
        _BOLD,
        say("*h*² = communality."),
    ]
    items = [found.items[index] for index in found.order]
    table = worded_table("apa table", f"{spanner.title()}s of the Items", items, columns, *notes)
    return replace(table, stubs=("Item",), apa=True)


def _emphasized(found: FactorAnalysis) -> list[list[Value]]:
    return [
        [Number(loading, Form.BOUNDED, bold=abs(loading) >= SALIENT) for loading in column]
        for column in found.solution.pattern[found.order].T.tolist()
    ]


def _method(found: FactorAnalysis) -> str:
    extraction = EXTRACTIONS[found.options.extraction]
    if not found.is_rotated:
        return f"{extraction}."
    rotation = ROTATIONS[found.options.rotation].lower()
    return f"{extraction}; {rotation} rotation with Kaiser normalization."


def _numbered(found: FactorAnalysis) -> list[Heading]:
    numbers = range(1, found.count + 1)
    return [Heading(str(n), found.noun.title(), Form.BOUNDED, named=True) for n in numbers]


def other_matrices(found: FactorAnalysis) -> Iterator[Table]:
    noun, solution, headings = found.noun.title(), found.solution, _numbered(found)

    def by_item(key: str, title: str, matrix: Floats) -> Table:
        columns = dict(zip(headings, matrix[found.order].T, strict=True))
        return Table.of(key, title, rows_from((found.items[i].name for i in found.order), columns))

    if found.is_rotated:
        unrotated = Solution.orthogonal(found.extraction.loadings).upright()
        yield by_item("unrotated", f"{noun} Matrix", unrotated.pattern)
    if found.is_oblique:
        yield by_item("structure", "Structure Matrix", solution.structure)
        columns = dict(zip(headings, solution.correlations, strict=True))
        rows = rows_from((heading.text for heading in headings), columns)
        yield Table.of("correlations", f"{noun} Correlation Matrix", rows, stubs=(noun,))


def number_of_factors(found: FactorAnalysis) -> Table:
    number = Heading("Number", form=Form.COUNT)
    rows = {
        "Parallel analysis": {number: found.suggested},
        "Eigenvalues over 1": {number: int(np.count_nonzero(found.covariance.eigenvalues > 1))},
    }
    return Table.of("number", "Number of Factors", rows)


def kmo_and_bartlett(found: FactorAnalysis) -> Table:
    correlations = found.covariance.correlations
    kmo, test = sampling_adequacy(correlations)[0], sphericity(correlations, found.n)
    bartlett = "Bartlett's Test of Sphericity"
    rows = (
        Row(("Kaiser-Meyer-Olkin Measure of Sampling Adequacy",), {VALUE: bounded(kmo)}),
        Row((bartlett, "Approx. Chi-Square"), {VALUE: test.chi_square}),
        Row((bartlett, "df"), {VALUE: Number(test.df1, Form.COUNT)}),
        Row((bartlett, "Sig."), {VALUE: Number(test.p, Form.P)}),
    )
    return Table.of("kmo", "KMO and Bartlett's Test", rows)


def communalities(found: FactorAnalysis) -> Table:
    figures = {
        "Initial": found.extraction.initial,
        "Extraction": found.extraction.communalities,
        "Sampling Adequacy": sampling_adequacy(found.covariance.correlations)[1],
    }
    columns = {Heading(text, form=Form.BOUNDED): values for text, values in figures.items()}
    rows = rows_from((item.name for item in found.items), columns)
    return Table.of("communalities", "Communalities", rows, sortable=True)


def variance_explained(found: FactorAnalysis) -> Table:
    totals = {
        "Initial Eigenvalues": found.covariance.eigenvalues,
        "Extraction Sums of Squared Loadings": np.sum(found.extraction.loadings**2, axis=0),
    }
    if found.is_rotated:
        totals["Rotation Sums of Squared Loadings"] = found.solution.sums_of_squares
    lines: list[RowCells] = [{} for _ in found.items]
    for spanner, sums in totals.items():
        shares = 100 * sums / len(found.items)
        columns = {"Total": sums, "% of Variance": shares, "Cumulative %": np.cumsum(shares)}
        overlap = found.is_oblique and spanner.startswith("Rotation")
        for text, values in ({"Total": sums} if overlap else columns).items():
            for line, value in zip(lines, values.tolist(), strict=False):
                line[Heading(text, spanner)] = value
    rows = (Row((str(number),), line) for number, line in enumerate(lines, 1))
    note = f"Correlated {found.noun}s overlap, so their sums after rotation do not add up."
    title, stubs = "Total Variance Explained", (found.noun.title(),)
    return Table.of("variance", title, rows, note if found.is_oblique else "", stubs=stubs)


def goodness_of_fit(found: FactorAnalysis) -> Table:
    test = found.extraction.goodness_of_fit(found.n)
    row = Row((), cells((CHI_SQUARE, DF, SIG), test.chi_square, test.df1, test.p))
    note = "" if test.df1 else "So few items leave nothing to test."
    return Table.of("fit", "Goodness-of-fit Test", [row], note)


def scree_plot(found: FactorAnalysis) -> Figure:
    def build() -> Plot:
        shown = slice(max(_MOST_ON_SCREE, 2 * found.count))
        observed = found.covariance.eigenvalues[shown]
        chance = chance_eigenvalues(round(found.n), len(found.items))[shown]
        numbers = np.arange(1.0, len(observed) + 1)
        layers = (
            Line(numbers, chance, dashed=True, colour=Tone.FIT, name="Chance (95th percentile)"),
            Line(numbers, observed, name="These items"),
            Points(numbers, observed),
        )
        y = Axis("Eigenvalue", limits=(0, 1.08 * max(observed[0], chance[0])))
        return Plot(Axis(f"{found.noun.title()} number", whole=True), y, layers)

    caption = "Parallel analysis counts the points, from the left, that lie above the dashed line."
    return Figure("scree", "Scree Plot", build, caption)
