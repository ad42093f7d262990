"""What each diagnostic plot shows of this model, in step with the verdicts."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.models.advice.strays import named_cases
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.linear.checks.finding import Pattern, Verdict
from regdesk.stats.linear.checks.residuals import Check
from regdesk.stats.linear.checks.unusual import NOTABLE_PULL

_FUNNELS = {Pattern.WIDENS: "widens", Pattern.NARROWS: "narrows"}
_TAILS = {
    Pattern.RIGHT_SKEW: "The residuals have a long tail of high values.",
    Pattern.LEFT_SKEW: "The residuals have a long tail of low values.",
    Pattern.FLAT: "The residuals are flatter than a bell curve, or in clumps.",
}
_TOO_FEW = "Too few cases to judge."


def residuals(exhibit: Exhibit, along: int | None = None) -> Words:
    """Against the predicted values, or `along` one of the model's variables."""
    if troubles := [*_bend(exhibit, along), *_funnel(exhibit, along), *_far(exhibit)]:
        return joined(*troubles[:2])
    if _is_unchecked(exhibit, Check.VARIANCE):
        return _TOO_FEW
    if along is not None and exhibit.failing & {Check.LINEARITY.key, Check.VARIANCE.key}:
        return "Any trouble is clearer against another variable."
    if exhibit.found[Check.LINEARITY].pattern is Pattern.CANNOT_FAIL:
        return "The groups spread about equally."
    return "No clear curve or funnel."


def spread(exhibit: Exhibit) -> Words:
    clear = _TOO_FEW if _is_unchecked(exhibit, Check.VARIANCE) else "No clear change in spread."
    return next(_funnel(exhibit, None), clear)


def normality(exhibit: Exhibit) -> Words:
    if Check.NORMALITY.key in exhibit.failing:
        pattern = exhibit.found[Check.NORMALITY].pattern
        return _TAILS.get(pattern, "There are more large residuals than a bell curve allows.")
    if _is_unchecked(exhibit, Check.NORMALITY):
        return _TOO_FEW
    if far := list(_far(exhibit)):
        return joined(*far, "The rest are near enough to a bell curve.")
    return "The residuals are near enough to a bell curve."


def order(exhibit: Exhibit) -> Words:
    finding = exhibit.found[Check.INDEPENDENCE]
    return {
        Pattern.RUNS: "Long runs on one side: neighbouring rows are alike.",
        Pattern.ZIGZAG: "The residuals zigzag from row to row.",
        Pattern.SORTED: "The drift comes from rows that are sorted by the outcome.",
        Pattern.NO_ORDER: "With frequency weights, the order of the rows says little.",
        Pattern.TOO_FEW: _TOO_FEW,
    }.get(finding.pattern, "No clear drift or runs.")


def influence(exhibit: Exhibit) -> Words:
    finding, cooks = exhibit.found[Check.INFLUENCE], exhibit.model.cases.cooks
    if finding.verdict is Verdict.NOT_CHECKED:
        return _TOO_FEW
    if finding.pattern in (Pattern.FIXES_SLOPE, Pattern.ALONE_IN_GROUP):
        who, s = _who(exhibit, finding.cases)
        return f"{who} fix{'es' * len(s)} the fit there alone, with a leverage of 1."
    most = float(np.nanmax(cooks))
    size = Number(most, Form.ESTIMATE) if most < 0.01 else Number(most)
    if Check.INFLUENCE.key in exhibit.failing and exhibit.accused:
        who, s = _who(exhibit, exhibit.accused)
        if not s:
            return say("{who} steer the fit (Cook's *D* up to {d}).", who=who, d=size)
        own = Number(float(cooks[exhibit.accused[0]]))
        return say("{who} steers the fit (Cook's *D* = {d}).", who=who, d=own)
    if most > NOTABLE_PULL:
        who = _who(exhibit, (int(np.nanargmax(cooks)),))[0]
        return say("{who} has most say (Cook's *D* = {d}), but within chance.", who=who, d=size)
    return say("No case steers the fit (Cook's *D* up to {d}).", d=size)


def _bend(exhibit: Exhibit, along: int | None) -> Iterator[str]:
    finding = exhibit.found[Check.LINEARITY]
    if Check.LINEARITY.key not in exhibit.failing:
        return
    if finding.pattern is Pattern.OFF_ORIGIN:
        yield "The band does not lie on zero."
    elif not finding.fails:
        yield from ["The model misses a pattern that is hard to see here."] * (along is None)
    elif along is None or along in finding.sources:
        yield f"The band bends{_where(exhibit, finding.sources, along)}."


def _funnel(exhibit: Exhibit, along: int | None) -> Iterator[str]:
    finding = exhibit.found[Check.VARIANCE]
    if Check.VARIANCE.key not in exhibit.failing or along not in (None, *finding.sources):
        return
    where = _where(exhibit, finding.sources, along)
    # Against the predicted values, a funnel along a lone predictor may open either way.
    if finding.pattern in _FUNNELS and (along is not None or not finding.sources):
        yield f"The band {_FUNNELS[finding.pattern]} to the right."
    else:
        yield f"The spread is unequal{where}."


def _where(exhibit: Exhibit, sources: tuple[int, ...], along: int | None) -> str:
    variables = exhibit.model.variables
    is_here = along is not None or not sources or len(variables) == 1
    return "" if is_here else f", most clearly along {variables[sources[0]].name}"


def _far(exhibit: Exhibit) -> Iterator[str]:
    if Check.OUTLIERS.key in exhibit.failing and exhibit.accused:
        who, s = _who(exhibit, exhibit.accused)
        yield f"{who} stand{s} apart."


def _who(exhibit: Exhibit, places: tuple[int, ...]) -> tuple[str, str]:
    """With the ending of its verb. As in the plot, a named case goes without its row."""
    frame = exhibit.model.frame
    rows = sorted(frame.rows[list(places)].tolist())
    if len(rows) == 1:
        return frame.case_name(rows[0]), "s"
    return (named_cases(frame, rows) if len(rows) == 2 else f"{len(rows):,} cases"), ""


def _is_unchecked(exhibit: Exhibit, check: Check) -> bool:
    return exhibit.found[check].verdict is Verdict.NOT_CHECKED
