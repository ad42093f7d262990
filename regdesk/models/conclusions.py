"""The one list of conclusions that the headline, the readings, the plots and the write-up use."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import groupby, pairwise
from math import comb, nan, prod
from operator import attrgetter

import numpy as np

from regdesk.claims import Estimate, Hypothesis
from regdesk.data.cells import Floats
from regdesk.models.coding import CodedTerm, Predictor
from regdesk.models.fitted import Fitted
from regdesk.models.inference import Inference
from regdesk.models.lone_cases import among_the_others, compares_one_case, lone_values
from regdesk.models.variables import ModelVariable
from regdesk.stats.distributions import t_critical, t_quantile
from regdesk.stats.estimates import Estimates, FTest, holm
from regdesk.work import Checkpoint, unwatched

POWER = 0.8
FEW_PREDICTORS = 5


class Reservation(Enum):
    """Why a term is not claimed, though its own p is small."""

    MANY_TESTS = auto()
    CURVE = auto()
    ONE_CASE = auto()


@dataclass(frozen=True)
class BlockChange:
    added: tuple[Predictor, ...]
    share: float | None
    """Of R², if the model has one."""
    test: FTest


@dataclass(frozen=True, eq=False)
class Conclusions:
    """Where nothing is claimed, as after selection, errors, tests and intervals are NaN."""

    fitted: Fitted
    confidence: float = 95.0
    beside_squares: Mapping[str, float] = field(default_factory=dict)
    """By name, the p of each interaction once a curve that fits as well is in the model too."""
    marked: tuple[Hypothesis, ...] = ()
    """What the user has named as the question. Any that the model lacks do nothing here."""

    @property
    def level(self) -> float:
        return self.confidence / 100

    @property
    def is_tested(self) -> bool:
        return not self.fitted.after_selection

    def is_clear(self, p: float) -> bool:
        return p < 1 - self.level

    @cached_property
    def at_means(self) -> bool:
        """Whether lower terms are stated at the others' means, and not where those are 0.

        That average does not exist if some combination of categories has no case.
        """
        terms = self.fitted.terms
        nested = any(a.is_part_of(b) for b in terms if b.is_product for a in terms)
        return nested and not self.fitted.implied and not any(t.every_level for t in terms)

    @cached_property
    def contrasts(self) -> Floats:
        """A row for each parameter: the effect that is stated for it."""
        parameters = self.fitted.parameters
        contrasts = np.eye(len(parameters))
        for j, larger in enumerate(parameters if self.at_means else ()):
            if larger.predictor and larger.predictor.term.is_product:
                for i, part in enumerate(parameters):
                    if part.predictor and part.equation == larger.equation:
                        contrasts[i, j] = _share_at_means(part.predictor, larger.predictor)
        return contrasts

    @cached_property
    def is_restated(self) -> bool:
        """Whether the stated effects differ from the coefficients. Centred ones need not."""
        if not self.at_means:
            return False
        shifts = np.abs(self.effects.values - self.fitted.coefficients)
        return bool((shifts > 1e-9 * np.abs(self.effects.values)).any())

    @cached_property
    def effects(self) -> Estimates:
        return self.of(self.contrasts if self.at_means else None)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        return self.effects.interval(self.level)

    def of(self, contrasts: Floats | None) -> Estimates:
        found = self.fitted.estimates(contrasts)
        return found if self.is_tested else Estimates(found.values, found.errors * nan, nan)

    @cached_property
    def estimates(self) -> list[Estimate]:
        """The stated effect of each parameter."""
        return self.effects.each(self.level)

    @property
    def by_parameter(self) -> dict[str, Estimate]:
        labels = (parameter.full_label for parameter in self.fitted.parameters)
        return dict(zip(labels, self.estimates, strict=True))

    @property
    def by_term(self) -> dict[str, Estimate]:
        """Each term's test. Only a term with one coefficient has a value, and so a direction."""
        found = {}
        for term, (first, *more) in self.fitted.indices.items():
            value = nan if more else float(self.effects.values[first])
            found[term.name] = Estimate(value, df=self.term_tests[term].df2, p=self.p_of(term))
        return found

    @property
    def by_variable(self) -> dict[str, Estimate]:
        return {v.own.name: Estimate(nan, p=p) for v, p in self.p_by_variable.items()}

    @property
    def claims(self) -> dict[str, Estimate]:
        """The tests that sentences state: each term's, and each comparison within a category."""
        fitted = self.fitted
        several = (own for term, own in fitted.indices.items() if term.is_category and own[1:])
        pairs = (i for own in several for i in own if i not in self.of_one_case)
        unstated = {t.name for t in fitted.terms if self.rests_on_one_case(t)}
        terms = {name: test for name, test in self.by_term.items() if name not in unstated}
        return terms | {fitted.parameters[i].full_label: self.estimates[i] for i in pairs}

    @cached_property
    def overall(self) -> FTest:
        return self._confirmed(self.fitted.overall, range(len(self.fitted.parameters)))

    @cached_property
    def term_tests(self) -> dict[CodedTerm, FTest]:
        """Type III: beside an interaction, a term's effects are averaged over the others."""
        return {
            term: self._joint(self.contrasts[indices], term.variables)
            for term, indices in self.fitted.indices.items()
        }

    def curve_test(self, contrasts: Floats, checkpoint: Checkpoint = unwatched) -> FTest:
        return self._claimed(self.fitted.curve_test(contrasts, checkpoint))

    def _joint(self, contrasts: Floats, of: Sequence[ModelVariable]) -> FTest:
        if any(variable.spline for variable in of):
            return self.curve_test(contrasts)
        return self._claimed(self.fitted.joint(contrasts))

    def p_of(self, term: CodedTerm) -> float:
        """A single coefficient's own p may follow an interval that is not Wald's."""
        first, *more = self.fitted.indices[term]
        return self.term_tests[term].p if more else float(self.effects.p[first])

    @property
    def tests_a_term(self) -> bool:
        """False after selection, for a perfect fit, and where the design allows no test."""
        return any(estimate.is_tested for estimate in self.by_term.values())

    def finds(self, term: CodedTerm) -> bool:
        """Whether the sentences present a term as a finding."""
        return self.is_clear(self.p_of(term)) and not self.doubt_of(term)

    def doubt_of(self, term: CodedTerm) -> Reservation | None:
        """A term is claimed only if its block is clear as a whole, or it survives Holm's rule.

        One that the user has marked is tested alone.
        """
        if not self.is_clear(self.p_of(term)):
            return None
        if self.rests_on_one_case(term):
            return Reservation.ONE_CASE
        is_alone = term in self.marked_terms or self.is_clear(self._holm[term])
        if not (is_alone or self._is_block_clear(term.block)):
            return Reservation.MANY_TESTS
        return None if self.is_clear(self.beside_squares.get(term.name, 0)) else Reservation.CURVE

    def finds_parameter(self, index: int) -> bool:
        """One comparison within a category needs the category's finding, or Bonferroni's rule."""
        predictor, p = self.fitted.parameters[index].predictor, float(self.effects.p[index])
        if not (predictor and self.is_clear(p)) or any(v.spline for v in predictor.term.variables):
            return False  # A curve is described as a whole, and not by its coefficients.
        if index in self.of_one_case:
            return False
        term, looks = predictor.term, len(self._of_block(predictor.term.block))
        looks = 1 if self._is_marked_pair(predictor) else looks
        stands_alone = len(self.fitted.indices[term]) > 1 and self.is_clear(p * looks)
        return self.finds(term) or (stands_alone and self.doubt_of(term) is not Reservation.CURVE)

    @cached_property
    def of_one_case(self) -> frozenset[int]:
        """The parameters that compare a group of one case. None of them is ever claimed."""
        frame, each = self.fitted.frame, enumerate(p.predictor for p in self.fitted.parameters)
        return frozenset(i for i, own in each if own and compares_one_case(own, frame))

    def rests_on_one_case(self, term: CodedTerm) -> bool:
        """Whether its test is clear, and would not be without the groups of one case."""
        indices = self.fitted.indices[term]
        return self.is_clear(self.p_of(term)) and not self._holds_among_the_others(indices)

    def _holds_among_the_others(self, indices: Sequence[int]) -> bool:
        if self.of_one_case.isdisjoint(indices):
            return True
        contrasts = among_the_others(self.fitted, self.contrasts, indices)
        return len(contrasts) > 0 and self.is_clear(self.fitted.joint(contrasts).p)

    def _confirmed(self, test: FTest, indices: Sequence[int]) -> FTest:
        """Return the joint test of these parameters, or none if it rests on a group of one."""
        is_doubted = self.is_clear(test.p) and not self._holds_among_the_others(indices)
        return replace(test, f=nan) if is_doubted else self._claimed(test)

    def _is_marked_pair(self, predictor: Predictor) -> bool:
        pair = {predictor.factors[0].level, predictor.reference}
        return any({*marked} == pair for marked in self.marked_pairs(predictor.term))

    @cached_property
    def _holm(self) -> dict[CodedTerm, float]:
        adjusted: dict[CodedTerm, float] = {}
        for _, group in groupby(self.fitted.terms, attrgetter("block")):
            terms = list(group)
            adjusted |= zip(terms, holm([self.p_of(term) for term in terms]), strict=True)
        return adjusted

    def _of_block(self, block: int) -> list[int]:
        return [i for term, own in self.fitted.indices.items() if term.block == block for i in own]

    def _is_block_clear(self, block: int) -> bool:
        return self.is_clear(self._block_ps[block])

    @cached_property
    def _block_ps(self) -> dict[int, float]:
        """Of each block's terms together, in the final model."""
        blocks = {term.block for term in self.fitted.terms}
        if len(blocks) == 1:
            return dict.fromkeys(blocks, self.overall.p)
        return {
            block: self._confirmed(self.fitted.joint(self.contrasts[own]), own).p
            for block, own in zip(blocks, map(self._of_block, blocks), strict=True)
        }

    def _p_with_products(self, variable: ModelVariable) -> float:
        """A variable tested with its powers and interactions: its main effect is no test of it."""
        fitted = self.fitted
        terms = [term for term in fitted.terms if variable in term.variables]
        if len(terms) == 1:
            return self.p_of(terms[0])
        indices = [index for term in terms for index in fitted.indices[term]]
        return self._joint(fitted.picking(sorted(indices)), [variable]).p

    @cached_property
    def clear_variables(self) -> tuple[ModelVariable, ...]:
        """Those that are claimed, each tested together with its powers and interactions."""
        clear = (v for v, p in self.p_by_variable.items() if self.is_clear(p))
        return tuple(variable for variable in clear if not self._is_doubted(variable))

    def _is_doubted(self, variable: ModelVariable) -> bool:
        own = [term for term in self.fitted.terms if variable in term.variables]
        if any(map(self.finds, own)):
            return False
        if {Reservation.CURVE, Reservation.ONE_CASE} & {*map(self.doubt_of, own)}:
            return True
        is_protected = any(self._is_block_clear(term.block) for term in own)
        p, count = self.p_by_variable[variable], len(self.p_by_variable)
        return len(own) == 1 or not (is_protected or self.is_clear(p * count))

    @cached_property
    def picked_variables(self) -> tuple[ModelVariable, ...]:
        """Those that a headline may single out. Among many, they must survive Holm's correction."""
        if len(self.p_by_variable) <= FEW_PREDICTORS:
            return self.clear_variables
        adjusted = dict(zip(self.p_by_variable, holm([*self.p_by_variable.values()]), strict=True))
        named = {variable for term in self.marked_terms for variable in term.variables}
        return tuple(v for v in self.clear_variables if v in named or self.is_clear(adjusted[v]))

    @cached_property
    def p_by_variable(self) -> dict[ModelVariable, float]:
        return {variable: self._p_with_products(variable) for variable in self.fitted.variables}

    @cached_property
    def marked_terms(self) -> tuple[CodedTerm, ...]:
        """Those that the user has named as the question, in the user's order."""
        terms, outcome = self.fitted.terms, self.fitted.frame.spec.dependent
        named = (
            t for h in self.marked for t in terms if h.is_about(t.term.columns, h.part, outcome)
        )
        return tuple(dict.fromkeys(named))

    def marked_pairs(self, term: CodedTerm) -> list[tuple[int, int]]:
        """The levels of a category that the user sets against each other, the higher first."""
        if not term.is_category:
            return []
        variable = term.variables[0]
        mark = Hypothesis.on(term.term.columns, outcome=self.fitted.frame.spec.dependent)
        return mark.pairs_marked(self.marked, [(variable.column.id, n) for n in variable.levels])

    def difference(
        self, term: CodedTerm, first: int, second: int, of: ModelVariable | None = None
    ) -> Estimate | None:
        """One level of a category less another, unadjusted. None if the model cannot tell it.

        In a product, the levels are those `of` one variable, and the others have one column each.
        """
        fitted, variable = self.fitted, of or term.variables[0]
        own = {i: p for i in fitted.indices[term] if (p := fitted.parameters[i].predictor)}
        if len(fitted.equations) > 1 or any(map(fitted.aliased_with, own.values())):
            return None
        if {first, second} & {*lone_values(variable, fitted.frame)}:
            return None
        indices = {dict(predictor.factors)[variable]: index for index, predictor in own.items()}
        references = (
            {p.reference for p in own.values()} if term.is_category else {variable.reference}
        )
        if not {first, second} <= {*indices, *references}:
            return None
        return self.between(indices.get(first), indices.get(second))

    def between(self, first: int | None, second: int | None) -> Estimate:
        """One parameter's effect less another's. None stands for the reference, which has none."""
        if first is None or second is None:
            index = second if first is None else first
            assert index is not None
            return self.estimates[index].times(-1 if first is None else 1)
        return self.of(self.contrasts[[first]] - self.contrasts[[second]]).each(self.level)[0]

    @cached_property
    def leading_term(self) -> CodedTerm:
        """The first that is marked, or else the first of the last block. Never the strongest.

        Earlier blocks hold the controls. The model must have a term.
        """
        as_listed = [predictor.term for predictor in self.fitted.frame.predictors]
        unmarked = min(self.fitted.terms, key=lambda term: (-term.block, as_listed.index(term)))
        return next(iter(self.marked_terms), unmarked)

    @property
    def leading_variable(self) -> ModelVariable:
        return self.leading_term.variables[0]

    @cached_property
    def changes(self) -> tuple[BlockChange, ...]:
        """What each block adds to those before it."""
        return tuple(self._changes())

    @cached_property
    def r_squared_interval(self) -> tuple[float, float] | None:
        exact = self.fitted.inference == Inference()
        return self.fitted.r_squared_interval(self.level) if exact else None

    def detectable(self, index: int) -> float:
        """The effect that a study like this one would find four times in five."""
        df = np.broadcast_to(self.effects.df, len(self.effects.values))[index]
        reach = t_critical(self.level, df) + t_quantile(POWER, df)
        return float(reach * self.effects.errors[index])

    def _changes(self) -> Iterator[BlockChange]:
        steps: Sequence[Fitted | None] = (None, *self.fitted.earlier, self.fitted)
        for before, after in pairwise(steps):
            assert after is not None
            added = tuple(p for p in after.predictors if not before or p not in before.predictors)
            share = after.r_squared
            if share is not None and before:
                share -= before.r_squared or 0
            if added:
                own = [i for i, p in enumerate(self.fitted.parameters) if p.predictor in added]
                yield BlockChange(added, share, self._confirmed(after.test_against(before), own))

    def _claimed(self, test: FTest) -> FTest:
        return test if self.is_tested else replace(test, f=nan)


def _share_at_means(part: Predictor, product: Predictor) -> float:
    """How much of a product's coefficient belongs to one of its parts, at the others' means."""
    if any(factor not in product.factors for factor in part.factors):
        return 0.0  # Few are parts of it, and counting is slow.
    own, all_of = Counter(part.factors), Counter(product.factors)
    if not own <= all_of:
        return 0.0
    return prod(
        comb(power, own[factor])
        * factor.variable.encoding.mean(factor.level, True) ** (power - own[factor])
        for factor, power in all_of.items()
    )
