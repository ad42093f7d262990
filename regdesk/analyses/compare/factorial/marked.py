"""What the user has marked in an experiment: it is tested alone, and spoken of first."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.evidence import level_words, p_words
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import (
    among,
    amount,
    changes_in_time,
    named,
    size_words,
    t_words,
)
from regdesk.analyses.compare.names import as_noun
from regdesk.analyses.compare.testables import mark_of, marked_pairs, outcome_of, slope_of
from regdesk.claims import Estimate
from regdesk.data.prose import in_prose
from regdesk.models.anova.experiment import Effect, Factor
from regdesk.models.anova.findings import Findings
from regdesk.results.model_set import shown
from regdesk.results.wording import Words, joined, say


def with_marks(result: Factorial, effects: tuple[Effect, ...]) -> Factorial:
    return replace(result, findings=replace(result.findings, marked=effects)) if effects else result


def marked_words(found: Findings, options: Compare) -> Words:
    """Of pairs among three levels or more, and of covariates: no effect's sentence has those."""
    experiment = found.experiment
    pairs = (
        _pair(found, factor, *pair)
        for factor in experiment.factors
        if len(factor) > 2
        for pair in marked_pairs(options, experiment, factor)
    )
    slopes = (_slope(found, effect) for effect in marked_slopes(found, options))
    return joined(*pairs, *_pairs_in_interactions(found, options), *slopes)


def _pair(found: Findings, factor: Factor, first: int, second: int) -> Words:
    experiment, each = found.experiment, np.eye(len(factor))
    [test] = found.contrasts({factor: each[[first]] - each[[second]]})
    if not test.is_tested:
        return ""
    high, low = (first, second) if test.value > 0 else (second, first)
    one, other = among(factor, high, experiment), among(factor, low, experiment, is_second=True)
    is_clear = found.is_clear(test)
    return say(
        "In a planned comparison, {outcome} was higher {one} than {other} by {gap}, {test}."
        if is_clear
        else "In a planned comparison, {outcome} did not differ significantly between {one} and "
        "{other}, a difference of {gap}, {test}.",
        outcome=in_prose(experiment.outcome),
        one=one if is_clear else as_noun(one),
        other=other if is_clear else as_noun(other),
        gap=size_words(test, found),
        test=t_words(test.times(1 if test.value > 0 else -1), test.p),
    )


def _pairs_in_interactions(found: Findings, options: Compare) -> Iterator[Words]:
    for effect in (effect for effect in found.marked if len(effect.factors) == 2):
        focal, factor = sorted(effect.factors, key=len)
        if len(focal) == 2 < len(factor):
            for pair in marked_pairs(options, found.experiment, factor, effect):
                yield _pair_of_changes(found, focal, factor, *pair)


def _pair_of_changes(
    found: Findings, focal: Factor, factor: Factor, first: int, second: int
) -> Words:
    """Set the effect of `focal` at one level of `factor` against that at another."""
    experiment, each = found.experiment, np.eye(len(factor))
    levels = np.array([each[first], each[second], each[first] - each[second]])
    here, there, test = found.contrasts({focal: np.array([[-1.0, 1.0]]), factor: levels})
    if not test.is_tested:
        return ""
    what = "the difference in {outcome} ({later} minus {earlier})"
    if changes_in_time(focal, experiment):
        what = "the change in {outcome} from {earlier} to {later}"
    return say(
        "In a planned comparison, " + what + " was {here} {one} and {there} {other}. "
        "These {verdict}, with a difference of {gap}, {test}.",
        outcome=in_prose(experiment.outcome),
        earlier=named(focal, 0, experiment),
        later=named(focal, 1, experiment),
        here=amount(here.value, found),
        there=amount(there.value, found),
        one=among(factor, first, experiment),
        other=among(factor, second, experiment, is_second=True),
        verdict="differed" if found.is_clear(test) else "did not differ significantly",
        gap=size_words(test, found),
        test=t_words(test.times(1 if test.value > 0 else -1), test.p),
    )


def marked_slopes(found: Findings, options: Compare) -> list[Effect]:
    marks = {e: mark_of(e, found.experiment, outcome_of(options)) for e in found.slopes}
    return [e for e, mark in marks.items() if any(h.restated_for(mark) for h in options.marked)]


def _slope(found: Findings, effect: Effect) -> Words:
    slope = slope_of(found, effect)
    return say(
        "Within the groups, {x} was {verdict} related to {y}, *B* = {b}, {level} CI "
        "[{low}, {high}], {p}.",
        x=in_prose(effect.name),
        y=in_prose(found.experiment.outcome),
        verdict=_verdict(found, slope),
        level=level_words(round(100 * found.level, 10)),
        b=shown(slope, slope.value),
        low=shown(slope, slope.low),
        high=shown(slope, slope.high),
        p=p_words(slope.p),
    )


def _verdict(found: Findings, slope: Estimate) -> str:
    if not found.is_clear(slope):
        return "not significantly"
    return "positively" if slope.value > 0 else "negatively"
