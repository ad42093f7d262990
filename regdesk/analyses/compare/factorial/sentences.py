"""An experiment's findings with all their statistics, as the write-up has them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.small_groups import ON_ONE_CASE
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import (
    among,
    amount,
    between_words,
    cell_name,
    changes_in_time,
    in_cell,
    named,
    opening,
    size_words,
    statistic_words,
    test_words,
)
from regdesk.analyses.compare.names import as_noun
from regdesk.analyses.compare.sentences import differing, higher_than
from regdesk.claims import Estimate
from regdesk.data.phrases import in_words, listed
from regdesk.data.prose import in_prose
from regdesk.models.anova.experiment import Effect, Experiment, Factor
from regdesk.models.anova.findings import Findings, SimpleEffect
from regdesk.models.margins import MOST_PAIRED, bonferroni, pair_weights
from regdesk.results.wording import Words, joined, say

_MOST_SIMPLE_EFFECTS = 4


def paragraphs(result: Factorial) -> list[Words]:
    """A paragraph for each interaction that is found, and one for the effects between them."""
    found = result.findings
    said: list[Words] = [""]
    for effect in in_order(found):
        words = statement(result, effect)
        if effect.factors[1:] and found.finds(effect):
            said += [joined(words, *_simple_effects(found, found.follow_ups.get(effect, ()))), ""]
        else:
            said[-1] = joined(said[-1], words)
    *earlier, last = list(filter(None, said)) or [""]
    return [*earlier, joined(last, _other_interactions(found), untested(found, past=True))]


def statement(result: Factorial, effect: Effect) -> Words:
    """One effect with its figures, and nothing that follows it up."""
    if math.isnan(result.findings.tests[effect].p):
        return untested(result.findings, past=True)
    if not effect.factors[1:]:
        return _main_effect(result, effect)
    is_found = result.findings.finds(effect)
    return _interaction(result, effect) if is_found else _no_interaction(result, effect)


def in_order(found: Findings) -> list[Effect]:
    """The effects to speak of: the marked, the interactions that are found, and then as listed.

    Where groups are followed over time, their interaction is the question, and so leads anyway.
    """
    experiment = found.experiment
    every = [effect for effect in found.tests if effect.factors[1:]]
    leading = [effect for effect in found.leading if effect.factors[1:]]
    mains = [e for e in found.tests if not (e.factors[1:] or any(map(e.is_part_of, found.leading)))]
    others = (
        [] if leading else [e for e in every if not every[1:] or found.is_clear(found.tests[e])]
    )
    is_over_time = any(changes_in_time(factor, experiment) for factor in experiment.within)
    rest = [*others, *mains] if is_over_time and experiment.between else [*mains, *others]
    ordered = dict.fromkeys([*found.marked, *leading, *rest])
    return [effect for effect in ordered if not math.isnan(found.tests[effect].p)]


def _other_interactions(found: Findings) -> Words:
    """Those that `in_order` passes over, where none is significant. A table has their tests."""
    told = in_order(found)
    every = {e: t.p for e, t in found.tests.items() if e.factors[1:] and not math.isnan(t.p)}
    rest = [p for effect, p in every.items() if effect not in told]
    if not rest or min(rest) < 1 - found.level:
        return ""
    template = "No {other}interaction was significant (smallest {p})."
    return say(template, other="other " if len(rest) < len(every) else "", p=p_words(min(rest)))


def untested(found: Findings, past: bool) -> Words:
    effects = (e for e, test in found.tests.items() if math.isnan(test.p))
    impossible = listed(effect.name for effect in effects if effect not in found.on_one_case)
    doubted = listed(effect.name for effect in found.on_one_case)
    return joined(
        f"These data allow no test of {impossible}." if impossible else "",
        ON_ONE_CASE[past].format(name=doubted) if doubted else "",
    )


def brief(found: Findings) -> Words:
    """What is found, as a clause."""
    each = [
        say("for {name}, {test}", name=effect.name, test=test_words(found.tests[effect]))
        for effect in found.leading[:3]
    ]
    return joined(*each, between="; ") if each else "no significant effect"


def gist(result: Factorial, effect: Effect, evidence: Words) -> Words:
    """Say what one clear effect is, for a page that has the figures in its table."""
    found, (factor, *others) = result.findings, effect.factors
    if others:
        return say("{claim} ({evidence}).", claim=dependence(found, effect), evidence=evidence)
    experiment, each = found.experiment, enumerate(found.means([factor]))
    means = {i: mean.value for i, mean in each if i not in experiment.lone.get(factor, ())}
    return say(
        "{outcome} was highest {high} and lowest {low} ({evidence})."
        if len(factor) > 2
        else "{outcome} was higher {high} than {low} ({evidence}).",
        outcome=in_prose(experiment.outcome),
        high=among(factor, max(means, key=means.__getitem__), experiment),
        low=among(factor, min(means, key=means.__getitem__), experiment, is_second=True),
        evidence=evidence,
    )


def _unfound(result: Factorial, effect: Effect, denial: Words) -> Words:
    """`denial` says that the effect was not significant."""
    found = result.findings
    test = found.tests[effect]
    statistic = statistic_words(result, effect, test)
    if not found.is_clear(test):
        return say("{denial}, {test}.", denial=denial, test=statistic)
    return say(
        "The {name} was significant by itself, {test}, but not once the {count} tests were "
        "allowed for (Simes's test, {p}).",
        name=f"{effect.name} interaction" if effect.factors[1:] else f"effect of {effect.name}",
        test=statistic,
        count=in_words(len(found.tests)),
        p=p_words(found.overall_p),
    )


def subject_of(factor: Factor, experiment: Experiment) -> str:
    """The subject of a sentence on what an interaction changes."""
    outcome = in_prose(experiment.outcome)
    if changes_in_time(factor, experiment):
        return f"The change in {outcome} over {time_name(factor)}"
    if len(factor) == 2:
        return f"The difference in {outcome} {between_words(factor, experiment)}"
    return f"The effect of {in_prose(factor.name)} on {outcome}"


def time_name(factor: Factor) -> str:
    return {"Time": "time", "Measurement": "the measurements"}.get(factor.name, factor.name)


def _no_interaction(result: Factorial, effect: Effect) -> Words:
    found, (focal, *others) = result.findings, effect.factors
    names = listed(in_prose(other.name) for other in others)
    if len(others) > 1:
        names += " together"
    denial = f"{subject_of(focal, found.experiment)} did not depend significantly on {names}"
    return _unfound(result, effect, joined(denial, interaction_contrast(found, effect), between=""))


def interaction_contrast(found: Findings, effect: Effect) -> Words:
    """Of a marked 2 × 2 interaction: by how much the one difference exceeds the other."""
    if effect not in found.marked or [*map(len, effect.factors)] != [2, 2]:
        return ""
    [contrast] = found.contrasts(dict.fromkeys(effect.factors, pair_weights(2)))
    return say(" (interaction contrast = {gap})", gap=size_words(contrast, found))


def _interaction(result: Factorial, effect: Effect) -> Words:
    found = result.findings
    return say(
        "{claim}{contrast}: the {name} interaction was significant, {test}.",
        claim=dependence(found, effect),
        contrast=interaction_contrast(found, effect),
        name=effect.name,
        test=statistic_words(result, effect, found.tests[effect]),
    )


def dependence(found: Findings, effect: Effect) -> str:
    """Return an interaction as a sentence, without its full stop."""
    focal, *others = effect.factors
    subject, names = subject_of(focal, found.experiment), listed(in_prose(f.name) for f in others)
    if others[1:]:
        return f"{subject} depended on {names} together"
    return _answer(found, focal, others[0]) or f"{subject} depended on {names}"


def _answer(found: Findings, focal: Factor, other: Factor) -> str:
    """Say for which group a change or a difference was largest, if that itself is significant."""
    experiment = found.experiment
    follows_time = changes_in_time(focal, experiment)
    if not (follows_time or len(focal) == 2) or len(other) > MOST_PAIRED or experiment.lone:
        return ""
    first_to_last = np.diff(np.eye(len(focal))[[0, -1]], axis=0)
    changes, gaps = (
        found.errors.estimates(experiment.hypothesis({focal: first_to_last, other: weights}))
        for weights in (np.eye(len(other)), pair_weights(len(other)))
    )
    most = int(np.abs(changes.values).argmax())
    least = int((changes.values * np.sign(changes.values[most])).argmin())
    between_them = np.flatnonzero(pair_weights(len(other))[:, [most, least]].all(axis=1))
    if not any(found.is_clear(bonferroni(gaps, found.level)[pair]) for pair in between_them):
        return ""
    larger, smaller = (changes.each(found.level)[level] for level in (most, least))
    is_opposed = larger.value * smaller.value < 0 and all(map(found.is_clear, (larger, smaller)))
    one, another = among(other, most, experiment), among(other, least, experiment, is_second=True)
    if not follows_time:
        how = f"was larger {one} than {another}"
        how = f"ran one way {one} and the other way {another}" if is_opposed else how
        return f"{subject_of(focal, experiment)} {how}"
    span = f"From {named(focal, 0, experiment)} to {named(focal, -1, experiment)}"
    moved = f"{in_prose(experiment.outcome)} {way_of(larger)}"
    if is_opposed:
        return f"{span}, {moved} {one} but {way_of(smaller)} {another}"
    return f"{span}, {moved} more {one} than {another}"


def way_of(change: Estimate) -> str:
    return "rose" if change.value > 0 else "fell"


def _simple_effects(found: Findings, effects: Sequence[SimpleEffect]) -> Iterator[Words]:
    experiment = found.experiment
    if len(effects) <= _MOST_SIMPLE_EFFECTS:
        tested = [each for each in effects if not math.isnan(each.test.p)]
        clear = [each for each in tested if found.is_clear(each.test)]
        shared = _shared_pattern(found, clear)
        yield shared
        for each in () if shared else clear:
            words = _effect_words(found, each, test_words(each.test))
            yield say("{where}, {words}", where=opening(each.at, experiment), words=words)
        if unclear := [each for each in tested if not found.is_clear(each.test)]:
            yield _unclear_effects(found, unclear)
        return
    cells = [cell_name(each.at, experiment) for each in effects if found.is_clear(each.test)]
    name, count = effects[0].factor.name, in_words(len(effects))
    if not cells:
        yield f"Taken one by one, none of the {count} simple effects of {name} was significant."
    elif len(cells) == len(effects):
        yield f"All {count} simple effects of {name} were significant."
    else:
        yield f"Of {count} simple effects, {name} was significant for {listed(cells, 6)}."


def _shared_pattern(found: Findings, effects: Sequence[SimpleEffect]) -> Words:
    """Say once what several groups show alike among three levels or more. Else nothing."""
    if not effects[1:] or len(factor := effects[0].factor) < 3:
        return ""
    experiment = found.experiment
    names = [named(factor, level, experiment) for level in range(len(factor))]
    pattern: Words
    if changes_in_time(factor, experiment):
        template = "{outcome} changed over {time} {places}. From {first} to {last} it {pattern}"
        pattern = _changes(found, effects)
    else:
        template = "{outcome} differed by {name} {places}. In each, {pattern}"
        each = {higher_than(names, e.differences, found.level, "the mean", True) for e in effects}
        pattern = each.pop() if len(each) == 1 else ""
    if not pattern:
        return ""
    return say(
        template + " (Bonferroni comparisons).",
        outcome=in_prose(experiment.outcome),
        name=in_prose(factor.name),
        time=time_name(factor),
        first=names[0],
        last=names[-1],
        places=_in_turn([_place(found, each) for each in effects]),
        pattern=pattern,
    )


def _changes(found: Findings, effects: Sequence[SimpleEffect]) -> Words:
    """Each group's change from first to last, if all of them are significant."""
    said = []
    for effect in effects:
        overall = effect.differences.get((0, len(effect.factor) - 1))
        if not (overall and found.is_clear(overall)):
            return ""
        moved = f"{way_of(overall.times(-1))} {in_cell(effect.at, found.experiment)}"
        said.append(say("{moved} by {size}", moved=moved, size=size_words(overall, found)))
    return _in_turn(said)


