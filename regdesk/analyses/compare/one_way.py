"""The page of a t test or a one-way analysis of variance, in reading order."""

from collections.abc import Iterator
from functools import partial

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.evidence import WRITE_UP_FOLD, apa_paragraph
from regdesk.analyses.common.residuals import largest_residual_words
from regdesk.analyses.common.small_groups import lone_groups
from regdesk.analyses.compare import Compare, comparison, contrasts, sentences, tables
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.contrasts import Planned
from regdesk.analyses.compare.design import as_experiment
from regdesk.analyses.compare.factorial.long import switching_notices
from regdesk.analyses.compare.figures import cases_figure
from regdesk.analyses.compare.means import apa_table
from regdesk.analyses.compare.samples import Arrangement
from regdesk.analyses.compare.testables import testables
from regdesk.analyses.modelling.questions import as_categories
from regdesk.analyses.modelling.retests import design_notice
from regdesk.analyses.modelling.words.confounders import confounder_notice
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.analyses.modelling.words.outliers import OutlierWords, outlier_words
from regdesk.analyses.power.offer import with_detectable
from regdesk.claims import Estimate, Remedy
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.models.terms import Term, TermBlock
from regdesk.results.actions import ChangeAnalysis
from regdesk.results.blocks import (
    Block,
    CaseCount,
    Claims,
    Fold,
    Notice,
    Role,
    Text,
    WriteUp,
)
from regdesk.results.conclusions import Conclusion
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined
from regdesk.stages import Run
from regdesk.stats.rank_tests import RankTest
from regdesk.work import Checkpoint

_SPSS_PAIRS = {comparison.WELCH: comparison.games_howell, comparison.STUDENT: comparison.tukey}


def page(found: Comparison, options: Compare, data: Dataset, run: Run) -> Iterator[Block]:
    checkpoint = run.during(0, 0.9).checkpoint
    outliers, model = OutlierWords(), found.model
    if model:
        rerun = partial(comparison.compared, options, checkpoint=checkpoint)
        outliers = outlier_words(found, [model], rerun, data, sentences.brief, checkpoint)
    errors = bool(model and model.vcov_choice.needed.is_by_design)
    searched = outliers.reported or largest_residual_words([model] if model else [])
    checks = joined(method_words(model) if model and errors else "", searched)
    samples = found.samples
    effect = comparison.effect_size(samples, options.level)
    ranks = comparison.rank_test(samples) if options.ranks else None
    by_ranks = sentences.rank_sentence(found, ranks) if ranks else ""
    figure = cases_figure(found, case_namer(data), outliers.rows)
    confounder, additions = _confounder(found, checkpoint)
    planned = Planned()
    if samples.group and contrasts.are_wanted(options):
        experiment = run.cached(as_experiment, options.for_testing, data, checkpoint=checkpoint)
        planned = contrasts.planned_contrasts(options, experiment)
    run.checkpoint(1.0)

    yield _count_line(found)
    yield sentences.reading(found, effect, options)
    if by_ranks:
        yield Text("rank reading", by_ranks, Role.READING)
    yield from notices(found, options, data)
    yield from filter(None, (confounder, *outliers.notices))
    yield figure
    if samples.group:
        can_plan = samples.layout is Arrangement.MANY_GROUPS and not planned.blocks
        offers = (contrasts.OPEN_CONTRASTS,) if can_plan else ()
        yield Text("adjust", "", Role.ASIDE, actions=(*offers, _as_regression(samples.group)))
    yield from planned.blocks
    yield from _tables(found, effect, ranks)
    said = joined(
        planned.marked,
        sentences.planned_pairs(found, options, past=True),
        sentences.finding(found, effect, past=True),
        sentences.pairwise(found, past=True),
        planned.words,
        by_ranks,
    )
    yield from _written(found, said, checks, figure, options)
    remedies = model.vcov_choice.remedies if model and errors else ()
    advice = (*remedies, *additions, *outliers.remedies)
    effects = partial(testables, found, samples.outcome.id, planned.effects)
    yield Claims("claims", _conclusions(found, planned), advice, effects)


