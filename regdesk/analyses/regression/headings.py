"""Headings, notes and numbers that several of the regression's tables share."""

from collections.abc import Iterable, Mapping, Sequence

from regdesk.analyses.regression.model import Model, Step
from regdesk.results.table import Heading, Row
from regdesk.results.wording import Form

SIG = Heading("Sig.", form=Form.P)
T = Heading("t")
F = Heading("F")
DF = Heading("df", form=Form.COUNT)
DF1 = Heading("df1", form=Form.COUNT)
DF2 = Heading("df2", form=Form.COUNT)
N = Heading("N", form=Form.COUNT)
ERROR = Heading("Std. Error", form=Form.ESTIMATE)
TOLERANCE = Heading("Tolerance", "Collinearity Statistics", Form.ESTIMATE)
VIF = Heading("VIF", "Collinearity Statistics")

ROBUST_NOTE = "Standard errors, tests and intervals are robust to unequal variance (HC3)."
_MOST_LINES = 1_500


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


def model_notes(model: Model) -> tuple[str, ...]:
    """The footnotes on a table's title."""
    notes = [f"Dependent Variable: {model.outcome.name}"]
    if not model.fit.design.intercept:
        notes.append("Linear Regression through the Origin")
    if model.weights:
        notes.append(f"Weighted Least Squares Regression - Weighted by {model.weights.name}")
    return tuple(notes)


def detailed_steps(
    model: Model, lines: Mapping[Step, int]
) -> tuple[Sequence[Step], tuple[str, ...]]:
    """The steps for a table that gives each so many lines, and a note if some are left out."""
    if sum(lines.values()) <= _MOST_LINES:
        return model.steps, ()
    ends = model.block_ends
    note = f"Of {len(model.steps):,} models, only the last of each block is shown."
    return ends, (note,) if len(ends) < len(model.steps) else ()
