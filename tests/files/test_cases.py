"""Each file stands for a kind of fault. What is read must give the recorded regression."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from regdesk.data.findings import findings_for
from regdesk.data.import_settings import ImportSettings
from regdesk.files.reading import read_file

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_file_gives_the_recorded_regression_or_message(case):
    imported = read_file(FOLDER / case["file"])
    data, expected = imported.data, case["expect"]
    serious = " ".join(finding.message for finding in findings_for(data) if finding.serious)
    assert bool(imported.questions) == ("or_asks_encoding" in case)
    if imported.questions:
        settings = ImportSettings(encoding=case["or_asks_encoding"])
        data = read_file(FOLDER / case["file"], settings).data
    said = " ".join([serious, *imported.messages])
    assert all(word in said for word in expected.get("message_mentions", []))
    assert data.row_count == expected.get("rows", data.row_count)
    if not {"n", "r_squared"} & expected.keys():
        return
    outcome, *predictors = (data.named(name) for name in [case["dependent"], *case["predictors"]])
    used = data.included & ~np.any([column.missing for column in (outcome, *predictors)], axis=0)
    design = {}
    for column in predictors:
        if column.is_category:
            codes = column.categories.codes[used]
            design |= {f"{column.name} {code}": codes == code for code in np.unique(codes)[1:]}
        else:
            design[column.name] = column.values[used]
    x = sm.add_constant(np.column_stack(list(design.values())).astype(float))
    weights = 1 if data.weight is None else data[data.weight].values[used]
    fit = sm.WLS(outcome.values[used], x, weights).fit()
    slopes = dict(zip(design, fit.params[1:], strict=True))
    assert (serious, fit.nobs) == ("", expected.get("n", fit.nobs))
    assert fit.rsquared == pytest.approx(expected.get("r_squared", fit.rsquared), rel=1e-9)
    for name, slope in expected.get("b", {}).items():
        assert slopes[name] == pytest.approx(slope, rel=1e-8)
