from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from regdesk.plots.handover import serve_until
from regdesk.plots.image import PlotPicture
from regdesk.results import figure
from regdesk.results.figure import Axis, Plot

pytestmark = pytest.mark.usefixtures("qapp")


def every_layer(values, x=None):
    rows = np.arange(len(values))
    layers = (
        figure.Points(values, values, rows, rows < 2, (0, 1), name="Cases"),
        figure.Points(values, values, stems=True, colour=3),
        figure.Line(values[:50], values[:50], name="Line"),
        figure.Band(values[:50], values[:50], values[:50] * 2, name="Band"),
        figure.Segments(values[:50], values[:50], values[:50], values[:50] * 2),
        figure.Bars(values[:50], values[:50], 1.0, name="Bars"),
        *(figure.Rule(at, vertical) for at in values[:1] for vertical in (0, 1)),
        *(figure.Arrow(0, 0, at, at) for at in values[:1]),
        *(figure.Annotation(at, at, "Note", box=(1, 1)) for at in values[:1]),
        *(figure.Handle(at, print, 1.0) for at in values[:1]),
    )
    return Plot(x or Axis("<i>Dose</i> & more"), Axis("y"), layers)


def test_a_png_made_on_another_thread_has_its_size_and_white_paper(qtbot):
    with ThreadPoolExecutor(1) as thread:
        png = thread.submit(
            PlotPicture(every_layer(np.arange(9.0)), "Title", (4, 3)).encoded, dpi=150
        )
        qtbot.waitUntil(png.done)
    image = QImage.fromData(png.result())
    assert (image.width(), image.height()) == (600, 450)
    assert image.dotsPerMeterX() * 0.0254 == pytest.approx(150, abs=0.1)
    assert image.pixelColor(1, 1) == QColor("white")


def test_a_window_that_is_closing_still_draws_for_a_thread_that_it_waits_for():
    with ThreadPoolExecutor(1) as thread:
        serve_until(
            png := thread.submit(
                PlotPicture(every_layer(np.arange(9.0)), "", (2, 2)).encoded, dpi=50
            )
        )
    assert png.result().startswith(b"\x89PNG")


def test_an_svg_keeps_users_text_as_text(tmp_path):
    PlotPicture(every_layer(np.arange(9.0) + 1e7), "A < B & C").save(tmp_path / "plot.svg")
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()}
    assert {"A < B & C", "<i>Dose</i> & more"} <= texts


@pytest.mark.parametrize(("name", "start"), [("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")])
def test_the_suffix_picks_the_format(tmp_path, name, start):
    PlotPicture(every_layer(np.arange(9.0)), "").save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_folder_that_is_gone_is_an_error(tmp_path):
    with pytest.raises(OSError, match="gone"):
        PlotPicture(every_layer(np.arange(9.0)), "").save(tmp_path / "gone" / "plot.pdf")


@pytest.mark.parametrize(
    "values",
    [
        [],
        [0],
        [3, 3, 3],
        [np.nan] * 3,
        [1, np.nan, np.inf, 2],
        [1e15, 1e15 + 1],
        [1e-200, 3e-200],
        [-1e200, 1e200],
        [np.nan, np.inf, *range(6000)],
    ],
    ids=lambda values: str(values[:4]),
)
@pytest.mark.parametrize(
    "axis", [Axis("", log=True), None, Axis("When", dates=True), Axis("", ("a", "b" * 900))]
)
def test_awkward_values_still_give_a_picture(values, axis):
    image = PlotPicture(every_layer(np.array(values, dtype=float), axis), inches=(3, 2)).image(72)
    assert len(set(np.frombuffer(image.constBits(), np.uint32).tolist())) > 3
