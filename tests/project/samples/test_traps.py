"""Each trap's data show what its notes and the manual say."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from regdesk.bundled import resource


def fit(name, formula, rows=slice(None)):
    table = pd.read_csv(resource("samples", f"trap-{name}.csv"))
    return ols(formula, table.rename(columns=lambda text: text.replace(" ", "_"))[rows]).fit()


def test_the_line_misses_the_curve():
    assert fit("curve", "Performance ~ Arousal").rsquared < 0.01
    assert fit("curve", "Performance ~ Arousal + I(Arousal**2)").rsquared > 0.8


def test_the_log_evens_the_funnel():
    def widening(model):
        is_high = model.fittedvalues > np.median(model.fittedvalues)
        return model.resid[is_high].std() / model.resid[~is_high].std()

    assert widening(fit("funnel", "Salary ~ Experience")) > 1.6
    assert widening(fit("funnel", "np.log(Salary) ~ Experience")) == pytest.approx(1, abs=0.2)


def test_the_outliers_hide_each_other():
    model = fit("masked", "Score ~ Study_hours")
    assert model.f_pvalue > 0.5
    assert model.get_influence().cooks_distance[0].max() < 1
    assert fit("masked", "Score ~ Study_hours", slice(59)).f_pvalue > 0.05
    assert fit("masked", "Score ~ Study_hours", slice(56)).rsquared > 0.7
    assert fit("masked", "Score ~ Study_hours + I(Study_hours**2)", slice(56)).pvalues.iloc[2] > 0.1


def test_the_slope_reverses():
    assert fit("reversed-slope", "Mark ~ Study_hours").tvalues["Study_hours"] < -4
    assert fit("reversed-slope", "Mark ~ Study_hours + Course").tvalues["Study_hours"] > 4


def test_noise_fits_and_does_not_predict():
    habits = "Coffee + Shoe_size + Siblings + Commute + Pets + Height + Films + Plants"
    model = fit("overfitting", f"Mark ~ {habits}")
    assert round(model.rsquared, 2) == 0.54
    assert model.get_influence().ess_press > model.centered_tss
