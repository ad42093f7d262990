"""An effect's size in words: a difference, a change in per cent or a ratio, over a useful step."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.units import value_words
from regdesk.analyses.modelling.words.phrasing import chance_words, estimate, name_of
from regdesk.data.cells import Floats
from regdesk.data.column import Kind
from regdesk.data.phrases import capitalised
from regdesk.data.prose import in_prose
from regdesk.models.coding import Factor
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Expected, Fitted
from regdesk.models.inference import DIFFERENCE, PER_CENT
from regdesk.models.lone_cases import lone_values
from regdesk.models.margins import margins, sweep
from regdesk.models.variables import ModelVariable, group_words, level_names, value_text
from regdesk.results.wording import Form, Number, Words, say

_EXPECTED = (
    "{what} is {most} {here}, against {least} {there}",
    "{what} was {most} {here}, against {least} {there}",
)


@dataclass(frozen=True)
class Increment:
    """Which cases a coefficient compares."""

    name: str
    """Of the variable."""
    who: str
    """To follow "higher": "for each unit more of Age", "in the CBT group than in the TAU group"."""
    as_who: str
    """The same to follow "twice as high"."""
    label: str
    """To follow "a difference": "for each unit more of Age", "for Therapy (CBT vs. TAU)"."""
    units: float = 1.0
    """How many units of the column lie between them."""
    step: str = ""
    """What a coefficient is given per, if not per unit: "1,000" or "10%"."""
    versus: str = ""
    """Of two groups: "CBT vs. TAU"."""
    where: str = ""
    """Of two groups, the first alone, once the sentence has named the variable."""
    reference: str = ""
    """Of two groups, the second: "the TAU group"."""
    span: str = ""
    """Of an occasion and an earlier one: "from pre to post"."""

    @classmethod
    def along(cls, name: str, who: str, units: float = 1.0, step: str = "") -> "Increment":
        return cls(name, who, who, who, units, step)

    @property
    def opening(self) -> str:
        return capitalised(self.label)


def increment_of(factor: Factor, among: Sequence[ModelVariable] = ()) -> Increment:
    """`among` are the model's variables, from which the words must tell this one apart."""
    variable, level = factor
    (low, high), name = variable.limits, name_of(variable)
    if level is not None:
        names = level_names(variable)
        return increment_between(variable, names[level], names[variable.reference], among)
    if variable.is_two_valued:
        ends = value_text(variable, high), value_text(variable, low)
        return replace(increment_between(variable, *ends, among), units=high - low)
    if variable.unlogged:
        who = f"for each 10% more of {in_prose(variable.base_name)}"
        return Increment.along(name, who, math.log(1.1), "10%")
    if variable.column.kind is Kind.DATE:
        days, span = (365.25, "year") if high - low > 1000 else (1, "day")
        return Increment.along(name, f"for each {span} later in {name}", days, span)
    # One unit means nothing on a scale that is narrower than 1, or that runs to thousands.
    if 1 <= variable.span < 2000 or low == high:
        return Increment.along(name, f"for each unit more of {name}")
    units = 10.0 ** math.floor(math.log10(variable.sd))
    step = f"{units:,.0f}" if units >= 1 else f"{units:.{round(-math.log10(units))}f}"
    return Increment.along(name, f"for each {step} more of {name}", units, step)


def increment_between(
    variable: ModelVariable, level: str, other: str, among: Sequence[ModelVariable] = ()
) -> Increment:
    words = group_words(variable, among)
    versus = words.versus(level, other)
    span = words.from_to(level, other)
    return Increment(
        name_of(variable),
        words.than(level, other),
        words.than(level, other, link="as"),
        span or f"for {name_of(variable)} ({versus})",
        versus=versus,
        where=words.again(level),
        span=span,
        reference=words.noun(other),
    )


def contrast_words(
    variable: ModelVariable, here: str, there: str, past: bool, among: Sequence[ModelVariable] = ()
) -> tuple[str, str]:
    """Two places on a variable for one sentence, as in "where Age is 30" and "where it is 50"."""
    if not variable.is_continuous:
        words = group_words(variable, among)
        return words.among(here), words.again(there)
    if past:
        return f"where {name_of(variable)} was {here}", f"where it was {there}"
    return f"where {name_of(variable)} is {here}", f"where it is {there}"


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


def expected_name(fitted: Fitted, category: str, written: bool) -> str:
    """The page's word for a probability is too plain for a paper."""
    name = fitted.expected_name(category)
    return re.sub("^chance", "predicted probability", name) if written else name


def tells_chances(fitted: Fitted) -> bool:
    """Not of periods with ratios of their own: curves that cross can end at like chances."""
    has_periods = len(fitted.equations) > 1 and not fitted.frame.outcome.is_category
    return fitted.effect.is_ratio and not has_periods


def expected_words(
    conclusions: Conclusions, variable: ModelVariable, written: bool = False, brief: bool = False
) -> Words:
    """Chances or counts at two telling values of a variable, as a clause without its "the".

    A `brief` one has no intervals.
    """
    fitted, at = conclusions.fitted, telling_values(variable)
    at = at[~np.isin(at, lone_values(variable, fitted.frame))]
    if len(at) < 2 or variable.spline or fitted.gives_ratios:
        return ""
    found = margins(fitted, {variable: at})
    # Of ordered categories the highest is told, since the odds ratio is its own.
    telling = found[::-1] if len(fitted.equations) > 1 else found[-1:]
    expected = max(telling, key=lambda each: round(float(np.ptp(each.values)), 12))
    values = expected.values
    if np.isnan(values).any():
        return ""
    # Among equal values the two must still differ, so the lowest is sought from the end.
    most, least = int(values.argmax()), len(values) - 1 - int(values[::-1].argmin())
    ends = value_text(variable, at[most]), value_text(variable, at[least])
    here, there = contrast_words(variable, *ends, written, fitted.variables)
    return say(
        _EXPECTED[written],
        what=expected_name(fitted, expected.category, written),
        most=_expected_figure(conclusions, expected, most, written, brief),
        least=_expected_figure(conclusions, expected, least, written, brief),
        here=here,
        there=there,
    )


def _expected_figure(
    conclusions: Conclusions, expected: Expected, place: int, written: bool, brief: bool
) -> Words:
    outcome, reach = conclusions.fitted.frame.outcome.own.column, float(np.ptp(expected.values))
    low, high = (limits[place] for limits in expected.interval(conclusions.level))

    def shown(value: float) -> Number | str:
        return chance_words(value) if expected.category else value_words(value, outcome, reach or 1)

    if brief or math.isnan(low) or not conclusions.is_tested:
        return (shown(expected.values[place]),)
    return say(
        "{value} ({level} CI [{low}, {high}])" if written else "{value} ({low} to {high})",
        value=shown(expected.values[place]),
        level=level_words(conclusions.confidence),
        low=shown(low),
        high=shown(high),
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
