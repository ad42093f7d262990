"""An experiment's findings with all their statistics, as the write-up has them."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import (
    amount,
    cell_name,
    difference_words,
    named,
    statistic_words,
    test_words,
)
from regdesk.analyses.compare.names import is_time
from regdesk.analyses.compare.sentences import differing
from regdesk.claims import Estimate
from regdesk.data.phrases import in_words, listed
from regdesk.models.anova.experiment import Effect, Experiment, Factor
from regdesk.models.anova.findings import Findings, SimpleEffect
from regdesk.models.margins import MOST_PAIRED, bonferroni, pair_weights
from regdesk.results.wording import Words, joined, say

_MOST_SIMPLE_EFFECTS = 4


def paragraphs(result: Factorial) -> list[Words]:
    """The interactions come first, and then the main effects that none of them qualifies."""
    found = result.findings
    interactions = [effect for effect in found.leading if effect.factors[1:]]
    said = [_interaction(result, effect) for effect in interactions]
    if not interactions:
        said.append(_no_interaction(result))
    mains = (_main_effect(result, effect) for effect in unqualified(found))
    rest = joined(*mains, untested(found))
    return list(filter(None, [*said, rest])) if interactions else [joined(*said, rest)]


def unqualified(found: Findings) -> list[Effect]:
    mains = (effect for effect in found.tests if not effect.factors[1:])
    whole = [effect for effect in mains if not any(map(effect.is_part_of, found.leading))]
    return sorted(whole, key=lambda effect: not found.finds(effect))


def untested(found: Findings) -> str:
    names = listed(effect.name for effect, test in found.tests.items() if math.isnan(test.p))
    return f"These data allow no test of {names}." if names else ""


def brief(found: Findings) -> Words:
    """What is found, as a clause."""
    each = [
        say("{name}, {test}", name=e.name, test=test_words(found.tests[e])) for e in found.leading
    ]
    if not each:
        return "no clear effect"
    return say("an effect of {each}", each=joined(*each[:3], between="; and of "))


def gist(result: Factorial, effect: Effect, evidence: Words) -> Words:
    """Say what one clear effect is, for a page that has the figures in its table."""
    found, (factor, *others) = result.findings, effect.factors
    if others:
        return say("{claim} ({evidence}).", claim=dependence(found, effect), evidence=evidence)
    means = [mean.value for mean in found.means([factor])]
    high, low = (named(factor, means.index(pick(means))) for pick in (max, min))
    template = "{outcome} was higher for {high} than for {low} ({evidence})."
    if len(factor) > 2:
        template = "{outcome} was highest for {high} and lowest for {low} ({evidence})."
    return say(template, outcome=found.experiment.outcome, high=high, low=low, evidence=evidence)


def _unfound(result: Factorial, effect: Effect, denial: str) -> Words:
    """`denial` says that the effect was not significant."""
    found = result.findings
    test = found.tests[effect]
    if math.isnan(test.p):
        return ""
    statistic = statistic_words(result, effect, test)
    if not found.is_clear(test):
        return say("{denial}, {test}.", denial=denial, test=statistic)
    return say(
        "Taken alone, {name} was significant, {test}, but among {count} tests that may be chance.",
        name=f"the {effect.name} interaction"
        if effect.factors[1:]
        else f"the effect of {effect.name}",
        test=statistic,
        count=in_words(len(found.tests)),
    )


def changes_in_time(factor: Factor, experiment: Experiment) -> bool:
    is_ordered = factor in experiment.within and factor.positions is not None
    return is_ordered and is_time(factor.name, factor.levels)


def subject_of(factor: Factor, experiment: Experiment) -> str:
    """The subject of a sentence on what an interaction changes."""
    outcome = experiment.outcome
    if changes_in_time(factor, experiment):
        return f"The change in {outcome} over {factor.name}"
    if len(factor) == 2:
        return f"The difference in {outcome} between {named(factor, 0)} and {named(factor, 1)}"
    return f"The differences in {outcome} by {factor.name}"


def _no_interaction(result: Factorial) -> Words:
    found = result.findings
    interactions = [effect for effect in found.tests if effect.factors[1:]]
    if len(interactions) == 1:
        focal, other = interactions[0].factors
        denial = (
            f"{subject_of(focal, found.experiment)} did not depend significantly on {other.name}"
        )
        return _unfound(result, interactions[0], denial)
    doubtful = [e for e in interactions if not found.tests[e].p >= 1 - found.level]
    if doubtful or not interactions:
        return joined(*(_unfound(result, effect, "") for effect in doubtful))
    return "No interaction was significant."


def _interaction(result: Factorial, effect: Effect) -> Words:
    found = result.findings
    return joined(
        f"{dependence(found, effect)}.",
        say(
            "The {name} interaction was significant, {test}.",
            name=effect.name,
            test=statistic_words(result, effect, found.tests[effect]),
        ),
        *_simple_effects(found, found.follow_ups[effect]),
    )


def dependence(found: Findings, effect: Effect) -> str:
    """Return an interaction as a sentence, without its full stop."""
    focal, *others = effect.factors
    subject, names = subject_of(focal, found.experiment), listed(f.name for f in others)
    if others[1:]:
        return f"{subject} depended on {names} together"
    return _answer(found, focal, others[0]) or f"{subject} depended on {names}"


def _answer(found: Findings, focal: Factor, other: Factor) -> str:
    """Say for which group a change or a difference was largest, if that itself is significant."""
    experiment = found.experiment
    follows_time = changes_in_time(focal, experiment)
    if not (follows_time or len(focal) == 2) or len(other) > MOST_PAIRED:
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
    one, another = named(other, most), named(other, least)
    if not follows_time:
        how = f"was larger for {one} than for {another}"
        how = f"ran in opposite directions for {one} and {another}" if is_opposed else how
        return f"{subject_of(focal, experiment)} {how}"
    span, moved = f"From {named(focal, 0)} to {named(focal, -1)}", way_of(larger)
    if is_opposed:
        return f"{span}, {experiment.outcome} {moved} for {one} but {way_of(smaller)} for {another}"
    return f"{span}, {experiment.outcome} {moved} more for {one} than for {another}"


def way_of(change: Estimate) -> str:
    return "rose" if change.value > 0 else "fell"


def _simple_effects(found: Findings, effects: Sequence[SimpleEffect]) -> Iterator[Words]:
    if len(effects) <= _MOST_SIMPLE_EFFECTS:
        for each in effects:
            if not math.isnan(each.test.p):
                words = _effect_words(found, each, test_words(each.test))
                yield say("For {where}, {words}", where=cell_name(each.at), words=words)
        return
    clear = [cell_name(each.at) for each in effects if found.is_clear(each.test)]
    name, count = effects[0].factor.name, len(effects)
    if not clear:
        yield f"Taken one by one, none of the {count} simple effects of {name} was significant."
    elif len(clear) == count:
        yield f"All {count} simple effects of {name} were significant."
    else:
        yield f"Of {count} simple effects, {name} was significant for {listed(clear, 6)}."


def _main_effect(result: Factorial, effect: Effect) -> Words:
    found, (factor,) = result.findings, effect.factors
    if not found.finds(effect):
        return _unfound(result, effect, _denial(factor, found.experiment))
    (main,) = found.follow_ups[effect]
    words = _effect_words(found, main, statistic_words(result, effect, main.test))
    if covariates := listed(covariate.name for covariate in found.experiment.covariates):
        return say("Adjusted for {covariates}, {words}", covariates=covariates, words=words)
    return say("Overall, {words}", words=words) if found.experiment.factors[1:] else words


def _denial(factor: Factor, experiment: Experiment) -> str:
    if changes_in_time(factor, experiment):
        return f"{experiment.outcome} did not change significantly over {factor.name}"
    if len(factor) == 2:
        between = f"between {named(factor, 0)} and {named(factor, 1)}"
        return f"{experiment.outcome} did not differ significantly {between}"
    return f"{experiment.outcome} did not differ significantly by {factor.name}"


def _effect_words(found: Findings, effect: SimpleEffect, test: Words) -> Words:
    """Describe a main or a simple effect, starting with the outcome's name."""
    experiment, factor = found.experiment, effect.factor
    if not found.is_clear(effect.test):
        return say("{denial}, {test}.", denial=_denial(factor, experiment), test=test)
    overall = effect.differences.get((0, len(factor) - 1))
    if overall and changes_in_time(factor, experiment) and found.is_clear(overall):
        template = "{outcome} {moved} from {first} to {last} by {change}, {test}."
        if len(factor) > 2:
            template = (
                "{outcome} changed over {name}, {test}, and {moved} from {first} to {last} by "
                "{change} (Bonferroni)."
            )
        return say(
            template,
            outcome=experiment.outcome,
            name=factor.name,
            moved=way_of(overall.times(-1)),
            first=named(factor, 0),
            last=named(factor, -1),
            change=difference_words(overall.times(math.copysign(1, overall.value)), found),
            test=test,
        )
    if overall and len(factor) == 2:
        high, low = (0, 1) if overall.value > 0 else (1, 0)
        return say(
            "{outcome} was higher for {high} ({mean} = {more}) than for {low} ({mean} = {less}) "
            "by {gap}, {test}.",
            outcome=experiment.outcome,
            mean=say("adjusted *M*" if experiment.covariates else "*M*"),
            high=named(factor, high),
            more=amount(effect.means[high].value, found),
            low=named(factor, low),
            less=amount(effect.means[low].value, found),
            gap=difference_words(overall.times(math.copysign(1, overall.value)), found),
            test=test,
        )
    verb = "changed over" if changes_in_time(factor, experiment) else "differed by"
    said = say("{claim}, {test}.", claim=f"{experiment.outcome} {verb} {factor.name}", test=test)
    names = [named(factor, level) for level in range(len(factor))]
    pairs = differing(names, effect.differences, found.level, past=True)
    pairs = pairs or "no single pair differed significantly"
    return joined(said, say("In Bonferroni comparisons, {pairs}.", pairs=pairs) if overall else "")
