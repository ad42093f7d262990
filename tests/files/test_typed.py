import subprocess
import sys
from datetime import datetime

import pytest

from regdesk.data.column import Kind
from regdesk.data.notation import days_since_epoch
from regdesk.files.typed import pasted_rows, typed_cell


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        (".11019", ".", 0.11019),
        ("-,5", ",", -0.5),
        ("1.234,5", ",", 1234.5),
        ("1,234.5", ".", 1234.5),
        ("1.234", ",", 1234),
        ("1.234", ".", 1.234),
        ("0.435", ",", 0.435),
        ("1\xa0234\u202f567,5", ",", 1234567.5),
        ("1’234.50", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("1,5E-03", ",", 0.0015),
        ("1e-300", ".", 1e-300),
        ("−3", ".", -3),
        ("3.5-", ".", -3.5),
        ("(4)", ".", -4),
        (" $(1,769.44)", ".", -1769.44),
        ("($5)", ".", -5),
        ("-£5", ".", -5),
        ("-12,50 €", ",", -12.5),
        ("R$ 7", ",", 7),
        (" $-   ", ".", 0),
        ("14.8%", ".", 0.148),
        ("(7 %)", ".", -0.07),
        ("１２．５", ".", 12.5),
        ("'12", ".", 12),
        ("1:30", ".", 1.5),
        ("2:15 PM", ".", 14.25),
    ],
)
def test_numbers(text, mark, number):
    assert typed_cell(text, mark) == number


@pytest.mark.parametrize(
    "text",
    [
        "1,5",
        "1,23,4",
        "1.2.3",
        "(4",
        "--4",
        "4th",
        "2B",
        "5-year",
        "18-25",
        "12²",
        "1½",
        "inf",
        "1e999",
        "1_000",
        "1 2",
        "<5",
        "5+",
        "70 kg",
        "=1+1",
        "None",
    ],
)
def test_what_is_not_surely_a_number_stays_as_written(text):
    assert typed_cell(text) == text


@pytest.mark.parametrize("text", ["", " ", "NA", "n/a", ".", "-", "#DIV/0!", "#N/A", "NaN", "NULL"])
def test_marks_for_missing(text):
    assert typed_cell(text) is None


def test_a_category_keeps_its_zeros_and_its_na():
    assert [typed_cell(t, ".", Kind.NOMINAL) for t in ("007", "NA", "7")] == ["007", "NA", 7]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25",
        "2024/3/25",
        "25/03/2024",
        "3/25/24",
        "25.03.2024",
        "25-Mar-24",
        "25MAR2024",
        "March 25, 2024",
        "25th of March 2024",
        "Mon, 25 Mar 2024",
        "25. März 2024",
        "25 de marzo de 2024",
        "2024年3月25日",
        "3/25/2024 12:00 AM",
        "2024-03-25T01:30:00+01:30",
        "2024-03-25 00:00:00 UTC",
    ],
)
def test_dates(text):
    assert typed_cell(text, kind=Kind.DATE) == days_since_epoch(datetime(2024, 3, 25))


def test_a_date_that_could_be_either_needs_the_order():
    assert typed_cell("02/01/1970", kind=Kind.DATE) == "02/01/1970"
    assert typed_cell("02/01/1970", kind=Kind.DATE, day_first=True) == 1
    assert typed_cell("02/01/1970", kind=Kind.DATE, day_first=False) == 31
    assert typed_cell("31/02/2024", kind=Kind.DATE, day_first=True) == "31/02/2024"


def test_pasted_rows_keep_line_breaks_and_lone_quotation_marks():
    assert pasted_rows('a\t"b\nc"\r\n1\t\r\n') == [["a", "b\nc"], ["1", ""]]
    assert pasted_rows('"Big\t1\n\nJo\t2') == [['"Big', "1"], [""], ["Jo", "2"]]


def test_a_small_file_opens_without_the_heavy_libraries():
    code = (
        "import sys, regdesk.files.typed, regdesk.files.writing, regdesk.files.reading as r;"
        "r.read_pasted('a,b\\n1,2');"
        "print({'pandas', 'pyreadstat', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
