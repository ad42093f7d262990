"""Each kind of graph puts its ink where the data say: in light, in dark and in saved pictures."""

import shutil
import subprocess
from dataclasses import replace

import docx
import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QImageReader, QPalette

from regdesk.export.saving import save_report
from regdesk.plots.frame import WHOLE
from regdesk.plots.image import PlotPicture
from regdesk.plots.ink import Ink
from regdesk.plots.layout import lay_out
from regdesk.plots.view import PlotView
from regdesk.render.style import Style
from regdesk.results.arranging import in_panels
from regdesk.results.blocks import Panel, Report, Section
from regdesk.results.figure import AtRisk, Axis, Line, Palette, Plot, Scheme, Tone
from tests.analyses.graph.graphs import Graphed
from tests.plots.test_pixels import pixels
from tests.tables import dataset, designed

pytestmark = pytest.mark.usefixtures("qapp")
INCHES, SIZE = (6, 4), (576, 384)
# The cases of "a" have a mean and a median of 20, hinges of 17 and 23, and an SD of 4.32.
DATA = designed(
    dataset(
        Arm=["a"] * 7 + ["b"] * 14,
        Y=np.append(np.arange(14.0, 27, 2), np.tile(np.arange(34.0, 47, 2), 2)),
        X=np.append(np.arange(7.0), np.tile(np.arange(10.0, 17), 2)),
    ),
    is_whole=True,
)


def on_screen(paper, text):
    def draw(plot, _folder):
        view, palette = PlotView(), QPalette()
        palette.setColor(QPalette.ColorRole.Base, QColor(paper))
        palette.setColor(QPalette.ColorRole.Text, QColor(text))
        view.setPalette(palette)
        view.resize(*SIZE)
        view.show_plot(plot)
        return view.grab().toImage()

    return draw


def saved(suffix):
    def draw(plot, folder):
        PlotPicture(plot, inches=INCHES).save(path := folder / f"plot{suffix}", dpi=96)
        if suffix != ".pdf":
            (reader := QImageReader(str(path))).setScaledSize(QSize(*SIZE))
            return reader.read()
        if not shutil.which("pdftoppm"):
            pytest.skip("Nothing here can draw a PDF.")
        drawn = subprocess.run(["pdftoppm", "-r", "96", path], capture_output=True, check=True)
        return QImage.fromData(drawn.stdout)

    return draw


def frame_of(plot):
    ink = Ink(QColor("white"), QColor("black"), PlotView().font().family())
    return lay_out(plot, ink, QRectF(0, 0, *SIZE), WHOLE, None)[0]


