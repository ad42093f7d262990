"""The tables that the sentences rest on, where SPSS's own will not do."""

from collections.abc import Iterator
from dataclasses import replace
from math import isinf

import numpy as np

from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.headings import (
    DF,
    DF1,
    DF2,
    ERROR,
    EXP_B,
    OPTIMISTIC,
    SIG,
    B,
    F,
    T,
    bounds,
    cells,
    error_notes,
    model_notes,
    titled,
    used,
)
from regdesk.analyses.models.model import Model
from regdesk.results.blocks import Block
from regdesk.results.conclusions import Basis
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Words
from regdesk.stats.estimates import Estimates, FTest, VcovKind

Z, CHI_SQUARE = Heading("z"), Heading("Wald Chi-Square")
TERM_TESTS = "term tests"
OWN_DF = Heading("df", decimals=1)

_SUPERSEDED = "Not to be used: the sentences rest on the second table of coefficients."
_COMPLETE_ONLY = "Of the complete cases only."
_AT_MEANS = (
    "Beside a power or an interaction, each effect is taken at the means of the other numbers, "
    "and averaged over the categories."
)


def estimate_headings(conclusions: Conclusions) -> tuple[Heading, ...]:
    limits = (bounds(conclusions.confidence, of) for of in ("B", "Exp(B)"))
    return (B, ERROR, OWN_DF, T, Z, SIG, *next(limits), EXP_B, *next(limits))


def estimate_cells(conclusions: Conclusions, found: Estimates) -> Iterator[dict[Heading, float]]:
    """A row for each estimate, under some of `estimate_headings`."""
    fitted, confidence = conclusions.fitted, conclusions.confidence
    own_df = fitted.vcov.kind not in (VcovKind.CLASSICAL, VcovKind.HC3) or np.ndim(found.df) > 0
    df = np.broadcast_to(found.df, len(found.values))
    for i, ends in enumerate(zip(*found.interval(conclusions.level), strict=True)):
        row = cells((B, ERROR, SIG), found.values[i], found.errors[i], found.p[i])
        if fitted.vcov.kind is not VcovKind.BOOTSTRAP and fitted.basis is not Basis.FIRTH:
            row[Z if isinf(df[i]) else T] = float(found.t[i])
        if own_df and not isinf(df[i]):
            row[OWN_DF] = float(df[i])
        if fitted.scale.is_ratio:
            ratios = np.exp(np.minimum([found.values[i], *ends], 700))
            yield row | cells((EXP_B, *bounds(confidence, "Exp(B)")), *ratios)
        else:
            yield row | cells(bounds(confidence, "B"), *ends)


def trusted_tables(model: Model) -> Iterator[Block]:
    """For right under the family's table of coefficients."""
    conclusions, own = model.conclusions, model.trusted.own_basis
    yield from own.tables if own else ()
    if not conclusions.claims:
        return
    if conclusions.is_restated or (model.is_superseded and not (own and own.tables)):
        yield effects_table(conclusions)
    has_joint_tests = any(len(indices) > 1 for indices in model.trusted.indices.values())
    if conclusions.is_restated or (model.is_superseded and has_joint_tests):
        yield term_tests(conclusions)


def effects_table(conclusions: Conclusions) -> Table:
    fitted, restated = conclusions.fitted, conclusions.is_restated
    lines = zip(fitted.parameters, estimate_cells(conclusions, conclusions.effects), strict=True)
    rows = [Row((p.full_label,), row) for p, row in lines if p.predictor or not restated]
    if fitted.scale.is_ratio:
        # The exponent of a constant or a threshold is no ratio.
        plain = {p.full_label for p in fitted.parameters if not p.predictor}
        rows = [_without_ratios(row) if row.labels[0] in plain else row for row in rows]
    notes = [_AT_MEANS] if restated else []
    return Table(
        "trusted coefficients",
        titled("Effects at the Means" if restated else "Coefficients", fitted),
        ("",),
        used(estimate_headings(conclusions), rows),
        tuple(rows),
        model_notes(fitted),
        (*notes, *error_notes(fitted)),
    )


def _without_ratios(row: Row) -> Row:
    return replace(row, cells={h: c for h, c in row.cells.items() if EXP_B.text not in h.key})


def term_tests(conclusions: Conclusions) -> Table:
    fitted = conclusions.fitted
    rows = [
        Row((term.name,), _test_cells(test, conclusions.p_of(term)))
        for term, test in conclusions.term_tests.items()
        if conclusions.at_means or test.df1 > 1
    ]
    return Table(
        TERM_TESTS,
        titled("Type III Tests" if conclusions.at_means else "Joint Tests", fitted),
        ("",),
        used((CHI_SQUARE, DF, F, DF1, DF2, SIG), rows),
        tuple(rows),
        model_notes(fitted),
    )


def with_doubts(block: Block, model: Model) -> Block:
    """Marks each Sig. of one of SPSS's tables, if the conclusions do not rest on it."""
    claims = model.conclusions.claims
    if not isinstance(block, Table) or (claims and not model.is_superseded):
        return block
    if model.trusted.basis is Basis.FIRTH and model.trusted.vcov.kind is VcovKind.CLASSICAL:
        return block  # Likelihood-ratio tests survive separation, and Wald's are not shown.
    doubt = _SUPERSEDED if claims else OPTIMISTIC
    marked = (
        replace(row, cells={h: _doubted(h, cell, doubt) for h, cell in row.cells.items()})
        for row in block.rows
    )
    complete = (_COMPLETE_ONLY,) if model.trusted.basis is Basis.IMPUTED else ()
    return replace(block, rows=tuple(marked), notes=(*block.notes, *complete))


def _doubted(heading: Heading, cell: Value, doubt: Words) -> Value:
    if heading.form is not Form.P:
        return cell
    return Noted(cell.value if isinstance(cell, Noted) else cell, doubt, "†")


def _test_cells(test: FTest, p: float) -> dict[Heading, float]:
    if isinf(test.df2):
        return cells((CHI_SQUARE, DF, SIG), test.chi_square, test.df1, p)
    return cells((F, DF1, DF2, SIG), test.f, test.df1, test.df2, p)
