from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from regdesk.analyses.analysis import converted
from regdesk.analyses.power import Power
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.analyses.scope import Scope
from regdesk.data.edits import exclude_rows
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.figure import Intervals, Line, Points
from tests.analyses.compare.experiments import claims, compare, data_of, offer, wide
from tests.analyses.shown import Shown
from tests.project.chapters import Read, project_of
from tests.tables import designed

TABLE = wide()
ANCOVA = {"dependent": "Mood", "group": "Therapy Sex", "covariates": "Age"}
BETWEEN, MEANS = "Tests of Between-Subjects Effects", "Estimated Marginal Means"


def test_the_tests_are_of_type_three():
    shown = compare(TABLE, dependent="Mood", group="Therapy Sex Site", covariates="Age")
    fit = smf.ols("Mood ~ Age + C(Therapy, Sum) * C(Sex, Sum) * C(Site, Sum)", TABLE).fit()
    assert shown.says("design").startswith("2 × 2 × 3 factorial ANCOVA")
    for term, wanted in anova_lm(fit, typ=3).drop("Residual").iterrows():
        cells = shown.cells(
            BETWEEN, term.replace("C(", "").replace(", Sum)", "").replace(":", " × ")
        )
        assert cells["Type III Sum of Squares"] == pytest.approx(wanted["sum_sq"])
        assert cells["Sig."] == pytest.approx(wanted["PR(>F)"])
        assert cells["Partial Eta Squared"] == pytest.approx(1 / (1 + fit.ssr / wanted["sum_sq"]))


def test_marginal_means_weight_the_cells_equally_at_the_covariates_mean():
    shown, fit = compare(TABLE, **ANCOVA), smf.ols("Mood ~ Age + Therapy * Sex", TABLE).fit()
    cells = fit.predict(
        pd.DataFrame(
            {"Therapy": ["CBT"] * 2, "Sex": ["Female", "Male"], "Age": [TABLE.Age.mean()] * 2}
        )
    )
    assert shown.cells(MEANS, "Therapy|CBT|")["Mean"] == pytest.approx(cells.mean())
    assert shown.cells(MEANS, "Therapy × Sex|CBT|Male")["Mean"] == pytest.approx(cells[1])


def test_the_sentences_tests_use_each_cells_own_spread():
    cells = TABLE.groupby(["Therapy", "Sex"]).Mood
    parts = cells.var() / cells.size()
    t = cells.mean() @ np.array([1, -1, -1, 1]) / np.sqrt(parts.sum())
    df = parts.sum() ** 2 / (parts**2 / (cells.size() - 1)).sum()
    shown = compare(TABLE, dependent="Mood", group="Therapy Sex")
    assert claims(shown)["Therapy × Sex"]["p"] == pytest.approx(2 * stats.t.sf(abs(t), df))
    men = [own for _, own in TABLE[TABLE.Sex == "Male"].groupby("Therapy").Mood]
    simple = claims(shown)["Therapy: CBT (vs Waiting) [Sex: Male]"]
    assert simple["p"] == pytest.approx(stats.ttest_ind(*men, equal_var=False).pvalue)


@pytest.mark.parametrize(("sign", "high", "low"), [(1, "CBT", "Waiting"), (-1, "Waiting", "CBT")])
def test_the_interaction_leads_and_simple_effects_follow(sign, high, low):
    shown = compare(TABLE.assign(Mood=sign * TABLE.Mood), **ANCOVA)
    gap = abs(claims(shown)["Therapy: CBT (vs Waiting) [Sex: Male]"]["b"])
    assert shown.says("reading") == (
        "The difference in Mood between the CBT group and the Waiting group was larger in the Male "
        f"group than in the Female group (p < .001). In the Male group, Mood was {gap:.2f} higher "
        f"in the {high} group than in the {low} group. There was no clear difference in the Female "
        "group. The means are adjusted for Age."
    )
    said = shown.says("apa").removeprefix("APA write-up ")
    assert said.startswith("The difference in Mood between the CBT group and the Waiting group was")
    assert "There was no significant difference in the Female group, F(1, " in said
    assert f"In the Male group, Mood was higher in the {high} group (adjusted M" in said


def test_without_an_interaction_the_main_effects_pairs_follow():
    table = TABLE.assign(Mood=TABLE.Stress_pre + 8 * (TABLE.Site == "York"))
    shown = compare(table, dependent="Mood", group="Site Sex")
    said = shown.says("reading")
    assert said.startswith("Mood differed by Site")
    assert "The effect of Site on Mood did not clearly depend on Sex" in said
    assert "Mood differed by Site (p < .001): it was higher for York than for" in said
    assert "In Bonferroni comparisons, the mean was higher for York than for" in shown.says("apa")


