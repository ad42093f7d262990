"""What a comparison of groups can be about, and which of that the user has marked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import nan

import numpy as np

from regdesk.analyses.common.series import series_note
from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.comparison import STUDENT, Comparison, mean_contrasts
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.samples import Arrangement, Samples
from regdesk.analyses.hypotheses.evidence import (
    going_with,
    of_estimate,
    of_test,
    pairs_among,
)
from regdesk.claims import Estimate, Group, Hypothesis
from regdesk.data.cells import Floats
from regdesk.data.column import ColumnId
from regdesk.data.notation import number_text
from regdesk.data.phrases import listed
from regdesk.data.prose import GroupWords
from regdesk.models.anova.experiment import Effect, Experiment, Factor, cells_of
from regdesk.models.anova.findings import Findings
from regdesk.results.hypotheses import Evidence, Pairs, Testable
from regdesk.stats.estimates import FTest

_DIFFERENCE = "Difference"


def marked_effects(
    options: Compare, experiment: Experiment, outcome: ColumnId | None = None
) -> list[Effect]:
    """In the user's order. `outcome` is for one of several."""
    marks = {e: mark_of(e, experiment, outcome_of(options, outcome)) for e in experiment.effects}
    named = (e for each in options.marked for e, mark in marks.items() if each.restated_for(mark))
    return list(dict.fromkeys(named))


def marked_pairs(
    options: Compare, experiment: Experiment, factor: Factor, within: Effect | None = None
) -> list[tuple[int, int]]:
    """The levels of one factor that the user sets against each other, the higher first.

    They differ in their means or, `within` an interaction, in the other factors' effect.
    """
    mark = mark_of(within or experiment.main_effect(factor), experiment, outcome_of(options))
    return mark.pairs_marked(options.marked, list(_groups(factor, experiment)))


def marked_sample_pairs(options: Compare, samples: Samples) -> list[tuple[int, int]]:
    """The same for a t test or a one-way design, by the places of the samples' names."""
    return mark_of_samples(samples).pairs_marked(options.marked, list(_sample_groups(samples)))


def outcome_of(options: Compare, one_of_several: ColumnId | None = None) -> ColumnId:
    """Repeated measurements go by the lowest of their ids, whatever their order in the box."""
    return min(options.repeated or options.dependent) if one_of_several is None else one_of_several


def mark_of(effect: Effect, experiment: Experiment, outcome: ColumnId) -> Hypothesis:
    """A repeated factor of wide data has no column, and goes by its number."""
    columns = [part.id for part in (*(f.column for f in effect.factors), effect.covariate) if part]
    numbers = [str(experiment.within.index(f) + 1) for f in effect.within if not f.column]
    mark = Hypothesis.on(columns, " ".join(["within", *numbers]) if numbers else "", outcome)
    others = [list(_groups(factor, experiment)) for factor in sorted(effect.factors, key=len)[:-1]]
    if any(len(groups) > 2 for groups in others):
        return mark
    return replace(mark, sides=tuple((high, low) for low, high in others))


def mark_of_samples(samples: Samples) -> Hypothesis:
    parts = {Arrangement.PAIR: "within 1", Arrangement.ONE_SAMPLE: "mean"}
    columns = [samples.group.id] if samples.group else []
    return Hypothesis.on(
        columns, parts.get(samples.layout, ""), min(m.id for m in samples.measures)
    )


def planned_pair(found: Comparison, first: int, second: int) -> Estimate:
    """One group less another, on the sentences' errors, with no allowance for other pairs."""
    samples = found.samples
    if found.lone & {first, second}:
        return Estimate(nan)
    if isinstance(found.test, Estimate):
        return found.test.times(1 if first < second else -1)
    if found.model and not found.is_independent:
        means = mean_contrasts(samples, found.model)
        return found.model.reported.estimates(means[[first]] - means[[second]]).each(found.level)[0]
    test = samples.tested.student if found.method is STUDENT else samples.tested.welch
    return test(first, second, found.level)


def testables(
    found: Comparison | Factorial, outcome: ColumnId, contrasts: Iterable[Testable] = ()
) -> Iterator[Testable]:
    if isinstance(found, Comparison):
        yield _of_samples(found)
    else:
        findings = found.findings
        yield from (_of_effect(findings, effect, outcome) for effect in findings.tests)
        yield from (_of_covariate(findings, effect, outcome) for effect in findings.slopes)
    yield from contrasts


def of_each_outcome(results: Mapping[ColumnId, Comparison | Factorial]) -> Iterator[Testable]:
    for column, found in results.items():
        name = (
            found.samples.outcome.name
            if isinstance(found, Comparison)
            else found.findings.experiment.outcome
        )
        yield from (replace(e, name=f"{name}: {e.name}") for e in testables(found, column))


