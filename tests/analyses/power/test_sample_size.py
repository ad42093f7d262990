"""Power against statsmodels, an integral and published figures; and the page's own promises."""

from dataclasses import replace

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats import power as oracle
from statsmodels.stats.proportion import proportion_effectsize

from regdesk.analyses.power import TESTS, Power
from regdesk.analyses.power.offer import with_detectable
from regdesk.analyses.power.plan import plan_for
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import CaseCount
from regdesk.results.figure import Line, Points
from tests.analyses.shown import Shown


def shown(**options):
    return Shown(Power(**options), Dataset())


def correlation_power(rho, n):
    """By integrating Hotelling's density of r."""
    t = stats.t.isf(0.025, n - 2)
    critical = t / (t**2 + n - 2) ** 0.5
    scale = (n - 2) * mpmath.gamma(n - 1) / mpmath.gamma(n - 0.5) / mpmath.sqrt(2 * mpmath.pi)

    def density(r):
        shape = (1 - rho**2) ** ((n - 1) / 2) * (1 - r**2) ** ((n - 4) / 2)
        series = mpmath.hyp2f1(0.5, 0.5, n - 0.5, (1 + rho * r) / 2)
        return scale * shape * series / (1 - rho * r) ** (n - 1.5)

    return float(1 - mpmath.quad(density, [-critical, critical]))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (Power("t", effect=0.4, n=60), oracle.TTestIndPower().power(0.4, 30, 0.05)),
        (Power("t", effect=-0.4, n=90, ratio=2), oracle.TTestIndPower().power(0.4, 30, 0.05, 2)),
        (Power("paired", effect=0.3, n=25, alpha=0.01), oracle.TTestPower().power(0.3, 25, 0.01)),
        (Power("anova", 4, effect=0.3, n=48), oracle.FTestAnovaPower().power(0.3, 48, 0.05, 4)),
        (Power("proportions", effect=0.3, n=80), oracle.NormalIndPower().power(0.3, 40, 0.05)),
        (Power("correlation", effect=-0.45, n=20), correlation_power(0.45, 20)),
        (
            Power("change", predictors=6, tested=2, effect=0.1, n=70),
            stats.ncf.sf(stats.f.isf(0.05, 2, 63), 2, 63, 7),
        ),
    ],
)
def test_power_agrees_with_another_calculation(options, expected):
    assert plan_for(options).power == pytest.approx(expected, abs=1e-7)


@given(st.sampled_from(list(TESTS)), st.floats(0.02, 0.9), st.floats(0.5, 0.99))
def test_n_is_the_smallest_in_whole_groups_and_gives_back_its_effect(test, effect, power):
    plan = plan_for(Power(test, effect=effect, power=power))
    step = {"t": 2, "proportions": 2, "anova": 3}.get(test, 1)
    assert plan.power >= power and plan.n % step == 0
    assert plan.n - step < plan.test.fewest or plan.test.power(effect, plan.n - step) < power
    if plan.power < 0.999:
        assert plan_for(Power(test, n=plan.n, power=plan.power)).effect == pytest.approx(effect)


@pytest.mark.parametrize(("ratio", "sizes"), [(2, "48 and 96"), (1.5, "53 and 80")])
def test_unequal_groups_keep_their_ratio(ratio, sizes):
    assert f"({sizes})" in shown(ratio=ratio).says("answer")


def test_the_manuals_example():
    assert shown().says("answer") == (
        "You need 128 cases (64 in each group) to detect a difference of d = 0.50 with 80% power."
    )
    assert "506 cases" in shown(effect=0.25).says("proposal")


def test_a_large_study_is_never_called_certain():
    assert shown(effect=2, n=5000).says("answer").endswith("is > 99.9%.")


def test_two_percentages_give_their_effect_size():
    page = shown(test="proportions", baseline=30)
    page = page.after(page["controls"].inputs[1].changed(20))
    assert page.analysis.effect == pytest.approx(proportion_effectsize(0.2, 0.3))
    assert "between 30% and 20%" in page.says("proposal")


@pytest.mark.parametrize("test", TESTS)
def test_each_figure_can_be_sought_in_turn_and_lies_on_the_curve(test):
    page = shown(test=test)
    n = page.cells("Power Analysis", plan_for(page.analysis).scale.symbol)["N"]
    for sought in ("The power", "The smallest effect", "How many I need"):
        page = page.after(page["controls"].inputs[0].changed(sought))
        assert page["controls"].inputs[0].value == sought
        assert plan_for(page.analysis).n == pytest.approx(n, abs=3)
        (line,), (point,) = page.layers("curve", Line), page.layers("curve", Points)
        assert line.y[line.x < point.x[0]].max() < point.y[0] < line.y[-1]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"effect": 0}, "effect of 0"),
        ({"effect": 1e-5}, "more than 100,000,000"),
        ({"test": "correlation", "effect": 1.2}, "not possible"),
        ({"test": "regression", "effect": -0.1}, "not possible"),
        ({"test": "regression", "n": 4}, "at least 5 cases"),
        ({"test": "proportions", "n": 4}, "No effect is large enough"),
        ({"power": 0.04}, "above the significance level"),
    ],
)
def test_a_plan_that_cannot_be_has_a_reason_and_a_way_back(options, why):
    page = shown(**options)
    assert why in page.refusal
    assert not page.after(page.blocks[0].actions[0]).refusal


def test_all_three_figures_cannot_be_given():
    assert "not all" in shown(effect=0.5, n=20, power=0.8).refusal


def test_a_finished_analysis_passes_on_its_cases_and_no_effect():
    count = with_detectable(CaseCount("cases", "", n=90), "regression", 99, predictors=4)
    options = Power(**count.follow_up.options)
    assert options == Power("regression", predictors=4, alpha=0.01, n=90)
    assert "A sensitivity power analysis" in Shown(options, Dataset()).says("proposal")


def test_an_effect_set_for_one_test_is_not_read_on_another_s_scale():
    page = shown()
    page = page.after(page["controls"].inputs[1].changed(0.8))
    assert plan_for(replace(page.analysis, test="correlation")).effect == 0.3
    assert plan_for(replace(page.analysis, ratio=2)).effect == 0.8


@pytest.mark.parametrize(("smaller", "larger"), [(112, 128), (7, 992), (49_999, 50_000)])
def test_a_rounded_ratio_keeps_the_sizes_of_the_groups(smaller, larger):
    count = CaseCount("cases", "", n=smaller + larger)
    offer = with_detectable(count, "t", 95, ratio=larger / smaller).follow_up
    assert f"({smaller:,} and {larger:,})" in shown(**offer.options).says("answer")
