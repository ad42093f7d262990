import numpy as np
import pytest

from regdesk.analyses.running import run_analysis
from regdesk.data.edits import exclude_rows
from regdesk.models.terms import Method
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.results.blocks import Report, Section, figures_in
from regdesk.work import Refusal
from tests.analyses.regression.models import ALL, ERROR, B, data_of, frame, regression, run

FRAME = frame()


@pytest.mark.parametrize(
    ("table", "block", "options", "message"),
    [
        (FRAME[:4], ["a", "b", "w"], {}, "only 4 cases can be used.*at least 5"),
        (FRAME.assign(a=np.nan), ["a"], {}, "No case can be used .90 lack a"),
        (FRAME.assign(w=0), ["a"], {"weights": "w"}, "zero or negative weight in w"),
        (FRAME.assign(f=0.01), ["a"], {"frequency": "f"}, "add up to only 0.9"),
        (FRAME.assign(y=0.1), ["a"], {}, "y is 0.1 in every case"),
        (FRAME.assign(y=FRAME.g), ["a"], {}, "y holds text"),
        (FRAME.assign(a=0.1, g="x"), ["a", "g"], {}, "a and g have no variation"),
        (FRAME.assign(g=[f"P{i}" for i in range(90)]), ["a", "g"], {}, "g has 90 .* like an ID"),
        (FRAME.assign(a=FRAME.a * 1e60), ["b", "a", "a*a"], {}, "a² has values too large"),
        (FRAME.assign(a=FRAME.a * 1e200), ["b", "a*a"], {}, "a² has values too large"),
        (FRAME, ["a", "y"], {}, "both the outcome and a predictor"),
        (FRAME, ["g", "g*g"], {}, "no powers"),
        (FRAME, ["f", Method.STEPWISE], {}, "No predictor was entered"),
        (FRAME, ["f", Method.BACKWARD], {"removal": 0.01}, "Every predictor was removed"),
        (FRAME, ["a", Method.STEPWISE], {"entry": 0.2}, "must be below"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused_with_its_cause(table, block, options, message):
    with pytest.raises(Refusal, match=message):
        run(table, "y", block, **options)


def test_categories_as_the_outcome_are_offered_their_own_kind_of_model():
    data = data_of(FRAME)
    offered = (run_analysis(regression(data, y, ["a"]), data)[0].actions[0].name for y in "hg")
    assert list(offered) == ["logistic", "multinomial"]


def test_a_total_is_left_out_and_its_parts_are_named():
    output = run(FRAME.assign(t=(FRAME.a + FRAME.b).round(2)), "y", ["a", "w", "b"], ["t", "g"])
    assert "t was left out" in output.said("redundant 0")
    assert "from a and b," in output.said("redundant 0")
    wanted = run(FRAME, "y", ["a", "w", "b"], ["g"]).column("Coefficients", B)
    assert output.column("Coefficients", B) == pytest.approx(wanted)


def test_a_near_copy_is_kept_with_a_warning_that_names_both():
    output = run(FRAME.assign(t=FRAME.a + FRAME.b / 1000), "y", ["a", "w", "t"])
    assert output.said("tolerance").startswith("a and t nearly repeat")
    assert len(output.table("Coefficients")) == 4


def test_variation_and_references_are_judged_among_the_cases_used():
    table = FRAME.assign(b=(FRAME.g == "low") * 1.0)
    data = exclude_rows(data_of(table), np.flatnonzero(table.g == "low").tolist(), "")
    output = run(data, "y", ["a", "b", "g=low"])
    assert output.said("constant").startswith("b has no variation")
    assert "compared with mid instead" in output.said("reference 3")
    assert [*output.table("Coefficients")] == ["1|(Constant)", "1|a", "1|g: top (vs mid)"]


def test_a_perfect_fit_has_its_equation_and_no_tests():
    output = run(FRAME.assign(y=1.8 * FRAME.a + 32), "y", ["a", "b"], bootstrap=True, **ALL)
    assert output.column("Coefficients", B) == pytest.approx([32, 1.8, 0], rel=1e-15, abs=0)
    assert output.column("Coefficients", ERROR) == [0, 0, 0]
    assert output.column("Coefficients", "Sig.") == [None] * 3
    assert output.column("ANOVA", "F") == [None]
    assert "perfect" in output


def test_a_case_alone_in_its_category_does_not_rule_out_robust_errors():
    table = FRAME.assign(g=["odd", *FRAME.g[1:]])
    with_it, without = (run(t, "y", ["a", "g"], robust=True) for t in (table, table[1:]))
    errors = with_it.table("Coefficients")
    assert errors["1|a"][ERROR] == pytest.approx(without.table("Coefficients")["1|a"][ERROR])
    assert errors["1|g: odd (vs mid)"][ERROR] > 0.9 * FRAME.y.sub(FRAME.a).std()


def test_a_two_valued_outcome_is_explained_and_offered_logistic_regression():
    output = run(FRAME.assign(y=(FRAME.y > 10) * 1.0), "y", ["a", "b"])
    assert "chance of 1 rather than 0" in output.said("family")
    assert output["family"].actions[0].name == "logistic"


@pytest.mark.parametrize(
    ("name", "is_id"),
    [("ID", True), ("Case no.", True), ("subject_id", True), ("Paid", False), ("Year", False)],
)
def test_an_id_among_the_predictors_is_asked_about(name, is_id):
    output = run(FRAME.assign(**{name: np.arange(90)}), "y", ["a", name])
    assert ("open question" in output) == is_id
    if is_id:
        assert len(output.after(output["open question"].actions[0]).table("Coefficients")) == 2


def test_a_product_without_its_parts_is_offered_them():
    output = run(FRAME, "y", ["a", "a*b"])
    assert "without b" in output.said("missing parts")
    assert "missing parts" not in output.after(output["missing parts"].actions[0])


def test_a_term_given_twice_counts_once():
    assert len(run(FRAME, "y", ["a", "b", "a*b"], ["a", "b*a"]).table("Coefficients")) == 4


def awkward(seed):
    """A random model on a few cases, with ties, copies and exact relations."""
    random = np.random.default_rng(seed)
    table = frame(int(random.choice([3, 5, 8, 14, 40])), seed)
    troubles = (
        {},
        {},
        {"y": table.a * 2 + 1},
        {"y": (table.g == "mid") * 1.0},
        {"b": table.a / 3},
        {"b": 1.0},
        {"b": table.b.round()},
        {"a": (table.h == "no") * 1.0},
        {"a": table.a * 1e15, "b": table.b * 1e-9},
        {"y": table.y.round(-1)},
    )
    for trouble in random.choice(troubles, 2):
        table = table.assign(**trouble)
    terms = ["a", "b", "g", "h", "w", "a*a", "a*b", "a*g", "g*h", "a*a*a", "a*b*h"]
    chances = np.array([4] * 5 + [1] * 6) / 26
    blocks = [
        [*map(str, random.choice(terms, random.integers(1, 4), p=chances)), Method(method)]
        for method in random.choice([*Method, "enter", "enter"], random.integers(1, 3))
    ]
    options = {name: bool(random.random() < 0.3) for name in ("robust", "centre", "bootstrap")}
    options["intercept"] = bool(random.random() < 0.8)
    for name in ("weights", "frequency"):
        if random.random() < 0.2:
            options[name] = str(random.choice(["w", "f"]))
    return table, blocks, options


@pytest.mark.parametrize("seed", [*range(24), 58, 391, 433, 4728])
def test_any_model_gives_whole_results_or_a_reason(seed):
    table, blocks, options = awkward(seed)
    try:
        output = run(table, "y", *blocks, **ALL, **options, predict=True, resamples=100)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
        return
    text = report_text(Report((Section("", output.blocks),)), Style())
    assert "nan" not in text.split()
    for table in output.json["tables"]:
        assert table["rows"], table["title"]
    assert all(figure.build().layers for figure in figures_in(output.blocks))
    assert len({block.key for block in output.blocks}) == len(output.blocks)
    assert not any(np.isinf(column.values).any() for column in output["case values"].make())


def test_a_power_that_stepwise_took_alone_is_offered_its_variable():
    output = run(
        FRAME.assign(y=FRAME.b**2 + FRAME.w / 9), "y", ["b", "b*b", Method.STEPWISE], entry=0.001
    )
    assert [*output.table("Coefficients")] == ["1|(Constant)", "1|b²"]
    mended = output.after(output["missing parts"].actions[0])
    assert {"2|b", "2|b²"} <= {*mended.table("Coefficients")}


@pytest.mark.parametrize("intercept", [True, False])
def test_a_block_that_is_removed_whole_leaves_an_empty_model_for_the_next(intercept):
    table = FRAME.assign(f=FRAME.f - FRAME.f.mean())
    blocks = ["f", Method.BACKWARD], ["a"]
    output = run(table, "y", *blocks, removal=0.01, intercept=intercept, robust=True, **ALL)
    summary = output.table("Model Summary")
    assert summary["2"]["R Square"] == 0
    assert summary["3"]["Change Statistics|R Square Change"] == pytest.approx(
        summary["3"]["R Square"]
    )
