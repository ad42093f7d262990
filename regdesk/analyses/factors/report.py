"""The results of Find my scales, in reading order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.analyses.common.evidence import WRITE_UP_FOLD, apa_paragraph
from regdesk.analyses.factors import Factors, notices, sentences, tables
from regdesk.analyses.factors.analysis import FactorAnalysis, factor_analysis
from regdesk.analyses.factors.naming import scored_otherwise, scoring_blocks
from regdesk.analyses.factors.scales import named, scales_in
from regdesk.data.dataset import Dataset
from regdesk.results.actions import NewColumn, SaveColumns
from regdesk.results.blocks import Block, Fold, Role, Text, WriteUp
from regdesk.results.wording import joined
from regdesk.stages import Run
from regdesk.work import Checkpoint


def report(options: Factors, data: Dataset, run: Run) -> Iterator[Block]:
    # Each letter of a name runs this again, so no slow stage is given the names.
    method = replace(options, names=(), reverse=())
    found = run.cached(factor_analysis, method, data, checkpoint=run.checkpoint)
    found = run.cached(FactorAnalysis.reversing, found, options.reverse)
    unnamed = run.cached(scales_in, found, data)
    strays = run.cached(notices.strays, found, unnamed, data)
    scales = named(unnamed, options, data, found.noun)
    given = {each.factor: each.name for each in scales}
    names = [given.get(f, f"{found.noun.title()} {f + 1}") for f in range(found.count)]
    saving, scree = _saving(found, names, data), tables.scree_plot(found)

    yield found.cases.count
    yield from found.cases.notices
    yield sentences.reading(found)
    faults = (notices.improper_solution(found), notices.unsuitable_data(found, data))
    yield from [strays] if strays else filter(None, (*faults, notices.doubtful_items(found)))
    if not strays:
        yield from notices.unscorable(found, scales, saving)
        yield from scoring_blocks(scales, options, found.noun)
    yield tables.loadings(found, names)
    yield scree
    yield from _matrices(found)
    yield Text("factor scores", "", Role.ASIDE, actions=(saving,))
    paragraph = joined(sentences.paragraph(found, names), scored_otherwise(scales))
    table = tables.apa_table(found, names)
    checks = sentences.checks(found, notices.has_dependent_rows(found, data))
    yield WRITE_UP_FOLD
    yield apa_paragraph(joined(paragraph, checks))
    yield table
    title = "Principal Components" if options.extraction == "components" else "Factor Analysis"
    gaps = sentences.missing_values(found, data)
    yield WriteUp(
        "write-up", (paragraph,), table, scree, title=title, checks=checks, missing_values=gaps
    )


def _matrices(found: FactorAnalysis) -> Iterator[Block]:
    yield Fold("tables fold", "KMO, variance and the other matrices")
    yield tables.number_of_factors(found)
    yield tables.kmo_and_bartlett(found)
    if found.options.extraction == "likelihood":
        yield tables.goodness_of_fit(found)
    yield tables.communalities(found)
    yield tables.variance_explained(found)
    yield from tables.other_matrices(found)


def _saving(found: FactorAnalysis, names: Sequence[str], data: Dataset) -> SaveColumns:
    def columns(_checkpoint: Checkpoint) -> list[NewColumn]:
        each = zip(names, found.factor_scores(data), strict=True)
        return [NewColumn(f"{name} score", "", scores) for name, scores in each]

    return SaveColumns(f"Save {found.noun} scores", columns)
