import zipfile

import docx
from docx.image.image import Image

from regdesk.render.style import Look
from regdesk.results.blocks import Text
from regdesk.results.wording import say
from tests.sample_results import AWKWARD_NAMES, COEFFICIENTS, FIGURE, report, wide_table


def texts(row):
    return [cell.text for cell in row.cells]


def test_a_table_is_native_with_merged_spanners_repeated_headings_and_footnotes(saved):
    document = docx.Document(saved(report(COEFFICIENTS), ".docx"))
    (table,) = document.tables
    assert table.cell(0, 2).grid_span == 2
    assert texts(table.rows[1]) == ["Model", "Model", "B", "Std. Error", "Beta", "t", "Sig."]
    assert texts(table.rows[2]) == ["1", "(Constant)", "12.346", "1.500", "", "8.230", "<.001"]
    assert [row.cells[1].text for row in table.rows[3:]] == list(AWKWARD_NAMES)
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows[:3]] == [True, True, False]
    number, letter = table.cell(4, 6).paragraphs[0].runs
    assert (number.text, letter.text, letter.font.superscript) == (".048", "b", True)
    assert "b. Robust." in [paragraph.text for paragraph in document.paragraphs]


def test_a_wide_table_is_cut_into_parts_that_fit_and_loses_no_number(saved):
    document = docx.Document(saved(report(wide_table(16, 5)), ".docx"))
    page = document.sections[0]
    room = page.page_width - page.left_margin - page.right_margin
    assert len(document.tables) > 1
    found = set()
    for table in document.tables:
        assert sum(column.width for column in table.columns) <= room
        assert table.cell(2, 1).text == "Hours spent on task number 0 in a usual week"
        found |= {text for row in table.rows[2:] for text in texts(row)[2:]}
    assert found == {f"{r + 1}.{c:03}" for r in range(5) for c in range(16)}


def test_figures_are_sharp_and_described(saved):
    document = docx.Document(saved(report(FIGURE), ".docx"))
    (shape,) = document.inline_shapes
    (part,) = document.part.package.image_parts
    assert Image.from_blob(part.blob).px_width / shape.width.inches >= 300
    described = shape._inline.docPr.get("descr")
    assert described.startswith("Residuals by age. Plot of Residual by Age.")


def test_apa_numbers_its_tables_and_figures_and_follows_the_users_style(saved):
    path = saved(report(), ".docx", look=Look.APA, decimal_mark=",")
    document = docx.Document(path)
    paragraphs = {paragraph.text.split("\n")[0]: paragraph for paragraph in document.paragraphs}
    assert {"Table\xa01", "Table\xa02", "Note. Dependent Variable: Wellbeing."} <= set(paragraphs)
    assert document.tables[2].cell(0, 1).text.startswith("Figure\xa02")
    assert document.tables[0].cell(2, 2).text == "12,35"
    sentence = paragraphs["<b>x</b> mattered, p\xa0<\xa0,001."]
    assert [run.text for run in sentence.runs if run.italic] == ["p"]
    assert paragraphs["Linear regression: R&D"].style.name == "Heading 1"
    assert "Older people tend to score higher." in paragraphs


def test_it_says_what_made_it_and_holds_no_control_and_no_path(saved, tmp_path):
    with zipfile.ZipFile(saved(report(), ".docx")) as file:
        content = b"".join(map(file.read, file.namelist()))
    assert b"Data: study.xlsx" in content
    for unwanted in ("Try a value", "Show the cases", tmp_path.name):
        assert unwanted.encode() not in content


def test_the_full_output_sets_no_type_outside_its_styles(saved):
    document = docx.Document(saved(report(), ".docx"))
    body = document.element.body
    assert not body.xpath("//w:rFonts | //w:sz | //w:color")
    used = set(body.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val"))
    assert {"TableLabel", "TableText"} < used < {style.style_id for style in document.styles}


def test_a_line_cannot_break_inside_a_statistic(saved):
    words = say("It is clear, *p* < .001.")
    document = docx.Document(saved(report(Text("clear", words)), ".docx"))
    assert "It is clear, p\xa0<\xa0.001." in [paragraph.text for paragraph in document.paragraphs]
