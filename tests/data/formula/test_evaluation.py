import math
import statistics
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from regdesk.bundled import resource
from regdesk.data.column import Kind, MissingCodes
from regdesk.data.formula.evaluation import evaluate
from regdesk.data.formula.functions import FUNCTIONS, OTHER_NAMES
from regdesk.data.formula.syntax import FormulaError
from tests.tables import dataset

DATA = dataset(
    X=[4, 0, -2, None],
    Y=[1, 2, None, None],
    Group=["Control", "drug", " Drug  B", None],
    Sex=[1, 2, 9, 1],
    Day=[19_782, 0, None, -1],
    Level=["low", "high", "mid", None],
)
for name, settings in {
    "Sex": {"value_labels": {1.0: "Man", 2.0: "Woman"}, "missing_codes": MissingCodes((9.0,))},
    "Day": {"kind": Kind.DATE},
    "Level": {"kind": Kind.ORDINAL, "order": ("low", "mid", "high")},
}.items():
    DATA = DATA.with_column(replace(DATA.named(name), **settings))


def result(formula, data=DATA):
    cells = evaluate(formula, data).value.cells
    return [cells.at(row) for row in range(len(cells))]


CONSTANTS = {
    "=1 + 2 * 3": 7,
    "(1 + 2) * 3": 9,
    "10 - 4 - 3": 3,
    "12 / 3 / 2": 2,
    "2^3^2": 64,
    "2^-1": 0.5,
    "2 * -3": -6,
    "-(2^2)": -4,
    "(-2)^2": 4,
    "--2": 2,
    "50% * 4": 2,
    "3 × 2 − 1": 5,
    "1e3 + .5": 1000.5,
    "MAX(0,5; 0,25)": 0.5,
    "0.1 + 0.2 = 0.3": 1,
    "0.1 + 0.2 > 0.3": 0,
    "1 + 1 = 2 AND NOT 2 > 3": 1,
    "TRUE OR TRUE AND FALSE": 1,
    "NOT(1 = 1) OR 1 = 1": 1,
    "NOT (1 + 1) = 3": 1,
    '"a""b" & 1 + 1': 'a"b2',
    "“a” = 'A'": 1,
    "LOG(1000)": 3,
    "LOG(8, 2)": 3,
    "log10(0.01)": -2,
    "LN(EXP(2))": 2,
    "POWER(9, 0.5)": 3,
    "MOD(-3, 2)": 1,
    "INT(-2.5)": -3,
    "ROUND(2.5)": 3,
    "ROUND(-2.5)": -3,
    "ROUND(1250, -2)": 1300,
    "ROUND(1e20, 2)": 1e20,
    "ROUND(0.1, 400)": 0.1,
    "ABS(-2) * SIGN(-7)": -2,
    "SIN(PI() / 2) + COS(0) + ASIN(0)": 2,
    "DATE(2024, 14, 1) - DATE(2025, 1, 1)": 31,
    'MID("abcdef", 2, 3) & LEFT("xy") & RIGHT("xyz", 2)': "bcdxyz",
    'VALUE("12") + LEN("abc")': 15,
    "NA()": None,
}
BY_ROW = {
    "X + Y": [5, 2, None, None],
    "Y / X": [0.25, None, None, None],
    "X^0": [1, 1, 1, None],
    "SQRT(X)": [2, 0, None, None],
    "MEAN(X, Y)": [2.5, 1, -2, None],
    "AVERAGE(X:Y)": [2.5, 1, -2, None],
    "MEAN.2(X, Y)": [2.5, 1, None, None],
    "SUM(X, Y)": [5, 2, -2, None],
    "MIN(X, Y, 3)": [1, 0, -2, 3],
    "MEDIAN(X, Y, 10)": [4, 2, 4, 10],
    "COUNT(X, Y, Group)": [3, 3, 2, 0],
    "COUNT(X)": [3, 3, 3, 3],
    "Y - MEAN(Y)": [-0.5, 0.5, None, None],
    "CENTRE(Y)": [-0.5, 0.5, None, None],
    "Sex * 1": [1, 2, None, 1],
    'Sex = "woman"': [0, 1, None, 0],
    "Sex <> 1": [0, 1, None, 0],
    'Group = "DRUG"': [0, 1, 0, None],
    'Group = ""': [0, 0, 0, 1],
    'ONEOF(Group, "Control", "Drug")': [1, 0, 0, None],
    'CONTAINS(Group, "RUG")': [0, 1, 1, None],
    "UPPER(TRIM(Group)) & LOWER(Sex)": ["CONTROLman", "DRUGwoman", None, None],
    'Level >= "mid"': [0, 1, 1, None],
    "X > 0 AND Y > 0": [1, 0, 0, None],
    "OR(X < 0, Y > 1)": [0, 1, 1, None],
    'IF(X > 0, "yes", Y)': ["yes", 2, None, None],
    "IF(X >= 0, 1)": [1, 1, None, None],
    "ISMISSING(Sex)": [0, 0, 1, 0],
    "IFMISSING(Y, 0)": [1, 2, 0, 0],
    "REVERSE(X, 0, 5)": [1, 5, None, None],
    'RECODE(X, 4, 0, 0, 4, -2, "")': [0, 4, None, None],
    'RECODE(Sex, 1, "Male")': ["Male", "Woman", None, "Male"],
    "CUT(X, 0, 4)": ["4 and over", "0 to under 4", "Under 0", None],
    "LAG(Group)": [None, "Control", "drug", " Drug  B"],
    "LAG(X, 9)": [None] * 4,
    "ROW()": [1, 2, 3, 4],
    "YEAR(Day) * 10000 + MONTH(Day) * 100 + DAY(Day)": [20240229, 19700101, None, 19691231],
    "WEEKDAY(Day)": [5, 5, None, 4],
    'Day >= "1970-01-01"': [1, 1, None, 0],
    'Day + 0.5 <= "1970-01-01"': [0, 1, None, 1],
    'Day + 0.5 <= "1970-01-01 09:00"': [0, 0, None, 1],
    '(Day + 1) & "!"': ["2024-03-01!", "1970-01-02!", None, "1970-01-01!"],
}


