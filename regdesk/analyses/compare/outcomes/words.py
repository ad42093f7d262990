"""Which outcomes differed, and how they were tested."""

from collections.abc import Sequence

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.compare import Compare, sentences
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial import sentences as factorial_sentences
from regdesk.analyses.compare.factorial.phrases import design_name
from regdesk.analyses.compare.factorial.write_up import errors_words
from regdesk.analyses.compare.outcomes.testing import OutcomeTest, Result
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import in_words, listed
from regdesk.results.wording import Words, joined, say

_MOST_SAID = 5


def reading(tests: Sequence[OutcomeTest], found: Sequence[OutcomeTest], level: float) -> Words:
    outcomes, differing = (dict.fromkeys(t.outcome.name for t in each) for each in (tests, found))
    summary = "no difference was significant"
    if differing:
        summary = f"there were significant differences in {listed(differing, 8)}"
    if differing and (rest := [name for name in outcomes if name not in differing]):
        summary += f", but not in {listed(rest, 4)}"
    leading = [each for each in found if not any(other.qualifies(each) for other in found)]
    alone = [t.outcome.name for t in tests if t.test.p < 1 - level]
    doubtful = listed(dict.fromkeys(name for name in alone if name not in differing), 6)
    return joined(
        f"Allowing for {in_words(len(tests))} tests, {summary}.",
        *map(_finding, leading if len(leading) <= _MOST_SAID else ()),
        f"Tested alone, {doubtful} would have differed, but that may be chance."
        if doubtful
        else "",
    )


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
    outcomes = listed(names) if len(names) < 4 else f"{len(names)} Outcomes"
    groups = listed(data[column].name for column in options.group)
    return f"{outcomes} by {groups}" if groups else outcomes