def _tables(found: Comparison, effect: Estimate, ranks: RankTest | None) -> Iterator[Block]:
    yield tables.statistics(found.samples)
    yield from tables.tests(found)
    if found.model and not found.is_independent:
        yield tables.corrected_test(found, method_words(found.model))
    yield tables.effect_size_table(found, effect)
    if ranks:
        yield from tables.rank_tables(found, ranks)
    yield from _further_tables(found)


def _confounder(
    found: Comparison, checkpoint: Checkpoint
) -> tuple[Notice | None, tuple[Remedy, ...]]:
    if not (found.model and found.samples.group):
        return None, ()
    adding = partial(_as_regression, found.samples.group)
    return confounder_notice([found.model], adding, checkpoint)


def _written(
    found: Comparison, said: Words, checks: Words, figure: Figure, options: Compare
) -> Iterator[Block]:
    samples = found.samples
    yield WRITE_UP_FOLD
    yield apa_paragraph(joined(said, checks))
    described = (*samples.measures, *filter(None, [samples.group]))
    yield WriteUp(
        "write-up",
        (said,),
        apa_table(found) if samples.layout is Arrangement.MANY_GROUPS else None,
        figure,
        title=sentences.title(samples),
        checks=checks,
        variables=tuple(column.id for column in described),
        groupings=options.group,
    )


def _conclusions(found: Comparison, planned: Planned) -> tuple[Conclusion, ...]:
    tests = [(term, test, found.is_clear(test)) for term, test in found.claims.items()]
    return tuple(
        Conclusion(term, found.method.basis, test, is_found)
        for term, test, is_found in (*tests, *planned.claims)
    )


def notices(found: Comparison, options: Compare, data: Dataset) -> Iterator[Notice]:
    """Yield what must be said about the cases and the design."""
    samples = found.samples
    yield from samples.cases.notices
    if notice := design_notice(found.model, comparison.independent(samples, found.level), found):
        yield notice
    yield from switching_notices(options, data)
    if samples.group:
        counts = samples.cases.counts
        is_told = found.rests_on_one_case and not options.dependent[1:]
        yield from lone_groups(
            samples.group, samples.names, samples.codes, counts, samples.rows, is_told
        )


def _count_line(found: Comparison) -> CaseCount:
    samples, sizes = found.samples, found.sizes
    count = samples.cases.count
    if not found.is_independent or samples.cases.has_survey_weights:
        return count
    if samples.layout is Arrangement.MANY_GROUPS:
        return with_detectable(count, "anova", found.confidence, groups=len(sizes))
    if samples.group:
        ratio = float(sizes.max() / sizes.min())
        return with_detectable(count, "t", found.confidence, ratio=ratio)
    return with_detectable(count, "paired", found.confidence)


def _as_regression(group: Column, other: Column | None = None) -> ChangeAnalysis:
    terms = tuple(Term((column.id,)) for column in (group, other) if column)
    label = f"Adjust for {other.name}" if other else "Adjust for other variables"
    changes = {"blocks": (TermBlock(terms),), "adjusted_means": True}
    repair = None if group.is_category else partial(as_categories, [group.id])
    return ChangeAnalysis(label, "regression", changes, repair)


def _further_tables(found: Comparison) -> Iterator[Fold | Table]:
    samples = found.samples
    if samples.layout is Arrangement.PAIR:
        yield Fold("more", "Correlation of the pair")
        yield tables.paired_correlation(found)
    elif samples.layout is Arrangement.MANY_GROUPS:
        yield Fold("more", "Pairs of groups, and equal variances")
        if found.differences:
            methods = {found.method.pairs: found.differences}
            for method, differences in _SPSS_PAIRS.items():
                if method is not found.method:
                    methods[method.pairs] = differences(samples, found.level)
            yield tables.multiple_comparisons(found, methods)
        yield tables.homogeneity(samples)
