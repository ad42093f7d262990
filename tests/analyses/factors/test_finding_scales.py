from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.factors import Factors
from regdesk.analyses.reliability import Reliability
from regdesk.work import unwatched
from tests.analyses.shown import Shown, changed
from tests.tables import dataset, designed

EIGHT = Factors(tuple(range(8)))


def answers(n=300, between=0.0, seed=0):
    """Two scales of four ratings. Joy2 is worded backwards."""
    random = np.random.default_rng(seed)
    traits = random.multivariate_normal([0, 0], [[1, between], [between, 1]], n).T
    raw = np.repeat(traits * [[1], [0.9]], 4, axis=0) + 0.7 * random.normal(size=(8, n))
    raw[1] *= -1
    names = [f"{stem}{number}" for stem in ("Joy", "Fear") for number in range(1, 5)]
    return dict(zip(names, np.clip(np.round(3 + raw), 1, 5), strict=True))


def scored(shown):
    return shown["names"].actions[0].repair(shown.data)


def loadings(shown, title="Pattern Matrix"):
    rows = next(table for table in shown.json["tables"] if table["title"] == title)["rows"]
    return {row["labels"][0]: list(row["cells"].values()) for row in rows}


def test_the_scales_are_found_sorted_and_scored_with_their_reversals():
    table = answers()
    shown = Shown(EIGHT, dataset(table))
    assert "the 8 items measure two things" in shown.says("reading") and not shown.messages
    found = loadings(shown)
    assert [name[:-1] for name in found] == ["Joy"] * 4 + ["Fear"] * 4
    sizes = [abs(each[0]) for each in found.values()][:4]
    assert sizes == sorted(sizes, reverse=True) and found["Joy2"][0] < -0.5
    data = scored(shown)
    keyed = np.array([table["Joy1"], 6 - table["Joy2"], table["Joy3"], table["Joy4"]])
    assert data.named("Joy").values == pytest.approx(keyed.mean(axis=0))
    alpha = 4 / 3 * (1 - keyed.var(axis=1).sum() / keyed.sum(axis=0).var())
    after = Shown(EIGHT, data)
    assert f"Joy (α = {alpha:.2f})".replace("0.", ".") in after.says("scores")
    assert "names" not in after


def test_a_name_and_a_direction_stay_with_their_items_when_the_factors_change_places():
    shown = Shown(EIGHT, dataset(answers()))
    shown = shown.after(shown["names"].inputs[0].changed("Gloom"))
    shown = shown.after(shown["names"].inputs[0].actions[0])
    marker = shown.analysis.names[0][0]
    dropped = next(item for item in (0, 2, 3) if item != marker)
    fewer = replace(shown.analysis, items=tuple(i for i in range(8) if i != dropped))
    shown = Shown(fewer, shown.data)
    assert [entry.value for entry in shown["names"].inputs] == ["", "Gloom"]
    gloom = scored(shown).named("Gloom").values
    assert np.corrcoef(gloom, answers()["Joy2"])[0, 1] > 0.7


def test_weak_cross_loading_and_constant_items_are_named_and_the_weak_one_is_in_no_score():
    table, noise = answers(), np.random.default_rng(5).integers(1, 6, 300)
    both = np.round((table["Joy1"] + table["Fear1"] + noise) / 3)
    data = dataset(table, Blue=noise[::-1], Both=both, Check=np.full(300, 2))
    shown = Shown(Factors(tuple(range(11))), data)
    for said in ("Blue is weak", "Both cross-loads", "Check is left out"):
        assert said in shown.messages
    assert "Blue loaded below .30 on every factor" in shown.says("apa")
    assert all(8 not in each.items for each in shown["names"].actions[0].analyses)
    assert 8 not in shown.after(shown["doubtful items"].actions[0]).analysis.items


def test_the_wording_stands_beside_each_item_and_what_a_grid_asks_is_said_once():
    data = dataset(answers())
    for number, words in enumerate(("I laugh <b>a lot</b>", "I mope", "I sing", "I dance"), 1):
        data = changed(data, f"Joy{number}", label=f"How true is this of you? - {words}")
    shown = Shown(EIGHT, data)
    assert shown.cells("Pattern Matrix", "Joy1")["Wording"] == "I laugh <b>a lot</b>"
    assert shown.says("loadings").count("How true is this of you?") == 1


def test_kmo_bartlett_and_the_loadings_reach_the_chapter():
    table = answers()
    shown = Shown(EIGHT, dataset(table))
    chi_square = -(299 - 21 / 6) * np.log(np.linalg.det(np.corrcoef(list(table.values()))))
    kmo = loadings(shown, "KMO and Bartlett's Test")[
        "Kaiser-Meyer-Olkin Measure of Sampling Adequacy"
    ]
    said = shown.says("apa")
    assert f"adequacy was {kmo[0]:.2f}".replace("0.", ".") in said
    assert f"χ²(28) = {chi_square:,.2f}" in said
    assert len(shown["write-up"].table.rows) == 8 and shown["write-up"].figure.key == "scree"


@pytest.mark.parametrize(
    ("extraction", "rotation", "title"),
    [
        ("components", "varimax", "Rotated Component Matrix"),
        ("components", "none", "Component Matrix"),
        ("likelihood", "promax", "Pattern Matrix"),
        ("axes", "varimax", "Rotated Factor Matrix"),
    ],
)
def test_each_method_has_the_tables_of_spss(extraction, rotation, title):
    shown = Shown(replace(EIGHT, extraction=extraction, rotation=rotation), dataset(answers()))
    assert shown["loadings"].title == title
    assert ("fit" in shown, "names" in shown) == (extraction == "likelihood", rotation != "none")


