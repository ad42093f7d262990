"""The tables of an experiment's means: as observed, as estimated, and compared in pairs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.headings import APA_N, ERROR, SIG, N, bounds
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.phrases import amount, title
from regdesk.analyses.compare.factorial.tables import outcome_note
from regdesk.analyses.compare.tables import DIFFERENCE, f_cells, starred_difference
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.data.phrases import listed
from regdesk.models.anova.experiment import Cell, Experiment, cells_of, crossings
from regdesk.models.anova.findings import Findings, SimpleEffect
from regdesk.models.margins import both_ways
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.means import GroupMeans

_MEAN, _SD = (Heading(text, form=Form.ESTIMATE) for text in ("Mean", "Std. Deviation"))
_BONFERRONI = "Sig. and the intervals allow for the number of pairs in each set (Bonferroni)."
_MOST_ROWS = 2_000


def _labels(cell: Cell) -> tuple[str, ...]:
    return tuple(factor.levels[level] for factor, level in cell.items())


def observed(experiment: Experiment) -> tuple[Floats, Floats, Floats]:
    """Return the size, mean and SD of each of `cells_of` all the factors. An empty one has NaN."""
    filled, codes = experiment.cell_sizes(experiment.between) > 0, experiment.filled_codes
    found = np.full((3, len(cells_of(experiment.between)), len(experiment.measures)), math.nan)
    for j, values in enumerate(experiment.values.T):
        means = GroupMeans.of(values, codes, experiment.counts)
        found[:, filled, j] = means.n, means.means, means.sds
    sizes, averages, sds = found.reshape(3, -1)
    return sizes, averages, sds


def descriptives(experiment: Experiment) -> Table:
    rows = [
        Row(_labels(cell), {_MEAN: mean, _SD: sd, N: n})
        for cell, n, mean, sd in zip(
            cells_of(experiment.factors), *observed(experiment), strict=True
        )
        if n > 0
    ]
    stubs = [factor.name for factor in experiment.factors]
    return Table.of(
        "statistics", "Descriptive Statistics", rows, outcome_note(experiment), stubs=stubs
    )


def _limits(estimate: Estimate, level: float) -> RowCells:
    low, high = bounds(round(100 * level, 10))
    return {low: estimate.low, high: estimate.high}


def _held(found: Findings) -> Words:
    means = {v.column.id: v.mean for v in found.anova.model.fitted.variables}
    each = [
        say("{name} = {mean}", name=covariate.name, mean=Number(means[covariate.id], Form.ESTIMATE))
        for covariate in found.experiment.covariates
    ]
    return (
        say("Covariates are held at their means: {each}.", each=joined(*each, between=", "))
        if each
        else ""
    )


def marginal_means(found: Findings) -> Table:
    experiment, rows = found.experiment, []
    for factors in crossings(experiment.factors)[1:]:
        if tuple(factor for factor in factors if factor in experiment.between) in experiment.gaps:
            continue
        name, blanks = " × ".join(f.name for f in factors), len(experiment.factors) - len(factors)
        for cell, mean in zip(cells_of(factors), found.means(factors), strict=True):
            cells: RowCells = {_MEAN: mean.value, ERROR: mean.se}
            rows.append(
                Row((name, *_labels(cell), *[""] * blanks), cells | _limits(mean, found.level))
            )
    notes = "Every cell counts equally, whatever its size.", _held(found)
    return _table("marginal means", "Estimated Marginal Means", rows, *notes)


def _table(
    key: str, heading: str, rows: Sequence[Row], *notes: Words, stubs: Sequence[str] = ()
) -> Table:
    if len(rows) > _MOST_ROWS:
        notes += (f"Only the first {_MOST_ROWS:,} of {len(rows):,} rows are shown.",)
    return Table.of(key, heading, rows[:_MOST_ROWS], *notes, stubs=stubs)


def _simple_effects(found: Findings) -> list[SimpleEffect]:
    """With exactly two factors, each at every level of the other."""
    factors = found.experiment.factors
    if len(factors) != 2 or found.experiment.gaps:
        return []
    each_way = (factors, factors[::-1])
    return [found.simple_effect(one, at) for one, other in each_way for at in cells_of([other])]


def comparisons(spss: Findings) -> Iterator[Table]:
    """Yield SPSS's simple effects and pairs, from findings on its pooled errors."""
    experiment, simple = spss.experiment, _simple_effects(spss)
    if simple:
        rows = []
        for each in simple:
            hypothesis = experiment.hypothesis_of(experiment.main_effect(each.factor), each.at)
            test = spss.anova.pooled.squares(hypothesis).multivariate()[0].test
            rows.append(Row((each.factor.name, each.where), f_cells(test, test.p, "F")))
        note = "Repeated measurements get Hotelling's test." if experiment.within else ""
        yield Table.of("simple effects", "Simple Effects", rows, note, stubs=("Effect", "Where"))
    mains = [spss.simple_effect(factor, {}) for factor in experiment.factors]
    if pairs := list(_pair_rows([*mains, *simple], spss.level, is_mirrored=True)):
        yield _pairs_table("pairs", "Pairwise Comparisons", pairs)