WAYS = {
    "light": on_screen("white", "black"),
    "dark": on_screen("#1E2227", "white"),
    **{suffix: saved(suffix) for suffix in (".png", ".svg", ".pdf")},
}
# For each kind: its variables, places that must have its colour, and places that must not.
KINDS = {
    "histogram": (("Y",), [(17, 1.8), (42, 5.8)], [(17, 2.2), (42, 6.2)]),
    "counts": (("Arm",), [(0, 0.3), (0, 6.8), (1, 13.8)], [(0, 7.3), (0.5, 3), (1, 14.3)]),
    "shares": (("Arm",), [(0, 0.32), (1, 0.65)], [(0, 0.35), (1, 0.68)]),
    "bars": (("Arm", "Y"), [(0.2, 1), (0.2, 19.5), (1.2, 39.5)], [(0.2, 20.7), (1.2, 40.7)]),
    "points": (("Arm", "Y"), [(0, 20), (0, 16.3), (0, 23.7)], [(0, 15.5), (0, 24.5), (0.5, 30)]),
    "line": (("Arm", "Y"), [(0, 20), (0.5, 30), (1, 40)], [(0.5, 27)]),
    "box": (("Arm", "Y"), [(0.1, 17.4), (0.1, 22.6), (0, 25.5)], [(0.1, 16.4), (0.1, 23.6)]),
    "violin": (("Arm", "Y"), [(0.3, 21), (0.1, 14.5)], [(0, 13.3), (0, 26.7), (0.34, 14.5)]),
    "scatter": (("X", "Y"), [(0, 14), (6, 26), (16, 46)], [(8, 30)]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("chart", KINDS)
def test_a_graphs_marks_reach_as_far_as_its_data(chart, way, tmp_path):
    names, inked, bare = KINDS[chart]
    plot = Graphed(*names, data=DATA, chart=chart).plot
    red, _, blue = pixels(WAYS[way](plot, tmp_path)).transpose(2, 0, 1)
    frame = frame_of(plot)

    def is_blue(x, y):
        across, down = frame.point(x, y).toPoint().toTuple()
        return (blue - red)[down - 1 : down + 1, across - 1 : across + 1].max() > 35

    assert [place for place in inked if not is_blue(*place)] == []
    assert [place for place in bare if is_blue(*place)] == []


@pytest.mark.parametrize("chart", ["fit", "smooth"])
def test_a_trend_crosses_the_gap_between_the_cases(chart, tmp_path):
    plot = Graphed("X", "Y", data=DATA, chart=chart).plot
    drawn, frame = pixels(WAYS[".png"](plot, tmp_path)), frame_of(plot)
    across, down = frame.point(8, 30).toPoint().toTuple()
    area = frame.area.toRect()
    dark = area.top() + np.flatnonzero(drawn[area.top() : area.bottom(), across].max(axis=1) < 120)
    assert dark.mean() == pytest.approx(down, abs=1.5)


def test_stacked_bars_change_colour_at_the_first_groups_share(tmp_path):
    data = dataset(Arm=["a"] * 4 + ["b"] * 4, Said=list("xyyyxxxy"))
    plot = Graphed("Arm", "Said", data=data, chart="stacked").plot
    drawn, frame = pixels(WAYS[".png"](plot, tmp_path)), frame_of(plot)
    places = [(0, 0.23), (0, 0.27), (1, 0.73), (1, 0.77)]
    colours = (drawn[frame.point(*place).toPoint().toTuple()[::-1]] for place in places)
    assert [blue > red for red, _, blue in colours] == [True, False, True, False]


def test_greyscale_leaves_no_colour_and_a_chosen_colour_is_drawn():
    plot = Graphed("Arm", "Score", "Sex").plot
    grey = pixels(PlotPicture(replace(plot, palette=Palette(Scheme.GREYSCALE))).image(96))
    assert np.ptp(grey, axis=2).max() < 15
    chosen = Palette(Scheme.GREYSCALE, ((0, "#ff0000"),))
    red, green, _ = pixels(PlotPicture(replace(plot, palette=chosen)).image(96)).transpose(2, 0, 1)
    assert (red - green > 90).mean() > 0.1


def test_black_that_was_chosen_for_paper_still_shows_on_a_dark_screen():
    plot = replace(
        Graphed("Arm", data=DATA).plot, palette=Palette(chosen=((Tone.DATA, "#000000"),))
    )
    drawn, frame = pixels(WAYS["dark"](plot, None)), frame_of(plot)
    bar, ground = (drawn[frame.point(x, 3).toPoint().toTuple()[::-1]] for x in (0, 0.5))
    assert (bar - ground).min() > 30


@pytest.mark.parametrize(("inches", "on_page"), [((3.0, 2.5), (3, 2.5)), ((12.5, 5), (6.25, 2.5))])
def test_a_figure_has_its_own_size_in_word_even_among_others(inches, on_page, tmp_path):
    sized = replace(Graphed("Arm", "Score").figure, inches=inches)
    panel = Panel("plots", "", (replace(sized, inches=None), sized))
    save_report(Report((Section("", (panel,)),)), tmp_path / "report.docx", Style())
    document = docx.Document(tmp_path / "report.docx")
    shape = document.inline_shapes[1]
    assert (shape.width.inches, shape.height.inches) == pytest.approx(on_page, abs=0.01)


def test_numbers_at_risk_between_rows_of_panels_leave_room_for_the_title_of_the_axis():
    ends = np.array([0.0, 1.0])
    curve = Plot(Axis("Days"), Axis("Alive"), (Line(ends, ends), AtRisk(np.ones_like, name="All")))
    frame = frame_of(in_panels(dict.fromkeys("abcd", curve)))
    assert frame.risk_corner.x() > frame.title_room.left() + frame.ink.metrics.height()
