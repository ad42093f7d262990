"""The heat map and the scatter matrix. A click on a pair opens it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

import numpy as np

from regdesk.analyses.common.charts import FREQUENCY, axis_of, histogram_bars, pile_sizes
from regdesk.analyses.correlation.matrices import Matrix
from regdesk.analyses.correlation.measures import Measure, bivariate_fit, both_present, opening
from regdesk.data.cells import Rows
from regdesk.results.blocks import Block, Level, Notice, Panel
from regdesk.results.figure import Axis, Figure, Layer, Line, Plot, Points, Tiles, Tone
from regdesk.stats.scores import counts_among

MOST_IN_MATRIX = 5
MOST_PAIRS = 15

CaseName = Callable[[int], str]


def heat_map(matrix: Matrix, measures: Sequence[Measure]) -> Figure:
    def build() -> Plot:
        values, actions = np.diag([1.0 if m.varies else np.nan for m in measures]), {}
        for i, j in permutations(range(len(measures)), 2):
            values[i, j] = matrix.between(i, j).r
            actions[i, j] = opening(measures[j], measures[i])
        names = tuple(measure.name for measure in measures)
        return Plot(Axis("", names), Axis("", names, downward=True), (Tiles(values, actions),))

    caption = "The deeper the shade, the stronger the correlation."
    return Figure("heat map", f"Heat Map of {matrix.method.title}", build, caption)


def scatter_matrix(
    matrix: Matrix, measures: Sequence[Measure], rows: Rows, case_name: CaseName
) -> Iterator[Block]:
    def figure(i: int, j: int) -> Figure:
        x, y = measures[j], measures[i]
        if i == j:
            return Figure(f"histogram {x.column.id}", x.name, partial(_histogram, x))
        return Figure(
            f"scatter {y.column.id} {x.column.id}",
            f"{y.name} by {x.name}",
            partial(_scatter, x, y, rows, case_name),
            click=opening(x, y),
        )

    count = len(measures)
    if count == 2:
        yield figure(1, 0)
    elif count <= MOST_IN_MATRIX:
        cells = tuple(figure(i, j) for i in range(count) for j in range(count))
        yield Panel("scatter", "Scatter Matrix", cells, across=count)
    elif pairs := sorted(matrix.strongest()[:MOST_PAIRS]):
        yield Panel("scatter", "Scatter Plots", tuple(figure(j, i) for i, j in pairs), across=3)
        if len(pairs) < len(matrix.pairs):
            words = f"These are the {len(pairs)} strongest of {len(matrix.pairs):,} pairs."
            yield Notice("pairs left out", words, Level.INFO, is_fact=True)


def _axis(measure: Measure) -> Axis:
    return Axis(measure.name, measure.categories) if measure.categories else axis_of(measure.column)


def _scatter(x: Measure, y: Measure, rows: Rows, case_name: CaseName) -> Plot:
    both = both_present(x, y)
    kept = slice(None) if both.all() else both
    cases = Points(x.values[kept], y.values[kept], rows[kept])
    layers: list[Layer] = [*pile_sizes(cases.x, cases.y, "", counts_among(x.counts, kept)), cases]
    if fit := bivariate_fit(x, y):
        ends = np.array(fit.x_range)
        layers.append(Line(ends, fit.line(ends), colour=Tone.FIT, sets_range=False))
    return Plot(_axis(x), _axis(y), tuple(layers), case_name)


def _histogram(measure: Measure) -> Plot:
    bars = (histogram_bars(measure.tally),) if measure.tally else ()
    return Plot(_axis(measure), FREQUENCY, bars)
