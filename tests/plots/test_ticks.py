import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.plots.ticks import ticks_for
from regdesk.results.figure import Axis

NUMBERS, DATES = Axis(""), Axis("", dates=True)


@pytest.mark.parametrize(
    ("axis", "span", "expected"),
    [
        (NUMBERS, (-0.25, 0.25), ["−0.2", "−0.1", "0", "0.1", "0.2"]),
        (NUMBERS, (0, 45_000), ["0", "10,000", "20,000", "30,000", "40,000"]),
        (NUMBERS, (0, 4e-7), ["0", "1e−7", "2e−7", "3e−7", "4e−7"]),
        (Axis("", whole=True), (0.8, 2.2), ["1", "2"]),
        (Axis("", ("a", "b")), (-0.5, 1.5), ["a", "b"]),
        (Axis("", percent=True), (0, 1), ["0%", "20%", "40%", "60%", "80%", "100%"]),
        (Axis("", log=True), (0.4, 6), ["0.5", "1", "2", "5"]),
        (Axis("", log=True), (0.005, 200), ["0.01", "0.1", "1", "10", "100"]),
        (Axis("", log=True), (0.85, 1.25), ["0.9", "1.0", "1.1", "1.2"]),
        (Axis("", hidden=True), (0, 1), []),
        (DATES, (18_200, 19_400), ["2020", "2021", "2022", "2023"]),
        (DATES, (18_250, 18_330), ["Jan 2020", "Feb 2020", "Mar 2020"]),
        (DATES, (18_262, 18_265), ["1 Jan 2020", "2 Jan", "3 Jan", "4 Jan"]),
        (DATES, (18_262.4, 18_262.51), ["1 Jan 10:00", "11:00", "12:00"]),
    ],
)
def test_labels(axis, span, expected):
    assert [text for _, text in ticks_for(axis, span, 5)] == expected


def test_a_decimal_comma():
    assert ticks_for(NUMBERS, (0.1, 1.1), 2, ",") == [(0.5, "0,5"), (1, "1,0")]


def test_an_axis_has_at_least_two_marks():
    assert [text for _, text in ticks_for(NUMBERS, (0.1, 0.95), 3)] == ["0.2", "0.4", "0.6", "0.8"]


@given(st.floats(-1e6, 1e6), st.floats(-6, 9), st.integers(5, 11))
def test_labels_are_distinct_and_say_where_they_are(low, power, most):
    ticks = ticks_for(NUMBERS, (low, low + 10**power), most)
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= most + 1
    for at, text in ticks:
        said = float(text.replace("−", "-").replace(",", ""))
        assert said == pytest.approx(at, abs=10**power / 1000)
