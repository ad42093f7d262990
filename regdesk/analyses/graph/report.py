"""A graph, the small pictures of its alternatives, and the figures that it shows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.common.charts import edges_across_groups
from regdesk.analyses.graph import AUTOMATIC, CHART_NAMES, Chart, Graph, counts, summaries
from regdesk.analyses.graph.cases import Cases, cases_for
from regdesk.analyses.graph.drawing import Drawing
from regdesk.analyses.graph.errors import ErrorBars, error_bars, plain_means
from regdesk.analyses.graph.roles import COUNTING, SCATTERING, SUMMARISING, Roles, roles_of
from regdesk.analyses.graph.scatter import scatter
from regdesk.analyses.graph.words import sentence, title_of
from regdesk.analyses.modelling.words.design import design_question
from regdesk.data.dataset import Dataset
from regdesk.data.notation import date_text
from regdesk.data.nouns import row_noun
from regdesk.models.study import Proposal
from regdesk.results.actions import SetOptions
from regdesk.results.arranging import PAGE_WIDTH, on_its_side, panel_inches, panels_across
from regdesk.results.blocks import Alternatives, Block, Fold, Notice, Unreported, WriteUp
from regdesk.results.figure import Axis, Figure, Plot
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal

_DRAWN_BY: dict[Chart, Callable[[Cases], Drawing]] = {
    Chart.HISTOGRAM: counts.histogram,
    Chart.COUNTS: counts.count_bars,
    Chart.SHARES: counts.share_bars,
    Chart.STACKED: counts.stacked_bars,
    Chart.BOX: summaries.boxes,
    Chart.VIOLIN: summaries.violins,
    **{chart: partial(scatter, chart=chart) for chart in SCATTERING},
}
_WITH_ERROR_BARS = {
    Chart.BARS: summaries.mean_bars,
    Chart.POINTS: summaries.mean_points,
    Chart.LINE: summaries.mean_line,
}
_HEIGHT, _LETTERS_ACROSS = 3.8, 76
_MOST_LISTED = 200
_SKETCHED_POINTS, _SKETCHED_CASES, _SKETCHED_GROUPS = 300, 5000, 4
_UNCONFIRMED = "The error bars allow for a design that was assumed, and not confirmed."
_LARGEST = 1e140


def report(options: Graph, data: Dataset, run: Run) -> Iterator[Block]:
    roles = roles_of(options, data)
    counted = counted_cases(data, [column.id for column in roles.columns], options.frequency)
    require_cases(counted.sample, 1, "A graph needs")
    chart = Chart(options.chart) if options.chart in roles.charts else roles.charts[0]
    drawing, question = run.cached(_drawn, chart, options, data, checkpoint=run.checkpoint)
    figure = _figure(chart, drawing, options, roles, data)

    yield counted.count
    yield from counted.notices
    if options.chart not in (AUTOMATIC, chart):
        words = f"“{CHART_NAMES[Chart(options.chart)]}” does not suit these variables."
        choose = SetOptions("Let RegDesk choose", {"chart": AUTOMATIC})
        words += f" This is “{CHART_NAMES[chart]}”."
        yield Notice(
            "unsuited", words, actions=(choose,), reported=Unreported.NO_BEARING, is_fact=True
        )
    if question:
        yield design_question(question, "", "error bars", _UNCONFIRMED)
    yield Alternatives("alternatives", tuple(_sketches(roles, counted)), chart)
    yield figure
    if np.count_nonzero(drawing.cases.sizes) <= _MOST_LISTED:
        yield Fold("values fold", "Plotted values")
        yield _table(drawing)
    n = counted.count.n if drawing.cases.are_counts else len(counted.sample.rows)
    said = sentence(chart, drawing, roles, row_noun(data, bool(question)).counted(n))
    yield WriteUp("write-up", (said,), figure=figure, title=figure.title)


def _drawn(
    chart: Chart, options: Graph, data: Dataset, checkpoint: Checkpoint
) -> tuple[Drawing, Proposal | None]:
    roles = roles_of(options, data)
    counted = counted_cases(data, [column.id for column in roles.columns], options.frequency)
    cases = cases_for(chart, roles, counted)
    if chart not in COUNTING and np.abs(cases.y).max() > _LARGEST:
        raise Refusal("The values are too large to draw. Give them other units.")
    if chart is Chart.HISTOGRAM:
        edges = edges_across_groups(
            roles.y or roles.x[0], data, options.frequency, len(cases.panels)
        )
        cases = replace(cases, edges=edges)
    if chart in _DRAWN_BY:
        return _DRAWN_BY[chart](cases), None
    bars = error_bars(cases, options, roles, counted, data, checkpoint)
    return _WITH_ERROR_BARS[chart](cases, bars), bars.question


def _figure(chart: Chart, drawing: Drawing, options: Graph, roles: Roles, data: Dataset) -> Figure:
    cases, plot, height = drawing.cases, drawing.plot, _HEIGHT
    weight = data.weight if options.frequency is None else options.frequency
    weighted = () if weight is None else (f"Weighted by {data[weight].name}.",)
    plot = replace(plot, case_name=case_namer(data), notes=plot.notes + weighted)
    if chart in (*COUNTING, *SUMMARISING) and _lies_down(cases, options, roles):
        marks = 1 if chart is Chart.STACKED else round(0.8 / cases.width)
        each = max(0.11 * marks + 0.05, 0.32 if len(cases.groups) <= 16 else 0)
        plot, height = on_its_side(plot), min(max(1.2 + each * len(cases.groups), 2.6), 10.0)
    inches = panel_inches(len(plot.panels), height) if plot.panels[1:] else (PAGE_WIDTH, height)
    # Edits, such as an axis's limits, belong to this kind of plot of these variables.
    key = " ".join(map(str, ("graph", chart, *options.x, "by", options.y, options.colour)))
    return Figure(key, title_of(drawing, roles), lambda: plot, inches=inches)


def _lies_down(cases: Cases, options: Graph, roles: Roles) -> bool:
    """Whether the categories go down the side: by default, if their names need that room."""
    if options.direction != AUTOMATIC:
        return options.direction == "down"
    names = cases.groups.names
    room = _LETTERS_ACROSS / panels_across(len(cases.panels)) / len(names)
    longest_word = max(len(word) for name in names for word in name.split() or [""])
    return roles.sideways or longest_word > room or max(map(len, names)) > 2 * room


def _table(drawing: Drawing) -> Table:
    cases = drawing.cases

    def cell(heading: Heading, value: float) -> Value:
        is_date = cases.y_axis.dates and heading.text not in ("N", "Count", "Percent", "Slope")
        is_spread = heading.text.startswith("Std.")
        return (
            date_text(round(value)) if is_date and not is_spread and np.isfinite(value) else value
        )

    in_order = np.arange(len(cases.sizes)).reshape(cases.shape).transpose(0, 2, 1).ravel()
    rows = (
        Row(
            tuple(name.text for name in cases.labels(index)) or ("All cases",),
            {
                heading: cell(heading, float(each[index]))
                for heading, each in drawing.values.items()
            },
        )
        for index in in_order[cases.sizes[in_order] > 0]
    )
    stubs = [f.title for f in (cases.panels, cases.groups, cases.series) if f.is_used]
    return Table.of("values", "Plotted Values", rows, *drawing.table_notes, stubs=stubs)


def _sketches(roles: Roles, counted: Counted) -> Iterator[Figure]:
    for chart in sorted(roles.charts, key=list(Chart).index):
        choose = SetOptions(f"Plot as “{CHART_NAMES[chart]}”", {"chart": chart.value})
        yield Figure(
            chart, CHART_NAMES[chart], partial(_sketch, chart, roles, counted), click=choose
        )


def _sketch(chart: Chart, roles: Roles, counted: Counted) -> Plot:
    """A small, bare picture from a few of the cases and their first few groups."""
    rows, roles = counted.sample.rows, replace(roles, panels=None)
    most = _SKETCHED_CASES if chart in (*COUNTING, *SUMMARISING) else _SKETCHED_POINTS
    rows = rows[:: max(len(rows) // most, 1)]
    few = replace(counted, sample=replace(counted.sample, rows=rows), counts=None)
    bare = Axis("", hidden=True)
    try:
        cases = cases_for(chart, roles, few)
    except Refusal:  # A click on it will say why.
        return Plot(bare, bare, ())
    if chart in _DRAWN_BY:
        plot = _DRAWN_BY[chart](cases).plot
    else:
        plot = _WITH_ERROR_BARS[chart](cases, ErrorBars(plain_means(cases))).plot
    shown = min(len(plot.x.categories), _SKETCHED_GROUPS)
    x = replace(bare, limits=(-0.5, shown - 0.5) if shown else None)
    return Plot(x, bare, tuple(replace(layer, name="") for layer in plot.layers))
