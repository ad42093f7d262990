"""Edits for print change how a plot looks, and never what it says."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.missing import MissingValues
from regdesk.analyses.two_variables import TwoVariables
from regdesk.plots.ink import hue
from regdesk.plots.prepared import prepare
from regdesk.project.figures import AxisEdits, FigureEdits, ListEdits
from regdesk.project.figures.in_chapter import is_in_chapter, put_in_chapter
from regdesk.project.file.reading import open_project
from regdesk.project.file.writing import save_project
from regdesk.project.project import Item, Project
from regdesk.project.report import section_of
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import every_figure, figures_in
from regdesk.results.case_points import can_switch_points, is_of_cases
from regdesk.results.figure import Bars, Intervals, Line, Regions, Scheme, Shapes
from tests.analyses.graph.graphs import DATA, FRAME, graph_of
from tests.project.chapters import MODERATION, Read, draft_of, project_of
from tests.tables import dataset

LOG = AxisEdits(log=True)


def item_of(analysis, data=DATA, **edits):
    """With these edits to every figure."""
    figures = figures_in(section_of(Item(1, analysis), data).blocks)
    return Item(1, analysis, figure_edits={f.key: FigureEdits(**edits) for f in figures})


def edited(analysis, data=DATA, **edits):
    return next(figures_in(section_of(item_of(analysis, data, **edits), data).blocks)).build()


def bars_of(plot):
    """From each bar's colour and category to its place, foot and top."""
    names = plot.x.categories or plot.y.categories
    return {
        (bars.name, names[round(x)]): (x, foot, top)
        for bars in plot.all_of(Bars)
        for feet in [0 * bars.x if bars.bottom is None else bars.bottom]
        for x, foot, top in zip(bars.x, feet, bars.top, strict=True)
    }


@pytest.mark.parametrize("direction", ["across", "down"])
def test_bars_keep_their_heights_errors_and_cases_in_any_order(direction):
    graph = graph_of("Arm", "Score", "Sex", direction=direction)
    lists = {"x": ListEdits(("talk",), {"drug": "Drug"}), "legend": ListEdits(("woman", "man"))}
    plot = edited(graph, lists=lists)
    categories = plot.x.categories or plot.y.categories
    assert categories == ("talk", "Drug", "placebo")
    assert plot.legend_names == ["woman", "man"]
    found, means = bars_of(plot), FRAME.groupby(["Sex", "Arm"]).Score.mean()
    for (sex, arm), (x, _, top) in found.items():
        assert top == pytest.approx(means[sex, arm.lower()])
        assert (x < round(x)) == (sex == "woman")
    for bars, errors, regions in zip(*map(plot.all_of, (Bars, Intervals, Regions)), strict=True):
        sides = (regions.y0, regions.y1) if bars.sideways else (regions.x0, regions.x1)
        assert errors.x == pytest.approx(bars.x)
        assert np.mean(sides, axis=0) == pytest.approx(bars.x)


def test_a_stack_is_piled_up_again_in_the_legends_order():
    graph = graph_of("Arm", "Site", chart="stacked")
    plot = edited(graph, lists={"legend": ListEdits(("south", "north"))})
    south = (FRAME.Site[FRAME.Arm == "talk"] == "south").mean()
    assert bars_of(plot)["south", "talk"] == pytest.approx((2, 0, south))
    assert bars_of(plot)["north", "talk"] == pytest.approx((2, south, 1))
    assert plot.all_of(Regions)[0].y1 == pytest.approx([1, 1, 1])


def test_violins_trade_places_and_panels_keep_their_marks():
    lists = {"legend": ListEdits(("woman",)), "panels": ListEdits(("south",), {"south": "South"})}
    plot = edited(graph_of("Arm", "Score", "Sex", "Site", chart="violin"), lists=lists)
    assert plot.panels == ("South", "north")
    (shape,) = (s for s in plot.all_of(Shapes) if (s.name, s.panel) == ("woman", 0))
    assert np.nanmax(shape.x - np.round(shape.x)) < 0
    assert np.nanmax(shape.y) == FRAME.Score[(FRAME.Sex == "woman") & (FRAME.Site == "south")].max()


