"""Headings, notes and numbers that several of the models' tables share."""

from collections.abc import Iterable, Sequence

from regdesk.analyses.models.fitted import Fitted
from regdesk.results.conclusions import Basis
from regdesk.results.table import Heading, Row
from regdesk.results.wording import Form
from regdesk.stats.estimates import VcovKind

SIG = Heading("Sig.", form=Form.P)
T = Heading("t")
F = Heading("F")
DF = Heading("df", form=Form.COUNT)
DF1 = Heading("df1", form=Form.COUNT)
DF2 = Heading("df2", form=Form.COUNT)
N = Heading("N", form=Form.COUNT)
ERROR = Heading("Std. Error", form=Form.ESTIMATE)
B = Heading("B", form=Form.ESTIMATE)
EXP_B = Heading("Exp(B)", form=Form.ESTIMATE)

OPTIMISTIC = "The data chose the predictors, so the p-values and intervals are optimistic."
_ERRORS = {
    VcovKind.HC3: "are robust to unequal variance (HC3)",
    VcovKind.CR2: "allow for groups of cases (CR2, with Satterthwaite's df)",
    VcovKind.NEWEY_WEST: "allow for likeness between neighbouring rows (Newey-West)",
    VcovKind.BOOTSTRAP: "come from the bootstrap",
    VcovKind.POOLED: "are pooled over the imputations",
}
_BASES = {
    Basis.ROBUST: "Robust Errors",
    Basis.CLUSTERED: "Clustered Errors",
    Basis.SERIAL: "Newey-West Errors",
    Basis.BOOTSTRAP: "Bootstrap Intervals",
    Basis.FIRTH: "Firth's Correction",
    Basis.IMPUTED: "Multiple Imputation",
}


def bounds(
    confidence: float, of: str = "", form: Form = Form.ESTIMATE, kind: str = "Confidence"
) -> tuple[Heading, Heading]:
    """The two headings under "95.0% Confidence Interval for B"."""
    percent = f"{confidence:.1f}" if round(confidence, 1) == confidence else f"{confidence:g}"
    spanner = f"{percent}% {kind} Interval" + (f" for {of}" if of else "")
    return Heading("Lower Bound", spanner, form), Heading("Upper Bound", spanner, form)


def cells(headings: Iterable[Heading], *values: float) -> dict[Heading, float]:
    return {heading: float(value) for heading, value in zip(headings, values, strict=True)}


def used(headings: Iterable[Heading], rows: Sequence[Row]) -> tuple[Heading, ...]:
    """Those that have a cell under them."""
    return tuple(h for h in headings if any(h in row.cells for row in rows))


def model_notes(fitted: Fitted) -> tuple[str, ...]:
    """The footnotes on a table's title."""
    frame = fitted.frame
    notes = [f"Dependent Variable: {frame.outcome.name}"]
    if not frame.spec.intercept:
        notes.append("Linear Regression through the Origin")
    if frame.weights:
        notes.append(f"Weighted Least Squares Regression - Weighted by {frame.weights.name}")
    return tuple(notes)


def error_notes(fitted: Fitted) -> tuple[str, ...]:
    """What a table's tests and intervals rest on, if not on the usual."""
    if fitted.basis is Basis.SELECTED:
        return (OPTIMISTIC,)
    kind = fitted.vcov.kind
    notes = [f"Standard errors, tests and intervals {_ERRORS[kind]}."] if kind in _ERRORS else []
    return (*(["The estimates are Firth's."] if fitted.basis is Basis.FIRTH else []), *notes)


def titled(title: str, fitted: Fitted) -> str:
    """A table's title, with the basis of its figures if that is not the usual one."""
    return f"{title} with {_BASES[fitted.basis]}" if fitted.basis in _BASES else title
