"""The link from a finished analysis to what its cases could have detected."""

from dataclasses import replace

from regdesk.analyses.power import MOST_CASES, Power
from regdesk.data.phrases import counted
from regdesk.results.actions import AddAnalysis
from regdesk.results.blocks import CaseCount


def with_detectable(count: CaseCount, test: str, confidence: float, **design: float) -> CaseCount:
    """Return an analysis's line of cases, with the offer.

    `test` and `design` are options of Power. The cases must be separate and have no survey
    weights. The effect that was found is not passed on: its power would only restate its p.
    """
    n = round(count.n)
    if n > MOST_CASES:
        return count
    # These digits fit the picker's field, and still give back the exact sizes of two groups.
    design = {name: round(value, len(str(n))) for name, value in design.items()}
    options = {"test": test, "n": n, "alpha": round(1 - confidence / 100, 6), **design}
    label = f"What could {counted(n, 'case')} detect?"
    return replace(count, follow_up=AddAnalysis(label, Power.name, options))