@pytest.mark.parametrize(("formula", "expected"), CONSTANTS.items())
def test_constants(formula, expected):
    assert result(formula) == pytest.approx([expected] * 4)


@pytest.mark.parametrize(("formula", "expected"), BY_ROW.items())
def test_rows(formula, expected):
    assert result(formula) == expected


def test_summaries_agree_with_other_libraries():
    rng = np.random.default_rng(1)
    a, b, c = rng.integers(0, 9, (3, 40)) + 1e9
    data = dataset(a=a, b=b, c=c)
    assert result("Z(a)", data) == pytest.approx(stats.zscore(a - 1e9, ddof=1), abs=1e-6)
    assert result("RANK(a)", data) == stats.rankdata(a).tolist()
    spreads = [statistics.stdev(row) for row in zip(a, b, c, strict=True)]
    assert result("STDEV(a:c)", data) == pytest.approx(spreads)


def test_equal_groups_are_equal_and_keep_ties_together():
    groups = result("NTILE(a, 3)", dataset(a=np.arange(9)))
    assert groups == ["Group 1 (lowest)"] * 3 + ["Group 2"] * 3 + ["Group 3 (highest)"] * 3
    assert len(set(result("NTILE(a, 2)", dataset(a=[1, 2, 2, 2, 2, 3]))[1:5])) == 1


def test_a_constant_has_no_z_scores_even_when_its_mean_is_inexact():
    assert result("Z(a)", dataset(a=[0.1] * 3)) == [None] * 3


@given(st.integers(-(10**9), 10**9), st.integers(0, 4))
def test_rounding_is_that_of_the_decimal_that_was_typed(digits, places):
    typed = Decimal(digits * 10 + 5).scaleb(-places - 1)
    expected = typed.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert result(f"ROUND({typed:f}, {places})")[0] == float(expected)


@pytest.mark.parametrize(
    ("formula", "note"),
    [
        (
            "LN(X)",
            "Missing in 2 rows (2 and 3): there is no logarithm of 0 or of a negative number.",
        ),
        ("1 / X", "Missing in 1 row (2): nothing can be divided by 0."),
        ("Group * 2", "Missing in 3 rows (1, 2 and 3): Group holds text where a number is needed."),
        ('Group = "Contrl"', "No row of Group holds “Contrl”."),
        ('Sex = "Male"', "No row of Sex holds “Male”."),
        ('Day > "31/12/2020"', "“31/12/2020” is not a date written year first, as in 2024-03-31."),
        ("MEAN(X, Level)", "Level holds text, which has been skipped."),
    ],
)
def test_it_says_why_rows_get_no_value(formula, note):
    assert note in evaluate(formula, DATA).notes


def test_a_branch_that_is_not_taken_is_not_remarked_on():
    assert evaluate("IF(X > 0, LN(X), 0)", DATA).notes == ()


def test_text_cannot_grow_without_bound():
    assert result("a & a", dataset(a=["x" * 20_000])) == [None]


@pytest.mark.parametrize("name", [*FUNCTIONS, *OTHER_NAMES])
@pytest.mark.parametrize("rows", [0, 4])
def test_no_function_fails_on_what_the_cells_hold(name, rows):
    data = dataset(n=[1e308, -1e308, 0, None][:rows], w=["a", 2, None, "3"][:rows])
    worked = 0
    for first in ("n", "w", '""', "1e300"):
        for arguments in ([], [first], [first, "2"], [first, "w"], [first, "2", "3"], [first] * 3):
            try:
                values = result(f"{name}({', '.join(arguments)})", data)
            except FormulaError:
                continue
            assert len(values) == rows
            assert all(math.isfinite(v) for v in values if isinstance(v, float))
            worked += 1
    assert worked


def test_the_manual_lists_every_function():
    page = resource("manual", "formulas.md").read_text(encoding="utf-8")
    usages = [function.usage for function in FUNCTIONS.values()]
    assert [text for text in (*usages, *OTHER_NAMES) if text not in page] == []
