import math
from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale

from regdesk.data.column import MissingCodes
from regdesk.ui.data.entering import as_shown, as_typed, pasted_columns, read_entry
from regdesk.ui.data.typed_lists import missing_codes_text, read_amounts, read_missing_codes
from tests.tables import dataset

COLUMN = dataset(X=[1.0, "18-24"])[0]


@pytest.fixture
def in_germany():
    before = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(before)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("", MissingCodes()),
        ("-99, -98", MissingCodes((-99, -98))),
        ("99,999", MissingCodes((99, 999))),
        ("98 99", MissingCodes((98, 99))),
        ("97-99; LO thru -1", MissingCodes(ranges=((97, 99), (-math.inf, -1)))),
        ("9, prefer not to say", MissingCodes((9,), words=("prefer not to say",))),
        ("No, never;", MissingCodes(words=("No, never",))),
        ("18-24", MissingCodes(words=("18-24",))),
    ],
)
def test_missing_codes_are_read_as_people_type_them(text, codes):
    assert read_missing_codes(text, COLUMN) == codes
    written = missing_codes_text(replace(COLUMN, missing_codes=codes))
    assert read_missing_codes(written, COLUMN) == codes


@pytest.mark.parametrize(
    ("number", "text"), [(2.0, "2"), (2.5, "2.5"), (1e-9, "1e-09"), (1e20, "1e+20")]
)
def test_decimals_chosen_from_the_first_rows_hide_nothing(number, text):
    assert as_shown(number, COLUMN) == text


def test_a_decimal_comma_is_shown_and_read(in_germany):
    assert (as_shown(2.5, COLUMN), as_typed(1.234, COLUMN)) == ("2,5", "1,234")
    assert read_entry("1,234", COLUMN) == 1.234
    assert read_amounts("1,5; 2") == read_amounts("1,5, 2") == read_amounts("1,5 2") == [1.5, 2]


def test_a_long_ragged_paste_keeps_its_rows():
    lines = [str(n) for n in range(30_000)]
    first, second = pasted_columns("\r\n".join(lines) + "\tlast\r\n")
    assert (first, second) == (lines, [""] * 29_999 + ["last"])
