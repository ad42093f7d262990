"""Whether a model's effects differ between groups: Chow's (1960) test, for any family."""

from dataclasses import dataclass, replace
from functools import cached_property

from regdesk.data.column import ColumnId
from regdesk.models.coding import CodedTerm
from regdesk.models.conclusions import Conclusions, Reservation
from regdesk.models.model import Family
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.models.variables import ModelVariable
from regdesk.stats.estimates import FTest, holm


def interacted(family: Family, spec: Specification, by: ColumnId) -> tuple[Family, Specification]:
    """Return the model of all the groups in which each has its own baseline and slopes."""
    terms, stratified = [t for block in spec.blocks for t in block.terms], family.stratified(by)
    constants = [] if stratified else [Term((by,))]
    products = (Term((*term.columns, by)) for term in terms)
    blocks = (TermBlock((*terms, *constants, *products)),)
    pooled = replace(spec, blocks=blocks, needed=(*spec.needed, by), levels_by=by)
    return stratified or family, pooled


@dataclass(frozen=True, eq=False)
class Heterogeneity:
    conclusions: Conclusions
    """Of the `interacted` model."""
    by: ColumnId

    @cached_property
    def products(self) -> list[CodedTerm]:
        terms = self.conclusions.fitted.terms
        return [term for term in terms if term.is_product and self.by in term.term.columns]

    @cached_property
    def overall(self) -> FTest:
        """Whether any effect differs. The groups' constants may differ as they like."""
        return self._test_of(self.products)

    @cached_property
    def by_variable(self) -> dict[ModelVariable, FTest]:
        """Each is tested together with its powers and interactions."""
        variables = dict.fromkeys(v for term in self.products for v in term.variables)
        return {v: self._test_of(self._terms_of(v)) for v in variables if v.column.id != self.by}

    @cached_property
    def clear(self) -> list[ModelVariable]:
        """Those whose own test is clear, and either the overall one too or Holm's."""
        is_clear, tests = self.conclusions.is_clear, self.by_variable
        adjusted = holm([test.p for test in tests.values()])
        return [
            variable
            for (variable, test), strict in zip(tests.items(), adjusted, strict=True)
            if is_clear(test.p) and (is_clear(self.overall.p) or is_clear(strict))
        ]

    def may_be_a_curve(self, variable: ModelVariable) -> bool:
        """Whether one curve may explain it: groups along a curve seem to differ in slope."""
        doubts = map(self.conclusions.doubt_of, self._terms_of(variable))
        return Reservation.CURVE in doubts

    @property
    def differing(self) -> list[ModelVariable]:
        """Those that are claimed to differ."""
        return [variable for variable in self.clear if not self.may_be_a_curve(variable)]

    def _terms_of(self, variable: ModelVariable) -> list[CodedTerm]:
        return [term for term in self.products if variable in term.variables]

    def _test_of(self, terms: list[CodedTerm]) -> FTest:
        fitted = self.conclusions.fitted
        return fitted.joint(fitted.picking([i for term in terms for i in fitted.indices[term]]))
