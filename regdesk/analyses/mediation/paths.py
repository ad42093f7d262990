"""A path is a slope in one of the regressions, and a route is several paths end to end."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from math import prod

from regdesk.analyses.mediation.moderator import Probe, Step
from regdesk.analyses.modelling.claims import basis_of
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.models.coding import CodedTerm, Predictor
from regdesk.models.conclusions import Conclusions
from regdesk.models.interactions import slope_contrasts
from regdesk.models.lone_cases import compares_one_case
from regdesk.models.model import Model
from regdesk.results.conclusions import Basis
from regdesk.results.model_set import shown
from regdesk.results.wording import Emphasis, Form, Number, Words, say

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Doubt(Enum):
    """Why a significant figure would not be enough."""

    PATHS = auto()
    """Resampling few groups is too bold, so with a design every path must be clear too."""
    CURVE = auto()
    CATEGORIES = auto()
    """It is one of an interaction's several coefficients, whose joint test is not significant."""
    ONE_CASE = auto()


@dataclass(frozen=True, eq=False)
class Path:
    model: Model
    predictor: Predictor
    contrast: Floats
    """One row, with a weight for each of the model's parameters."""
    letter: str = ""
    subscript: str = ""
    condition: str = ""
    """Of the moderator, as in “at low Age”. Without one, a moderated path is at its average."""

    @classmethod
    def of(cls, model: Model, index: int, letter: str = "", *numbers: int) -> "Path":
        """`index` is among the model's predictors. The numbers go under the letter."""
        contrast = model.conclusions.contrasts[[1 + index]]
        return cls(model, model.reported.predictors[index], contrast, letter, subscript(*numbers))

    @property
    def term(self) -> CodedTerm:
        return self.predictor.term

    @property
    def value(self) -> float:
        return float(self.contrast[0] @ self.model.reported.coefficients)

    @cached_property
    def estimate(self) -> Estimate:
        """What the sentences rest on."""
        found = self._under(self.model.conclusions)
        return Estimate(found.value, found.se) if self.is_of_one_case else found

    @property
    def is_of_one_case(self) -> bool:
        return compares_one_case(self.predictor, self.model.reported.frame)

    @cached_property
    def classical(self) -> Estimate:
        """As PROCESS has it."""
        return self._under(self.model.against_usual.before)

    def _under(self, conclusions: Conclusions) -> Estimate:
        return conclusions.of(self.contrast).each(conclusions.level)[0]

    @property
    def doubt(self) -> Doubt | None:
        """Why its coefficient would be no finding, whatever its own test."""
        conclusions, term = self.model.conclusions, self.term
        if self.is_of_one_case:
            return Doubt.ONE_CASE
        if not conclusions.is_clear(conclusions.beside_squares.get(term.name, 0)):
            return Doubt.CURVE
        is_one_of_several = term.is_product and len(self.model.reported.indices[term]) > 1
        if is_one_of_several and not conclusions.is_clear(conclusions.p_of(term)):
            return Doubt.CATEGORIES
        return None

    @property
    def is_claimed(self) -> bool:
        return self.estimate.is_significant(self.model.conclusions.level) and not self.doubt

    @property
    def basis(self) -> Basis:
        return basis_of(self.model.inference)

    @property
    def source(self) -> str:
        return self.predictor.label

    @property
    def target(self) -> str:
        return self.model.frame.outcome.name

    @property
    def label(self) -> str:
        return f"{self.source} → {self.target} {self.condition}".strip()

    @property
    def symbol(self) -> str:
        return self.letter + self.subscript

    @property
    def in_italics(self) -> Words:
        return Emphasis(self.letter, italic=True), self.subscript

    @property
    def name(self) -> str:
        return f"{self.label} ({self.symbol})" if self.symbol else self.label

    @property
    def b(self) -> Number:
        return shown(self.estimate, self.estimate.value)

    @property
    def products(self) -> list["Path"]:
        """The coefficients by which the moderator changes this path. Empty if it does not."""
        predictors = enumerate(self.model.reported.predictors)
        own = (i for i, p in predictors if p.factors[:-1] == self.predictor.factors)
        return [Path.of(self.model, index) for index in own]

    def at(self, probe: Probe) -> "Path":
        if not self.products:
            return self
        return replace(self, contrast=self._contrast_at(probe.value), condition=probe.phrase)

    def change_over(self, step: Step) -> "Path":
        if not self.products:
            return self
        return replace(self, contrast=self._contrast_at(step.end) - self._contrast_at(step.start))

    def _contrast_at(self, value: float) -> Floats:
        [(source, level)] = self.predictor.factors
        moderator = self.products[0].term.variables[-1]
        return slope_contrasts(self.model.reported, source, level, {moderator: value}, "")


@dataclass(frozen=True, eq=False)
class Route:
    """From one of X's columns to Y, through one mediator or a chain of them."""

    paths: tuple[Path, ...]

    @property
    def value(self) -> float:
        return prod(path.value for path in self.paths)

    @property
    def is_tested(self) -> bool:
        """False for a series that is too short, one treated group, or a group of one case."""
        return all(path.estimate.is_tested for path in self.paths)

    @property
    def through(self) -> str:
        return " → ".join(path.target for path in self.paths[:-1])

    @property
    def interactions(self) -> list[Path]:
        return [product for path in self.paths for product in path.products]

    def at(self, probe: Probe) -> "Route":
        return Route(tuple(path.at(probe) for path in self.paths))

    def change_over(self, step: Step) -> "Route":
        """The index of moderated mediation (Hayes, 2015), given that one path is moderated."""
        return Route(tuple(path.change_over(step) for path in self.paths))


def subscript(*numbers: int) -> str:
    return "".join(map(str, numbers)).translate(_SUBSCRIPTS)


def limits_of(term: Estimate) -> Words:
    """A limit never rounds to 0, since the side that it lies on is the whole test."""
    limits = (shown(term, limit) for limit in (term.low, term.high))
    low, high = (
        n if round(n.value, n.decimals or 2) else Number(n.value, Form.ESTIMATE) for n in limits
    )
    return say("[{low}, {high}]", low=low, high=high)
