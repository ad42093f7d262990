import pytest
from PySide6.QtGui import QColor

from regdesk.plots.ink import Ink
from regdesk.plots.legend import legend_of
from regdesk.results.figure import Axis, Plot, Rule


@pytest.mark.parametrize(
    ("name", "with_comma"),
    [
        ("±2.5", "±2,5"),
        ("±2.5 standard errors", "±2,5 standard errors"),
        ("Cook's D = 0.5", "Cook's D = 0,5"),
        ("Q1.2 = -3.927 (mean)", "Q1.2 = -3,927 (mean)"),
        ("97.5% band", "97,5% band"),
        ("0.25", "0,25"),
        ("Item 1.2", "Item 1.2"),
        ("Version: 1.2.3", "Version: 1.2.3"),
    ],
)
def test_values_take_the_decimal_mark_and_names_keep_their_points(qapp, name, with_comma):
    plot = Plot(Axis("x"), Axis("y"), (Rule(1, name=name),))
    for mark, expected in ((".", name), (",", with_comma)):
        ink = Ink(QColor("white"), QColor("black"), qapp.font().family(), 1, mark)
        [[(text, _)]] = legend_of(plot, ink, 0, 900).rows
        assert text == expected


def test_long_names_all_have_an_entry_where_the_plot_is_tall_enough(qapp):
    names = [f"An answer that fills most of a line by itself, number {i}" for i in range(7)]
    plot = Plot(Axis("x"), Axis("y"), tuple(Rule(1, name=name) for name in names))
    ink = Ink(QColor("white"), QColor("black"), qapp.font().family(), 1, ".")
    tall, low = (legend_of(plot, ink, 0, 450, height).rows for height in (130, 20))
    assert [text for row in tall for text, _ in row] == names
    assert [text for row in low for text, _ in row] == [*names[:2], "+5 more"]
