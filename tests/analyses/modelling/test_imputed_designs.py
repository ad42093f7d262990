"""Imputation under each design, as the page has it."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.regression import Regression
from regdesk.data.study_design import StudyDesign, WeightKind
from regdesk.models.terms import Term, TermBlock
from tests.analyses.shown import Shown
from tests.tables import dataset

Y, X, ARM, SCHOOL, ITEM, TIME, WEIGHT, COUNT = range(8)
N = 360
BLOCKS = TermBlock((Term((X,)),)), TermBlock((Term((ARM,), "a"),))
LINEAR = Regression(Y, BLOCKS, impute=True, imputations=4)
MIXED = Mixed(Y, BLOCKS, group=SCHOOL, impute=True, imputations=4)
IN_SCHOOLS, ARE_COUNTS = {"groups": (SCHOOL,)}, {"weight_kinds": {COUNT: WeightKind.COUNTS}}
DESIGNS = {
    "groups": (LINEAR, IN_SCHOOLS, "random effects for School.", "clustered by School"),
    "crossed": (LINEAR, {"groups": (SCHOOL, ITEM)}, "for Item and School.", "the largest of these"),
    "mixed": (MIXED, IN_SCHOOLS, "random effects for School.", "random intercept for School"),
    "slopes": (replace(MIXED, slope=X), IN_SCHOOLS, "for School.", "correlated slope of X"),
    "series": (LINEAR, {"time": TIME}, "a trend and the values just before", "one lag"),
    "survey": (replace(LINEAR, frequency=WEIGHT), {}, "the weights (Weight)", "sampling weights"),
    "WLS": (replace(LINEAR, weights=WEIGHT), {}, "the weights (Weight)", "Rubin's rules"),
    "counts": (replace(LINEAR, frequency=COUNT), ARE_COUNTS, "that Count counts", "Rubin's rules"),
}


def study(lacking=None, outcome=np.asarray, **design):
    """`lacking` has the rows without a value, for each column that has some."""
    random, (school, item) = np.random.default_rng(3), np.divmod(np.arange(N), 12)
    x, error = random.normal(size=(2, N))
    level, slope = random.normal(size=(2, 30))[:, school]
    columns = {
        "Y": 1.0 * outcome((1 + slope / 2) * x + level + np.sin(item) / 2 + error),
        "X": x,
        "Arm": np.array(list("abc"), dtype=object)[school % 3],
    }
    for name, rows in (lacking or {}).items():
        columns[name][rows] = None
    data = dataset(
        columns,
        School=school,
        Item=item,
        Time=np.arange(N),
        Weight=random.uniform(10, 90, N),
        Count=random.integers(1, 5, N),
    )
    return replace(data, design=StudyDesign(is_whole=True, **design))


def figures(page, key):
    return [each[key] for each in page.json["conclusions"] if each["term"] != "R Square"]


def written(page):
    return " ".join(page.says(block.key) for block in page.blocks if block.key.startswith("apa "))


@pytest.mark.parametrize("name", DESIGNS)
def test_with_one_value_missing_the_pooled_errors_are_those_of_the_design(name):
    options, design, imputation, errors = DESIGNS[name]
    whole = Shown(replace(options, impute=False), study(**design))
    page = Shown(options, study({"X": [np.abs(whole.data[X].values).argmin()]}, **design))
    assert set(figures(page, "basis")) == {"imputed"}
    assert figures(page, "se") == pytest.approx(figures(whole, "se"), rel=0.06)
    assert figures(page, "b") == pytest.approx(figures(whole, "b"), abs=0.03)
    assert imputation in written(page)
    assert errors in written(page)


@pytest.mark.parametrize("options", [LINEAR, MIXED])
def test_what_a_group_has_on_another_row_is_copied_and_nothing_is_lost(options):
    whole = Shown(replace(options, impute=False), study(**IN_SCHOOLS))
    page = Shown(options, study({"Arm": np.arange(N) % 12 > 3}, **IN_SCHOOLS))
    for key in ("b", "se"):
        assert figures(page, key) == pytest.approx(figures(whole, key))
    assert "(copying within groups)" in written(page)
    assert "Values of Arm were held constant within each School" in written(page)
    assert "random effects" not in written(page)


def test_a_joint_test_of_clustered_errors_stays_hotellings():
    title = "Joint Tests with {}"
    whole = Shown(replace(LINEAR, impute=False), study(**IN_SCHOOLS))
    page = Shown(LINEAR, study({"Arm": [0]}, **IN_SCHOOLS))
    expected = whole.cells(title.format("Clustered Errors"), "Arm")
    found = page.cells(title.format("Multiple Imputation"), "Arm")
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("kind", [Logistic, Ordinal, Multinomial, Counts])
def test_every_family_is_imputed_in_groups(kind):
    cuts = [0] if kind is Logistic else [-1, 1]
    lacking = {"Y": slice(0, N, 17), "X": slice(1, N, 17)}
    graded = partial(study, outcome=lambda y: np.digitize(y, cuts), **IN_SCHOOLS)
    whole = Shown(kind(Y, BLOCKS[:1]), graded())
    page = Shown(kind(Y, BLOCKS[:1], impute=True, imputations=10), graded(lacking))
    assert set(figures(page, "basis")) == {"imputed"}
    assert "clustered errors" in page.says("basis")
    assert figures(page, "se") == pytest.approx(figures(whole, "se"), rel=0.2)


def test_counts_give_what_a_row_for_each_case_gives():
    table = study({"X": slice(0, N, 4)}, **ARE_COUNTS)
    rows = np.repeat(np.arange(N), table[COUNT].values.astype(int))
    columns = tuple(replace(column, cells=column.cells.take(rows)) for column in table.columns)
    cases = replace(table, columns=columns)
    options = replace(LINEAR, classical=True)
    counted, listed = Shown(replace(options, frequency=COUNT), table), Shown(options, cases)
    for key in ("b", "se"):
        assert figures(counted, key) == pytest.approx(figures(listed, key))
    assert counted.json["n"] == len(rows)
    assert f"{N} cases used" in counted.says("cases")
    assert f"tables count {np.count_nonzero(~cases[X].missing)}." in counted.says("cases")


def test_groups_that_imputation_brings_back_are_counted():
    page = Shown(LINEAR, study({"Arm": slice(0, 24)}, **IN_SCHOOLS))
    assert "clustered by School (30 schools)" in written(page)


def test_rows_of_a_series_that_lack_their_time_make_no_season():
    data = study({"X": slice(1, N, 5)}, time=TIME)
    times = dataset(Time=np.where(np.arange(N) % 50, np.arange(N), np.nan))[0]
    page = Shown(LINEAR, data.with_column(replace(times, id=TIME)))
    assert set(figures(page, "basis")) == {"imputed"}
    assert "season" not in written(page)


def test_a_row_with_no_weight_is_left_out():
    data = study({"X": [0, 1, 2]})
    weights = np.append([0, np.nan], data[WEIGHT].values[2:])
    data = data.with_column(replace(data[WEIGHT], cells=dataset(w=weights)[0].cells))
    page = Shown(replace(LINEAR, frequency=WEIGHT), data)
    assert f"{N - 2} of {N} cases" in page.says("cases")
    assert "keep 1 incomplete case" in page.says("basis")


def test_a_single_treated_group_still_supports_no_claim():
    data = study({"X": slice(0, N, 5)}, **IN_SCHOOLS)
    treated = dataset(Arm=["b" if school == 0 else "a" for school in data[SCHOOL].values])[0]
    page = Shown(LINEAR, data.with_column(replace(treated, id=ARM)))
    assert [p is None for p in figures(page, "p")] == [False, False, True]


def test_a_mixed_models_sentences_give_the_pooled_icc():
    whole = study(**IN_SCHOOLS)
    data = study({"X": whole[Y].values > 0.8}, **IN_SCHOOLS)
    page = Shown(MIXED, data)
    complete = page.cells("Model Summary", "School")["Intraclass Correlation"]
    pooled = float(written(page).split("schools was ")[1][:3])
    truth = Shown(MIXED, whole).cells("Model Summary", "School")["Intraclass Correlation"]
    assert abs(pooled - truth) < abs(complete - truth) / 2
    assert "left out" not in written(page)
