"""Sensitivity analysis: which claims change without some cases, or under another method."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import nan
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

from regdesk.claims import Estimate
from regdesk.data.dataset import Dataset
from regdesk.models.conclusions import Conclusions
from regdesk.models.curves import curves_in
from regdesk.models.fitted import Parameter

Tests = Mapping[str, Estimate]
"""By names that two runs of one analysis share."""
WHOLE_MODEL = "the model as a whole"


class Claiming(Protocol):
    """The result of any analysis that tests something."""

    @property
    def level(self) -> float: ...

    @property
    def claims(self) -> Tests: ...


Result = TypeVar("Result", bound=Claiming)


class Turn(Enum):
    """How the conclusion of one test changes."""

    GAINED = auto()
    LOST = auto()
    REVERSED = auto()
    """It stays significant, in the other direction."""
    UNTESTED = auto()
    """It can no longer be estimated or tested."""


def turn(before: Estimate, after: Estimate | None, level: float) -> Turn | None:
    if after is None or not after.is_tested:
        return Turn.UNTESTED if before.is_tested else None
    if before.is_significant(level) != after.is_significant(level):
        return Turn.GAINED if after.is_significant(level) else Turn.LOST
    is_reversed = after.is_significant(level) and before.value * after.value < 0
    return Turn.REVERSED if is_reversed else None


@dataclass(frozen=True)
class Shift(Generic[Result]):
    before: Result
    after: Result

    def pairs(self, of: Callable[[Result], Tests]) -> dict[str, tuple[Estimate, Estimate]]:
        before, after = of(self.before), of(self.after)
        return {name: (before[name], now) for name, now in after.items() if name in before}

    def turned(
        self, of: Callable[[Result], Tests] = attrgetter("claims")
    ) -> dict[str, tuple[Estimate, Estimate]]:
        """Return the tests that gain or lose significance, or keep it in the other direction."""
        return {
            name: (before, after)
            for name, (before, after) in self.pairs(of).items()
            if before.is_tested and after.is_tested and turn(before, after, self.after.level)
        }


def sensitivity(
    result: Result, rerun: Callable[[Dataset], Result], data: Dataset, rows: Iterable[int]
) -> Shift[Result]:
    """Run an analysis again without these rows of the data. Raises Refusal if it cannot be run."""
    excluded = {**data.excluded, **dict.fromkeys(rows, "")}
    return Shift(result, rerun(replace(data, excluded=excluded)))


def stated_tests(conclusions: Conclusions) -> dict[str, Estimate]:
    """Return the test of each slope, of each term with several, each bend and the whole model."""
    fitted, by_term, effects = conclusions.fitted, conclusions.by_term, conclusions.by_parameter
    tests = {term.name: by_term[term.name] for term, own in fitted.indices.items() if own[1:]}
    for parameter in fitted.parameters:
        if parameter.predictor and not any(v.spline for v in parameter.predictor.term.variables):
            tests[parameter.full_label] = effects[parameter.full_label]
    for curve in curves_in(conclusions):
        tests[f"the bend of {curve.variable.name}"] = Estimate(nan, p=curve.bend().p)
    if len(fitted.terms) > 1:
        tests[WHOLE_MODEL] = Estimate(nan, p=conclusions.overall.p)
    return tests


def changed_conclusions(shift: Shift[Conclusions]) -> dict[str, Turn]:
    """The one rule for whether some cases change a model's result."""
    before, after = stated_tests(shift.before), shift.after.by_term | stated_tests(shift.after)
    turns = {name: turn(test, after.get(name), shift.after.level) for name, test in before.items()}
    return {name: found for name, found in turns.items() if found}


def largest_move(shift: Shift[Conclusions]) -> tuple[float, Parameter | None]:
    """Find the slope that moves by most standard errors, if any moves by one or more."""
    slopes = {p.full_label: p for p in shift.before.fitted.parameters if p.predictor}
    moves = [
        (abs(after.value - before.value) / after.se, slopes[label])
        for label, (before, after) in shift.pairs(attrgetter("by_parameter")).items()
        if label in slopes and abs(after.value - before.value) >= after.se > 0
    ]
    return max(moves, key=lambda move: move[0], default=(0.0, None))
