"""What a model can be about: each term, each curve's bend, each step, and the whole model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regdesk.analyses.common.series import series_note
from regdesk.analyses.hypotheses.evidence import (
    going_with,
    of_estimate,
    of_test,
    pairs_among,
)
from regdesk.analyses.modelling.words.reported import step_of
from regdesk.claims import Estimate, Hypothesis, Side
from regdesk.data.column import ColumnId
from regdesk.data.phrases import listed, product_name
from regdesk.data.prose import GroupWords
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions
from regdesk.models.curves import Curve
from regdesk.models.fitted import Fitted
from regdesk.models.variables import ModelVariable, value_text
from regdesk.results.hypotheses import NO_TEST, Evidence, Pairs, Testable
from regdesk.results.model_set import share_of_variance
from regdesk.results.wording import say
from regdesk.stats.estimates import FTest

_SELECTED = replace(NO_TEST, note="The data chose the predictors, so no test is valid.")
_THROUGH_THE_ORIGIN = replace(NO_TEST, note="Without a constant, a slope is no test of a relation.")
_SIGNS = ("positive", "negative")
_BENDS = ("bends upward, like a U", "bends downward, like an arch")


def testables(conclusions: Conclusions, events: Mapping[ColumnId, str] = {}) -> Iterator[Testable]:
    """`events` has the category that is the event, of any column besides the outcome."""
    fitted = conclusions.fitted
    sides = (*_outcome_sides(fitted), *((pin, pin) for pin in events.items()))
    # The frame also has the terms that were not selected, or that could not be estimated.
    for term in dict.fromkeys(predictor.term for predictor in fitted.frame.predictors):
        yield _Term(conclusions, term, sides).testable()
        if term.is_curve and term in fitted.terms:
            yield _bend(conclusions, term)
    yield from _steps(conclusions)


@dataclass(frozen=True)
class _Term:
    conclusions: Conclusions
    term: CodedTerm
    outcome_sides: tuple[Side, ...]

    @property
    def fitted(self) -> Fitted:
        return self.conclusions.fitted

    @property
    def categories(self) -> list[ModelVariable]:
        """From the fewest levels to the most. The last is the one whose groups are compared."""
        return sorted(
            (v for v in self.term.variables if v.is_category), key=lambda v: len(v.levels)
        )

    @property
    def has_sign(self) -> bool:
        """Whether one coefficient, or one pair of groups, tells its direction."""
        sizes = [len(variable.levels) for variable in self.categories]
        if len(self.fitted.equations) > 1:  # The outcome's categories are then the groups.
            if self.term.is_product or not self.fitted.singled_out:
                return False
            sizes.append(len(self.fitted.equations))
        is_curved = any(variable.spline for variable in self.term.variables)
        return not is_curved and all(size == 2 for size in sizes[:-1])

    def testable(self) -> Testable:
        term, y = self.term, self.fitted.explained
        name = product_name(variable.own.name for variable in term.variables)
        mark = Hypothesis.on(term.term.columns, outcome=self.fitted.frame.spec.dependent)
        joint = Testable(mark, name, self._claim(y), self._whole())
        if not self.has_sign:
            return joint
        if len(self.fitted.equations) > 1:
            mark = replace(mark, sides=tuple(map(side_of, self.categories)))
            return replace(joint, mark=mark, pairs=self._among_outcomes())
        mark = replace(mark, sides=(*self.outcome_sides, *map(side_of, self.categories[:-1])))
        if self.categories:
            return replace(joint, mark=mark, pairs=self._among_groups(self.categories[-1]))
        return replace(joint, mark=mark, ways=self._ways())

    def _claim(self, y: str) -> str:
        first, *others = dict.fromkeys(variable.own.name for variable in self.term.variables)
        if others:
            return f"The relation of {first} with {y} depends on {listed(others)}"
        if self.term.is_product:
            return f"The relation of {first} with {y} is curved"
        return f"{first} is related to {y}"

    def _ways(self) -> tuple[str, ...]:
        """A number that has only two values is spoken of as two groups."""
        variables = sorted((v.own for v in self.term.variables), key=lambda v: v.is_two_valued)
        x, w = variables[0], variables[-1]
        if len(variables) > 2:
            return tuple(f"{self.term.name} has a {way} coefficient" for way in _SIGNS)
        if w.is_two_valued:
            low, high = (value_text(w, end) for end in w.limits)
            than = GroupWords.of(w.column, (low, high)).than
            higher = f"Higher {self._subject}" if x is w else f"A more positive {_slope_name(x)}"
            return f"{higher} {than(high, low)}", f"{higher} {than(low, high)}"
        if not self.term.is_product:
            return going_with(x.name, self._subject)
        if x is w:
            return tuple(f"The curve of {x.name} {bend}" for bend in _BENDS)
        return tuple(f"The slope of {x.name} is more {way} at higher {w.name}" for way in _SIGNS)

    @property
    def _subject(self) -> str:
        return self.fitted.subject().removeprefix("the ")

    def _among_groups(self, factor: ModelVariable) -> Pairs:
        others = [variable for variable in self.term.variables if variable is not factor]
        higher = f"Higher {self._subject}"
        if others:
            higher = f"A more positive {' by '.join(map(_slope_name, others))}"

        def evidence(first: int, second: int) -> Evidence:
            is_in = self.term in self.fitted.terms
            found = self.conclusions.difference(self.term, first, second, factor) if is_in else None
            return self._single(found)

        names = {(factor.column.id, level): level for level in factor.levels}
        pairs = pairs_among(names, evidence, higher, GroupWords.of(factor.column, factor.levels))
        return replace(pairs, reference=factor.reference)

    def _among_outcomes(self) -> Pairs:
        fitted, x = self.fitted, self.term.variables[0]
        levels = fitted.frame.outcome.levels
        who = f"Higher {x.own.name}"
        if x.is_category:
            who = f"Being {GroupWords.of(x.column, x.levels).among(side_of(x)[0][1])}"

        def evidence(first: int, second: int) -> Evidence:
            own = {fitted.parameters[i].equation: i for i in fitted.indices.get(self.term, ())}
            ends = own.get(levels[first]), own.get(levels[second])
            return self._single(self.conclusions.between(*ends) if own else None)

        names = {(fitted.frame.spec.dependent, level): level for level in levels}
        reference = levels.index(fitted.singled_out)
        return Pairs(
            names, evidence, lambda a, b: f"{who} goes with {levels[a]} over {levels[b]}", reference
        )

    def _whole(self) -> Evidence:
        conclusions, term = self.conclusions, self.term
        if obstacle := self._obstacle:
            return obstacle
        if term.is_curve:
            curve = Curve(conclusions, term.variables[0])
            return of_test(curve.overall(), conclusions.is_clear(curve.overall().p))
        first, *more = self.fitted.indices[term]
        if more:
            test = conclusions.term_tests[term]
            return of_test(test, self._holds(conclusions.is_clear(test.p)))
        return self._single(conclusions.estimates[first])

    def _single(self, estimate: Estimate | None) -> Evidence:
        fitted = self.fitted
        if (obstacle := self._obstacle) or estimate is None:
            return obstacle or NO_TEST
        step = step_of(fitted, fitted.indices[self.term][0])
        estimate = estimate.times(step.units if step else 1)
        notes = [
            f"The estimate is per {step.step}." if step else "",
            series_note(fitted),
        ]
        return of_estimate(
            estimate,
            self._holds(estimate.is_significant(self.conclusions.level)),
            fitted.effect.ratio_symbol or "B",
            fitted.effect.is_ratio,
            " ".join(filter(None, notes)),
        )

    def _holds(self, is_significant: bool) -> bool:
        """A marked term is tested alone, but must not rest on one case, or be a hidden curve."""
        if self.conclusions.rests_on_one_case(self.term):
            return False
        beside_squares = self.conclusions.beside_squares.get(self.term.name, 0)
        return is_significant and self.conclusions.is_clear(beside_squares)

    @property
    def _obstacle(self) -> Evidence | None:
        if not self.conclusions.is_tested:
            return _SELECTED
        if not self.fitted.frame.spec.intercept:
            return _THROUGH_THE_ORIGIN
        return None if self.term in self.fitted.terms else NO_TEST


def side_of(variable: ModelVariable, level: int | None = None) -> Side:
    """A category against the reference. Of two, that is the other one."""
    level = 1 - variable.reference if level is None else level
    column, levels = variable.column.id, variable.levels
    return (column, levels[level]), (column, levels[variable.reference])


def _slope_name(variable: ModelVariable) -> str:
    if not variable.is_category:
        return f"slope of {variable.own.name}"
    (_, level), (_, reference) = side_of(variable)
    return f"effect of {variable.own.name} ({level} minus {reference})"


def _outcome_sides(fitted: Fitted) -> Sequence[Side]:
    """The outcome's category that a positive effect leads to, and the one that it leads from."""
    outcome = fitted.frame.outcome
    if not outcome.is_category or len(fitted.equations) > 1:
        return ()
    rising = [each.category for each in fitted.expected(np.zeros((1, len(fitted.predictors))))]
    high = fitted.equations[0] if fitted.equations and fitted.equations[0] else rising[-1]
    low = next(level for level in (*rising, *outcome.levels) if level != high)
    return [((outcome.column.id, high), (outcome.column.id, low))]