def test_levels_that_two_factors_share_are_named_with_their_factor():
    table = TABLE.replace({"CBT": "High", "Male": "High", "Waiting": "Low", "Female": "Low"})
    said = compare(table, **ANCOVA).says("reading")
    assert "larger in the High Sex group than in the Low Sex group" in said


def test_the_plot_has_a_line_of_adjusted_means_for_each_group_over_every_case():
    shown = compare(TABLE, **ANCOVA)
    lines = {line.name: line.y for line in shown.layers("means plot", Line)}
    wanted = [shown.cells(MEANS, f"Therapy × Sex|{g}|Male")["Mean"] for g in ("CBT", "Waiting")]
    assert lines["Male"] == pytest.approx(wanted)
    assert len(shown.layers("means plot", Intervals)) == 2
    cases = [points.rows for points in shown.layers("means plot", Points) if points.faint]
    assert sorted(np.concatenate(cases, axis=None)) == list(range(len(TABLE)))


def test_no_test_depends_on_units_or_on_the_order_of_rows_or_factors():
    moved = TABLE.assign(Mood=1e6 + TABLE.Mood / 50, Age=TABLE.Age * 365).sample(
        frac=1, random_state=1
    )
    before, after = compare(TABLE, **ANCOVA), compare(moved, **ANCOVA | {"group": "Sex Therapy"})
    for old, new in (("Therapy", "Therapy"), ("Therapy × Sex", "Sex × Therapy")):
        assert claims(after)[new]["p"] == pytest.approx(claims(before)[old]["p"], rel=1e-5)


def test_counts_stand_for_repeated_rows():
    counts = np.arange(len(TABLE)) % 3
    data = designed(data_of(TABLE.assign(n=counts)), counts="n", is_whole=True)
    weighted = compare(replace(data, weight=data.named("n").id), **ANCOVA)
    repeated = designed(data_of(TABLE.loc[TABLE.index.repeat(counts)]), is_whole=True)
    assert weighted.says("reading") == compare(repeated, **ANCOVA).says("reading")


def test_copies_of_each_person_add_no_precision():
    copied = designed(data_of(TABLE.loc[TABLE.index.repeat(3)]), groups=["Person"])
    once, thrice = (claims(compare(each, **ANCOVA))["Therapy × Sex"] for each in (TABLE, copied))
    assert thrice["basis"] == "clustered"
    assert np.log(thrice["p"]) == pytest.approx(np.log(once["p"]), rel=0.2)


def test_unequal_slopes_are_found_and_lead_to_the_regression_that_has_them():
    assert "slope" not in compare(TABLE, **ANCOVA).messages
    table = TABLE.assign(Mood=TABLE.Mood + 0.6 * TABLE.Age * (TABLE.Therapy == "CBT"))
    shown = compare(table, **ANCOVA)
    assert "The slope of Age differed between the groups" in plain(
        shown["write-up"].checks, Style()
    )
    action = offer(shown, "equal slopes", "Give each group its own slope")
    options = replace(converted(shown.analysis, Regression), **action.changes)
    wanted = smf.ols("Mood ~ Age * Therapy * Sex", table).fit().fvalue
    regression = Shown(options, action.repair(shown.data))
    assert regression.cells("ANOVA", "1|Regression")["F"] == pytest.approx(wanted)


def test_an_empty_cell_is_named_and_its_interaction_left_out():
    table = TABLE[(TABLE.Therapy != "CBT") | (TABLE.Site != "York")]
    shown = compare(table, dependent="Mood", group="Therapy Site")
    assert (
        "The cell for CBT with York is empty, so Therapy × Site cannot be tested" in shown.messages
    )
    wanted = anova_lm(smf.ols("Mood ~ Therapy + Site", table).fit(), typ=2).F["Site"]
    assert shown.cells(BETWEEN, "Site")["F"] == pytest.approx(wanted)


def test_a_slip_is_named_with_the_result_without_it():
    table = TABLE.assign(Mood=TABLE.Mood.where(TABLE.index != 6, 520))
    shown = compare(table, **ANCOVA)
    assert {"kind": "cases", "rows": [7]} in shown.json["advice"]
    assert "Without it a conclusion changes: for Therapy × Sex" in shown.messages