def test_counts_are_repeated_cases():
    table, counts = answers(), np.arange(300) % 3 + 1
    weighted = designed(replace(dataset(table, n=counts), weight=8), counts="n")
    repeated = dataset({name: np.repeat(values, counts) for name, values in table.items()})
    for title in ("Pattern Matrix", "KMO and Bartlett's Test"):
        ours, wanted = (loadings(Shown(EIGHT, data), title) for data in (weighted, repeated))
        assert np.array(list(ours.values())) == pytest.approx(np.array(list(wanted.values())))


def test_factor_scores_correlate_with_the_items_as_the_components_do():
    table = answers(between=0.4)
    shown = Shown(replace(EIGHT, extraction="components"), dataset(table))
    first = shown["factor scores"].actions[0].make(unwatched)[0].values
    for name, (wanted, _) in loadings(shown, "Structure Matrix").items():
        assert np.corrcoef(first, table[name])[0, 1] == pytest.approx(wanted)


def test_unrelated_items_make_no_scale():
    noise = np.random.default_rng(1).integers(1, 6, (8, 300))
    shown = Shown(EIGHT, dataset(dict(zip(answers(), noise, strict=True))))
    assert "no more than chance" in shown.says("reading") and "names" not in shown


def test_more_items_than_cases_are_refused():
    table = answers(12)
    table["Fear1"][:5] = np.nan
    assert "8 items, but only 7 cases answered them all" in Shown(EIGHT, dataset(table)).refusal


def test_a_total_among_its_items_is_named_and_can_be_taken_out():
    table = answers()
    shown = Shown(Factors(tuple(range(9))), dataset(table, Sum=table["Joy1"] + table["Joy3"]))
    assert "Sum follows exactly from Joy1 and Joy3" in shown.refusal and "singular" in shown.refusal
    assert shown.after(shown.blocks[-1].actions[0]).analysis == EIGHT


@pytest.mark.parametrize("extraction", ["axes", "likelihood"])
def test_a_heywood_case_is_named_and_the_analysis_goes_on(extraction):
    """One factor would need Hub's squared loading to be .7 × .7 / .35."""
    wanted = [[1, 0.7, 0.7], [0.7, 1, 0.35], [0.7, 0.35, 1]]
    values = np.random.default_rng(0).multivariate_normal(np.zeros(3), wanted, 500).T
    data = dataset(dict(zip(("Hub", "Left", "Right"), values, strict=True)))
    shown = Shown(Factors((0, 1, 2), extraction=extraction), data)
    assert "all the variance of Hub" in shown.messages and "Heywood" in shown.says("apa")
    assert shown.cells("Communalities", "Hub")["Extraction"] > 0.99


def test_too_many_factors_are_refused_with_a_way_on():
    shown = Shown(replace(EIGHT, count=6, extraction="likelihood"), dataset(answers()))
    assert "cannot tell 6 factors apart" in shown.refusal


def test_a_slip_holds_up_the_scores():
    table = answers()
    table["Fear2"][3] = 55
    shown = Shown(EIGHT, dataset(table))
    assert "answers of 55 in Fear2" in shown.messages and "names" not in shown


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("between", [0, -0.4, -0.7])
def test_two_scales_put_in_together_are_never_told_to_reverse_one(between, is_named):
    for seed in range(5):
        table = answers(150, between, seed)
        table["Joy2"] = 6 - table["Joy2"]
        items = table if is_named else {f"Q{i}": own for i, own in enumerate(table.values(), 1)}
        shown = Shown(Reliability(tuple(range(8))), dataset(items))
        assert "backward" not in shown
        assert shown["several scales"].actions[0].label == "Find my scales"


def test_a_block_that_mirrors_the_other_items_is_offered_for_reversal():
    table = answers(between=-1)
    table["Joy2"] = 6 - table["Joy2"]
    items = {f"Q{i}": own for i, own in enumerate(table.values(), 1)}
    shown = Shown(Reliability(tuple(range(7))), dataset(items))
    assert shown.after(shown["backward"].actions[0]).analysis.reverse == (4, 5, 6)


def test_every_reversal_that_is_offered_raises_alpha():
    def alpha(shown):
        return shown.cells("Reliability Statistics", "")["Cronbach's Alpha"]

    offered = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        raw = random.uniform(-0.4, 0.9, (5, 1)) * random.normal(size=60) + random.normal(
            size=(5, 60)
        )
        items = {f"Q{i}": own for i, own in enumerate(np.clip(np.round(3 + raw), 1, 5))}
        shown = Shown(Reliability(tuple(range(5))), dataset(items))
        if "backward" in shown:
            offered += 1
            assert alpha(shown.after(shown["backward"].actions[0])) >= alpha(shown) + 0.001
    assert offered > 5


def test_the_chapter_says_if_a_factors_score_was_made_of_other_items():
    data = scored(Shown(EIGHT, dataset(answers())))
    assert "was scored with" not in Shown(EIGHT, data).says("apa")
    fewer = Shown(replace(EIGHT, items=tuple(range(7))), data)
    assert "Fear was scored with other items" in fewer.says("apa")
