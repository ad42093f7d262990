"""A plot is drawn whatever its values span, and however little room it has."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from regdesk.analyses.analysis import with_options
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.running import run_analysis
from regdesk.models.terms import Term, TermBlock
from regdesk.plots.frame import AxisScale
from regdesk.plots.view import PlotView
from regdesk.results.blocks import Controls, figures_in
from regdesk.results.figure import Axis, Band, Intervals, Line, Plot, Points, Rule
from regdesk.results.rescaling import with_limits
from tests.tables import dataset

MAGNITUDES = [0, 5e-324, 1e-300, 1e-99, 1e-9, 1, 1e9, 1e99, 1e200, np.inf, np.nan]
"""As the odds ratios of separated data, or counts predicted for a mistyped case, can be."""
LIMITS = [-1e100, 0, 1e-100, 1e-9, 1, 1e9, 1e100]
"""The editor takes none more extreme."""


def extreme_plot(dice):
    def values():
        return dice.choice(dice.choice(MAGNITUDES, 3), 6) * dice.choice([1, 1, 1, -1], 6)

    def axis():
        if dice.random() < 0.4:
            return Axis("Plain")
        limits = tuple(np.sort(dice.choice(MAGNITUDES, 2)).tolist())
        return Axis("Ratio", log=True, limits=limits if dice.random() < 0.5 else None)

    x, y = np.sort(values()), values()
    marks = Line(x, y), Band(x, y, values()), Intervals(x, y, values()), Rule(1.0)
    plot = Plot(axis(), axis(), (marks[dice.integers(4)], Points(x, y, np.arange(6))))
    limits = sorted(dice.choice(LIMITS, 2, replace=False).tolist())
    return with_limits(plot, dice.choice(["x", "y"]), *limits) if dice.random() < 0.4 else plot


@pytest.mark.parametrize("seed", range(4))
def test_extreme_values_are_drawn_and_clicked_at_any_size(qtbot, seed):
    dice, view = np.random.default_rng(seed), PlotView(zoomable=True)
    qtbot.addWidget(view)
    view.setMinimumSize(1, 1)
    view.show()
    for _ in range(30):
        view.resize(*dice.choice([40, 90, 400], 2).tolist())
        view.show_plot(extreme_plot(dice))
        view.grab()
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(1, 1))
        for low, high in (view.frame.x.span, view.frame.y.span):
            assert -np.inf < low < high < np.inf


def test_a_log_scale_reads_back_its_places_and_stays_finite_beyond_its_ends():
    scale = AxisScale((1e-110, 1e110), start=0, length=20, log=True)
    for value in (1e-110, 1e-3, 1, 1e110):
        assert scale.data(scale.page(value)) == pytest.approx(value, rel=1e-9, abs=0)
    assert 0 < scale.data(-500) < 1e-110
    assert 1e110 < scale.data(500) < np.inf


@pytest.mark.parametrize("dose", [-1e9, 1e3, 1e9])
def test_the_profiles_of_a_case_far_outside_the_data_are_drawn(qtbot, dose):
    dice = np.random.default_rng(0)
    data = dataset(
        Ill=[1, 0, 0] * 20,
        Dose=dice.normal(size=60) + [1, 0, 0] * 20,
        Age=dice.normal(size=60),
        Set=np.repeat(np.arange(20), 3),
    )
    matched = Logistic(0, (TermBlock((Term((1,)), Term((2,)))),), within=(3,), predict=True)
    form = next(block for block in run_analysis(matched, data) if isinstance(block, Controls))
    far_out = with_options(matched, form.inputs[0].changed(dose).changes)
    profiles = [f for f in figures_in(run_analysis(far_out, data)) if f.key.startswith("profile")]
    assert len(profiles) == 2
    for figure in profiles:
        qtbot.addWidget(view := PlotView())
        view.show_plot(figure.build())
        view.grab()
        assert 0 < view.frame.y.span[0] < 1 < view.frame.y.span[1] < np.inf
