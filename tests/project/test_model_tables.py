import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from regdesk.analyses.logistic import Logistic
from regdesk.models.terms import Term, TermBlock
from tests.project.chapters import AGE, SLEEP, STRESS, STUDY, WELLBEING, Read, model, project_of
from tests.tables import dataset

NAMES = {"y": WELLBEING, "age": AGE, "sleep": SLEEP, "stress": STRESS}
FRAME = pd.DataFrame({name: STUDY[column].values for name, column in NAMES.items()})
COMPLETE = FRAME.dropna()


def written(value, decimals=2):
    return f"{value:.{decimals}f}".replace("-", "−")


def bounded(value, decimals=2):
    return "< .001" if 0 < value < 0.001 else written(value, decimals).replace("0.", ".")


def figures(fit, term):
    low, high = map(written, fit.conf_int().loc[term])
    return [written(fit.params[term]), written(fit.bse[term]), f"[{low}, {high}]"]


def ticking(project, title):
    boxes = Read(project).boxes
    every = (each for box in boxes for each in (box, *box.inner))
    [box] = (each for each in every if title in each.title)
    assert not box.tick.is_on(project)
    return box.tick.set_in(project, True)


def test_a_hierarchy_has_its_steps_and_the_last_steps_coefficients():
    chapter = Read(project_of(model([AGE], [SLEEP, STRESS], classical=True), model([AGE])))
    first, last = (smf.ols(f, COMPLETE).fit() for f in ("y ~ age", "y ~ age + sleep + stress"))
    f, p, _ = last.compare_f_test(first)
    change = [bounded(last.rsquared - first.rsquared), f"{f:.2f} (2, 113)", bounded(p, 3)]
    assert chapter.row(3, "Step 2") == change
    beta = last.params["age"] * COMPLETE.age.std() / COMPLETE.y.std()
    tests = [bounded(beta), bounded(last.pvalues["age"], 3)]
    assert chapter.row(3, "Age") == [*figures(last, "age"), *tests]
    assert chapter.row(3, "Constant")[:3] == figures(last, "Intercept")
    assert f"R² = {bounded(last.rsquared)}." in chapter.note(3)
    assert len(chapter.titles) == 4


def test_beside_a_product_the_coefficients_are_those_of_the_coefficients_table():
    chapter = Read(project_of(model([SLEEP, STRESS, (SLEEP, STRESS)], classical=True)))
    raw = smf.ols("y ~ sleep * stress", COMPLETE).fit()
    assert chapter.row(3, "Stress") == [*figures(raw, "stress"), bounded(raw.pvalues["stress"], 3)]
    assert chapter.row(3, "Constant")[:3] == figures(raw, "Intercept")
    centred = smf.ols("y ~ center(sleep) * stress", COMPLETE).fit()
    assert figures(centred, "stress")[2] in chapter.cells


def test_a_logistic_table_has_its_constant_and_the_tests_of_its_steps():
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(200, 2)), columns=["x", "z"])
    frame.insert(0, "y", (1 + frame.x + frame.z / 2 + random.logistic(size=200) > 0).astype(int))
    blocks = tuple(TermBlock((Term((column,)),)) for column in (1, 2))
    chapter = Read(project_of(Logistic(0, blocks), data=dataset(**frame)))
    first, last = (smf.logit(f, frame).fit(disp=False) for f in ("y ~ x", "y ~ x + z"))
    table = len(chapter.titles)
    assert chapter.row(table, "Constant")[:2] == figures(last, "Intercept")[:2]
    assert chapter.row(table, "Step 2")[0] == f"{2 * (last.llf - first.llf):.2f} (1)"


def test_models_of_one_outcome_share_a_table_only_on_request():
    project = project_of(model([AGE]), model([AGE, SLEEP]), model([AGE, STRESS]))
    assert len(Read(project).titles) == 5
    chapter = Read(ticking(project, "side by side"))
    one, two = (smf.ols(f, FRAME).fit().rsquared for f in ("y ~ age", "y ~ age + sleep"))
    assert len(chapter.titles) == 3
    assert "(see Table 3, Model 2" in chapter.prose
    # The third has lost cases, so no change in R² can be given for it.
    assert chapter.row(3, "ΔR²") == [bounded(two - one)]
    assert chapter.row(3, "N") == ["120", "120", "117"]


def test_the_forms_prediction_is_offered_and_written_once_it_is_ticked():
    project = project_of(model([AGE], new_case=(((AGE, 30.0),),), classical=True))
    assert "Age at 30" not in Read(project).prose
    found = (
        smf.ols("y ~ age", FRAME)
        .fit()
        .get_prediction(pd.DataFrame({"age": [30]}))
        .summary_frame()
        .iloc[0]
    )
    prose = Read(ticking(project, "The prediction for Age = 30")).prose
    assert f"For a case with Age at 30, the expected Wellbeing was {found['mean']:.2f}" in prose
    assert f"[{found.obs_ci_lower:.2f}, {found.obs_ci_upper:.2f}]" in prose


def test_many_kept_predictions_make_a_table():
    ages = (20.0, 30.0, 40.0, 90.0)
    chapter = Read(project_of(model([AGE], kept_cases=tuple(((AGE, age),) for age in ages))))
    expected = smf.ols("y ~ age", FRAME).fit().predict(pd.DataFrame({"age": ages}))
    shown = [chapter.row(4, f"Age = {age:g}")[0] for age in ages]
    assert [float(cell.rstrip("a")) for cell in shown] == [round(each, 2) for each in expected]
    assert "extrapolation" in chapter.note(4)
