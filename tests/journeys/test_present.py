"""A lecturer at a projector."""

import pytest
from PySide6.QtWidgets import QScrollBar

from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.output.presentation import Presentation
from regdesk.ui.output.table_view import TableView


@pytest.fixture
def lecturer(user):
    user.click("Wellbeing study*")
    return user


def present(user, size=(1366, 768)):
    user.click("Present")
    shown = user.window.findChild(Presentation)
    shown.showNormal()
    shown.resize(*size)
    shown.activateWindow()
    user.settle()
    return shown


def on_stage(shown, kind):
    return [view for view in shown.findChildren(kind) if view.isVisible()]


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
def test_the_arrows_show_one_thing_at_a_time_and_all_of_it(lecturer, size):
    shown, titles = present(lecturer, size), []
    assert "117 of 120" in lecturer.said(shown)
    for _slide in shown.slides[1:]:
        lecturer.press("Right")
        exhibits = [view.table for view in on_stage(shown, TableView)]
        exhibits += [view.figure for view in on_stage(shown, FigureView)]
        assert len(exhibits) <= 1
        assert not on_stage(shown, QScrollBar)
        titles += [exhibit.title for exhibit in exhibits]
    assert {"Model Summary", "ANOVA", "Coefficients"} < set(titles)
    lecturer.press("Esc")
    assert lecturer.window.findChild(Presentation) is None


def test_it_starts_where_the_page_is_in_larger_type_and_follows_the_results(lecturer):
    lecturer.desk.page.go_to(lecturer.session.current, "anova")
    on_page = lecturer.views["anova"].table
    shown = present(lecturer)
    (table,) = on_stage(shown, TableView)
    assert table.table is on_page.table
    assert table.height() > 1.8 * on_page.height()

    lecturer.click("Remove block 2")
    assert on_stage(shown, TableView) == [table]
    assert len(table.table.rows) == 3


def test_with_no_results_it_says_so(study):
    study.menu("Analyse", "Remove")
    study.click("Present")
    assert "no results to present" in study.said(study.window.banner)