def _in_turn(clauses: Sequence[Words]) -> Words:
    """They have commas of their own, so semicolons part them."""
    return joined(joined(*clauses[:-1], between="; "), clauses[-1], between="; and ")


def _place(found: Findings, effect: SimpleEffect) -> Words:
    where = in_cell(effect.at, found.experiment)
    return say("{where}, {test}", where=where, test=test_words(effect.test))


def _unclear_effects(found: Findings, effects: Sequence[SimpleEffect]) -> Words:
    experiment = found.experiment
    each = [_place(found, effect) for effect in effects]
    what = "change" if changes_in_time(effects[0].factor, experiment) else "difference"
    template = "There was no significant {what} {places}."
    return say(template, what=what, places=joined(*each, between=", or "))


def _main_effect(result: Factorial, effect: Effect) -> Words:
    found, (factor,) = result.findings, effect.factors
    main, experiment = found.simple_effect(factor, {}), found.experiment
    if found.finds(effect):
        words = _effect_words(found, main, statistic_words(result, effect, main.test))
    elif found.is_clear(main.test):
        return _unfound(result, effect, "")
    else:
        words = _unfound(result, effect, _denial(found, main))
    if covariates := listed(in_prose(covariate.name) for covariate in experiment.covariates):
        return say("Adjusted for {covariates}, {words}", covariates=covariates, words=words)
    if any(map(effect.is_part_of, found.leading)):
        others = listed(in_prose(other.name) for other in experiment.factors if other is not factor)
        return say("Averaged over {others}, {words}", others=others, words=words)
    return words