def test_bars_start_at_zero_whatever_is_asked():
    plot = edited(graph_of("Arm", "Score"), y=AxisEdits(low=15, high=40, log=True))
    assert (prepare(plot).y, plot.y.log) == ((0, 40), False)


def test_limits_own_up_to_what_they_hide():
    plot = edited(graph_of("Dose", "Score"), x=AxisEdits(high=10))
    assert prepare(plot).x[1] == 10
    assert -0.5 < prepare(plot).x[0] < FRAME.Dose.min()
    assert plot.notes[-1] == f"{(FRAME.Dose > 10).sum()} points lie beyond the axes."
    cut = edited(graph_of("Arm", "Score"), y=AxisEdits(high=25))
    assert cut.notes[-1] == "The axes cut off some marks."


def test_a_log_scale_owns_up_to_the_zeros_and_a_graphs_line_is_fitted_on_it():
    data = dataset(X=[0, 1, 2, 4, 8, 16, 32, 64], Y=[5, 3, 12, 48, 192, 768, 3072, 12288])
    plot = edited(graph_of("X", "Y", data=data), data, x=LOG, y=LOG)
    (line,) = plot.all_of(Line)
    assert line.y == pytest.approx(3 * line.x**2)
    assert plot.notes[1:] == ("Fitted on the log scale.", "1 point lies beyond the axes.")


def test_a_box_on_a_log_scale_says_how_its_whiskers_were_set():
    plot = edited(graph_of("Arm", "Dose", chart="box"), y=LOG)
    assert (plot.y.log, plot.notes[-1]) == (True, "Box lengths are measured before taking logs.")


def test_a_models_straight_line_bends_on_a_log_scale():
    analysis = TwoVariables(y=DATA.named("Score").id, x=DATA.named("Dose").id)
    (line,) = edited(analysis, x=LOG).all_of(Line)
    assert line.y == pytest.approx(np.polyval(np.polyfit(FRAME.Dose, FRAME.Score, 1), line.x))
    assert np.diff(np.log(line.x[line.x >= FRAME.Dose.min()])).max() < 0.3


def test_points_come_and_go_but_never_leave_a_plot_empty():
    def cases(plot):
        return sum(len(layer.x) for layer in plot.layers if is_of_cases(layer))

    assert cases(edited(graph_of("Arm", "Score"))) == 0
    assert cases(edited(graph_of("Arm", "Dose", chart="box"), points=True)) == 120
    assert cases(edited(graph_of("Dose", "Score"), points=False)) == 0
    bare = edited(graph_of("Dose", "Score", chart="scatter"), points=False)
    assert (cases(bare), can_switch_points(bare)) == (120, False)


def test_a_chosen_colour_follows_its_group():
    edits = {"colours": {"group woman": "#aa0000"}, "lists": {"legend": ListEdits(("woman",))}}
    plot = edited(graph_of("Arm", "Score", "Sex"), scheme=Scheme.GREYSCALE, **edits)
    colours = {bars.name: hue(bars.colour, plot.palette, False) for bars in plot.all_of(Bars)}
    assert colours == {"woman": "#aa0000", "man": "#8C8C8C"}


def test_edits_reach_the_chapter_although_its_variables_have_other_names():
    score, after = DATA.named("Score").id, DATA.named("After").id
    lists = {"x": ListEdits((f"{{{after}}}",), {f"{{{score}}}": "Start"})}
    project = Project(DATA, (item_of(graph_of("Score After"), lists=lists, title="My means"),))
    project = project.with_chapter(short_names={score: "Baseline", after: "End"})
    (figure,) = figures_in(draft_of(project).report.sections[-1].blocks)
    assert (figure.title, figure.build().x.categories) == ("My means", ("End", "Start"))


def test_the_chapters_plainer_scatter_has_the_edits_of_the_pages():
    analysis = TwoVariables(y=DATA.named("Score").id, x=DATA.named("Dose").id)
    project = Project(DATA, (item_of(analysis, x=AxisEdits("Milligrams")),))
    (figure,) = figures_in(draft_of(project).report.sections[-1].blocks)
    assert figure.build().x.title == "Milligrams"


