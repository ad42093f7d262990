"""An experiment's answer in a few plain lines. Its statistics are in the write-up."""

import math
from collections.abc import Iterator, Sequence

from regdesk.analyses.compare.factorial.phrases import amount, cell_name, named
from regdesk.analyses.compare.factorial.sentences import (
    changes_in_time,
    dependence,
    subject_of,
    unqualified,
    untested,
    way_of,
)
from regdesk.analyses.compare.sentences import higher_than
from regdesk.analyses.modelling.words.phrasing import in_brackets
from regdesk.data.phrases import in_words, listed
from regdesk.models.anova.experiment import Factor
from regdesk.models.anova.findings import Findings, SimpleEffect
from regdesk.results.wording import Words, in_a_list, joined, say

_MOST_FOLLOWED = 3
_NOT_NONE = "That does not show that there is no effect."


def headline(found: Findings) -> Words:
    """Lead with the interaction. Follow it with simple effects, or else with the main effects."""
    interactions = [effect for effect in found.leading if effect.factors[1:]]
    said: list[Words] = [] if interactions else [_no_interaction(found)]
    for effect in interactions:
        said.append(_with_p(dependence(found, effect), found.tests[effect].p))
        if not interactions[1:]:
            said += _simple_effects(found, found.follow_ups[effect])
    covariates = listed(covariate.name for covariate in found.experiment.covariates)
    return joined(
        *said,
        *_main_effects(found),
        _by_chance(found),
        untested(found),
        f"The means are adjusted for {covariates}." if covariates else "",
        "" if found.leading else _NOT_NONE,
    )


def _with_p(claim: Words, p: float) -> Words:
    return say("{claim}{p}.", claim=claim, p=in_brackets(p))


def _no_interaction(found: Findings) -> Words:
    tests = {effect: test for effect, test in found.tests.items() if effect.factors[1:]}
    if not tests or any(found.is_clear(test) or math.isnan(test.p) for test in tests.values()):
        return ""
    if len(tests) > 1:
        return "No factor's effect clearly depended on another."
    ((effect, test),) = tests.items()
    focal, other = effect.factors
    subject = subject_of(focal, found.experiment)
    return _with_p(f"{subject} did not clearly depend on {other.name}", test.p)


def _simple_effects(found: Findings, effects: Sequence[SimpleEffect]) -> Iterator[Words]:
    factor = effects[0].factor
    clear = [each for each in effects if found.is_clear(each.test)]
    unclear = [each for each in effects if each.test.p >= 1 - found.level]
    if len(clear) > _MOST_FOLLOWED:
        some = (
            f"{len(clear)} of the {len(effects)} groups"
            if len(clear) < len(effects)
            else "every group"
        )
        yield f"The effect of {factor.name} was clear in {some}."
        return
    for each in clear:
        pattern = _pattern(found, each, "the mean") or _differed(found, factor, "the mean")
        yield say("For {where}, {pattern}.", where=cell_name(each.at), pattern=pattern)
    if unclear:
        what = "change" if changes_in_time(factor, found.experiment) else "difference"
        yield f"There was no clear {what} for {listed((cell_name(e.at) for e in unclear), 3)}."


def _main_effects(found: Findings) -> Iterator[Words]:
    mains = unqualified(found)
    for effect in filter(found.finds, mains):
        (main,) = found.follow_ups[effect]
        yield _main_effect(found, main)
    unclear = [
        say("{name}{p}", name=effect.name, p=in_brackets(found.tests[effect].p))
        for effect in mains
        if found.tests[effect].p >= 1 - found.level
    ]
    if unclear:
        yield say("There was no clear effect of {names}.", names=in_a_list(unclear, "or"))


def _main_effect(found: Findings, effect: SimpleEffect) -> Words:
    """Among three levels or more, the p is of them all and not of the pairs that are named."""
    outcome, p = found.experiment.outcome, effect.test.p
    if len(effect.factor) == 2 and (pattern := _pattern(found, effect, outcome)):
        return _with_p(pattern, p)
    overall = say("{claim}{p}", claim=_differed(found, effect.factor, outcome), p=in_brackets(p))
    return *joined(overall, _pattern(found, effect, "it"), between=": "), "."


def _differed(found: Findings, factor: Factor, subject: str) -> str:
    if changes_in_time(factor, found.experiment):
        return f"{subject} changed over {factor.name}"
    return f"{subject} differed by {factor.name}"


def _pattern(found: Findings, effect: SimpleEffect, subject: str) -> Words:
    """Say how the means of a clear effect lie, or nothing if no pair of them differs."""
    factor, experiment = effect.factor, found.experiment
    ends = effect.differences.get((0, len(factor) - 1))
    is_time = changes_in_time(factor, experiment)
    if ends and found.is_clear(ends) and (is_time or len(factor) == 2):
        first, last = named(factor, 0), named(factor, -1)
        if is_time:
            template = "{subject} {way} by {gap} from {one} to {other}"
        else:
            template = "{subject} was {gap} higher for {one} than for {other}"
            first, last = (first, last) if ends.value > 0 else (last, first)
        gap, way = amount(abs(ends.value), found), way_of(ends.times(-1))
        return say(template, subject=subject, way=way, gap=gap, one=first, other=last)
    names = [named(factor, level) for level in range(len(factor))]
    return higher_than(names, effect.differences, found.level, subject, past=True)


def _by_chance(found: Findings) -> Words:
    """Name the effects that are significant alone, where the tests together show nothing."""
    alone = [
        say("{name}{p}", name=effect.name, p=in_brackets(test.p))
        for effect, test in found.tests.items()
        if found.is_clear(test) and not found.finds(effect)
    ]
    if not alone:
        return ""
    return say(
        "Taken alone, {names} would be significant, but among {count} tests that may be chance.",
        names=in_a_list(alone),
        count=in_words(len(found.tests)),
    )
