"""Which outcomes differed, and how they were tested."""

from collections.abc import Sequence

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.compare import Compare, sentences
from regdesk.analyses.compare.comparison import effect_size
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial import sentences as factorial_sentences
from regdesk.analyses.compare.factorial.marked import with_marks
from regdesk.analyses.compare.factorial.phrases import design_name
from regdesk.analyses.compare.factorial.write_up import errors_words
from regdesk.analyses.compare.outcomes.testing import OutcomeTest, Result
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import in_words, listed
from regdesk.results.wording import Words, joined, say

_MOST_SAID = 5


def reading(tests: Sequence[OutcomeTest], options: Compare) -> Words:
    """The marked tests lead, or else the first. The others are told by Holm's correction."""
    leading = [each for each in tests if each.is_marked] or [_first_of(tests)]
    level, found = options.level, [each for each in tests if each.holm < 1 - options.level]
    outcomes, differing = (dict.fromkeys(t.outcome.name for t in each) for each in (tests, found))
    summary = "no difference was significant"
    if differing:
        summary = f"there were significant differences in {listed(differing, 8)}"
    if differing and (rest := [name for name in outcomes if name not in differing]):
        summary += f", but not in {listed(rest, 4)}"
    whole = [each for each in found if not any(other.qualifies(each) for other in found)]
    alone = [t.outcome.name for t in tests if t.test.p < 1 - level and not t.is_marked]
    doubtful = listed(dict.fromkeys(name for name in alone if name not in differing), 6)
    return joined(
        *(
            _in_full(each, options)
            for each in leading
            if each.is_found(level) or not each.test.p < 1 - level
        ),
        f"After Holm's correction for {in_words(len(tests))} tests, {summary}.",
        *(_finding(each) for each in whole if each not in leading and len(whole) <= _MOST_SAID),
        f"Before correction, there was a significant result for {doubtful}." if doubtful else "",
    )


def _first_of(tests: Sequence[OutcomeTest]) -> OutcomeTest:
    """What the first outcome's own page would begin with."""
    if not isinstance(result := tests[0].result, Factorial):
        return tests[0]
    first = factorial_sentences.in_order(result.findings)[:1]
    return next((each for each in tests if each.effect in first), tests[0])


def _in_full(test: OutcomeTest, options: Compare) -> Words:
    """With its estimate and interval, and its own p."""
    if isinstance(result := test.result, Factorial):
        return factorial_sentences.statement(with_marks(result, (test.effect,)), test.effect)
    size = effect_size(result.samples, result.level)
    planned = sentences.planned_pairs(result, options, past=True)
    return joined(planned, sentences.finding(result, size, True), sentences.pairwise(result, True))


def _finding(test: OutcomeTest) -> Words:
    """Say which way the outcome differed."""
    result, corrected = test.result, say("Holm's {p}", p=p_words(test.holm))
    if isinstance(result, Factorial):
        return factorial_sentences.gist(result, test.effect, corrected)
    return sentences.gist(result, corrected)


def method(result: Result) -> Words:
    if isinstance(result, Factorial):
        name = design_name(result.findings.experiment)
        return joined(f"Each outcome had its own {name}.", errors_words(result))
    if result.model and not result.is_independent:
        return method_words(result.model)
    return "The tests did not assume equal variances (Welch)." if result.samples.group else ""


def title_of(tests: Sequence[OutcomeTest], options: Compare, data: Dataset) -> str:
    names = list(dict.fromkeys(each.outcome.name for each in tests))
    outcomes = listed(names) if len(names) < 4 else f"{in_words(len(names)).capitalize()} Outcomes"
    groups = listed(data[column].name for column in options.group)
    return f"{outcomes} by {groups}" if groups else outcomes
