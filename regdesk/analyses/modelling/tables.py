"""The tables that a model's sentences rest on where SPSS's own will not do, and their notes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import isinf

import numpy as np

from regdesk.analyses.common.headings import (
    DF,
    DF1,
    DF2,
    ERROR,
    EXP_B,
    SIG,
    B,
    F,
    T,
    Z,
    bounds,
    cells,
    used,
)
from regdesk.analyses.common.series import series_words
from regdesk.analyses.modelling.claims import basis_of
from regdesk.analyses.modelling.words.phrasing import statistic_words
from regdesk.data.phrases import listed
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Fitted
from regdesk.models.inference import Estimator, Inference
from regdesk.models.model import Model
from regdesk.results.blocks import Block
from regdesk.results.conclusions import Basis
from regdesk.results.table import DOUBTED, Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.estimates import Estimates, FTest, VcovKind

OPTIMISTIC = "The data chose the predictors, so the p-values and intervals are optimistic."
_ERRORS = {
    VcovKind.HC3: "are robust to unequal variance (HC3)",
    VcovKind.CR2: "allow for groups of cases ({method})",
    VcovKind.CR2_BY_ROW: "take each row's trials as a group ({method})",
    VcovKind.HC2: "are the more cautious of the usual and of HC2 with Bell and McCaffrey's df",
    VcovKind.NEWEY_WEST: "allow for autocorrelation (Newey-West)",
    VcovKind.BOOTSTRAP: "come from the bootstrap",
    VcovKind.POOLED: "are pooled over the imputations",
}
_TITLES = {
    Basis.ROBUST: "Robust Errors",
    Basis.CLUSTERED: "Clustered Errors",
    Basis.SERIAL: "Newey-West Errors",
    Basis.BOOTSTRAP: "Bootstrap Intervals",
    Basis.FIRTH: "Firth's Correction",
    Basis.IMPUTED: "Multiple Imputation",
}
WALD_CHI_SQUARE = Heading("Wald Chi-Square")
TERM_TESTS = "term tests"
OWN_DF = Heading("df", decimals=1)

_SUPERSEDED = "Not to be used: the sentences rest on the second table of coefficients."
_TOO_SHORT = "Not to be used: the series is too short to allow for its trend and lags."
_COMPLETE_ONLY = "Of the complete cases only."
_AT_MEANS = (
    "Beside a power or an interaction, each effect is taken at the means of the other numbers, "
    "and averaged over the categories."
)


def model_notes(fitted: Fitted) -> tuple[str, ...]:
    """The footnotes on a table's title."""
    frame = fitted.frame
    notes = [f"Dependent Variable: {frame.outcome.name}"]
    if frame.spec.trials is not None:
        notes[0] += f", out of {frame.data[frame.spec.trials].name}"
    if not frame.spec.intercept:
        notes.append("Linear Regression through the Origin")
    if frame.groups:
        notes.append(f"Within each {listed(each.column.name for each in frame.groups)}")
    if frame.weights:
        notes.append(f"Weighted Least Squares Regression - Weighted by {frame.weights.name}")
    return tuple(notes)


def error_notes(fitted: Fitted) -> tuple[str, ...]:
    """What a table's tests and intervals rest on, if not on the usual."""
    if fitted.after_selection:
        return (OPTIMISTIC,)
    kind = fitted.vcov.kind
    how = _ERRORS.get(kind, "").format(method=fitted.cluster_method)
    if kind is VcovKind.LAGGED:
        how = series_words(fitted).of_errors
    notes = [f"Standard errors, tests and intervals {how}."] if how else []
    return (
        *(["The estimates are Firth's."] if fitted.estimator is Estimator.FIRTH else []),
        *notes,
    )


def titled(title: str, fitted: Fitted) -> str:
    """Add to a table's title what its figures rest on, if that is not the usual."""
    basis = basis_of(fitted.inference)
    if basis is Basis.SERIAL and fitted.vcov.kind is VcovKind.LAGGED:
        return f"{title} with Trend and Lags"
    return f"{title} with {_TITLES[basis]}" if basis in _TITLES else title


def model_table(
    fitted: Fitted,
    title: str,
    headings: Iterable[Heading],
    rows: Sequence[Row],
    *notes: Words,
    key: str = "",
    stub: str = "",
) -> Table:
    """Make a table about a model, without headings that have no cell or notes that are empty."""
    stubs = (stub, *[""] * (len(rows[0].labels) - 1 if rows else 0))
    kept = tuple(dict.fromkeys(filter(None, notes)))
    shown = used(headings, rows)
    return Table(key or title.lower(), title, stubs, shown, tuple(rows), model_notes(fitted), kept)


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
        if fitted.vcov.kind is not VcovKind.BOOTSTRAP and fitted.estimator is Estimator.USUAL:
            row[Z if isinf(df[i]) else T] = float(found.t[i])
        if own_df and not isinf(df[i]):
            row[OWN_DF] = float(df[i])
        if fitted.effect.is_ratio:
            ratios = np.exp(np.minimum([found.values[i], *ends], 700))
            yield row | cells((EXP_B, *bounds(confidence, "Exp(B)")), *ratios)
        else:
            yield row | cells(bounds(confidence, "B"), *ends)


