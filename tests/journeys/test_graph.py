"""A graph is made, made ready for print, and taken to Word, all by clicks."""

import shutil

import docx
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QListWidget, QTabBar

from regdesk.bundled import resource
from regdesk.plots.prepared import prepare
from regdesk.results.figure import Bars, Scheme
from regdesk.ui.output.plot_editor.window import PlotEditor
from tests.journeys.driver import LEFT
from tests.plots.test_pixels import pixels


@pytest.fixture
def penguins(user, tmp_path):
    """Somebody who has just made a grouped bar chart."""
    user.open(shutil.copy(resource("samples", "penguins.csv"), tmp_path))
    user.use_laptop()
    user.steps = 0
    user.click("Graph")
    user.pick("Species", "Body mass (g)", "Sex")
    return user


def open_editor(user, tab="Axes"):
    user.click("Edit for print")
    editor = user.window.findChild(PlotEditor)
    turn_to(user, editor, tab)
    return editor


def turn_to(user, editor, tab):
    bar = editor.findChild(QTabBar)
    index = [bar.tabText(i) for i in range(bar.count())].index(tab)
    user.click_at(bar, bar.tabRect(index).center())


def line_of(view, row):
    return view.visualItemRect(view.item(row)).center()


def test_a_grouped_bar_chart_with_error_bars_reaches_word_in_six_steps(penguins, tmp_path):
    with penguins.answering("Save for Word"):
        penguins.click("Export")
    assert penguins.steps == 6
    document = docx.Document(tmp_path / "penguins chapter.docx")
    assert "5484.84 (Gentoo, male)" in " ".join(p.text for p in document.paragraphs)
    (shape,) = document.inline_shapes
    assert "Error bars: 95% confidence intervals." in shape._inline.docPr.get("descr")
    (part,) = document.part.package.image_parts
    red, _, blue = pixels(QImage.fromData(part.blob)).transpose(2, 0, 1)
    assert (blue - red > 35).mean() > 0.1
    assert (red - blue > 35).mean() > 0.1


def test_a_click_on_a_bar_selects_its_cases_and_a_small_picture_changes_the_plot(penguins):
    view = penguins.plot("Mean Body mass")
    penguins.click_at(view, view.frame.point(2.2, 2000).toPoint())
    assert len(penguins.session.selected_rows()) == 61
    penguins.click("Box", within=penguins.desk.page)
    assert penguins.plot("Body mass").plot.notes[0].startswith("Boxes: median")
    penguins.press("Ctrl+Z")
    assert penguins.plot("Mean Body mass").plot.has_bars_from_zero


def test_titles_and_limits_are_edited_live_with_no_new_run_and_undone(penguins):
    table = penguins.desk.results.blocks_of(penguins.session.current)[-2]
    editor = open_editor(penguins)
    penguins.type_into("Vertical axis", "Mass in grams", within=editor)
    penguins.type_into("Vertical axis from", "3000", within=editor)
    assert "Bars start at zero" in penguins.said(editor)
    penguins.type_into("Vertical axis to", "lots", within=editor)
    assert "A limit is a number such as 1250.5, not “lots”." in penguins.said(editor)
    penguins.type_into("Vertical axis to", "1e-320", within=editor)
    assert "not “1e-320”." in penguins.said(editor)
    penguins.type_into("Vertical axis to", "8000", within=editor)
    for plot in (editor.preview.picture.plot, penguins.plot("Mean").plot):
        assert (plot.y.title, prepare(plot).y) == ("Mass in grams", (0, 8000))
    assert any(
        block is table for block in penguins.desk.results.blocks_of(penguins.session.current)
    )
    for _ in range(2):
        penguins.menu("Edit", "Undo")
    assert not penguins.session.current_item.figure_edits
    assert editor.preview.picture.plot.y.title == "Mean Body mass (g)"


def test_a_double_click_on_the_categories_opens_their_names_and_order(penguins):
    view = penguins.plot("Mean")
    QTest.mouseDClick(view, LEFT, pos=view.frame.point(1, 0).toPoint() + QPoint(0, 9))
    penguins.settle()
    editor = penguins.window.findChild(PlotEditor)
    names = penguins.find("Along the foot", QListWidget, editor)
    penguins.click_at(names.viewport(), line_of(names, 2))
    penguins.click("Along the foot: move up", within=editor)
    QTest.keyClick(names, Qt.Key.Key_F2)
    QTest.keyClicks(names.indexWidget(names.currentIndex()), "P. papua\r")
    penguins.settle()
    assert penguins.plot("Mean").plot.x.categories == ("Adelie", "P. papua", "Chinstrap")
    penguins.click("Reset", within=editor)
    assert penguins.plot("Mean").plot.x.categories == ("Adelie", "Chinstrap", "Gentoo")


def test_colours_points_and_size_are_saved_with_the_project_and_in_a_picture(
    penguins, start, tmp_path
):
    def choose_red(dialog):
        dialog.setCurrentColor(QColor("red"))
        penguins.answer(dialog, "OK")

    editor = open_editor(penguins, "Colours")
    penguins.choose_from("Palette", "Greyscale")
    penguins.click("Show each case as a point", within=editor)
    colours = penguins.find("Colours", QListWidget, editor)
    with penguins.answering(choose_red):
        penguins.click_at(colours.viewport(), line_of(colours, 1))
    turn_to(penguins, editor, "Size")
    penguins.choose_from("Unit", "Inches")
    for side, length in (("Width", "4"), ("Height", "3")):
        field = penguins.find(side, QDoubleSpinBox, editor)
        field.selectAll()
        QTest.keyClicks(field, f"{length}\r")
    with penguins.answering(tmp_path / "bars.png"):
        penguins.click("Save as*", within=editor)
        penguins.choose("Save as PNG, 600 dpi")
    picture = QImage(str(tmp_path / "bars.png"))
    assert (picture.size().toTuple(), round(picture.dotsPerMeterX() * 0.0254)) == (
        (2400, 1800),
        600,
    )
    penguins.click("Close", within=editor)
    with penguins.answering(tmp_path / "work.regdesk"):
        penguins.click("Save")

    again = start()
    again.open(tmp_path / "work.regdesk")
    view = again.plot("Mean")
    assert view.size().toTuple() == (4 * 96, 3 * 96)
    assert (view.plot.palette.scheme, view.plot.spare) == (Scheme.GREYSCALE, ())
    assert view.plot.palette.chosen == ((view.plot.all_of(Bars)[1].colour, "#ff0000"),)


def test_a_models_plot_is_added_to_the_chapter_from_its_menu(study, tmp_path):
    study.pick("Wellbeing", "Age", "Stress")
    figure = study.plot("Residuals by predicted").parentWidget().parentWidget()
    study.click("Copy, save or add*", within=figure)
    study.choose("In the chapter")
    study.export(tmp_path / "chapter.docx")
    written = [paragraph.text for paragraph in docx.Document(tmp_path / "chapter.docx").paragraphs]
    assert any("Residuals by Predicted" in text for text in written)


def test_the_editor_closes_with_its_plot(penguins):
    open_editor(penguins)
    penguins.click("Violin", within=penguins.desk.page)
    assert not [
        w for w in QApplication.topLevelWidgets() if type(w) is PlotEditor and w.isVisible()
    ]
