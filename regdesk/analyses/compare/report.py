"""The results of Compare groups, in reading order."""

from collections.abc import Iterator

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.compare import Compare, comparison, sentences, tables
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.figures import cases_figure
from regdesk.analyses.compare.samples import Layout, samples_of
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Claims, Fold, Role, Text
from regdesk.results.conclusions import Basis
from regdesk.results.table import Table


def report(options: Compare, data: Dataset, run: Run) -> Iterator[Block]:
    samples = samples_of(options, data)
    found = comparison.compared(samples, options.level)
    effect = comparison.effect_size(samples, options.level)
    ranks = comparison.rank_test(samples) if options.ranks else None
    by_ranks = sentences.rank_sentence(found, ranks) if ranks else ""
    figure = cases_figure(found, case_namer(data), ())
    run.checkpoint(1.0)

    yield samples.cases.sample.count
    yield from samples.cases.notices
    yield sentences.reading(found, effect)
    if by_ranks:
        yield Text("rank reading", by_ranks, Role.READING)
    yield figure
    yield tables.statistics(samples)
    yield from tables.tests(found)
    yield tables.effect_size_table(found, effect)
    if ranks:
        yield from tables.rank_tables(found, ranks)
    yield from _further_tables(found)
    yield Claims("claims", tuple(found.conclusions()), ())


def _further_tables(found: Comparison) -> Iterator[Fold | Table]:
    samples = found.samples
    if samples.layout is Layout.PAIR:
        yield Fold("more", "Correlation of the pair")
        yield tables.paired_correlation(found)
    elif samples.layout is Layout.MANY_GROUPS:
        yield Fold("more", "Pairs of groups, and equal variances")
        if found.differences:
            methods = {sentences.PAIRWISE_METHODS[found.basis]: found.differences}
            for basis, method in _OTHER_METHODS.items():
                if basis is not found.basis:
                    methods[sentences.PAIRWISE_METHODS[basis]] = method(samples, found.level)
            yield tables.multiple_comparisons(found, methods)
        yield tables.homogeneity(samples)


_OTHER_METHODS = {Basis.ROBUST: comparison.games_howell, Basis.CLASSICAL: comparison.tukey}
