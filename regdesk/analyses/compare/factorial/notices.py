"""What an experiment's page must say about its cases and its design."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.analyses.common.small_groups import lone_groups
from regdesk.analyses.compare.boxes import without
from regdesk.analyses.compare.design import COMPLETE_CASES, Factorial, factorial
from regdesk.analyses.compare.factorial.layout import wide_layout
from regdesk.analyses.compare.factorial.long import long_layout, switching_notices
from regdesk.analyses.compare.factorial.sentences import brief
from regdesk.analyses.modelling.claims import basis_of
from regdesk.analyses.modelling.retests import design_notice
from regdesk.analyses.modelling.words.design import design_question
from regdesk.analyses.modelling.words.outliers import OutlierWords, outlier_words
from regdesk.analyses.power.offer import with_detectable
from regdesk.data.dataset import Dataset
from regdesk.data.findings import findings_for
from regdesk.data.nouns import Noun, group_noun, row_noun
from regdesk.data.phrases import counted, listed, plural
from regdesk.data.prose import in_prose
from regdesk.models.anova.findings import Findings
from regdesk.models.model import Model
from regdesk.results.actions import RepairData, SetOptions
from regdesk.results.blocks import CaseCount, Level, Notice, Unreported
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


def with_offer(count: CaseCount, result: Factorial) -> CaseCount:
    """Offer the smallest effect that these cases could detect, in the design's leading test."""
    experiment, confidence = result.findings.experiment, result.options.confidence
    if result.is_superseded or result.model.checked is not result.model.fitted:
        return count
    if not experiment.between:
        return with_detectable(count, "paired", confidence)
    # A change, like a mean, is one score for each case, on which the groups are then compared.
    highest = experiment.hypothesis_of(experiment.between_effects[-1])
    predictors = len(result.model.fitted.predictors)
    if predictors == len(highest.between) > 1:
        return with_detectable(count, "anova", confidence, groups=predictors + 1)
    if predictors == 1:
        sizes = experiment.cell_sizes(experiment.between, experiment.counts)
        return with_detectable(count, "t", confidence, ratio=float(sizes.max() / sizes.min()))
    tested = len(highest.between)
    return with_detectable(count, "change", confidence, predictors=predictors, tested=tested)


def _cases_of(result: Factorial) -> Noun:
    data, subject = result.layout.data, result.layout.subject
    return group_noun(data, subject) if subject else row_noun(data)


def sample_words(result: Factorial) -> str:
    """For the chapter, which by itself would count rows and leave out cases with gaps."""
    n, noun = round(result.layout.count.n), _cases_of(result)
    outcome, total = in_prose(result.findings.experiment.outcome), n + result.incomplete
    if result.is_mixed:
        return f"The analysis of {outcome} kept all {noun.counted(total)} with a measurement."
    if not result.layout.subject:
        return ""
    if result.incomplete:
        return f"The analysis of {outcome} used the {noun.counted(n)} with every measurement."
    return f"All {noun.counted(n)} had every measurement of {outcome}."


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
        reading = f"So the comparisons by {repeated} are made within each {layout.subject.name}."
        assumed = (
            f"Rows with the same {layout.subject.name} were taken to be repeated measurements; "
            "that design was not confirmed."
        )
        yield design_question(result.question, reading, reported=assumed)
    elif notice := design_notice(result.model, replace(found, errors=found.anova.by_cell), found):
        yield notice
    yield from switching_notices(result.options, layout.data)
    yield from _coded_covariates(result)
    if result.incomplete:
        yield _gaps(result)
    for factor in experiment.between:
        assert factor.column is not None
        codes = experiment.cell_codes([factor])
        is_told = experiment.main_effect(factor) in found.on_one_case
        yield from lone_groups(
            factor.column, factor.levels, codes, experiment.counts, layout.sources, is_told
        )


def _coded_covariates(result: Factorial) -> Iterator[Notice]:
    """Take the place of the data's own hint, whose repair would leave a category in this box."""
    options = result.options
    for column in result.findings.experiment.covariates:
        for finding in findings_for(result.layout.data, [column.id]):
            if finding.key == f"kind:{column.id}":
                covariates, keep = without(options.covariates, column), finding.repairs[-1]
                changes = {"covariates": covariates, "group": (*options.group, column.id)}
                actions = (
                    SetOptions("Move it to Groups", changes),
                    RepairData(keep.label, keep.apply),
                )
                reported = Unreported.IN_OPENING if finding.serious else finding.reported
                key = f"finding {finding.key}"
                yield Notice(key, finding.message, actions=actions, reported=reported, is_fact=True)


def _gaps(result: Factorial) -> Notice:
    lost, kept = result.incomplete, len(result.findings.experiment.rows)
    if result.is_mixed:
        words = (
            "The sentences and the means rest on a mixed model, which keeps the cases with gaps. "
            "It assumes that the measurements we have explain who is missing. SPSS's tests are of "
            "the complete cases."
        )
        return Notice("gaps", words, Level.INFO, (COMPLETE_CASES,))
    words = plural(
        lost,
        "1 case lacks some of the measurements, so all of its measurements are left out.",
        f"{lost:,} cases lack some of the measurements, so all of their measurements are left out.",
    )
    keep = SetOptions("Keep them, in a mixed model", {"mixed": True})
    if lost < _MANY_LOST * (lost + kept):
        return Notice("gaps", words, Level.INFO, (keep,))
    words += " Those who stay may be unlike those who leave."
    reported = (
        f"Leaving out the {_cases_of(result).counted(lost)} with a missing measurement may have "
        "biased these results."
    )
    return Notice("gaps", words, actions=(keep,), reported=reported)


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
