"""An effect's size in words: a difference, a change in per cent or a ratio, over a useful step."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.units import value_words
from regdesk.analyses.modelling.words.phrasing import chance_words, estimate
from regdesk.data.cells import Floats
from regdesk.data.column import Kind
from regdesk.models.coding import Factor
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Fitted
from regdesk.models.inference import DIFFERENCE, PER_CENT
from regdesk.models.margins import margins, sweep
from regdesk.models.variables import ModelVariable, level_names, value_text
from regdesk.results.wording import Form, Number, Words, say


@dataclass(frozen=True)
class Increment:
    """Which cases a coefficient compares."""

    who: str
    """As in "for each unit more of Age"."""
    units: float = 1.0
    """How many units of the column lie between them."""
    step: str = ""
    """What a ratio is given per, if not per unit: "1,000" or "10%"."""

    @property
    def opening(self) -> str:
        return self.who[0].upper() + self.who[1:]


def increment_of(factor: Factor, verb: str = "is") -> Increment:
    variable, level = factor
    if level is not None:
        ends = level_names(variable)[level], level_names(variable)[variable.reference]
        return Increment(f"where {variable.own.name} {verb} {ends[0]} rather than {ends[1]}")
    low, high = variable.limits
    if variable.is_two_valued:
        ends = value_text(variable, high), value_text(variable, low)
        who = f"where {variable.own.name} {verb} {ends[0]} rather than {ends[1]}"
        return Increment(who, high - low)
    if variable.unlogged:
        return Increment(f"for each 10% more of {variable.base_name}", math.log(1.1), "10%")
    if variable.column.kind is Kind.DATE:
        days, span = (365.25, "year") if high - low > 1000 else (1, "day")
        return Increment(f"for each {span} later in {variable.name}", days, span)
    # One unit means nothing on a scale that is narrower than 1, or that runs to thousands.
    if 1 <= variable.span < 2000 or low == high:
        return Increment(f"for each unit more of {variable.name}")
    units = 10.0 ** math.floor(math.log10(variable.sd))
    step = f"{units:,.0f}" if units >= 1 else f"{units:.{round(-math.log10(units))}f}"
    return Increment(f"for each {step} more of {variable.name}", units, step)


def verb_of(fitted: Fitted, past: bool = False) -> str:
    return fitted.effect.verbs[past]


def size_of(fitted: Fitted, b: float) -> Number:
    """Without its direction, unless it is a ratio."""
    if fitted.effect is DIFFERENCE:
        return estimate(abs(b))
    if fitted.effect is PER_CENT:
        change = 100 * abs(math.expm1(min(b, 700)))
        return Number(change, Form.PERCENT, 1 if change >= 0.1 else 3)
    return _ratio(b, abs(b))


def _ratio(b: float, reach: float) -> Number:
    """Return exp(b), with more decimals if `reach`, the size of b that matters, is small."""
    shown = estimate(math.exp(min(b, 700)))
    return shown if reach >= 0.1 else replace(shown, decimals=3 if reach >= 0.002 else 4)


def change_words(fitted: Fitted, b: float) -> Words:
    """As in "0.39 lower", "4.2% higher" or "1.20 times as high"."""
    if fitted.effect.is_ratio:
        way = "times as high"
    elif fitted.frame.outcome.column.kind is Kind.DATE:
        way = "days later" if b >= 0 else "days earlier"
    else:
        way = "higher" if b >= 0 else "lower"
    return say("{size} {way}", size=size_of(fitted, b), way=way)


def range_words(fitted: Fitted, low: float, high: float) -> Words:
    """An interval's ends. They need no direction each, if they agree in it."""
    ends: list[Words | Number]
    if fitted.effect.is_ratio:
        ends = [_ratio(end, max(abs(low + high), high - low) / 2) for end in (low, high)]
    elif low * high <= 0:
        ends = [change_words(fitted, end) for end in (low, high)]
    else:
        ends = [size_of(fitted, end) for end in sorted((low, high), key=abs)]
    return say("{low} to {high}", low=ends[0], high=ends[1])


def expected_words(
    conclusions: Conclusions, variable: ModelVariable, written: bool = False
) -> Words:
    """Chances or counts at two telling values of a variable, as a clause without its "the"."""
    fitted, at = conclusions.fitted, telling_values(variable)
    found = margins(fitted, {variable: at})
    # Of ordered categories the highest is told, since the odds ratio is its own.
    telling = found[::-1] if len(fitted.equations) > 1 else found[-1:]
    expected = max(telling, key=lambda each: round(float(np.ptp(each.values)), 12))
    values = expected.values
    if np.isnan(values).any() or len(at) < 2 or variable.spline or fitted.gives_ratios:
        return ""
    low, high = expected.interval(conclusions.level)

    def shown(value: float) -> Number | str:
        if expected.category:
            return chance_words(value)
        return value_words(value, fitted.frame.outcome.own.column, float(np.ptp(values)) or 1.0)

    def figure(i: int) -> Words:
        ends = say(
            " ({level} CI [{low}, {high}])" if written else " ({low} to {high})",
            level=level_words(conclusions.confidence),
            low=shown(low[i]),
            high=shown(high[i]),
        )
        has_limits = conclusions.is_tested and not math.isnan(low[i])
        return (shown(values[i]), *(ends if has_limits else ()))

    most, least = int(values.argmax()), int(values[::-1].argmin())
    least = len(values) - 1 - least
    return say(
        "{what} {verb} {most} where {name} {verb} {here}, against {least} where it {verb} {there}",
        what=fitted.expected_name(expected.category),
        verb="was" if written else "is",
        name=variable.own.name,
        most=figure(most),
        least=figure(least),
        here=value_text(variable, at[most]),
        there=value_text(variable, at[least]),
    )


def telling_values(variable: ModelVariable) -> Floats:
    """Each category, or round values about one SD either side of the mean."""
    if variable.is_category:
        return sweep(variable)
    if not variable.is_continuous:
        return np.array(variable.limits)
    own = variable.own
    around = variable.mean + variable.sd * np.array([-1.0, 1.0])
    if not variable.limits[0] <= around[0] < around[1] <= variable.limits[1]:
        # A skewed variable has no cases there, so the matching percentiles stand in.
        typical = np.quantile(variable.values, [0.16, 0.84])
        around = typical if typical[0] < typical[1] else around
    around = variable.to_own(around)
    decimals = 1 - math.floor(math.log10(np.ptp(around) or 1))
    if own.column.display_decimals == 0 and own.span >= 2:
        decimals = min(decimals, 0)
    return variable.from_own(around.round(decimals).clip(*own.limits))