def of_contrast(
    options: Compare, findings: Findings, factor: Factor, name: str, weights: Floats, test: Estimate
) -> Testable:
    """It goes by its weights, since other weights make another contrast."""
    experiment = findings.experiment
    main = mark_of(experiment.main_effect(factor), experiment, outcome_of(options))
    written = " ".join(f"{weight:.3g}" for weight in weights)
    groups = list(_groups(factor, experiment))
    side = groups[int(weights.argmax())], groups[int(weights.argmin())]
    mark = replace(main, part=f"{main.part} weights {written}".strip(), sides=(side,))
    levels = np.array(factor.spoken)
    high, low = (listed(levels[own].tolist()) for own in (weights > 1e-9, weights < -1e-9))
    ways = tuple(f"{name} of {factor.name} is {sign}" for sign in ("positive", "negative"))
    if high and low:
        higher = "Higher {y} for {} than for {}".format
        ways = higher(high, low, y=experiment.outcome), higher(low, high, y=experiment.outcome)
    evidence = of_estimate(test, findings.is_clear(test), "Contrast", note=_note(findings))
    claim = f"{name} over {factor.name} is not zero"
    return Testable(mark, f"{factor.name}: {name}", claim, evidence, ways)


def _of_samples(found: Comparison) -> Testable:
    samples, test, mark = found.samples, found.stated_test, mark_of_samples(found.samples)
    y = samples.outcome.name

    def evidence(estimate: Estimate) -> Evidence:
        note = series_note(found.model.reported) if found.model else ""
        return of_estimate(estimate, found.is_clear(estimate), _DIFFERENCE, note=note)

    whole = of_test(test, found.is_clear(test)) if isinstance(test, FTest) else evidence(test)
    if samples.layout is Arrangement.ONE_SAMPLE:
        value = number_text(samples.against)
        ways = tuple(f"The mean of {y} is {side} {value}" for side in ("above", "below"))
        return Testable(
            mark, f"{y} against {value}", f"The mean of {y} is not {value}", whole, ways
        )
    names = samples.names
    pairs = Pairs(
        _sample_groups(samples),
        lambda first, second: evidence(planned_pair(found, first, second)),
        lambda first, second: f"{names[first]} is higher than {names[second]}",
    )
    if not samples.group:
        return Testable(mark, "Change", f"{listed(names)} differ", whole, pairs=pairs)
    words, x = GroupWords.of(samples.group, names), samples.group.name
    pairs = pairs_among(pairs.names, pairs.evidence, f"Higher {y}", words)
    return Testable(mark, x, f"{y} differs by {x}", whole, pairs=pairs)


def _sample_groups(samples: Samples) -> dict[Group, str]:
    if samples.group:
        return {(samples.group.id, name): name for name in samples.names}
    return {(measure.id, ""): measure.name for measure in samples.measures}


def _of_effect(findings: Findings, effect: Effect, outcome: ColumnId) -> Testable:
    experiment, test = findings.experiment, findings.tests[effect]
    y, mark = experiment.outcome, mark_of(effect, experiment, outcome)
    focal, *moderators = (factor.name for factor in effect.factors)
    claim = f"The effect of {focal} on {y} depends on {listed(moderators)}"
    claim = claim if moderators else f"{y} differs by {focal}"
    joint = Testable(mark, effect.name, claim, of_test(test, findings.is_clear(test)))
    # Groups are compared on a change, and not the other way round: the between factors come last.
    *others, factor = sorted(effect.factors, key=len)
    if any(len(other) > 2 for other in others):
        return joint
    gaps = (f"effect of {f.name} ({f.spoken[1]} minus {f.spoken[0]})" for f in others)
    higher = f"A more positive {' by '.join(gaps)}" if others else f"Higher {y}"
    rises = dict.fromkeys(others, np.array([[-1.0, 1.0]]))
    evidence = partial(_between_levels, findings, factor, rises)
    words = GroupWords(factor.name, factor.spoken)
    pairs = pairs_among(_groups(factor, experiment), evidence, higher, words)
    return replace(joint, pairs=pairs)


def _between_levels(
    findings: Findings, factor: Factor, others: Mapping[Factor, Floats], first: int, second: int
) -> Evidence:
    each = np.eye(len(factor))
    [found] = findings.contrasts({factor: each[[first]] - each[[second]], **others})
    return of_estimate(found, findings.is_clear(found), _DIFFERENCE, note=_note(findings))


def slope_of(findings: Findings, effect: Effect) -> Estimate:
    experiment = findings.experiment
    slope = experiment.hypothesis_of(effect)._replace(within=experiment.hypothesis({}).within)
    [found] = findings.errors.estimates(slope).each(findings.level)
    return found


def _of_covariate(findings: Findings, effect: Effect, outcome: ColumnId) -> Testable:
    experiment = findings.experiment
    found = slope_of(findings, effect)
    return Testable(
        mark_of(effect, experiment, outcome),
        effect.name,
        f"{effect.name} is related to {experiment.outcome}",
        of_estimate(found, findings.is_clear(found), note=_note(findings)),
        going_with(effect.name, experiment.outcome),
    )


def _groups(factor: Factor, experiment: Experiment) -> dict[Group, str]:
    """A level of wide data goes by its first column, so that it survives that column's renaming."""
    if factor.column:
        return {(factor.column.id, level): level for level in factor.levels}
    firsts: dict[int, Group] = {}
    for cell, measure in zip(cells_of(experiment.within), experiment.measures, strict=True):
        firsts.setdefault(cell[factor], (measure.id, ""))
    return dict(zip(firsts.values(), factor.spoken, strict=True))


def _note(findings: Findings) -> str:
    return series_note(findings.anova.model.reported)