def test_every_edit_is_saved(tmp_path):
    edits = FigureEdits(
        "",
        AxisEdits("Dose", 0.5, 20, True),
        AxisEdits(high=3),
        "Who",
        {"legend": ListEdits(("b", "a"), {"a": "<A>"})},
        Scheme.COLOUR_BLIND,
        {"data": "#102030"},
        False,
        True,
        (3.5, 2.0),
    )
    item = Item(1, graph_of("Dose"), figure_edits={"k": edits}, added_figures=frozenset("k"))
    save_project(Project(DATA, (item,)), tmp_path / "work.regdesk")
    assert open_project(tmp_path / "work.regdesk").items == (item,)


def switched(project, key, wanted):
    item = project.items[0]
    blocks = section_of(item, project.data).blocks
    assert is_in_chapter(key, item, blocks, project) != wanted
    return put_in_chapter(key, item, blocks, project, wanted)


def test_any_plot_can_join_the_chapter_where_it_is_numbered_and_mentioned():
    project = project_of(MODERATION)
    own = list(figures_in(draft_of(project).report.sections[-1].blocks))
    on_page = every_figure(section_of(project.items[0], project.data).blocks)
    extra = next(figure for figure in on_page if figure.title.startswith("Normal Q-Q"))
    project = switched(project, extra.key, True)
    chapter = Read(project)
    assert [f.key for f in figures_in(chapter.report.sections[-1].blocks)][len(own) :] == [
        extra.key
    ]
    assert chapter.prose.endswith(f"See also Figure {len(own) + 1}.")
    assert f"Figure: {extra.title}" in [box.title for box in draft_of(project).boxes[-1].inner]
    assert "See also" not in Read(switched(project, extra.key, False)).prose


def test_a_plot_brings_in_an_analysis_that_has_nothing_to_say_in_the_chapter():
    project = project_of(MissingValues((1, 3, 5)))
    report = draft_of(switched(project, "picture", True)).report
    (figure,) = figures_in(report.sections[-1].blocks)
    assert figure.key == "picture"
    assert "Click" not in figure.caption


def test_a_graph_is_in_the_chapter_until_it_is_taken_out():
    project = Project(DATA, (item := item_of(graph_of("Arm", "Score")),))
    (key,) = item.figure_edits
    assert "(see Figure 1)" in Read(project).prose
    without = switched(project, key, False)
    assert "Figure" not in Read(without).prose
    assert Read(switched(without, key, True)).prose == Read(project).prose


def test_every_plot_of_a_model_survives_every_kind_of_edit():
    project = project_of(MODERATION)
    before = list(figures_in(section_of(project.items[0], project.data).blocks))
    edits = {}
    for figure in before:
        plot = figure.build()
        lists = {side: ListEdits(plot.axis(side).categories[::-1]) for side in "xy"}
        edits[figure.key] = FigureEdits(x=LOG, y=AxisEdits("Y", 0.5), lists=lists, points=False)
    after = section_of(replace(project.items[0], figure_edits=edits), project.data).blocks
    plots = [figure.build() for figure in figures_in(after)]
    assert len(plots) == len(before) > 5
    assert all(p.y.title == "Y" and np.isfinite([prepare(p).x, prepare(p).y]).all() for p in plots)


@pytest.mark.parametrize("direction", ["across", "down"])
def test_tags_and_the_chapters_sentence_call_a_category_what_the_plot_does(direction):
    answers = np.tile(["Yes", "Yes", "No", "No"], 2), np.tile(["Yes", "No"], 4)
    data = dataset(Smokes=answers[0], Drinks=answers[1], Risk=[9, 5, 4, 1, 9, 6, 3, 1])
    lists = {"x": ListEdits(names={"Yes": "Smoker"}), "legend": ListEdits(names={"No": "Never"})}
    graph = graph_of("Smokes", "Risk", "Drinks", data=data, direction=direction, chart="bars")
    marks = edited(graph, data, lists=lists).all_of(Regions)
    tags = {plain(own.name_of(i), Style()).split(":")[0] for own in marks for i in range(2)}
    assert tags == {"Smoker, Yes", "Smoker, Never", "No, Yes", "No, Never"}
    prose = Read(Project(data, (item_of(graph, data, lists=lists),))).prose
    assert "1.00 (Smokes: No, Drinks: Never) to 9.00 (Smokes: Smoker, Drinks: Yes)" in prose
