from dataclasses import replace
from itertools import combinations, pairwise
from math import prod

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regdesk.analyses.mediation import Mediation
from regdesk.results.figure import Arrow
from tests.analyses.shown import Shown
from tests.tables import dataset

ORDER = ["X", "A", "B", "C", "Y"]
CHAIN = Mediation(4, 0, (1, 2, 3), (5,), serial=True, resamples=1000)


def study(signs=(1, 1, 1, 1), n=250):
    """Each variable depends on the one before it alone."""
    values = np.random.default_rng(1).normal(size=(6, n))
    for place, sign in enumerate(signs, 1):
        values[place] += 0.7 * sign * values[place - 1]
    return pd.DataFrame(dict(zip([*ORDER, "Age"], values, strict=True)))


def shown(analysis, table):
    return Shown(analysis, dataset(table.to_dict("list")))


def test_every_ordered_subset_is_an_effect_and_they_add_up_to_the_total():
    table, page = study(), shown(CHAIN, study())
    slopes = {
        name: smf.ols(f"{name} ~ Age + {' + '.join(ORDER[:place])}", table).fit().params
        for place, name in enumerate(ORDER[1:], 1)
    }
    chains = [chain for length in (1, 2, 3) for chain in combinations("ABC", length)]
    assert [row.labels[1] for row in page["indirect"].rows] == ["Total", *map(" → ".join, chains)]
    for chain in chains:
        wanted = prod(slopes[to][start] for start, to in pairwise(["X", *chain, "Y"]))
        effect = page.cells("Indirect Effects", f"X|{' → '.join(chain)}")["Effect"]
        assert effect == pytest.approx(wanted)
    total = smf.ols("Y ~ X + Age", table).fit().params["X"]
    together = page.cells("Indirect Effects", "X|Total")["Effect"]
    assert together == pytest.approx(total - slopes["Y"]["X"])
    assert page.says("process") == "This is PROCESS model 6."
    assert len(page.layers("diagram", Arrow)) == 10


def test_the_words_follow_each_link_of_the_chain():
    said = shown(CHAIN, study((1, -1, 1, -1))).says("reading")
    assert "related to Y through A → B → C (a₁d₂₁d₃₂b₃ = 0." in said
    assert (
        "Higher X goes with higher A, higher A with lower B, higher B with higher C, and higher C "
        "with lower Y." in said
    )


def test_the_page_chains_the_mediators_turns_the_chain_and_undoes_it():
    parallel = shown(replace(CHAIN, serial=False), study())
    chain = parallel.after(parallel["process"].actions[-1])
    turned, apart = (chain.after(action).analysis for action in chain["process"].actions)
    assert (chain.analysis, turned.mediators, apart) == (CHAIN, (3, 2, 1), parallel.analysis)


def test_one_mediator_is_no_chain():
    assert "model 4" in shown(replace(CHAIN, mediators=(1,)), study()).says("process")


def test_a_long_chain_is_counted_in_words_and_a_longer_one_refused():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 9)), columns=list("XYABCDEFG"))
    six = Mediation(1, 0, tuple(range(2, 8)), serial=True, resamples=1000)
    assert "through any of the 63 routes" in shown(six, table).says("reading")
    assert "at most 6" in shown(replace(six, mediators=tuple(range(2, 9))), table).refusal
