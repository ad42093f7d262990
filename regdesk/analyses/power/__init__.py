"""Sample size: from any two of the effect, the number of cases and the power, the third."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from regdesk.analyses import option
from regdesk.analyses.analysis import Job
from regdesk.data.dataset import Dataset

MOST_CASES = 100_000_000

TESTS = {
    "t": "Two groups (t test)",
    "paired": "Pairs, or one sample (t test)",
    "anova": "Several groups (ANOVA)",
    "correlation": "Correlation",
    "regression": "Regression (R²)",
    "change": "Added predictors (R² change)",
    "proportions": "Two proportions",
}


def _for(*tests: str) -> Callable[["Power"], bool]:
    return lambda options: options.test in tests


_ON_THE_PAGE = _for()
"""These have sliders beside their curve, and so no field in the picker."""


@dataclass(frozen=True)
class Power:
    name: ClassVar[str] = "power"
    title: ClassVar[str] = "Sample size"
    job: ClassVar[Job | None] = None
    summary: ClassVar[str] = "Find how many cases a study needs, or what its cases can detect."

    test: str = option.choice("What will you test?", TESTS)
    groups: int = option.number("Groups", 3, 2, 1000, decimals=0, shown_if=_for("anova"))
    predictors: int = option.number(
        "Predictors in all",
        3,
        least=1,
        most=10_000,
        decimals=0,
        tip="A variable with four categories counts as three.",
        shown_if=_for("regression", "change"),
    )
    tested: int = option.number(
        "Of which are tested",
        1,
        least=1,
        most=10_000,
        decimals=0,
        tip="Those added last. For one coefficient or an interaction, this is 1.",
        shown_if=_for("change"),
    )
    baseline: float = option.number(
        "In the first group (%)",
        50.0,
        least=0,
        most=100,
        tip="The percentage that you expect in the control group.",
        shown_if=_for("proportions"),
    )
    ratio: float = option.number(
        "Ratio of the groups' sizes",
        1.0,
        least=1,
        most=100_000,
        tip="1 for equal groups; 2 if one is twice as large as the other.",
        shown_if=_for("t", "proportions"),
    )
    alpha: float = option.number(
        "Significance level (α)", 0.05, least=1e-9, most=0.5, decimals=3, tip="Two-sided."
    )

    effect: float | None = option.number(
        "Effect size", least=-100, most=100, tip="d, dz, f, r, f² or h.", shown_if=_ON_THE_PAGE
    )
    effect_symbol: str = option.text("The effect size's symbol", hidden=True)
    """That of the slider which set it. A d of 0.5 must not become an r of .5 with the test."""
    n: int | None = option.number(
        "Cases in all", least=2, most=MOST_CASES, decimals=0, shown_if=_ON_THE_PAGE
    )
    power: float | None = option.number("Power", least=0.01, most=0.9999, shown_if=_ON_THE_PAGE)

    def about(self, _data: Dataset) -> str:
        return TESTS[self.test]