@pytest.mark.parametrize("group", ["Site", "Site Sex"])
def test_a_group_of_one_can_be_merged_or_left_out(group):
    shown = compare(
        TABLE.assign(Site=TABLE.Site.where(TABLE.index != 2, "Leds")), dependent="Mood", group=group
    )
    merge, *_, leave = shown[f"lone {shown.data.named('Site').id} Leds"].actions
    assert merge.label == "Merge with “Leeds”"
    merged, right = (
        compare(each, dependent="Mood", group=group) for each in (merge.apply(shown.data), TABLE)
    )
    assert claims(merged)["Site"]["p"] == pytest.approx(claims(right)["Site"]["p"])
    assert (
        "Only one case" not in Shown(shown.analysis, exclude_rows(shown.data, leave.rows)).messages
    )


def test_an_effect_that_is_significant_only_by_itself_is_not_claimed():
    noise = np.random.default_rng(1).normal(size=len(TABLE))
    shown = compare(TABLE.assign(Mood=noise), dependent="Mood", group="Therapy Sex")
    assert 0.05 / 3 < min(each["p"] for each in claims(shown).values()) < 0.05
    assert not any(each["claimed"] for each in claims(shown).values())
    assert "among three tests that may be chance" in shown.says("reading")


def test_several_such_effects_share_one_sentence():
    noise = np.random.default_rng(234).normal(size=len(TABLE))
    said = compare(TABLE.assign(Mood=noise), dependent="Mood", group="Therapy Sex").says("reading")
    assert said.count("Taken alone") == 1
    assert "Sex (p = .027) or Therapy × Sex (p = .036) would be significant" in said


def test_a_covariate_of_codes_is_pointed_out_and_can_become_a_factor():
    table = TABLE.assign(Clinic=TABLE.Site.map({"Hull": 1, "Leeds": 2, "York": 3}))
    shown = compare(table, dependent="Mood", group="Therapy", covariates="Clinic")
    assert "Clinic holds only 1, 2 and 3, and is used as an amount" in shown.messages
    key = f"finding kind:{shown.data.named('Clinic').id}"
    assert shown.after(offer(shown, key, "Move it to Groups")).says("design").startswith("2 × 3")
    assert key not in Shown(shown.analysis, shown[key].actions[-1].apply(shown.data))


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        (TABLE.assign(Sex="Male"), ANCOVA, "the same Sex, “Male”, so there is only one group"),
        (TABLE.assign(Age=30), ANCOVA, "Age is the same in every case"),
        (TABLE.assign(Age=TABLE.Sex.eq("Male") * 1.0), ANCOVA, "cannot be told apart"),
        (TABLE.assign(Mood=2 * TABLE.Age), ANCOVA, "follows exactly from the covariates"),
        (TABLE.head(3), {**ANCOVA, "group": "Therapy"}, "needs at least 4, and has 3"),
        (TABLE, {**ANCOVA, "covariates": "Mood"}, "Mood can play only one part"),
        (TABLE, {"dependent": "Mood", "group": "Sex Age"}, "Age has"),
    ],
)
def test_a_design_that_cannot_be_tested_says_why(table, options, reason):
    assert reason in compare(table, **options).refusal


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (ANCOVA, {"test": "change", "predictors": 4, "tested": 1}),
        ({"dependent": "Mood", "group": "Site"}, {"test": "anova", "groups": 3}),
        ({"repeated": "Stress_pre Stress_post", "group": "Therapy"}, {"test": "t", "ratio": 1.4}),
        ({"repeated": "Stress_pre Stress_post"}, {"test": "paired"}),
    ],
)
def test_it_offers_what_its_cases_could_detect(options, wanted):
    given = offer(compare(TABLE, **options), "follow-up", "What could 72 cases detect?").options
    assert given == {"n": 72, "alpha": 0.05, **wanted}
    assert not refusal_in(run_analysis(Power(**given), data_of(TABLE)))


def test_it_runs_for_each_group():
    shown = compare(TABLE, **ANCOVA)
    blocks = run_analysis(shown.analysis, shown.data, scope=Scope(by=shown.data.named("Site").id))
    (found,) = (block.conclusions for block in blocks if block.key == "claims")
    own = next(each for each in found if (each.group, each.term) == ("York", "Therapy × Sex"))
    alone = compare(TABLE[TABLE.Site == "York"], **ANCOVA)
    assert own.estimate.p == pytest.approx(claims(alone)["Therapy × Sex"]["p"])


def test_the_chapter_has_every_test_in_prose_or_if_they_are_many_in_a_table():
    shown = compare(TABLE, **ANCOVA)
    prose = Read(project_of(shown.analysis, data=shown.data)).prose
    assert "The covariate Age was significant" in prose
    assert "The main effect of Sex was significant" in prose
    many = compare(TABLE, dependent="Mood", group="Therapy Sex Site").analysis
    assert Read(project_of(many, data=shown.data)).titles[-1] == "Analysis of Variance of Mood"
