import re

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFontDatabase

from regdesk.export.table_parts import table_parts
from regdesk.render.style import Look, Style
from regdesk.results.figure import Axis, Figure, Plot, Points
from regdesk.results.table import Heading, Row, Table
from tests.sample_results import FIGURE, report, wide_table


@pytest.fixture(autouse=True)
def _fonts(qapp):
    if not QFontDatabase.families():
        pytest.skip("Qt's offscreen platform has no fonts here, so the PDF would hold no text")


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_it_holds_the_numbers_and_names_as_text(saved):
    text = " ".join(pages_of(saved(report(), ".pdf")))
    assert "(Constant) 12.346 1.500 8.230 <.001" in text
    for words in ("<b>x</b>", "=1+1", "Residuals by age", "Data: study.xlsx", "Page 1 of"):
        assert words in text


def test_a_long_wide_table_keeps_each_number_once_beside_its_label_and_under_headings(saved):
    pages = pages_of(saved(report(wide_table(16, 60)), ".pdf"))
    found = []
    for page in pages:
        numbers = re.findall(r"\b(\d+)\.(\d{3})\b", page)
        found += numbers
        for row, column in numbers:
            assert f"task number {int(row) - 1} " in page
            assert f"part {int(column)} " in page
    assert sorted(found) == sorted((str(r + 1), f"{c:03}") for r in range(60) for c in range(16))
    assert "a. Last word" in " ".join(pages[-2:])


def test_a_cell_taller_than_a_page_loses_no_line(saved):
    entered = Heading("Variables Entered")
    names = [f"v{number}x" for number in range(200)]
    table = Table("t", "T", ("Model",), (entered,), (Row(("1",), {entered: "\n".join(names)}),))
    assert re.findall(r"v\d+x", " ".join(pages_of(saved(report(table), ".pdf")))) == names


def test_a_plot_is_shapes_unless_its_points_are_a_crowd(saved):
    x = np.linspace(0, 1, 3000)
    crowd = Figure("crowd", "Crowd", lambda: Plot(Axis("Age"), Axis("Pay"), (Points(x, x),)))
    assert b"/Subtype /Image" not in saved(report(FIGURE), ".pdf").read_bytes()
    assert b"/Width 1800" in saved(report(crowd), ".pdf").read_bytes()


@pytest.mark.parametrize("look", Look)
@pytest.mark.parametrize("columns", [1, 7, 8, 9, 17, 40])
def test_no_part_of_a_table_passes_the_margin(look, columns):
    parts = table_parts(wide_table(columns, 2), Style(look), 4800)
    assert max(part.width for part in parts) <= 4800
    assert sum(part.layout.column_count - 2 for part in parts) == columns
