"""A short, seeded run of the simulation in tests/benchmarks."""

import numpy as np
import pytest

from tests.benchmarks import calibration


@pytest.mark.parametrize("n", [30, 500])
def test_clean_data_seldom_raise_an_alarm(n):
    rng = np.random.default_rng(n)
    rates = [calibration.false_alarms(d, n, 12, rng)[:2] for d in calibration.CLEAN.values()]
    flagged, problems = np.mean(rates, axis=0)
    assert flagged <= 0.2
    assert problems <= 0.05


@pytest.mark.parametrize("trouble", calibration.PLANTED, ids=lambda trouble: trouble[1])
def test_plain_violations_are_found(trouble):
    rng = np.random.default_rng(1)
    assert calibration.detections(trouble[0], calibration.PLANTED[trouble], 10, rng) >= 0.9


def test_harmless_departures_among_many_cases_are_no_problem():
    assert (
        calibration.false_alarms(calibration.HARMLESS, 100_000, 2, np.random.default_rng(1))[1] == 0
    )
