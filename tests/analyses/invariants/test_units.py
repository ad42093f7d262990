"""No p depends on the units of a variable, and only a constant's depends on where its zero lies."""

import re

import pytest

from regdesk.analyses.catalogue import BY_NAME
from tests.analyses.invariants.study import report, study, with_gaps

# Luck has no effect, so that each model has a p that is not vanishingly small.
COMMANDS = (
    "regression --dependent Score --block Dose Luck --block Diet --all",
    "regression --dependent Score --block Dose Luck Age Arm --method stepwise",
    "regression --dependent Score --block Dose Luck --robust --weights Age",
    "regression --dependent Nested --block Dose Luck --cluster Site",
    "regression --dependent Score --block Dose --block Luck --impute --imputations 5",
    "regression --dependent Cost --block Income Luck --log Cost Income",
    "regression --dependent Bowl --block Dose Luck --power Dose 3 --centre",
    "regression --dependent Fan --block Dose Arm Luck --interaction Dose Arm --centre",
    "moderation --y Cross --x Dose --moderator Age --covariates Luck",
    "mediation --y Mood --x Dose --mediators Sleep --covariates Luck --resamples 1000",
    "mediation --y Mood --x Dose --mediators Sleep Luck --serial --resamples 1000",
    "factors --items Score Before After Dose --extraction likelihood --count 1",
    "mixed --dependent Nested --block Dose Luck --block Arm --group Site",
    "logistic --dependent Passed --block Dose Luck --block Diet",
    "logistic --dependent Passed --block Dose Luck --interaction Dose Luck --centre",
    "ordinal --dependent Grade --block Dose Luck --block Arm",
    "multinomial --dependent Plan --block Dose Luck --block Arm",
    "counts --dependent Visits --block Dose Luck --block Arm",
    "survival --dependent Wait --status Died --block Dose Luck --block Arm",
    "two-variables --y Score --x Luck",
    "correlation --variables Score Dose Luck --spearman --kendall --intervals",
    "correlation --variables Score Luck --controls Dose",
    "crosstabs --rows Grade --columns Arm --measures",
    "missing --variables Score Dose Luck",
    "compare --dependent Score --group Arm --ranks",
    "compare --dependent Score --group Diet --ranks",
    "compare --dependent Nested --group Arm --cluster Site",
    "compare --pair After Before --ranks",
    "compare --dependent Score --group Arm Diet --covariates Dose --planned control",
    "compare --repeated Before After --group Diet",
    "compare --dependent Luck --against 5 --ranks",
)
WITHOUT_TESTS = {"descriptives", "graph", "reliability", "note", "power"}

OUTCOMES = ("Score", "Nested", "Bowl", "Fan", "Cross", "Mood", "Before", "After")
FACTORS = {"Dose": 1e4, "Age": 12, "Luck": 1e-3, "Sleep": 60, "Cost": 100, "Income": 1e-2}
FACTORS |= dict.fromkeys(OUTCOMES, 2.54e-3) | {"Wait": 365.25}
SHIFTS = {"Dose": 1990, "Age": -40, "Luck": -273, "Sleep": 100} | dict.fromkeys(OUTCOMES, 500)

P_HEADING = re.compile(r"\bSig\b|Significance|(^|\|)p$")
P_IN_WORDS = re.compile(r"\bp [=<>≤] \.\d+")
CONSTANT = re.compile(r"constant|intercept|threshold", re.IGNORECASE)


def p_values(found, constants):
    """Those of the tables and the conclusions, each with its place."""
    rows = [
        (table["title"], " ".join(row["labels"]), row["cells"])
        for table in found["tables"]
        for row in table["rows"]
    ]
    rows += [("conclusions", each["term"], {"p": each["p"]}) for each in found["conclusions"]]
    return [
        (f"{title}: {label}: {heading}", value)
        for title, label, cells in rows
        for heading, value in cells.items()
        if isinstance(value, float) and (P_HEADING.search(heading) or P_HEADING.search(label))
        if constants or not CONSTANT.search(label)
    ]


def p_in_words(found):
    """Those of the sentences and of the checks' evidence."""
    cells = [c for t in found["tables"] for row in t["rows"] for c in row["cells"].values()]
    texts = [*(block["text"] for block in found["text"]), *found["messages"], *map(str, cells)]
    return P_IN_WORDS.findall(" ".join(texts))


def assert_same_p(before, after, constants):
    old, new = p_values(before, constants), p_values(after, constants)
    assert old
    assert len(new) == len(old)
    for (place, p), (_, again) in zip(old, new, strict=True):
        assert again == pytest.approx(p, rel=1e-4, abs=1e-300), place
    assert p_in_words(after) == p_in_words(before)


def data_for(command):
    has_gaps = "--impute" in command or command.startswith("missing")
    return with_gaps(study(), "Luck") if has_gaps else study()


@pytest.mark.parametrize("command", COMMANDS)
def test_rescaling_changes_no_p(command):
    data = data_for(command)
    rescaled = data.assign(
        Grade=10 * data.Grade, **{name: data[name] * factor for name, factor in FACTORS.items()}
    )
    again = command.replace("--against 5", f"--against {5 * FACTORS['Luck']}")
    # Under a log, a change of units is a shift.
    assert_same_p(report(data, command), report(rescaled, again), constants="--log" not in command)


@pytest.mark.parametrize("command", COMMANDS)
def test_shifting_changes_no_p_but_a_constants(command):
    data = data_for(command)
    # A weight's zero is no matter of choice.
    shifts = {name: by for name, by in SHIFTS.items() if f"--weights {name}" not in command}
    shifted = data.assign(
        Grade=data.Grade + 3, **{name: data[name] + by for name, by in shifts.items()}
    )
    again = command.replace("--against 5", f"--against {5 + SHIFTS['Luck']}")
    assert_same_p(report(data, command), report(shifted, again), constants=False)


def test_every_analysis_with_a_test_is_tried():
    assert {command.split()[0] for command in COMMANDS} == BY_NAME.keys() - WITHOUT_TESTS
