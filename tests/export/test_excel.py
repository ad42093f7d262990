import zipfile

import openpyxl

from regdesk.export.excel import sheet_name
from regdesk.results.blocks import Report, Section, Text
from tests.sample_results import AWKWARD_NAMES, COEFFICIENTS, report


def cells_of(path):
    sheet = openpyxl.load_workbook(path).active
    return sheet, {cell.value: cell for row in sheet.iter_rows() for cell in row}


def test_numbers_are_unrounded_and_shown_as_on_screen(saved):
    sheet, cells = cells_of(saved(report(), ".xlsx"))

    def at(label, heading):
        cell = sheet.cell(cells[label].row, cells[heading].column)
        return cell.value, cell.number_format

    assert at("(Constant)", "B") == (12.3456789012, "#.000")
    assert at("(Constant)", "Sig.") == (1e-9, '[<0.0005]"<.001";#.000')
    assert at("<b>x</b>", "B") == (-7.564e-5, "0.000E+0")
    assert at("=1+1", "Sig.") == (0.048, '[<0.0005]"<.001""ᵇ";#.000"ᵇ"')
    assert at("年齢", "Sig.")[0] == "."
    assert at("(Constant)", "Beta")[0] is None


def test_figures_come_too(saved):
    with zipfile.ZipFile(saved(report(), ".xlsx")) as file:
        assert file.read("xl/drawings/drawing1.xml").count(b"<xdr:pic>") == 2


def test_names_stay_text(saved):
    odd = ("<r>x</r>", "https://example.org", "{=1+1}", "007")
    _, cells = cells_of(saved(report(COEFFICIENTS, *(Text(t, t) for t in odd)), ".xlsx"))
    for name in (*AWKWARD_NAMES, *odd):
        assert (cells[name].data_type, cells[name].hyperlink) == ("s", None)


def test_each_analysis_has_a_sheet_with_a_name_that_excel_allows(saved):
    titles = ["Regression: a/b [1]?", "regression: a/b [1]?", "'", "History", "x" * 40, "x" * 41]
    made = Report(tuple(Section(title, (COEFFICIENTS,)) for title in titles))
    assert openpyxl.load_workbook(saved(made, ".xlsx")).sheetnames == [
        "Regression a b 1",
        "regression a b 1 (2)",
        "Results",
        "History (2)",
        "x" * 31,
        "x" * 27 + " (2)",
    ]
    assert sheet_name("年齢", []) == "年齢"
