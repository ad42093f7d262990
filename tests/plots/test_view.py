from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPalette, QWheelEvent
from PySide6.QtWidgets import QApplication

from regdesk.plots.ink import SELECTED
from regdesk.plots.labels import case_labels
from regdesk.plots.view import PlotView
from regdesk.results.actions import SetOptions
from regdesk.results.figure import Axis, GroupPoints, Handle, Line, Plot, Points, Tiles, Tone
from tests.plots.places import place_of

LEFT = Qt.MouseButton.LeftButton
ROWS = np.array([0, 1, 3, 4, 7])
FIVE = Points(np.arange(5.0), np.array([1.0, 3, 2, 5, 4]), ROWS, labelled=(4, 0))


def plot_of(*layers, **rest):
    return Plot(Axis("x"), Axis("y"), layers, **rest)


@pytest.fixture
def shown(qtbot):
    def show(plot, zoomable=False):
        view = PlotView(zoomable=zoomable)
        qtbot.addWidget(view)
        view.show_plot(plot)
        view.picks, view.actions_seen = [], []
        view.selected.connect(lambda rows: view.picks.append(rows.tolist()))
        view.acted.connect(view.actions_seen.append)
        with qtbot.waitExposed(view):
            view.show()
        return view

    return show


def at(view, x, y):
    return view.frame.point(x, y).toPoint()


def colour_at(view, place):
    image = view.grab().toImage()
    return image.pixelColor(place * image.devicePixelRatio())


