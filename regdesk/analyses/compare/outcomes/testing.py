"""The test of each outcome, and the correction for their number."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.design import Factorial, tested
from regdesk.analyses.compare.testables import mark_of_samples, marked_effects
from regdesk.claims import Estimate
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.models.anova.experiment import Effect
from regdesk.results.actions import Redirection, SetOptions
from regdesk.results.blocks import (
    Notice,
)
from regdesk.stages import Run
from regdesk.stats.estimates import FTest, holm
from regdesk.work import Refusal

_WHOLE = Effect()


Result = Comparison | Factorial


@dataclass(frozen=True, eq=False)
class OutcomeTest:
    """One line of the table."""

    outcome: Column
    result: Result
    term: str
    test: Estimate | FTest
    effect: Effect = _WHOLE
    """Only in a factorial design."""
    holm: float = math.nan
    is_marked: bool = False

    def is_found(self, level: float) -> bool:
        """One that the user has marked is tested alone."""
        return (self.test.p if self.is_marked else self.holm) < 1 - level

    def qualifies(self, other: "OutcomeTest") -> bool:
        return self.outcome is other.outcome and other.effect.is_part_of(self.effect)


def each_outcome(
    options: Compare, data: Dataset, run: Run
) -> tuple[dict[int, Result], list[Notice]]:
    """An outcome that cannot be tested gets a notice, unless none can."""
    results, refusals, count = {}, {}, len(options.dependent)
    for number, column in enumerate(options.dependent):
        alone = replace(options.for_testing, dependent=(column,))
        checkpoint = run.during(number / count, (number + 1) / count).checkpoint
        try:
            results[column] = run.cached(tested, alone, data, checkpoint=checkpoint)
        except Refusal as refusal:
            refusals[column] = refusal
    if not results:
        raise _for_all(next(iter(refusals.values())))
    return results, [_left_out(data[c], refusal, options) for c, refusal in refusals.items()]


def _for_all(refusal: Refusal) -> Refusal:
    """Keep only those of one outcome's offers that would not drop the other outcomes."""
    offers = refusal.actions if isinstance(refusal, Redirection) else ()
    kept = (o for o in offers if isinstance(o, SetOptions) and "dependent" not in o.changes)
    return Redirection(str(refusal), *kept)


def _left_out(outcome: Column, refusal: Refusal, options: Compare) -> Notice:
    others = tuple(column for column in options.dependent if column != outcome.id)
    actions = [SetOptions("Take it out", {"dependent": others})]
    if outcome.is_category:
        changes = {"dependent": others, "group": (*options.group, outcome.id)}
        actions.append(SetOptions("Move it to Groups", changes))
    words = f"{outcome.name} is not tested. {refusal}"
    return Notice(
        f"untested {outcome.id}",
        words,
        actions=tuple(actions),
        reported=f"The data allowed no test of {outcome.name}.",
        is_fact=True,
    )


def corrected_tests(
    results: Mapping[int, Result], options: Compare, data: Dataset
) -> list[OutcomeTest]:
    """Return every test of every outcome, with its p by Holm's rule."""
    tests = [test for column, result in results.items() for test in _tests_of(data[column], result)]
    adjusted = holm([each.test.p for each in tests]).tolist()
    return [
        replace(each, holm=p, is_marked=_is_marked(each, options))
        for each, p in zip(tests, adjusted, strict=True)
    ]


def _is_marked(test: OutcomeTest, options: Compare) -> bool:
    if isinstance(result := test.result, Factorial):
        return test.effect in marked_effects(options, result.findings.experiment, test.outcome.id)
    return any(each.restated_for(mark_of_samples(result.samples)) for each in options.marked)


def _tests_of(outcome: Column, result: Result) -> list[OutcomeTest]:
    if isinstance(result, Comparison):
        return [OutcomeTest(outcome, result, result.samples.term, result.stated_test)]
    return [
        OutcomeTest(outcome, result, e.name, test, e) for e, test in result.findings.tests.items()
    ]
