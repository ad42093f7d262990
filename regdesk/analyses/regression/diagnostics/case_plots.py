"""What every diagnostic plot shares: a point for each case, with the unusual ones marked."""

import numpy as np

from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.data.cells import Floats
from regdesk.results.figure import Axis, Layer, Line, Plot, Points, Rule, Tone
from regdesk.stats.linear.checks.unusual import largest
from regdesk.stats.smooth import smooth

NAMED = 3
ZERO = Rule(0, colour=Tone.GUIDE)


def case_points(
    exhibit: Exhibit, x: Floats, y: Floats, oddness: Floats, stems: bool = False
) -> Points:
    """The cases that the checks accuse are named, and then those with the most `oddness`."""
    rows = exhibit.model.frame.rows
    named = dict.fromkeys([*exhibit.accused[:NAMED], *largest(oddness, NAMED).tolist()])
    labelled = tuple(int(rows[place]) for place in list(named)[:NAMED])
    return Points(x, y, rows, exhibit.flagged, labelled, stems)


def plot_of(exhibit: Exhibit, x: Axis, y: Axis, *layers: Layer) -> Plot:
    return Plot(x, y, layers, exhibit.model.frame.case_name)


def trend(exhibit: Exhibit, x: Floats, y: Floats) -> tuple[Line, ...]:
    curve = smooth(x, y, exhibit.model.fit.design.frequencies)
    if not len(curve.x):
        return ()
    return (Line(curve.x, curve.y, sets_range=False, colour=Tone.FIT, name="Trend"),)


def limits(at: float, tone: Tone = Tone.GUIDE, name: str = "") -> tuple[Rule, Rule]:
    name = name or f"±{at:g}"
    return Rule(at, dashed=True, colour=tone, name=name), Rule(-at, dashed=True, colour=tone)


def diagonal(low: float, high: float) -> Line:
    ends = np.array([low, high], dtype=float)
    return Line(ends, ends, colour=Tone.GUIDE)


def by_row(exhibit: Exhibit) -> tuple[Axis, Floats]:
    return Axis("Row", whole=True), exhibit.model.frame.rows.astype(np.float64) + 1


def studentized(exhibit: Exhibit) -> Floats:
    """A case with a leverage of 1 is drawn where its residual is: at 0."""
    return exhibit.subject.residuals
