from dataclasses import replace

import numpy as np
import pytest

from regdesk.data.column import Kind
from regdesk.data.edits import add_computed, exclude_rows
from regdesk.data.findings import LEAVE, findings_for
from tests.tables import dataset

AGES = [23, 45, 31, 62, 18, 54, 37, 29, 41, 58, 26, 49, 33, 65, 21]


def scale(**columns):
    data = dataset(columns)
    return replace(data, columns=tuple(replace(c, kind=Kind.SCALE) for c in data.columns))


def serious(data):
    return [finding for finding in findings_for(data) if finding.serious]


def repaired(data, label):
    (repair,) = (r for f in findings_for(data) for r in f.repairs if r.label.startswith(label))
    return repair.apply(data)


@pytest.mark.parametrize(
    ("word", "number"),
    [
        ("forty", 40),
        ("Twenty-one", 21),
        ("about 12.5", 12.5),
        ("12,5", 12.5),
        ("70kg", 70),
        ("3*", 3),
    ],
)
def test_a_stray_word_can_become_its_number(word, number):
    data = scale(Girth=[1.5, word, 3, 7])
    (finding,) = findings_for(data)
    assert f"Girth holds “{word}” in row 2" in finding.message
    assert repaired(data, "Change")[0].values.tolist() == [1.5, number, 3, 7]


@pytest.mark.parametrize("word", ["absent", "1O", "10-15", "1,234", "2 million", "5k", "12%"])
def test_no_number_is_guessed_where_there_is_doubt(word):
    data = scale(x=[1.5, word, 3, 7])
    assert findings_for(data)[0].repairs[0].label == "Treat as missing"
    fixed = repaired(data, "Treat as missing")
    assert (findings_for(fixed), fixed[0].cells.at(1)) == ([], word)


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [-999] * 3),
        (AGES, [999]),
        (AGES, [99, 99]),
        (AGES, [998, 999, -9]),
        (AGES, [-1, -1]),
        ([1, 2, 3, 4, 5] * 4, [-1]),
        (list(range(40)), [-1] * 5),
        (AGES, [-99.9]),
        ([*AGES, 84, 88, 90, 86], [99] * 4),
        ([1, 2, 3, 4, 5] * 4, [9]),
        ([1, 2, 3, 4, 5] * 4, [8, 8, 9, 9]),
        ([1, 2, 3, 4, 5] * 4, [88, 77, 77]),
        ([0, 1] * 10, [9, 9]),
        ([0, 1] * 10, [-9]),
        ([a * 1000 for a in AGES], [-99]),
        ([a * 1000 for a in AGES], [999] * 3),
        ([(a - 40) * 310 for a in AGES], [-999] * 2),
        ([a / 7 - 6 for a in AGES], [-999]),
        ([a / 14 - 3 for a in AGES], [-9]),
        ([a / 14 - 3 for a in AGES], [9.99]),
        ([a / 7 - 6 for a in AGES], [-32768, -32768]),
        ([a + 1930 for a in AGES], [99]),
        ([a + 100 for a in AGES], [0, 0]),
        ([1, 2, 3, 4, 5] * 4, [66]),
        (AGES, [1000]),
    ],
)
def test_codes_for_a_missing_value(values, codes):
    data = scale(x=values + codes)
    (finding,) = serious(data)
    assert finding.rows.tolist() == list(range(len(values), len(values + codes)))
    fixed = repaired(data, "Treat as missing")
    assert fixed[0].missing.tolist() == [False] * len(values) + [True] * len(codes)
    assert not serious(fixed)


@pytest.mark.parametrize(
    "values",
    [
        [*AGES, 88, 93, 99],
        [-1, 0, 1] * 8,
        [-1, 1] * 8,
        [-3, -2, -1, 0, 1, 2, 3] * 4,
        list(range(1, 10)) * 3,
        [0, 0, 0, 1, 1, 2, 3, 0, 1, 4, 0, 2, 1, 9],
        [199, 499, 999, 999, 999, 1499, 299, 799],
        [4.99, 9.99, 19.99, 29.99] * 3 + [99.99],
        [0, 10, 100, 1000] * 5,
        [0] * 9 + [a + 400 for a in AGES],
        [99] * 9,
        [None] * 9,
        [1e308, -1e308] * 4,
    ],
)
def test_ordinary_values_raise_no_alarm(values):
    assert not serious(scale(x=values))


