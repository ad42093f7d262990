from dataclasses import replace

import numpy as np
import pytest

from regdesk.stats.mediation import PathData, indirect_effects


def study(n=60):
    random = np.random.default_rng(5)
    covariate, x = random.normal(size=(n, 1)), random.normal(size=(n, 2))
    mediators = x @ [[0.6, 0.1], [0.0, -0.4]] + covariate + random.normal(size=(n, 2))
    return PathData(covariate, x, mediators, mediators @ [0.5, 0.3] + random.normal(size=n))


def refitted(data, rows):
    """Raw and completely standardized, from separate least-squares fits."""
    before = np.column_stack([np.ones(len(data.y)), data.covariates, data.x])[rows]
    a = np.linalg.lstsq(before, data.mediators[rows])[0][-2:]
    b = np.linalg.lstsq(np.column_stack([before, data.mediators[rows]]), data.y[rows])[0][-2:]
    raw = np.column_stack([a @ b, a * b])
    return raw, raw * data.x[rows].std(axis=0)[:, None] / data.y[rows].std()


def test_every_resample_is_a_refit_of_the_cases_drawn():
    data, random = study(), np.random.default_rng(7)
    found = indirect_effects(data, 20, 7)
    assert found.raw.estimates == pytest.approx(refitted(data, np.arange(60))[0])
    for raw, standard in zip(found.raw.draws, found.completely_standardized.draws, strict=True):
        wanted = refitted(data, random.integers(60, size=60))
        assert np.array([raw, standard]) == pytest.approx(np.array(wanted))


def test_clusters_are_drawn_whole():
    data, random = replace(study(), clusters=np.arange(60) // 5), np.random.default_rng(7)
    found = indirect_effects(data, 200, 7).raw
    rows = (5 * random.integers(12, size=12)[:, None] + np.arange(5)).ravel()
    assert found.draws[0] == pytest.approx(refitted(data, rows)[0])
    assert (found.interval(0.95)[1] > np.quantile(found.draws, 0.975, axis=0)).all()


def test_counts_are_repeated_cases():
    data, counts = study(), np.arange(60) % 3 + 1
    weighted = indirect_effects(replace(data, counts=counts * 1.0), 2000, 1)
    rows = np.repeat(np.arange(60), counts)
    plain = indirect_effects(
        PathData(data.covariates[rows], data.x[rows], data.mediators[rows], data.y[rows]), 2000, 1
    )
    assert weighted.partially_standardized.estimates == pytest.approx(
        plain.partially_standardized.estimates
    )
    assert weighted.raw.errors == pytest.approx(plain.raw.errors, rel=0.08)


def test_resamples_that_lose_a_category_are_counted_and_skipped():
    found = indirect_effects(replace(study(), x=(np.arange(60) < 2)[:, None] * 1.0), 2000, 1)
    assert found.degenerate / 2000 == pytest.approx((58 / 60) ** 60, abs=0.025)
    assert len(found.raw.draws) == 2000 - found.degenerate
    assert np.isfinite(found.completely_standardized.draws).all()
