"""The pairs of adjusted means, which every family of regression takes from the same margins."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.mixed import Mixed
from regdesk.analyses.regression import Regression
from regdesk.analyses.survival import Survival
from regdesk.models.terms import Term, TermBlock
from tests.analyses.generalized.studies import DRAWS
from tests.analyses.shown import Shown
from tests.tables import dataset

Y, ARM, X, SITE, STATUS = range(5)
FAMILIES = DRAWS | {
    Regression: lambda random, eta: eta + random.normal(size=len(eta)),
    Mixed: lambda random, eta: eta + random.normal(size=len(eta)),
    Survival: lambda random, eta: random.exponential(np.exp(eta)),
}
OPTIONS = {Mixed: {"group": SITE}, Survival: {"status": STATUS}}


@pytest.mark.parametrize("kind", FAMILIES, ids=lambda kind: kind.name)
def test_a_pair_is_the_coefficient_with_its_second_category_as_the_reference(kind):
    random, case = np.random.default_rng(2), np.arange(240)
    x = random.normal(size=240)
    y = FAMILIES[kind](random, 0.3 * (case % 3) + x / 2 + random.normal(0, 0.2, 20)[case // 12])
    data = dataset(y=y, Arm=["a", "b", "c"] * 80, x=x, Site=case // 12, Died=case % 5 > 0)
    data = replace(data, design=replace(data.design, is_whole=True))

    def shown(reference, **more):
        block = TermBlock((Term((ARM,), reference), Term((X,))))
        return Shown(kind(Y, (block,), **OPTIONS.get(kind, {}), **more), data)

    paired = shown("a", adjusted_means=True)
    assert "adjusted means" in paired
    found = [
        row.cells for row in paired["pairs of categories"].rows if row.labels[-2:] == ("b", "c")
    ]
    wanted = [each for each in shown("c").json["conclusions"] if each["term"].startswith("Arm: b")]
    assert wanted
    for cells, coefficient in zip(found, wanted, strict=True):
        cells = {heading.text: value for heading, value in cells.items()}
        assert cells["B"] == pytest.approx(coefficient["b"], rel=1e-4)
        assert cells["Sig."] == pytest.approx(min(3 * coefficient["p"], 1), rel=1e-3)
        size = np.exp(cells["B"]) if "Exp(B)" in cells else cells["B"]
        assert cells["Lower Bound"] < size < cells["Upper Bound"]
