from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from regdesk.analyses.descriptives import Descriptives
from regdesk.data.column import Kind, MissingCodes
from regdesk.results.figure import Bars, Points
from tests.analyses.shown import Shown, changed
from tests.tables import dataset

MAIN = "Descriptive Statistics"
EVERYTHING = dict.fromkeys(("shape", "centre", "spread", "percentiles", "apa"), True)


@pytest.fixture
def data():
    return dataset(
        Score=[3, 5, None, 5, 6, 7, 8, 4, 40, 6, 2, 9],
        Class=["b", "a"] * 6,
        Pet=["cat", "dog", "cat", None, "cat", "fish"] * 2,
        Times=[1, 2, 3] * 4,
    )


def test_each_group_and_the_total_match_scipy(data):
    shown = Shown(Descriptives((0,), group=1, **EVERYTHING), data)
    scores = data[0].values
    for group, values in {"a": scores[1::2], "b": scores[::2], "Total": scores}.items():
        present = values[~np.isnan(values)]
        cells = shown.cells(MAIN, f"Score|{group}")
        assert (cells["N"], cells["Missing"]) == (len(present), len(values) - len(present))
        assert cells["Mean"] == pytest.approx(present.mean())
        assert cells["Std. Deviation"] == pytest.approx(present.std(ddof=1))
        assert cells["Skewness"] == pytest.approx(stats.skew(present, bias=False))
        assert cells["Percentiles|75"] == np.percentile(present, 75, method="weibull")
        centre, spread = (shown.cells(title, f"Score|{group}") for title in ("Centre", "Spread"))
        assert centre["Std. Error of Mean"] == pytest.approx(stats.sem(present))
        assert spread["Interquartile Range"] == stats.iqr(present, interpolation="weibull")


def test_another_percentile_can_be_asked_for(data):
    cells = Shown(Descriptives((0,), percentile=12.5), data).cells("Percentiles", "Score")
    assert cells == {"Percentiles|12.5": 2.5}


def test_frequencies_tell_percent_from_valid_percent(data):
    shown = Shown(Descriptives((2,)), data)
    assert shown.cells("Frequencies: Pet", "Valid|dog") == pytest.approx(
        {"Frequency": 2, "Percent": 100 / 6, "Valid Percent": 20, "Cumulative Percent": 80}
    )
    assert shown.cells("Frequencies: Pet", "Missing|")["Frequency"] == 2
    assert "commonest category of Pet is cat (60.0%)" in shown.says("reading 0")
    assert shown.json["n"] == 10


def test_ordered_numbers_get_statistics_and_frequencies(data):
    shown = Shown(Descriptives((3,)), changed(data, "Times", kind=Kind.ORDINAL))
    assert shown.cells(MAIN, "Times")["Mean"] == 2
    assert shown.cells("Frequencies: Times", "Valid|3")["Frequency"] == 4


def test_a_counts_column_gives_what_repeated_rows_give(data):
    rows = np.arange(12).repeat([1, 2, 3] * 4)
    repeated = dataset({c.name: [c.cells.at(row) for row in rows] for c in data.columns})
    analysis = Descriptives((0, 2), group=1, **EVERYTHING)
    weighted = Shown(replace(analysis, frequency=3), data)
    assert weighted.json["tables"] == Shown(analysis, repeated).json["tables"]
    assert weighted.json["n"] == 24


def test_missing_codes_and_excluded_rows_stay_out(data):
    data = changed(data, "Score", missing_codes=MissingCodes((40,)))
    shown = Shown(Descriptives((0,), apa=True), replace(data, excluded={11: ""}))
    assert shown.cells(MAIN, "Score")["Maximum"] == 8
    assert "(SD = 1.90, N = 9). Some cases were left out (1 excluded" in shown.says("apa")


def test_dates_are_described_as_dates():
    data = changed(dataset(Seen=[19723, 19724, 19726]), "Seen", kind=Kind.DATE)
    shown = Shown(Descriptives((0,)), data)
    assert shown.cells(MAIN, "Seen")["Mean"] == "2024-01-02"
    assert "(SD 1.53 days)" in shown.says("reading 0")


def test_a_constant_an_empty_column_and_ids_do_not_stop_the_rest():
    data = dataset(Same=[0.1] * 30, Empty=[None] * 30, ID=[f"P{i}" for i in range(30)])
    shown = Shown(Descriptives((0, 1, 2), shape=True), data)
    same = shown.cells(MAIN, "Same")
    assert (same["Mean"], same["Std. Deviation"], same["Skewness"]) == (0.1, 0, None)
    assert shown.cells(MAIN, "Empty")["Mean"] is None
    assert "Empty has no value to describe" in shown.messages
    assert "ID differs in every case" in shown.messages


def test_an_id_cannot_split_the_cases():
    data = dataset(Score=np.arange(99), ID=[f"P{i}" for i in range(99)])
    assert "ID has 99 different values" in Shown(Descriptives((0,), group=1), data).refusal


def test_the_box_plots_outlier_keeps_its_row(data):
    (points,) = Shown(Descriptives((0,)), data).layers("box 0", Points)
    assert (points.rows.tolist(), points.y.tolist()) == ([8], [40])


def test_groups_share_the_bins_of_their_histograms(data):
    figures = Shown(Descriptives((0,), group=1), data)["histograms 0"].figures
    a, b = (figure.build().layers[0] for figure in figures)
    assert isinstance(a, Bars)
    assert a.x.tolist() == b.x.tolist()
    assert (a.top.sum(), b.top.sum()) == (6, 5)


def test_only_a_real_tail_is_called_one(data):
    assert "long tail of high values" in Shown(Descriptives((0,)), data).says("reading 0")
    said = Shown(Descriptives((0,)), dataset(Rare=[0] * 50 + [1])).says("reading 0")
    assert "tail" not in said
    assert "at least half of the cases have the value 0" in said


def test_lone_plots_share_a_row():
    data = dataset(Age=np.arange(20.0), Sex=["F", "M"] * 10)
    panel = Shown(Descriptives((0, 1)), data)["plots"]
    titles = [figure.title for figure in panel.figures]
    assert (titles, panel.across) == (
        ["Histogram of Age", "Box plot of Age", "Bar chart of Sex"],
        3,
    )
