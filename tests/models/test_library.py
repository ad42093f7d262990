"""The model library, called with no picker's options and no page."""

import re
from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.analyses.modelling.words.headline import headline
from regdesk.claims import RemedyKind
from regdesk.data.column import MissingCodes
from regdesk.models.diagnosis import diagnose
from regdesk.models.families.counts import CountModel, LogLinear
from regdesk.models.families.linear import LeastSquares
from regdesk.models.families.mixed import RandomEffects
from regdesk.models.inference import EffectKind
from regdesk.models.model import fit
from regdesk.models.problems import Change
from regdesk.models.terms import Specification, Term, VcovRequest
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.stages import Run
from regdesk.work import unwatched
from tests.tables import dataset

Y, X, Z, GROUP = range(4)


def columns(seed=0, n=300):
    random = np.random.default_rng(seed)
    x, z, noise = random.normal(size=(3, n))
    group = np.arange(n) % 20
    y = 1 + x + random.normal(0, 0.5, 20)[group] + noise / 2
    return {"y": y, "x": x, "z": z, "group": [f"G{g}" for g in group]}


def test_a_model_is_fitted_from_a_specification_and_data_alone():
    table = {name: values for name, values in columns().items() if name != "group"}
    model = fit(LeastSquares(), Specification.of(Y, X, Z), dataset(table), VcovRequest(robust=True))
    theirs = smf.ols("y ~ x + z", pd.DataFrame(table)).fit(cov_type="HC3")
    ours = model.at(90).conclusions.by_parameter["x"]
    assert (ours.value, ours.se) == pytest.approx((theirs.params["x"], theirs.bse["x"]))
    assert ours.high - ours.value == pytest.approx(1.65 * ours.se, rel=0.01)


@pytest.mark.parametrize("within", [(), (GROUP,)])
@pytest.mark.parametrize("gaps_in", ["x", "z"])
def test_a_tried_change_shares_the_columns_of_the_same_cases(within, gaps_in):
    table = columns()
    table[gaps_in][::9] = np.nan
    spec = replace(Specification.of(Y, X), within=within, needed=within)
    model = fit(LeastSquares(), spec, dataset(table))
    tried = model.tried(Change(added=(Term((Z,)),)), unwatched)
    theirs = smf.ols("y ~ x + z" + " + group" * len(within), pd.DataFrame(table)).fit()
    assert tried.fitted.coefficients[1:] == pytest.approx(theirs.params[["x", "z"]].to_numpy())
    is_shared = tried.frame.design.columns[0] is model.frame.design.columns[0]
    assert is_shared == (gaps_in == "x")


def test_without_some_rows_is_a_refit_of_the_rest():
    table = columns()
    shift = fit(LeastSquares(), Specification.of(Y, X, Z), dataset(table)).without(
        [3, 8], unwatched
    )
    theirs = smf.ols("y ~ x + z", pd.DataFrame(table).drop([3, 8])).fit()
    assert shift.after.fitted.coefficients == pytest.approx(theirs.params.values)


@pytest.mark.parametrize("family", [LeastSquares(), RandomEffects(GROUP, None)], ids=repr)
def test_every_family_of_amounts_tries_the_log_of_a_lognormal_outcome(family):
    table = columns()
    data = dataset(table | {"y": np.exp(table["y"])})
    spec = Specification.of(Y, X)
    kinds = [remedy.kind for remedy in diagnose(fit(family, spec, data)).remedies]
    assert RemedyKind.LOG in kinds
    assert RemedyKind.POWER not in kinds


class HazardModel(CountModel):
    @property
    def effect(self):
        return EffectKind("hazard ratio", ratio_symbol="HR")


@dataclass(frozen=True)
class Hazards(LogLinear):
    def fit(self, frame, checkpoint):
        fitted = super().fit(frame, checkpoint)
        return HazardModel(**{f.name: getattr(fitted, f.name) for f in fields(fitted)})


def test_a_family_brings_its_own_kind_of_effect():
    table = columns()
    data = dataset(table | {"y": np.random.default_rng(1).poisson(np.exp(table["x"] / 2))})
    said = plain(headline(fit(Hazards(), Specification.of(Y, X), data).conclusions), Style())
    assert "times as high for each unit more of x" in said


def test_a_stage_keeps_each_result_of_a_run_and_drops_those_of_the_run_before():
    made, cache = [], {}

    def stage(number):
        made.append(number)

    for numbers in ((1, 2, 1), (2, 1), (3,), (1,)):
        run = Run(cache=cache)
        for number in numbers:
            run.cached(stage, number)
    assert made == [1, 2, 3, 1]


@pytest.mark.parametrize("family", [LeastSquares(), LogLinear()], ids=repr)
def test_a_category_that_another_predictor_repeats_is_compared_as_its_label_says(family):
    random = np.random.default_rng(2)
    doses = random.choice(["None", "One", "Two"], 400, p=[0.5, 0.25, 0.25])
    y = random.poisson(np.select([doses == "None", doses == "One"], [9, 6], 3))
    vaccinated = np.where(doses == "None", "No", "Yes")
    data = dataset(y=y, Vaccinated=vaccinated.tolist(), Doses=doses.tolist())
    fitted = fit(family, Specification.of(0, 1, 2), data).reported
    [[index]] = [own for term, own in fitted.indices.items() if term.name == "Doses"]
    label = re.fullmatch(r"Doses: (\w+) \(vs (\w+)\)", fitted.parameters[index].label)
    level, reference = label.groups()
    assert {level, reference} == {"One", "Two"}
    link = np.log if fitted.effect.is_ratio else float
    wanted = link(y[doses == level].mean()) - link(y[doses == reference].mean())
    assert fitted.coefficients[index] == pytest.approx(wanted)


def test_a_confounder_is_found_though_it_has_a_code_for_no_answer():
    random = np.random.default_rng(0)
    z = np.arange(200) % 2
    x = 3 * z + random.normal(size=200)
    y = 6 * z - x + random.normal(size=200)
    data = dataset(y=y, x=x, z=np.where(np.arange(200) % 50 == 3, -99, z))
    data = data.with_column(replace(data[Z], missing_codes=MissingCodes((-99.0,))))
    remedy = diagnose(fit(LeastSquares(), Specification.of(Y, X), data)).remedies[0]
    assert (remedy.kind, remedy.variables) == (RemedyKind.ADD, ("z",))
