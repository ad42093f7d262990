"""The results of Compare groups, in reading order."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.evidence import WRITE_UP
from regdesk.analyses.compare import Compare, comparison, sentences, tables
from regdesk.analyses.compare.checks import checks_of
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.figures import cases_figure
from regdesk.analyses.compare.samples import Arrangement
from regdesk.analyses.models.words.basis import method_words
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.run import Run
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.results.actions import ChangeAnalysis
from regdesk.results.blocks import Block, Claims, Fold, Role, Text, WriteUp
from regdesk.results.table import Table
from regdesk.results.wording import joined

_SPSS_PAIRS = {comparison.WELCH: comparison.games_howell, comparison.STUDENT: comparison.tukey}


def report(options: Compare, data: Dataset, run: Run) -> Iterator[Block]:
    found = comparison.compared(options, data, run.during(0, 0.5).checkpoint)
    checks = checks_of(found, options, data, run.during(0.5, 0.9).checkpoint)
    samples = found.samples
    effect = comparison.effect_size(samples, options.level)
    ranks = comparison.rank_test(samples) if options.ranks else None
    by_ranks = sentences.rank_sentence(found, ranks) if ranks else ""
    figure = cases_figure(found, case_namer(data), checks.strays)
    run.checkpoint(1.0)

    yield samples.cases.sample.count
    yield from samples.cases.notices
    yield sentences.reading(found, effect)
    if by_ranks:
        yield Text("rank reading", by_ranks, Role.READING)
    yield from checks.notices
    yield figure
    if samples.group:
        yield Text("adjust", "", Role.ASIDE, actions=(_as_regression(samples.group),))
    yield tables.statistics(samples)
    yield from tables.tests(found)
    if found.model and not found.is_independent:
        yield tables.trusted_test(found, method_words(found.model))
    yield tables.effect_size_table(found, effect)
    if ranks:
        yield from tables.rank_tables(found, ranks)
    yield from _further_tables(found)
    said = joined(sentences.finding(found, effect, True), sentences.pairwise(found, True), by_ranks)
    yield Fold("write-up fold", "Write-up")
    yield Text("apa", joined(said, checks.reported), Role.READING, WRITE_UP)
    described = (*samples.measures, *filter(None, [samples.group]))
    yield WriteUp(
        "write-up",
        (said,),
        sentences.apa_table(found) if samples.layout is Arrangement.MANY_GROUPS else None,
        figure,
        title=sentences.title(samples),
        checks=checks.reported,
        variables=tuple(column.id for column in described),
        groupings=() if options.group is None else (options.group,),
    )
    yield Claims("claims", tuple(found.conclusions()), checks.advice)


def _as_regression(group: Column) -> ChangeAnalysis:
    def as_categories(data: Dataset) -> Dataset:
        return replace_column(data, replace(data[group.id], kind=Kind.NOMINAL))

    changes = {"blocks": (TermBlock((Term((group.id,)),)),), "adjusted_means": True}
    repair = None if group.is_category else as_categories
    return ChangeAnalysis("Adjust for other variables", "regression", changes, repair)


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
