"""The questions that come before a finding: when they are asked, and where each answer leads."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit

from regdesk.analyses.analysis import converted
from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.compare import Compare
from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.regression import Regression
from regdesk.analyses.running import run_analysis
from regdesk.analyses.scope import Scope
from regdesk.cli import main
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.project.file.reading import open_project
from regdesk.project.file.writing import save_project
from regdesk.project.project import Project
from regdesk.results.blocks import Claims, Notice, Role, Text
from regdesk.stats.structure import is_share_of, within_slopes
from tests.analyses.shown import Shown
from tests.tables import dataset, designed

QUESTION = "open question"


def censored(random):
    x, ends = random.normal(size=200), random.exponential(2, 200)
    times = random.exponential(np.exp(-0.7 * x))
    return {"Months": np.minimum(times, ends), "x": x, "Died": 1 * (times < ends)}


def trials(random):
    x, total = np.linspace(-2, 2, 30), random.integers(10, 60, 30)
    return {"Killed": random.binomial(total, 1 / (1 + np.exp(-1.5 * x))), "x": x, "Total": total}


def exposed(random):
    x = random.normal(size=80)
    size = np.exp(6 - x + random.normal(0, 0.7, 80)).round()
    return {"Claims": random.poisson(0.1 * size * np.exp(0.3 * x)), "x": x, "Drivers": size}


def panel(random):
    of, level = np.repeat(np.arange(40), 6), random.normal(size=40)
    x = level[of] + random.normal(0, 0.5, 240)
    return {"y": 3 * level[of] - x + random.normal(0, 0.5, 240), "x": x, "State": of + 101}


def matched(random):
    of, is_case = np.repeat(np.arange(60), 3), np.tile([1, 0, 0], 60)
    x = random.normal(size=60)[of] + 0.8 * is_case + random.normal(size=180)
    return {"Ill": is_case, "x": x, "Set": of}


def cox_slope(d):
    return sm.PHReg(d.Months, d[["x"]], status=d.Died).fit().params[0]


def binomial_slope(d):
    both = np.column_stack([d.Killed, d.Total - d.Killed])
    return sm.GLM(both, sm.add_constant(d.x), sm.families.Binomial()).fit().params.x


def rate_slope(d):
    return smf.poisson("Claims ~ x", d, exposure=d.Drivers).fit(disp=0).params.x


def within_slope(d):
    return smf.ols("y ~ x + C(State)", d).fit().params.x


def matched_slope(d):
    return ConditionalLogit(d.Ill, d[["x"]], groups=d.Set).fit(method="newton", disp=0).params.x


STUDIES = {
    "status": (censored, Regression, "survival", cox_slope),
    "total": (trials, Regression, "trials", binomial_slope),
    "exposure": (exposed, Regression, "exposure", rate_slope),
    "exposure of counts": (exposed, Counts, "exposure", rate_slope),
    "panel": (panel, Regression, "within", within_slope),
    "matched sets": (matched, Logistic, "within", matched_slope),
}
EVERY_STUDY = pytest.mark.parametrize("name", STUDIES)


def drawn(study, seed=0):
    return study(np.random.default_rng(seed))


def shown(columns, kind=Regression, predictors=(1,), **options):
    return Shown(kind(0, Specification.of(0, *predictors).blocks, **options), dataset(columns))


def opened(name):
    study, kind, *_ = STUDIES[name]
    return shown(drawn(study), kind)


def after_yes(output):
    yes = output[QUESTION].actions[0]
    other = replace(converted(output.analysis, BY_NAME[yes.name]), **yes.changes)
    return Shown(other, yes.repair(output.data) if yes.repair else output.data)


def slope_of(output):
    return next(each for each in output.json["conclusions"] if each["term"] == "x")


def assert_states_no_finding(blocks):
    readings = [b.words for b in blocks if isinstance(b, Text) and b.role is Role.READING]
    assert len(readings) == 2 and all("No finding" in str(words) for words in readings)
    assert [b.key for b in blocks if isinstance(b, Notice)] == [QUESTION]
    claims = [c for block in blocks if isinstance(block, Claims) for c in block.conclusions]
    assert claims and not any(claim.claimed for claim in claims)


@EVERY_STUDY
def test_an_open_question_leads_the_advice_and_holds_back_every_finding(name):
    output = opened(name)
    assert_states_no_finding(output.blocks)
    first = output.json["advice"][0]
    assert (first["kind"], first["variables"]) == (STUDIES[name][2], [output.data[2].name])
    part = output["write-up"]
    assert "No finding" in str(part.paragraphs) and not (part.models or part.figure or part.checks)


@EVERY_STUDY
def test_yes_gives_the_right_model(name):
    study, *_, truth = STUDIES[name]
    output = after_yes(opened(name))
    assert QUESTION not in output and slope_of(output)["claimed"]
    assert slope_of(output)["b"] == pytest.approx(truth(pd.DataFrame(drawn(study))), rel=1e-5)


@EVERY_STUDY
def test_no_is_kept_for_the_data_and_saved(name, tmp_path):
    output, path = opened(name), tmp_path / "study.regdesk"
    save_project(Project().with_data(output[QUESTION].actions[-1].apply(output.data)), path)
    again = Shown(output.analysis, open_project(path).data)
    assert QUESTION not in again and "No finding" not in again.says("headline")


def test_yes_takes_the_status_out_of_the_predictors_and_the_log_off_the_time():
    output = after_yes(shown(drawn(censored), predictors=(1, 2), logged=(0,)))
    assert slope_of(output)["b"] == pytest.approx(cox_slope(pd.DataFrame(drawn(censored))))


@pytest.mark.parametrize(
    ("time", "status", "asks"),
    [
        ("Survival (days)", "Status", True),
        ("OS.time", "OS", True),
        ("Days to first fall", "First fall", True),
        ("Tenure", "Still employed", True),
        ("Months in the study", "Did the patient die during follow-up?", True),
        ("How many years did you work there?", "Did you leave the company?", True),
        ("Months", "Marital status", False),
        ("Reaction time", "Left handed", False),
        ("Income", "Status", False),
    ],
)
def test_names_suggest_a_status(time, status, asks):
    columns = dict(zip((time, "x", status), drawn(censored).values(), strict=True))
    assert (QUESTION in shown(columns)) == asks


def test_a_common_end_shows_the_status_and_which_value_is_the_event():
    random = np.random.default_rng(0)
    weeks = random.exponential(40, 200).round()
    columns = {"Weeks": weeks.clip(0, 52), "x": random.normal(size=200), "z": weeks >= 52}
    assert shown(columns)[QUESTION].actions[0].changes["event"] == "0"


@pytest.mark.parametrize(("whole", "decimals"), [(1, 3), (100, 1)])
def test_a_rounded_share_is_recognised_by_its_total(whole, decimals):
    killed, x, total = drawn(trials).values()
    output = shown({"Share": (whole * killed / total).round(decimals), "x": x, "Jars": total})
    truth = binomial_slope(pd.DataFrame(drawn(trials)))
    assert slope_of(after_yes(output))["b"] == pytest.approx(truth, rel=0.01)


def test_shares_of_something_else_are_not_taken_for_shares_of_a_total():
    random = np.random.default_rng(0)
    for decimals in (1, 2, 3, 8):
        shares = random.uniform(size=40).round(decimals)
        assert not any(is_share_of(shares, random.integers(2, top, 40)) for top in (5, 50, 5000))


def test_an_exposure_among_the_predictors_is_still_asked_about():
    output = after_yes(shown(drawn(exposed), predictors=(1, 2)))
    assert "Drivers" in output["fit"].build().y.title
    assert slope_of(output)["b"] == pytest.approx(rate_slope(pd.DataFrame(drawn(exposed))))


def test_an_exposure_that_the_model_has_as_a_log_is_not_asked_about():
    assert QUESTION not in shown(drawn(exposed), Counts, (1, 2), logged=(2,))


def test_slopes_within_groups_are_those_of_dummies():
    d = pd.DataFrame(drawn(panel))
    found = within_slopes(d.y.values, d[["x"]].values, np.ones(len(d)), d.State.values - 101)
    assert found.within.values[0] == pytest.approx(within_slope(d))
    assert found.pooled.values[0] == pytest.approx(smf.ols("y ~ x", d).fit().params.x)


def test_groups_that_confound_nothing_are_seldom_asked_about():
    def sound(random):
        of = np.repeat(np.arange(30), 5)
        x = random.normal(size=30)[of] + random.normal(size=150)
        return {
            "y": 0.4 * x + random.normal(size=30)[of] + random.normal(size=150),
            "x": x,
            "G": of,
        }

    assert sum(QUESTION in shown(drawn(sound, seed), checks=False) for seed in range(30)) <= 1


def test_one_mistyped_treatment_is_no_slope_within_people():
    random, of = np.random.default_rng(0), np.repeat(np.arange(30), 3)
    x = 1.0 * (of < 15)
    y = 2 * x + random.normal(size=30)[of] + random.normal(0, 0.1, 90)
    x[0] = 0
    data = designed(dataset(y=y, x=x, Person=of), groups=["Person"])
    assert QUESTION not in Shown(Regression(0, Specification.of(0, 1).blocks), data)


@pytest.mark.parametrize("name", ["PersonID", "State"])
def test_an_id_is_not_fitted_as_a_slope_unasked(name):
    y, x, state = drawn(panel).values()
    output = shown({"y": y, "x": x, name: state}, predictors=(1, 2))
    assert_states_no_finding(output.blocks)
    assert slope_of(after_yes(output))["b"] == pytest.approx(
        within_slope(pd.DataFrame(drawn(panel)))
    )
    assert name not in str(output.after(output[QUESTION].actions[1]).json["conclusions"])


def test_for_each_group_asks_once_and_does_not_say_whether_the_groups_differ():
    output = shown({**drawn(censored), "Site": np.arange(200) % 2})
    assert_states_no_finding(run_analysis(output.analysis, output.data, scope=Scope(by=3)))


def test_compare_groups_asks_too_and_keeps_its_groups():
    columns = drawn(censored)
    columns["x"] = 1 * (columns["x"] > 0)
    output = Shown(Compare((0,), (1,)), dataset(columns))
    assert_states_no_finding(output.blocks)
    (effect,) = after_yes(output).json["conclusions"]
    assert abs(effect["b"]) == pytest.approx(cox_slope(pd.DataFrame(columns)))


def test_the_command_line_can_answer_no(tmp_path, capsys):
    pd.DataFrame(drawn(censored)).to_csv(path := tmp_path / "months.csv", index=False)
    command = ["run", str(path), "regression", "--dependent", "Months", "--block", "x"]
    for switches, waits in (([], True), (["--answer-no"], False)):
        main([*command, *switches])
        assert ("No finding" in capsys.readouterr().out) == waits


@pytest.mark.parametrize(("sign", "bound"), [(1, "ceiling"), (-1, "floor")])
def test_a_pile_at_a_bound_is_named_with_the_interaction_that_it_may_make(sign, bound):
    x, w, noise = np.random.default_rng(0).normal(size=(3, 300))
    y = sign * np.minimum(x + w + noise, 1)
    blocks = (TermBlock((Term((1,)), Term((2,)), Term((1, 2)))),)
    output = Shown(Regression(0, blocks), dataset(y=y, x=x, w=w))
    said = output.says("bound")
    assert f"{bound}: {np.mean(y == sign):.0%} of the cases" in said and "x × w" in said
    assert bound in str(output["write-up"].checks)
    assert "bound" not in Shown(Regression(0, blocks), dataset(y=x + w + noise, x=x, w=w))
