import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests

from tests.analyses.compare.experiments import TIMES, claims, compare, offer, wide

TABLE = wide()
TABLE["Mood"] += 8 * (TABLE.Site == "York")
ONE_WAY = {"dependent": "Mood", "group": "Site"}
SITES = dict(list(TABLE.groupby("Site").Mood))


@pytest.mark.parametrize("typed", ["1 1 -2", "1, 1, −2", "1;1;-4/2", "1,0 1,0 -2,0"])
def test_typed_weights_are_tested_unscaled_and_said_as_a_difference_of_means(typed):
    shown = compare(TABLE, **ONE_WAY, contrast=typed)
    wanted = smf.ols("Mood ~ 0 + Site", TABLE).fit().t_test([1, 1, -2])
    cells = shown.cells("Contrast Tests", "Assume equal variances|1")
    assert [cells["Value of Contrast"], cells["t"]] == pytest.approx(
        [wanted.effect[0], wanted.tvalue.item()]
    )
    gap = -wanted.effect[0] / 2
    assert f"higher for York than for Hull and Leeds by {gap:.2f}," in shown.says(
        "contrast reading"
    )


@pytest.mark.parametrize("typed", ["1 -1", "a b c", "0 0 0", "1 1/0 2", "nan 1 -1"])
def test_weights_that_do_not_fit_are_explained_and_the_page_stays(typed):
    shown = compare(TABLE, **ONE_WAY, contrast=typed)
    assert "a weight for each of Hull, Leeds and York, in that order" in shown.messages
    assert "anova" in shown


def test_each_is_set_against_the_chosen_control_allowing_for_their_number():
    shown = compare(TABLE, **ONE_WAY)
    shown = shown.after(offer(shown, "adjust", "Planned contrasts"))
    shown = shown.after(shown["contrast controls"].inputs[-1].changed("Leeds"))
    ps = [
        stats.ttest_ind(SITES[s], SITES["Leeds"], equal_var=False).pvalue for s in ("Hull", "York")
    ]
    found = [claims(shown)[f"Site: {site} against Leeds"] for site in ("Hull", "York")]
    assert [each["p"] for each in found] == pytest.approx(ps)
    assert [each["claimed"] for each in found] == list(multipletests(ps, method="holm")[0])


def test_weights_can_be_added_changed_and_removed_on_the_page():
    shown = compare(TABLE, **ONE_WAY, contrast="0 1 -1")
    shown = shown.after(offer(shown, "contrast controls", "Add your own weights"))
    assert shown["contrast controls"].inputs[-1].label == "York"
    shown = shown.after(shown["contrast controls"].inputs[-1].changed(0.5))
    assert shown.analysis.contrast == "0 1 -1\n2 -1 0.5"
    shown = shown.after(offer(shown, "contrast controls", "Remove contrast 2"))
    assert shown.analysis.contrast == "0 1 -1"


def test_a_trend_over_numbered_groups_keeps_their_spacing():
    table = TABLE.assign(Dose=TABLE.Site.map({"Hull": 0, "Leeds": 10, "York": 40}))
    shown = compare(table, dependent="Mood", group="Dose", planned="trend")
    weights = np.array([0, 10, 40]) - 50 / 3
    wanted = smf.ols("Mood ~ 0 + Site", TABLE).fit().t_test(weights).tvalue.item()
    assert shown.cells("Contrast Tests", "Assume equal variances|1")["t"] == pytest.approx(wanted)
    assert "The linear trend over Dose was significant (rising)" in shown.says("contrast reading")


def test_a_contrast_of_repeated_measurements_is_a_t_test_of_each_cases_score():
    shown = compare(TABLE, repeated=" ".join(TIMES), contrast="2 -1 -1")
    wanted = stats.ttest_1samp(TABLE[TIMES] @ np.array([2, -1, -1]), 0).pvalue
    assert claims(shown)["Time: Contrast 1"]["p"] == pytest.approx(wanted)
