"""An experiment's answer in a few plain lines. Its statistics are in the write-up."""

from collections.abc import Iterator, Sequence

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.compare.factorial.phrases import (
    among,
    amount,
    changes_in_time,
    in_cell,
    interval_of_size,
    named,
    opening,
    size_words,
)
from regdesk.analyses.compare.factorial.sentences import (
    dependence,
    in_order,
    interaction_contrast,
    subject_of,
    time_name,
    untested,
    way_of,
)
from regdesk.analyses.compare.sentences import higher_than
from regdesk.analyses.modelling.words.phrasing import in_brackets
from regdesk.data.phrases import in_words, listed
from regdesk.models.anova.experiment import Effect, Factor
from regdesk.models.anova.findings import Findings, SimpleEffect
from regdesk.results.wording import Words, joined, say

_MOST_FOLLOWED = 3
_BY_CHANCE = (
    "Taken alone, {names} would be significant, but among {count} tests that may be chance."
)
_NOT_NONE = "That does not show that there is no effect."


def headline(found: Findings) -> Words:
    """The effects come in the write-up's order, and one interaction brings its simple effects."""
    effects, said = in_order(found), []
    interactions = [effect for effect in found.leading if effect.factors[1:]]
    doubtful = [e for e in effects if found.is_clear(found.tests[e]) and not found.finds(e)]
    for effect in effects:
        if effect not in doubtful:
            said.append(_said_of(found, effect))
        elif effect == doubtful[0]:
            said.append(_by_chance(found, doubtful))
        if [effect] == interactions:
            said += _simple_effects(found, found.follow_ups[effect])
    no_test = untested(found, past=False)
    passed_over = [t for e, t in found.tests.items() if e.factors[1:] and e not in effects]
    if passed_over and not any(e.factors[1:] for e in effects) and not no_test:
        said.append("No factor's effect clearly depended on another.")
    covariates = listed(covariate.name for covariate in found.experiment.covariates)
    return joined(
        *said,
        no_test,
        f"The means are adjusted for {covariates}." if covariates else "",
        "" if found.leading or found.on_one_case else _NOT_NONE,
    )


def _by_chance(found: Findings, effects: Sequence[Effect]) -> Words:
    each = [say("{name}{p}", name=e.name, p=in_brackets(found.tests[e].p)) for e in effects]
    names = joined(*each, between=" or ")
    return say(_BY_CHANCE, names=names, count=in_words(len(found.tests)))


def _said_of(found: Findings, effect: Effect) -> Words:
    test, (focal, *others) = found.tests[effect], effect.factors
    if not others:
        return _main_effect(found, effect)
    claim = dependence(found, effect)
    if not found.finds(effect):
        names = listed(other.name for other in others)
        claim = f"{subject_of(focal, found.experiment)} did not clearly depend on {names}"
    elif max(map(len, effect.factors)) > 2:
        # The claim may name two levels, but the test is of them all.
        return say("{claim} (for the whole interaction, {p}).", claim=claim, p=p_words(test.p))
    return _with_p(joined(claim, interaction_contrast(found, effect), between=""), test.p)


def _with_p(claim: Words, p: float) -> Words:
    return say("{claim}{p}.", claim=claim, p=in_brackets(p))


def _simple_effects(found: Findings, effects: Sequence[SimpleEffect]) -> Iterator[Words]:
    factor, outcome = effects[0].factor, found.experiment.outcome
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
        pattern = _pattern(found, each, outcome) or _differed(found, factor, outcome)
        yield say("{where}, {pattern}.", where=opening(each.at, found.experiment), pattern=pattern)
    if unclear:
        what = "change" if changes_in_time(factor, found.experiment) else "difference"
        places = listed((in_cell(each.at, found.experiment) for each in unclear), 3)
        yield f"There was no clear {what} {places}."


def _main_effect(found: Findings, effect: Effect) -> Words:
    """Among three levels or more, the p is of them all and not of the pairs that are named."""
    (factor,), outcome, p = effect.factors, found.experiment.outcome, found.tests[effect].p
    main = found.simple_effect(factor, {})
    if len(factor) == 2 and effect in found.marked:
        if pattern := _pattern(found, main, outcome):
            ends = interval_of_size(main.differences[0, 1], found)
            return say("{claim} ({ends}, {p}).", claim=pattern, ends=ends, p=p_words(p))
        return joined(_with_p(_no_effect(factor), p), _range(found, main))
    if not found.finds(effect):
        return _with_p(_no_effect(factor), p)
    if len(factor) == 2 and (pattern := _pattern(found, main, outcome)):
        return _with_p(pattern, p)
    overall = say("{claim}{p}", claim=_differed(found, factor, outcome), p=in_brackets(p))
    return *joined(overall, _pattern(found, main, "it"), between=": "), "."


def _no_effect(factor: Factor) -> str:
    return f"There was no clear effect of {factor.name}"


def _range(found: Findings, effect: SimpleEffect) -> Words:
    return say("The difference was {gap}.", gap=size_words(effect.differences[0, 1], found))


def _differed(found: Findings, factor: Factor, subject: str) -> str:
    if changes_in_time(factor, found.experiment):
        return f"{subject} changed over {time_name(factor)}"
    return f"{subject} differed by {factor.name}"


def _pattern(found: Findings, effect: SimpleEffect, subject: str) -> Words:
    """Say how the means of a clear effect lie, or nothing if no pair of them differs."""
    factor, experiment = effect.factor, found.experiment
    ends = effect.differences.get((0, len(factor) - 1))
    is_time = changes_in_time(factor, experiment)
    if ends and found.is_clear(ends) and (is_time or len(factor) == 2):
        if is_time:
            template = "{subject} {way} by {gap} from {one} to {other}"
            one, other = named(factor, 0, experiment), named(factor, -1, experiment)
        else:
            template, high = "{subject} was {gap} higher {one} than {other}", int(ends.value < 0)
            one, other = among(factor, high, experiment), among(factor, 1 - high, experiment, True)
        gap, way = amount(abs(ends.value), found), way_of(ends.times(-1))
        return say(template, subject=subject, way=way, gap=gap, one=one, other=other)
    names = [named(factor, level, experiment) for level in range(len(factor))]
    return higher_than(names, effect.differences, found.level, subject, past=True)