def reported_tables(model: Model) -> Iterator[Table]:
    """Yield the tables for right under the family's own coefficients."""
    conclusions = model.conclusions
    if not conclusions.is_tested or _is_too_short(model):
        return
    has_own_table = model.inference.vcov is VcovKind.BOOTSTRAP
    if conclusions.is_restated or (model.is_superseded and not has_own_table):
        yield effects_table(conclusions)
    has_joint_tests = any(len(indices) > 1 for indices in model.reported.indices.values())
    if conclusions.is_restated or (model.is_superseded and has_joint_tests):
        yield term_tests(conclusions)


def effects_table(conclusions: Conclusions) -> Table:
    fitted, restated = conclusions.fitted, conclusions.is_restated
    lines = zip(fitted.parameters, estimate_cells(conclusions, conclusions.effects), strict=True)
    has_constant = not (restated or fitted.in_levels)
    rows = [Row((p.full_label,), row) for p, row in lines if p.predictor or has_constant]
    if fitted.effect.is_ratio:
        # The exponent of a constant or a threshold is no ratio.
        plain = {p.full_label for p in fitted.parameters if not p.predictor}
        rows = [_without_ratios(row) if row.labels[0] in plain else row for row in rows]
    title = titled("Effects at the Means" if restated else "Coefficients", fitted)
    notes = (_AT_MEANS if restated else "", *error_notes(fitted), whole_model_note(conclusions))
    headings = estimate_headings(conclusions)
    return model_table(fitted, title, headings, rows, *notes, key="trusted coefficients")


def whole_model_note(conclusions: Conclusions) -> Words:
    """SPSS's tables test the whole model on classical errors, and the write-up does not."""
    test = statistic_words(conclusions.overall)
    return say("For the model as a whole{test}.", test=test) if test else ""


def _without_ratios(row: Row) -> Row:
    return replace(row, cells={h: c for h, c in row.cells.items() if EXP_B.text not in h.key})


def term_tests(conclusions: Conclusions) -> Table:
    fitted = conclusions.fitted
    rows = [
        Row((term.name,), test_cells(test, conclusions.p_of(term)))
        for term, test in conclusions.term_tests.items()
        if conclusions.at_means or test.df1 > 1
    ]
    title = titled("Type III Tests" if conclusions.at_means else "Joint Tests", fitted)
    return model_table(fitted, title, (WALD_CHI_SQUARE, DF, F, DF1, DF2, SIG), rows, key=TERM_TESTS)


def with_doubts(block: Block, model: Model) -> Block:
    """Marks each Sig. of one of SPSS's tables, if the conclusions do not rest on it."""
    claims = model.conclusions.is_tested
    if not isinstance(block, Table) or (claims and not model.is_superseded):
        return block
    if model.inference == Inference(Estimator.FIRTH):
        return block  # Likelihood-ratio tests survive separation, and Wald's are not shown.
    complete = (_COMPLETE_ONLY,) if model.inference.imputations else ()
    doubt = _TOO_SHORT if _is_too_short(model) else _SUPERSEDED
    return replace(doubted(block, doubt if claims else OPTIMISTIC), notes=(*block.notes, *complete))


def _is_too_short(model: Model) -> bool:
    return bool(model.reported.in_levels) and not model.conclusions.tests_a_term


def doubted(table: Table, doubt: Words) -> Table:
    """Mark each p-value of a table with a footnote."""
    marked = (
        replace(row, cells={h: _doubted(h, cell, doubt) for h, cell in row.cells.items()})
        for row in table.rows
    )
    return replace(table, rows=tuple(marked))


def _doubted(heading: Heading, cell: Value, doubt: Words) -> Value:
    if (cell.form if isinstance(cell, Number) else heading.form) is not Form.P:
        return cell
    return Noted(cell.value if isinstance(cell, Noted) else cell, doubt, DOUBTED)


def test_cells(
    test: FTest, p: float, chi_square: Heading = WALD_CHI_SQUARE
) -> dict[Heading, float]:
    if isinf(test.df2):
        return cells((chi_square, DF, SIG), test.chi_square, test.df1, p)
    return cells((F, DF1, DF2, SIG), test.f, test.df1, test.df2, p)
