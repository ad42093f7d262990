"""The figures that stand beside a verdict, for each kind of effect."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isfinite, isnan, nan

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.common.f_tests import f_words
from regdesk.claims import Estimate, Group
from regdesk.data.prose import GroupWords
from regdesk.results.hypotheses import NO_TEST, Evidence, Pairs
from regdesk.results.model_set import shown
from regdesk.results.wording import Emphasis, Number, Words, say
from regdesk.stats.estimates import FTest


def of_estimate(
    estimate: Estimate, is_claimed: bool, symbol: str = "B", is_ratio: bool = False, note: str = ""
) -> Evidence:
    """A symbol of several words is no statistic's, and stays upright. A ratio is given as a log."""
    name = Emphasis(symbol, italic=len(symbol) <= len("IRR"))
    return _evidence(
        estimate, is_claimed, (name,), partial(shown, estimate, as_ratio=is_ratio), note
    )


def of_coefficient(estimate: Estimate, is_claimed: bool, symbol: str) -> Evidence:
    """Of a figure that cannot pass 1. `symbol` is a template, such as "*r*"."""
    return _evidence(estimate, is_claimed, say(symbol), bounded, "")


def of_test(test: FTest, is_claimed: bool) -> Evidence:
    """Of several coefficients at once, which have no one size."""
    if isnan(test.p):
        return NO_TEST
    return Evidence(Estimate(nan, df=test.df2, p=test.p), is_claimed, f_words(test))


def pairs_among(
    names: Mapping[Group, str],
    evidence: Callable[[int, int], Evidence],
    higher: str,
    words: GroupWords,
) -> Pairs:
    """`higher` opens each claim, as in "Higher Wellbeing"."""
    levels = list(names.values())

    def claim(first: int, second: int) -> str:
        return f"{higher} {words.than(levels[first], levels[second])}"

    return Pairs(names, evidence, claim)


def going_with(x: str, y: str) -> tuple[str, str]:
    return f"Higher {x} goes with higher {y}", f"Higher {x} goes with lower {y}"


def _evidence(
    estimate: Estimate,
    is_claimed: bool,
    symbol: Words,
    number: Callable[[float], Number],
    note: str,
) -> Evidence:
    if isnan(estimate.p) and not estimate.low < estimate.high:
        return NO_TEST
    figure: Words = ""
    interval: Words = ""
    if isfinite(estimate.value):
        figure = say("{symbol} = {value}", symbol=symbol, value=number(estimate.value))
    if not isnan(estimate.low):
        interval = say("[{low}, {high}]", low=number(estimate.low), high=number(estimate.high))
    return Evidence(estimate, is_claimed, figure, interval, note)