def _pair_rows(effects: Sequence[SimpleEffect], level: float, is_mirrored: bool) -> Iterator[Row]:
    for each in effects:
        differences = both_ways(each.differences) if is_mirrored else each.differences
        for pair, test in differences.items():
            cells: RowCells = {
                DIFFERENCE: starred_difference(test, level),
                ERROR: test.se,
                SIG: test.p,
            }
            labels = (each.factor.name, each.where, *(each.factor.levels[i] for i in pair))
            yield Row(labels, cells | _limits(test, level))


def _pairs_table(key: str, heading: str, rows: Sequence[Row]) -> Table:
    if any(row.labels[1] for row in rows):
        return _table(key, heading, rows, _BONFERRONI, stubs=("Factor", "Where", "(I)", "(J)"))
    rows = [replace(row, labels=(row.labels[0], *row.labels[2:])) for row in rows]
    return _table(key, heading, rows, _BONFERRONI, stubs=("Factor", "(I)", "(J)"))


def stated_follow_ups(found: Findings) -> Iterator[Table]:
    """Yield the simple effects and pairs that the sentences draw on."""
    effects = [each for own in found.follow_ups.values() for each in own]
    rows = [Row((e.factor.name, e.where), f_cells(e.test, e.test.p, "F")) for e in effects if e.at]
    if rows:
        heading = "Simple Effects Behind the Sentences"
        yield _table("trusted simple effects", heading, rows, stubs=("Effect", "Where"))
    if pairs := list(_pair_rows(effects, found.level, is_mirrored=False)):
        yield _pairs_table("trusted pairs", "Pairs Behind the Sentences", pairs)


def apa_table(result: Factorial) -> Table:
    found, experiment = result.findings, result.findings.experiment
    interval = Heading(f"{100 * found.level:g}% CI")
    is_estimated = bool(experiment.covariates or experiment.gaps or result.is_mixed)
    each = zip(
        cells_of(experiment.factors),
        found.means(experiment.factors),
        *observed(experiment),
        strict=True,
    )
    rows = []
    for cell, estimate, n, mean, sd in (line for line in each if line[2] > 0):
        cells: RowCells = {
            APA_N: n,
            Heading("M"): amount(mean, found),
            Heading("SD"): amount(sd, found),
        }
        if is_estimated:
            cells[Heading("Adjusted M")] = amount(estimate.value, found)
        if not math.isnan(estimate.low):
            low, high = amount(estimate.low, found), amount(estimate.high, found)
            cells[interval] = say("[{low}, {high}]", low=low, high=high)
        rows.append(Row(_labels(cell), cells))
    covariates = listed(covariate.name for covariate in experiment.covariates)
    note = joined(
        f"CI = confidence interval of the {'adjusted mean' if is_estimated else 'mean'}.",
        f"Adjusted means are at the mean of {covariates}." if covariates else "",
        "Adjusted means are the mixed model's; the rest is of the complete cases."
        * result.is_mixed,
    )
    stubs = [factor.name for factor in experiment.factors]
    return Table.of("means", f"Means of {title(experiment)}", rows, note, stubs=stubs, apa=True)