def test_false_alarms_are_rare_in_ordinary_data():
    draw = np.random.default_rng(1)
    makers = (
        lambda n: draw.normal(70, 12, n).round(),
        lambda n: draw.normal(3, 4, n).round(),
        lambda n: draw.poisson(2.5, n),
        lambda n: draw.exponential(25, n).round(),
        lambda n: draw.normal(0, 1, n).round(2),
        lambda n: draw.integers(1, 8, n),
    )
    tables = [scale(x=make(n), y=make(n)) for make in makers for n in (15, 60, 400) * 20]
    assert sum(bool(serious(data)) for data in tables) <= 0.01 * len(tables)


def test_minus_one_is_a_code_in_a_count_but_not_in_a_change():
    values = [0, 1, 2, 0, 1, 3, 0, 1, -1]
    (finding,) = serious(scale(Children=values, Change=values[::-1]))
    assert "Children holds -1" in finding.message


def test_a_code_among_words():
    data = dataset(g=["a", "b", "-999", "a"])
    assert repaired(data, "Treat as missing")[0].categories.names == ("a", "b")


def test_twins_merge_into_the_usual_spelling():
    data = dataset(g=["New York", "new york", "New  York", "New York", "Rome", "Rome", "Rome."])
    (finding,) = findings_for(data)
    assert finding.rows.tolist() == [1, 2, 6]
    assert repaired(data, "Merge")[0].categories.names == ("New York", "Rome")


@pytest.mark.parametrize(
    ("labels", "values", "rows"),
    [
        (["a", "b", "c", "Total"], [1, 2, 4, 99.5], [3]),
        (["TOTAL:", "a", "b", "c"], [7, 1, 2, 4], [0]),
        (["a", "b", "c", "d", "Mean", "SD"], [1, 2, 4, 5, 3, 1.8], [4, 5]),
        (
            ["a", "a", "a Total", "b", "b", "b Total", "Grand Total"],
            [1, 2, 3, 4, 6, 10, 13],
            [2, 5, 6],
        ),
        (["Total", "Men", "Women"] * 2, [5, 2, 3, 9, 5, 4], [0, 3]),
        (["a", "b", "c", "d", "e", None], [1, 2, 4, 5, 8.5, 20.5], [5]),
        (["a", "b", "c", "Class average"], [1, 2, 4, 2.3], [3]),
    ],
)
def test_totals_are_excluded_and_follow_any_analysis(labels, values, rows):
    data = dataset(Who=labels, y=values)
    assert findings_for(data, [1])[0].rows.tolist() == rows
    fixed = repaired(data, "Exclude")
    assert (list(fixed.excluded), serious(fixed)) == (rows, [])


def test_a_total_among_numbers_is_not_also_a_stray_word():
    (found,) = findings_for(scale(Id=[1, 2, 3, "Total"], y=[1, 2, 4, 7]))
    assert found.key == "total:3"


@pytest.mark.parametrize(
    "labels",
    [
        ["Total", "Partial"] * 3,
        ["Good", "Average"] * 3,
        [*"FFFFF", "M"],
        ["Al", "Bo", "Cy", "Di", "Ed", "Max"],
    ],
)
def test_a_category_may_be_called_total_or_average(labels):
    assert not serious(dataset(Kind=labels, y=[3, 8, 2, 9, 4, 7]))


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Therapy", [1, 2, 3], True),
        ("Arm", [0, 1, 2], True),
        ("Region", [1, 2, 4, 7], True),
        ("Smoker", [0, 1], False),
        ("Children", [1, 2, 3], False),
        ("Falls", [0, 0, 0, 0, 1, 1, 2, 3], False),
        ("x", [1.5, 2, 3], False),
    ],
)
def test_a_few_small_whole_numbers_may_be_groups(name, values, expected):
    data = scale(**{name: values * 5})
    assert [f.serious for f in findings_for(data)] == [name in ("Arm", "Region")] * expected
    if expected:
        assert repaired(data, "Treat as categories")[0].is_category


