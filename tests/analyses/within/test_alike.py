"""What the library gives to a total, to fixed effects and to matched sets alike."""

import re
import warnings
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.analyses.scope import Scope
from regdesk.data.study_design import WeightKind
from regdesk.models.heterogeneity import interacted
from regdesk.models.model import fit
from regdesk.project.file import open_project, save_project
from regdesk.project.project import Item, Project
from regdesk.render.style import Style
from regdesk.render.text import block_text
from regdesk.results.blocks import CaseValues, figures_in
from regdesk.results.figure import GroupPoints, Points
from tests.analyses.shown import Shown
from tests.analyses.within.studies import STUDIES, batches, figures, panel, shown

every_study = pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.__name__)


def has_nan(result):
    texts = (block_text(block, Style()) or "" for block in result.blocks)
    return any(re.search(r"\b(nan|inf)\b", text) for text in texts)


def kinds_of_advice(result):
    return [advice["kind"] for advice in result.json["advice"] if advice["kind"] != "clusters"]


@every_study
def test_a_sound_model_finds_its_slopes_and_has_no_advice(study):
    result = shown(study, study(), ["x", "z"], ["kind"])
    for name, true in {"x": 0.8, "z": -0.5, "kind": 0}.items():
        for term in (term for term in figures(result, "b") if term.startswith(name)):
            assert abs(figures(result, "b")[term] - true) < 3.3 * figures(result, "se")[term]
    assert kinds_of_advice(result) == []


@every_study
@pytest.mark.parametrize("terms", [["x"], ["kind"], ["x", "z", "kind", "x*kind", "z*z", "x*z"]])
def test_every_plot_and_column_builds_and_the_residuals_lead_to_every_case(study, terms):
    columns, more = study(), {"adjusted_means": True, "coefficient_plot": True, "crude": True}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result = shown(study, columns, terms, predict=True, without=(3,), **more)
        assert all(figure.build().layers for figure in figures_in(result.blocks))
        [saved] = (block.make() for block in result.blocks if isinstance(block, CaseValues))
    assert all(np.isfinite(column.values).all() for column in saved)
    rows = [rows for dots in result.layers("plot residuals", GroupPoints) for rows in dots.members]
    rows += [dots.rows for dots in result.layers("plot residuals", Points) if dots.rows is not None]
    assert set(np.concatenate(rows)) == set(range(len(columns["y"])))
    assert not has_nan(result)


@every_study
def test_a_bend_is_found_and_its_fix_leaves_the_model_sound(study):
    result = shown(study, study(lambda x, z: 0.6 * x**2 - 0.6 + 0.3 * z), ["x", "z"])
    assert {"kind": "power", "variables": ["x"]} in result.json["advice"]
    assert kinds_of_advice(result.after(result["shape"].actions[0])) == []


@every_study
def test_a_spline_follows_a_hill(study):
    result = shown(study, study(lambda x, z: 0.6 - 0.6 * x**2), ["x"])
    [block] = result.analysis.blocks
    curved = replace(result.analysis, blocks=(block.curving(result.data.named("x").id, 3),))
    result = Shown(curved, result.data)
    assert result.cells("Spline Tests", "x|Nonlinear")["Sig."] < 0.001
    assert "rises from" in result.says("headline") and "then falls to" in result.says("headline")
    assert all(figure.build().layers for figure in figures_in(result.blocks))


@every_study
def test_a_frequency_is_so_many_copies(study):
    columns = study()
    counts = np.arange(len(columns["y"])) % 2 + 1
    copies = {name: np.repeat(values, counts).tolist() for name, values in columns.items()}
    weighted = shown(study, columns | {"f": counts}, ["x", "kind"], frequency="f", classical=True)
    design = weighted.data.design.weighting(weighted.data.named("f").id, WeightKind.COUNTS)
    weighted = Shown(weighted.analysis, replace(weighted.data, design=design))
    copied = shown(study, copies, ["x", "kind"], classical=True)
    for name in ("b", "se"):
        assert figures(weighted, name) == pytest.approx(figures(copied, name), 1e-6)


@every_study
def test_the_order_of_the_rows_changes_nothing(study):
    columns = study()
    order = np.random.default_rng(0).permutation(len(columns["y"]))
    shuffled = {name: np.take(values, order).tolist() for name, values in columns.items()}
    before, after = (shown(study, each, ["x", "z"]) for each in (columns, shuffled))
    assert figures(after, "p") == pytest.approx(figures(before, "p"), 1e-6)


@pytest.mark.parametrize("study", [batches, panel])
def test_imputing_a_predictor_brings_its_cases_back(study):
    columns = study()
    whole = figures(shown(study, columns, ["x", "z"]), "b")
    columns["z"] = np.where(np.arange(len(columns["z"])) % 5 == 0, np.nan, columns["z"])
    result = shown(study, columns, ["x", "z"], impute=True, imputations=8, predict=True)
    assert set(figures(result, "basis").values()) == {"imputed"}
    assert abs(figures(result, "b")["x"] - whole["x"]) < 1.5 * figures(result, "se")["x"]
    assert all(figure.build().layers for figure in figures_in(result.blocks))


@every_study
@pytest.mark.parametrize("seed", range(25))
def test_a_few_awkward_rows_give_results_or_a_reason(study, seed):
    random, columns = np.random.default_rng(seed), study(seed=seed)
    rows = np.sort(random.choice(24, random.integers(2, 20), replace=False))
    columns = {name: np.take(values, rows).tolist() for name, values in columns.items()}
    columns["z"] = np.sign(columns["z"])
    terms = [["x"], ["z"], ["x", "z"], ["x", "kind"], ["x", "z", "x*z"]][seed % 5]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result = shown(study, columns, terms, predict=True, crude=True)
        assert all(figure.build().layers for figure in figures_in(result.blocks))
    assert refusal_in(result.blocks) or result.says("headline")
    assert not has_nan(result)


@every_study
def test_each_half_has_the_slopes_that_it_has_alone(study):
    """The halves share their groups, whose levels may differ from one half to the other."""
    first, second = study(), study(lambda x, z: -0.8 * x, seed=2)
    both = {name: [*first[name], *second[name]] for name in first}
    result = shown(study, both | {"half": np.repeat(["a", "b"], len(first["y"])).tolist()}, ["x"])
    half, asked = result.data.named("half").id, result.analysis
    blocks = run_analysis(asked, result.data, scope=Scope(by=half))
    assert not refusal_in(blocks) and all(figure.build() for figure in figures_in(blocks))
    family = import_module(f"{asked.__module__}.report").family_of(asked)
    together = fit(*interacted(family, asked.specification(), half), result.data).fitted
    alone = [figures(shown(study, each, ["x"]), "b")["x"] for each in (first, second)]
    assert together.coefficients[-1] == pytest.approx(alone[1] - alone[0])


@every_study
def test_a_saved_project_opens_with_the_same_results(study, tmp_path):
    result, path = shown(study, study(), ["x"]), tmp_path / "study.regdesk"
    save_project(Project(result.data, (Item(1, result.analysis),)), path)
    opened = open_project(path)
    assert figures(Shown(opened.items[0].analysis, opened.data), "p") == figures(result, "p")