def drag(qtbot, view, start, end, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mousePress(view, LEFT, modifier, start)
    qtbot.mouseMove(view, end)
    qtbot.mouseRelease(view, LEFT, modifier, end)


def turn_wheel(view, place, notches):
    turn, nothing = QPoint(0, 120 * notches), Qt.KeyboardModifier.NoModifier
    phase, button = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
    event = QWheelEvent(
        QPointF(place), QPointF(place), QPoint(), turn, button, nothing, phase, False
    )
    QApplication.sendEvent(view, event)
    return event.isAccepted()


def test_a_click_selects_the_points_row_and_a_click_on_nothing_clears(qtbot, shown):
    view = shown(plot_of(FIVE))
    qtbot.mouseClick(view, LEFT, pos=at(view, 2, 2) + QPoint(3, -2))
    qtbot.mouseClick(view, LEFT, pos=at(view, 0.5, 4.5))
    assert view.picks == [[3], []]


def test_a_drag_selects_what_its_rectangle_holds(qtbot, shown):
    view = shown(plot_of(FIVE))
    drag(qtbot, view, at(view, 3.5, 5.1), at(view, 0.5, 2.5))
    assert view.picks == [[1, 4]]


def test_ctrl_click_adds_a_case_or_takes_it_away(qtbot, shown):
    view = shown(plot_of(FIVE))
    view.set_selection(np.isin(np.arange(8), [1, 5]))
    for row in (7, 1):
        qtbot.mouseClick(view, LEFT, Qt.KeyboardModifier.ControlModifier, place_of(view, row))
    assert view.picks == [[1, 5, 7], [5]]


def test_selected_points_stand_out_even_if_the_mask_is_too_short(shown):
    view = shown(plot_of(FIVE))
    view.set_selection(np.array([False, False, False, True]))
    lit = [colour_at(view, place_of(view, row)) == SELECTED for row in ROWS]
    assert lit == [False, False, True, False, False]


def test_hover_names_the_case_as_it_is_spelled(qtbot, shown):
    view = shown(plot_of(FIVE, case_name=lambda row: f"<b>P&{row}"))
    qtbot.mouseMove(view, at(view, 3, 5))
    qtbot.waitUntil(lambda: view.hovered == "<b>P&4 (row 5)")


def test_the_keyboard_steps_through_named_cases(qtbot, shown):
    view = shown(plot_of(FIVE))
    qtbot.keyClick(view, Qt.Key.Key_N)
    view.set_selection(np.arange(8) == 4)
    qtbot.keyClick(view, Qt.Key.Key_N)
    assert view.picks == [[4], [0]]


def test_a_handles_drag_survives_new_plots_whose_axes_differ(qtbot, shown):
    def plot_at(x):
        reaching = Line(np.array([0, 10 * x]), np.array([0, 1000 * x]))
        return plot_of(FIVE, reaching, Handle(x, lambda to: SetOptions("Move", {"at": to})))

    view = shown(plot_at(0.3))
    view.acted.connect(lambda action: view.show_plot(plot_at(action.changes["at"])))
    places = [at(view, x, 100) for x in (0.3, 1, 2, 3)]
    qtbot.mousePress(view, LEFT, pos=places[0])
    for place in places[1:]:
        qtbot.mouseMove(view, place)
        view.grab()
    qtbot.mouseRelease(view, LEFT, pos=places[-1])
    assert [a.changes["at"] for a in view.actions_seen] == pytest.approx([1, 2, 3], abs=0.01)
    assert view.picks == []
    assert view.frame.x.span[1] > 29


def test_an_arrow_key_moves_a_handle_by_its_step(qtbot, shown):
    view = shown(plot_of(FIVE, Handle(2, lambda to: SetOptions("Move", {"at": to}), step=1)))
    qtbot.keyClick(view, Qt.Key.Key_Left)
    assert view.actions_seen[0].changes["at"] == pytest.approx(1)


def test_a_tile_acts_when_clicked(qtbot, shown):
    action = SetOptions("Open", {})
    names = ("a", "b")
    tiles = Tiles(np.array([[1, 0.5], [0.5, np.nan]]), {(0, 1): action})
    view = shown(Plot(Axis("", names), Axis("", names, downward=True), (tiles,)))
    assert at(view, 0, 0).y() < at(view, 0, 1).y()
    for x, y in ((1, 0), (0, 1)):
        qtbot.mouseClick(view, LEFT, pos=at(view, x, y))
    assert view.actions_seen == [action]


def test_the_wheel_is_left_to_the_page(shown):
    view = shown(plot_of(FIVE))
    whole = view.frame.x.span
    assert not turn_wheel(view, at(view, 2, 2), 3)
    assert view.frame.x.span == whole


def test_zoom_pan_click_and_reset(qtbot, shown):
    view = shown(plot_of(FIVE), zoomable=True)
    whole = view.frame.x.span
    assert turn_wheel(view, at(view, 2, 2), 5)
    assert np.ptp(view.frame.x.span) == pytest.approx(np.ptp(whole) / 1.25**5)
    before = at(view, 2, 2)
    drag(qtbot, view, before, before + QPoint(40, -30), Qt.KeyboardModifier.ShiftModifier)
    assert (at(view, 2, 2) - before - QPoint(40, -30)).manhattanLength() <= 4
    qtbot.mouseClick(view, LEFT, pos=at(view, 2, 2))
    assert view.picks == [[3]]
    qtbot.waitUntil(lambda: colour_at(view, at(view, 2, 2)).red() < 120)
    view.reset_view()
    assert view.frame.x.span == pytest.approx(whole)


def test_a_flagged_point_in_the_thick_of_a_crowd_is_seen_and_clicked(qtbot, shown):
    x, y = np.random.default_rng(0).normal(size=(2, 300_000))
    x[77], y[77], x[78], y[78] = 0, 0, 7, 7
    rows = np.arange(len(x))
    view = shown(plot_of(Points(x, y, rows, flagged=rows == 77)))
    ink = view.frame.ink
    assert colour_at(view, at(view, 0, 0)) == ink.colour(Tone.ALERT)
    assert colour_at(view, at(view, 7, 7)).red() < 200 < colour_at(view, at(view, 6.5, 7)).red()
    qtbot.mouseClick(view, LEFT, pos=at(view, 0, 0) + QPoint(2, 1))
    qtbot.mouseClick(view, LEFT, pos=at(view, 7, 7))
    assert view.picks == [[77], [78]]


def test_names_of_cases_neither_overlap_nor_leave_the_plot(shown):
    x = np.array([0, 10, 10, 9.9, 9.8, 5, 5.1, 5.05])
    view = shown(plot_of(Points(x, x, np.arange(8), labelled=tuple(range(8)))))
    boxes = [box for _, box, _ in case_labels(view.frame)]
    assert len(boxes) == 8
    assert all(view.frame.area.contains(box) for box in boxes)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_it_follows_a_change_to_a_dark_palette(shown):
    view = shown(plot_of(replace(FIVE, labelled=())))
    palette = view.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#101112"))
    view.setPalette(palette)
    assert colour_at(view, QPoint(view.width() - 5, 4)) == QColor("#101112")


def test_a_point_for_a_group_selects_all_its_rows_and_lights_up_with_them(qtbot, shown):
    members = [np.array([0, 4, 5]), np.array([1, 2])]
    view = shown(plot_of(GroupPoints(np.arange(2.0), np.arange(2.0), members, ["Ash", "Elm"])))
    qtbot.mouseMove(view, at(view, 0, 0))
    qtbot.waitUntil(lambda: view.hovered == "Ash (n = 3)")
    qtbot.mouseClick(view, LEFT, pos=at(view, 0, 0))
    drag(qtbot, view, at(view, 0.5, 0.5), at(view, 1.02, 1.02))
    assert view.picks == [[0, 4, 5], [1, 2]]
    view.set_selection(np.arange(6) == 2)
    assert [colour_at(view, at(view, i, i)) == SELECTED for i in (0, 1)] == [False, True]


def test_a_screen_reader_is_told_what_is_drawn(shown):
    assert shown(plot_of(FIVE)).accessibleDescription() == (
        "Plot of y by x. 5 points; across from 0 to 4; up from 1 to 5; labelled: Row 5, Row 1."
    )


def test_the_tag_leaves_no_trace_when_the_pointer_moves_on(qtbot, shown):
    view = shown(plot_of(FIVE))

    def on_screen():
        qtbot.wait(20)
        return view.screen().grabWindow(view.winId()).toImage()

    before = on_screen()
    qtbot.mouseMove(view, at(view, 2, 2))
    qtbot.waitUntil(lambda: bool(view.hovered))
    tagged = on_screen()
    assert tagged != before
    view.update()
    assert on_screen() == tagged
    qtbot.mouseMove(view, at(view, 0.5, 4.5))
    qtbot.waitUntil(lambda: not view.hovered)
    assert on_screen() == before


def test_long_names_of_categories_wrap_whole_before_they_slant(shown):
    names = ("Some school", "Finished high school", "Some college", "College graduate", "Doctorate")
    view = shown(Plot(Axis("", names), Axis("y"), (FIVE,)))
    view.resize(500, 280)
    assert not view.frame.slanted
    assert tuple(text.replace("\n", " ") for _, text in view.frame.x_ticks) == names


def test_the_keyboard_zooms_and_pans_within_the_plot(qtbot, shown):
    view = shown(plot_of(FIVE), zoomable=True)
    whole = view.frame.x.span
    qtbot.keyClicks(view, "++")
    for _ in range(30):
        qtbot.keyClick(view, Qt.Key.Key_Right)
    assert view.frame.x.span == pytest.approx((whole[1] - np.ptp(whole) / 1.5**2, whole[1]))
    qtbot.keyClicks(view, "----")
    assert view.frame.x.span == pytest.approx(whole)


@pytest.mark.parametrize("notches", [4, 40])
def test_a_slow_plot_keeps_to_its_axes_while_stretched_and_after(
    qtbot, shown, monkeypatch, notches
):
    monkeypatch.setattr("regdesk.plots.canvas._QUICK", 0)
    view = shown(plot_of(replace(FIVE, flagged=ROWS == 3)), zoomable=True)
    turn_wheel(view, view.frame.point(2, 2), notches)
    for pause in (0, 150):
        qtbot.wait(pause)
        assert colour_at(view, at(view, 2, 2)) == view.frame.ink.colour(Tone.ALERT)


def test_a_long_title_wraps_and_is_no_longer_than_its_axis(shown):
    view = shown(Plot(Axis("Predicted"), Axis("Studentized deleted residual"), (FIVE,)))
    assert view.frame.y_title == "Studentized deleted residual"
    view.resize(290, 185)
    assert view.frame.y_title.split("\n") == ["Studentized deleted", "residual"]


def test_the_last_slanted_name_is_written_as_the_others_are(shown):
    view = shown(Plot(Axis("", ("Department of music",) * 14), Axis("", limits=(0, 1)), ()))
    view.resize(480, 280)
    assert view.frame.slanted
    top, image = round(view.frame.area.bottom()) + 3, view.grab().toImage()

    def is_written_under(place):
        x = at(view, place, 0).x()
        spots = ((x + across, top + down) for across in range(-8, 3) for down in range(12))
        return any(image.pixelColor(*spot).lightness() < 180 for spot in spots)

    assert all(map(is_written_under, range(14)))
