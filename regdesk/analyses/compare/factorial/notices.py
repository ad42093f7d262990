"""What an experiment's page must say about its cases and its design."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.analyses.compare.design import Factorial, factorial
from regdesk.analyses.compare.factorial.layout import wide_layout
from regdesk.analyses.compare.factorial.long import long_layout, switching_notices
from regdesk.analyses.compare.factorial.sentences import brief
from regdesk.analyses.compare.small_groups import lone_groups
from regdesk.analyses.modelling.claims import basis_of
from regdesk.analyses.modelling.retests import design_notice
from regdesk.analyses.modelling.words.design import design_question
from regdesk.analyses.modelling.words.outliers import OutlierWords, outlier_words
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed, plural
from regdesk.models.anova.findings import Findings
from regdesk.models.model import Model
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import CaseCount, Level, Notice
from regdesk.results.conclusions import Basis
from regdesk.work import Checkpoint, Refusal

_MANY_LOST = 0.1


def count_line(result: Factorial) -> CaseCount:
    count = result.layout.count
    if not result.is_mixed:
        return count
    n = round(count.n) + result.incomplete
    words = f"{counted(n, 'case')} used, of which {round(count.n):,} have every measurement."
    return replace(count, words=words, n=n, actions=())


def sample_words(result: Factorial) -> str:
    """For the chapter, which by itself would count rows and leave out cases with gaps."""
    n, outcome = round(result.layout.count.n), result.findings.experiment.outcome
    if result.is_mixed:
        total = n + result.incomplete
        return f"The analysis of {outcome} kept all {total:,} cases that had a measurement."
    if not (subject := result.layout.subject):
        return ""
    lost = f", and left out {result.incomplete:,} with a gap" if result.incomplete else ""
    return f"The analysis of {outcome} took each {subject.name} as a case. It used {n:,}{lost}."


def basis(result: Factorial) -> Basis:
    found = result.findings
    if result.model.vcov_choice.is_by_design:
        return basis_of(result.model.inference)
    if result.is_mixed or result.layout.subject:
        return Basis.CLUSTERED
    is_robust = found.errors is found.anova.by_cell and found.experiment.between
    return Basis.ROBUST if is_robust else Basis.CLASSICAL


def notices(result: Factorial) -> Iterator[Notice]:
    found, experiment, layout = result.findings, result.findings.experiment, result.layout
    yield from layout.notices
    if result.question and layout.subject:
        repeated = listed(factor.name for factor in experiment.within)
        reading = f"So {repeated} is compared within each {layout.subject.name}."
        yield design_question(result.question, reading)
    elif notice := design_notice(result.model, replace(found, errors=found.anova.by_cell), found):
        yield notice
    yield from switching_notices(result.options, layout.data)
    if result.incomplete:
        yield _gaps(result)
    for factor in experiment.between:
        assert factor.column is not None
        codes = experiment.cell_codes([factor])
        yield from lone_groups(
            factor.column, factor.levels, codes, experiment.counts, layout.sources
        )


def _gaps(result: Factorial) -> Notice:
    lost, kept = result.incomplete, len(result.findings.experiment.rows)
    if result.is_mixed:
        words = (
            "The sentences and the means rest on a mixed model, which keeps the cases with gaps. "
            "It assumes that the measurements we have explain who is missing. SPSS's tests are of "
            "the complete cases."
        )
        return Notice(
            "gaps", words, Level.INFO, (SetOptions("Use complete cases", {"mixed": False}),)
        )
    words = plural(
        lost,
        "1 case lacks some of the measurements, so all of its measurements are left out.",
        f"{lost:,} cases lack some of the measurements, so all of their measurements are left out.",
    )
    keep = SetOptions("Keep them, in a mixed model", {"mixed": True})
    if lost < _MANY_LOST * (lost + kept):
        return Notice("gaps", words, Level.INFO, (keep,))
    return Notice("gaps", f"{words} Those who stay may be unlike those who leave.", actions=(keep,))


def unusual_cases(
    result: Factorial, models: Sequence[Model], checkpoint: Checkpoint
) -> OutlierWords:
    """A subject with several rows is named, shown and left out by all of them."""
    layout, options = result.layout, result.options

    def rerun(data: Dataset) -> Findings:
        own = long_layout(options, data) if layout.subject else wide_layout(options, data)
        if not own:
            raise Refusal("Too few complete cases are left.")
        return factorial(own, options, checkpoint).findings

    data = (
        layout.data
        if layout.subject
        else result.model.vcov_choice.needed.study.imposed_on(layout.data)
    )
    return outlier_words(result.findings, models, rerun, data, brief, checkpoint, layout.rows_of)