def _bend(conclusions: Conclusions, term: CodedTerm) -> Testable:
    fitted, curve = conclusions.fitted, Curve(conclusions, term.variables[0])
    name = curve.variable.own.name
    return Testable(
        Hypothesis.on(term.term.columns, "bend", fitted.frame.spec.dependent),
        f"{name}: nonlinear",
        f"The relation of {name} with {fitted.explained} is not a straight line",
        of_test(curve.bend(), curve.bends_clearly),
    )


def _steps(conclusions: Conclusions) -> Iterator[Testable]:
    fitted = conclusions.fitted
    outcome, y = fitted.frame.spec.dependent, fitted.explained
    for number, change in enumerate(conclusions.changes[1:], 2):
        yield Testable(
            Hypothesis.on((), f"step {number}", outcome),
            f"Step {number}",
            f"Step {number} adds to the prediction of {y}",
            _share(conclusions, change.test, change.share, "Δ*R*² = {share}"),
        )
    if len(fitted.terms) > 1:
        yield Testable(
            Hypothesis.on((), "model", outcome),
            "The whole model",
            f"The predictors together predict {y}",
            _share(conclusions, conclusions.overall, fitted.r_squared, "*R*² = {share}"),
        )


def _share(conclusions: Conclusions, test: FTest, share: float | None, template: str) -> Evidence:
    if not conclusions.is_tested:
        return _SELECTED
    evidence = of_test(test, conclusions.is_clear(test.p))
    if share is None:
        return evidence
    return replace(evidence, figure=say(template, share=share_of_variance(share)))
