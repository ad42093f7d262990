"""Each file stands for a kind of fault. What is read must give the recorded regression."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from regdesk.data.findings import findings_for
from regdesk.files.reading import read_file

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_file_gives_the_recorded_regression_or_message(case):
    imported = read_file(FOLDER / case["file"])
    data, expected = imported.data, case["expect"]
    serious = " ".join(finding.message for finding in findings_for(data) if finding.serious)
    assert not imported.questions
    if "message_mentions" in expected:
        assert all(word in serious for word in expected["message_mentions"])
        return
    outcome, *predictors = (data.named(name) for name in [case["dependent"], *case["predictors"]])
    used = ~np.any([column.missing for column in (outcome, *predictors)], axis=0)
    design = {}
    for column in predictors:
        if column.is_category:
            codes = column.categories.codes[used]
            design |= {f"{column.name} {code}": codes == code for code in np.unique(codes)[1:]}
        else:
            design[column.name] = column.values[used]
    x = sm.add_constant(np.column_stack(list(design.values())).astype(float))
    fit = sm.OLS(outcome.values[used], x).fit()
    slopes = dict(zip(design, fit.params[1:], strict=True))
    assert (serious, fit.nobs) == ("", expected["n"])
    assert fit.rsquared == pytest.approx(expected["r_squared"], rel=1e-9)
    assert {name: slopes[name] for name in expected["b"]} == pytest.approx(expected["b"], rel=1e-8)