def _denial(found: Findings, effect: SimpleEffect) -> Words:
    factor, experiment = effect.factor, found.experiment
    outcome = in_prose(experiment.outcome)
    if len(factor) > 2:
        if changes_in_time(factor, experiment):
            return f"{outcome} did not change significantly over {time_name(factor)}"
        return f"{outcome} did not differ significantly by {in_prose(factor.name)}"
    first, second = (
        joined(as_noun(among(factor, level, experiment, bool(level))), _mean(found, effect, level))
        for level in (0, 1)
    )
    return say(
        "{outcome} did not change significantly from {first} to {second}, a difference of {gap}"
        if changes_in_time(factor, experiment)
        else "{outcome} did not differ significantly between {first} and {second}, a difference "
        "of {gap}",
        outcome=outcome,
        first=first,
        second=second,
        gap=size_words(effect.differences[0, 1], found),
    )


def _mean(found: Findings, effect: SimpleEffect, level: int) -> Words:
    if found.anova.model.reported.in_levels:
        return ""  # In a series the difference is apart from the trend, and the means are not.
    template = "(adjusted *M* = {mean})" if found.experiment.covariates else "(*M* = {mean})"
    return say(template, mean=amount(effect.means[level].value, found))


def _effect_words(found: Findings, effect: SimpleEffect, test: Words) -> Words:
    """Describe a main or a simple effect that is clear, starting with the outcome's name."""
    experiment, factor = found.experiment, effect.factor
    outcome, is_time = in_prose(experiment.outcome), changes_in_time(factor, experiment)
    overall = effect.differences.get((0, len(factor) - 1))
    if overall and is_time and found.is_clear(overall):
        return say(
            "{outcome} changed over {name}, {test}: from {first} to {last} it {moved} by {change} "
            "after Bonferroni's correction."
            if len(factor) > 2
            else "{outcome} {moved} from {first} to {last} by {change}, {test}.",
            outcome=outcome,
            name=time_name(factor),
            moved=way_of(overall.times(-1)),
            first=named(factor, 0, experiment),
            last=named(factor, -1, experiment),
            change=size_words(overall, found),
            test=test,
        )
    if overall and len(factor) == 2:
        high, low = (0, 1) if overall.value > 0 else (1, 0)
        return say(
            "{outcome} was higher {high} than {low} by {gap}, {test}.",
            outcome=outcome,
            high=joined(among(factor, high, experiment), _mean(found, effect, high)),
            low=joined(among(factor, low, experiment, is_second=True), _mean(found, effect, low)),
            gap=size_words(overall, found),
            test=test,
        )
    verb = (
        f"changed over {time_name(factor)}" if is_time else f"differed by {in_prose(factor.name)}"
    )
    said = say("{claim}, {test}.", claim=f"{outcome} {verb}", test=test)
    names = [named(factor, level, experiment) for level in range(len(factor))]
    pairs = differing(names, effect.differences, found.level, past=True)
    pairs = pairs or "no single pair differed significantly"
    return joined(said, say("In Bonferroni comparisons, {pairs}.", pairs=pairs) if overall else "")