@pytest.mark.parametrize(
    "data",
    [
        scale(x=[*AGES, "forty"]),
        scale(x=[*AGES, -999]),
        scale(x=[1, 2, 3] * 3),
        dataset(x=["a", "A", "a"]),
        dataset(x=["EU", "NA", "EU"]),
        dataset(x=["a", "b", "Total"], y=[1, 2, 3]),
    ],
)
def test_a_finding_that_is_left_does_not_return(data):
    left = repaired(data, LEAVE)
    assert (findings_for(left), left[0].cells) == ([], data[0].cells)


def test_only_the_columns_and_rows_in_use_are_reported():
    data = scale(x=[*AGES, -999], y=[*AGES, 30])
    assert findings_for(data, [1]) == findings_for(exclude_rows(data, [15])) == []


def test_a_computed_variable_reports_its_source_and_follows_the_repair():
    data = add_computed(scale(Age=[*AGES, -999]), "Twice", "2 * [#0]")
    (finding,) = findings_for(data, [1])
    assert np.isnan(finding.repairs[0].apply(data)[1].values[-1])


def test_amounts_that_became_categories_are_pointed_out():
    data = dataset(x=["1", "2", "3", "5", *["not asked"] * 5])
    assert "“not asked”" in serious(data)[0].message
    assert np.nansum(repaired(data, "Treat as a scale")[0].values) == 11


@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        ([1, 2, 4, 5, 8, 3, 3.83, 2.48], [9, 7, 4, 6, 1, 2, 4.83, 3.06], [6, 7]),
        ([23, 1, 2, 4, 5, 8, 3], [29, 9, 7, 4, 6, 1, 2], [0]),
    ],
)
def test_summaries_without_a_label_are_known_by_their_numbers(x, y, rows):
    (finding,) = serious(scale(x=x, y=y))
    assert finding.rows.tolist() == rows


def test_a_value_labelled_as_no_answer_is_a_code_however_near():
    data = scale(x=[1.0, 2, 3, 4, 5, 6])
    labelled = replace(data[0], value_labels={1.0: "Never", 6.0: "Not applicable"})
    (finding,) = serious(replace(data, columns=(labelled,)))
    assert "x holds 6 (Not applicable) in row 6" in finding.message


def test_the_last_day_of_a_database_is_a_code():
    data = scale(Left=[19_000, 19_400, 19_900, 2_932_896])
    data = replace(data, columns=(replace(data[0], kind=Kind.DATE),))
    assert "9999-12-31" in serious(data)[0].message


@pytest.mark.parametrize(
    ("words", "warned"),
    [(["EU", "NA"] * 6, False), (["F", "M"] * 6 + ["NA"], True), (["Yes", "No", "n/a"] * 4, True)],
)
def test_a_mark_among_categories_is_a_warning_unless_it_is_likely_real(words, warned):
    assert [finding.serious for finding in findings_for(dataset(g=words))] == [warned]


def test_many_short_codes_may_be_amounts():
    data = dataset(Week=[f"{week:02}" for week in range(1, 21)] * 2)
    assert "20 different numbers in Week" in serious(data)[0].message


def test_a_surveys_trial_runs_can_be_excluded():
    data = dataset(Status=["Survey Preview"] * 2 + ["IP Address"] * 13, Age=AGES)
    assert "“Survey Preview” in rows 1 and 2" in findings_for(data, [1])[0].message
    assert list(repaired(data, "Exclude").excluded) == [0, 1]
    assert serious(repaired(data, "Exclude")) == serious(repaired(data, LEAVE)) == []
