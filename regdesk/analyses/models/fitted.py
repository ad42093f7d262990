"""The seam between a family and everything that is written once: a fitted model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from math import nan, prod
from typing import Protocol

import numpy as np

from regdesk.analyses.models.coding import CodedTerm, Factor, Predictor, places_by_term
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.option import TermBlock
from regdesk.data.cells import Floats, Mask
from regdesk.results.actions import Action
from regdesk.results.blocks import Block, Level
from regdesk.results.conclusions import Basis
from regdesk.results.table import Value
from regdesk.results.wording import Words
from regdesk.stats.estimates import Estimates, FTest, Vcov, VcovKind
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint, unwatched

CONSTANT = "(Constant)"


class EffectScale(Enum):
    """How a coefficient is read."""

    DIFFERENCE = "difference"
    PER_CENT = "per cent"
    """Of a logged outcome."""
    ODDS_RATIO = "OR"
    RATE_RATIO = "IRR"

    @property
    def is_ratio(self) -> bool:
        return self in (EffectScale.ODDS_RATIO, EffectScale.RATE_RATIO)


@dataclass(frozen=True)
class Parameter:
    label: str
    """As in the family's table of coefficients."""
    predictor: Predictor | None = None
    """None for an intercept, a threshold or a dispersion."""
    equation: str = ""
    """The outcome's category, where each has coefficients of its own."""

    @property
    def full_label(self) -> str:
        return f"{self.label} [{self.equation}]" if self.equation else self.label


@dataclass(frozen=True, eq=False)
class LinearPredictor:
    """One expected quantity of some imagined cases, on a scale where its errors are normal."""

    values: Floats
    gradient: Floats
    """A row for each case, a column for each parameter."""
    inverse_link: Callable[[Floats], Floats] = np.asarray
    category: str = ""
    """Whose probability it is, if it is one."""


@dataclass(frozen=True, eq=False)
class Expected:
    """The same on the outcome's own scale: a mean, a count or a probability."""

    linked: Estimates
    inverse_link: Callable[[Floats], Floats]
    category: str

    @cached_property
    def values(self) -> Floats:
        return self.inverse_link(self.linked.values)

    def interval(self, level: float) -> tuple[Floats, Floats]:
        low, high = self.linked.interval(level)
        return self.inverse_link(low), self.inverse_link(high)


@dataclass(frozen=True)
class OwnBasis:
    """What is said of a basis that is not a kind of standard error: Firth's, say, or imputation."""

    why: Words
    """A sentence for the top of the page."""
    method: Words
    """A sentence for the write-up."""
    level: Level = Level.INFO
    actions: tuple[Action, ...] = ()
    tables: tuple[Block, ...] = ()
    """In place of the usual table of coefficients on another basis."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(ABC):
    """Other standard errors make another Fitted, by `replace`, with another vcov and basis."""

    frame: ModelFrame
    columns: tuple[int, ...]
    """Which of the frame's predictors are in this model."""
    parameters: tuple[Parameter, ...]
    coefficients: Floats
    vcov: Vcov
    basis: Basis = Basis.CLASSICAL
    own_basis: OwnBasis | None = None
    earlier: tuple["Fitted", ...] = ()
    """The model as it stood after each earlier block."""

    # What a family must supply.

    @property
    @abstractmethod
    def kind(self) -> str:
        """As in a sentence: "linear regression"."""

    @abstractmethod
    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        """At each row of values of `predictors`, from `coefficients`. A row with NaN gives NaN."""

    # What a family may supply.

    @property
    def scale(self) -> EffectScale:
        return EffectScale.PER_CENT if self.frame.outcome.unlogged else EffectScale.DIFFERENCE

    def subject(self, equation: str = "") -> str:
        """What a coefficient moves, as in "Wellbeing" or "the odds of Passed = Yes"."""
        return self.frame.outcome.base_name

    def expected_name(self, category: str = "") -> str:
        """What `expected` gives, as in "chance of Passed = Yes"."""
        outcome = self.frame.outcome
        if category:
            return f"chance of {outcome.name} = {category}"
        return f"{'median' if outcome.unlogged else 'expected'} {outcome.own.name}"

    @property
    def observed(self) -> Floats:
        """The outcome of each case as `expected` has it: with an exposure, its rate."""
        return self.frame.outcome.own.values

    @property
    def singled_out(self) -> str:
        """The outcome's category that is the event or the reference, if one is."""
        return ""

    @property
    def log_likelihood(self) -> float:
        """On the outcome's own scale, so that logged and plain outcomes can be compared."""
        return nan

    def trusted(self, checkpoint: Checkpoint) -> "Fitted":
        """Another fit, with its own basis, where this one's estimates cannot be believed."""
        return self

    def distrust(self, checkpoint: Checkpoint) -> str:
        """Why robust errors are needed, as a clause; empty if they are not."""
        return ""

    def working_model(self) -> WorkingModel | None:
        """For sandwich errors. A family that has `residuals` and ErrorOptions must have one."""
        return None

    @property
    def residuals(self) -> Floats | None:
        """One for each case, with like variances, to search for groups and runs.

        Without them, the family's own errors always stand.
        """
        return None

    @property
    def has_residuals(self) -> bool:
        """For a family that can tell without working them out."""
        return self.residuals is not None

    def residual_sets(self) -> Sequence[Floats]:
        """Where the outcome has several equations, groups may show in any one's residuals."""
        return () if self.residuals is None else (self.residuals,)

    def own_test(self, smaller: "Fitted | None") -> FTest | None:
        """The F or likelihood-ratio test against an earlier model, or one with no predictors."""
        return None

    @property
    def r_squared(self) -> float | None:
        return None

    def r_squared_interval(self, level: float) -> tuple[float, float] | None:
        return None

    @property
    def glance(self) -> Mapping[str, Value]:
        """Further measures of fit, for the foot of the chapter's table."""
        return {}

    @property
    def residual_sd(self) -> float:
        """How far individuals scatter about their mean, where that is normal."""
        return nan

    def is_remote(self, rows: Floats) -> Mask:
        """Whether each row of values is further from the centre than nearly all the cases."""
        return np.zeros(len(rows), dtype=bool)

    @property
    def aliased(self) -> Mapping[int, tuple[int, ...]]:
        """The frame's predictors that were left out, each with those that it is made of."""
        return self.frame.aliased

    @property
    def betas(self) -> Floats:
        """What turns each effect into standard scores. A product's factors are each scaled."""
        frame = self.frame
        spreads = frame.qr.spreads / frame.qr.spreads[-1]
        own = dict(zip(frame.predictors, spreads.tolist(), strict=False))
        for predictor in (p for p in self.predictors if p.term.is_product):
            own[predictor] = prod(map(_factor_sd, predictor.factors)) / frame.outcome.sd
        return np.array([own[p.predictor] if p.predictor else nan for p in self.parameters])

    def estimates(self, contrasts: Floats | None = None) -> Estimates:
        """Of the coefficients, or of these combinations of them."""
        values = self.coefficients if contrasts is None else contrasts @ self.coefficients
        return self.vcov.estimates(values, contrasts)

    def joint(self, contrasts: Floats) -> FTest:
        return self.vcov.wald(self.coefficients, contrasts)

    # What follows from those.

    @cached_property
    def predictors(self) -> tuple[Predictor, ...]:
        return tuple(self.frame.predictors[j] for j in self.columns)

    @cached_property
    def terms(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the places of its columns in `predictors`."""
        return places_by_term(self.predictors)

    @cached_property
    def variables(self) -> tuple[ModelVariable, ...]:
        return tuple(dict.fromkeys(v for term in self.terms for v in term.variables))

    @cached_property
    def equations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(p.equation for p in self.parameters if p.predictor))

    @cached_property
    def indices(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the places of its coefficients in `parameters`."""
        found: dict[CodedTerm, list[int]] = {term: [] for term in self.terms}
        for index, parameter in enumerate(self.parameters):
            if parameter.predictor:
                found[parameter.predictor.term].append(index)
        return found

    def picking(self, indices: Sequence[int]) -> Floats:
        """The contrasts that pick out these parameters."""
        contrasts = np.zeros((len(indices), len(self.parameters)))
        contrasts[range(len(indices)), list(indices)] = 1
        return contrasts

    def contrasts_of(self, changes: Floats, equation: str = "") -> Floats:
        """Rows of changes in the predictors, as contrasts of one equation's coefficients."""
        own = [i for i, p in enumerate(self.parameters) if p.predictor and p.equation == equation]
        contrasts = np.zeros((len(changes), len(self.parameters)))
        contrasts[:, own] = changes
        return contrasts

    def test_against(self, smaller: "Fitted | None") -> FTest:
        """What this model adds: by the family's own test if its errors hold, or else Wald's."""
        if self.vcov.kind is VcovKind.CLASSICAL and (test := self.own_test(smaller)):
            return test
        held = {None, *(smaller.predictors if smaller else ())}
        added = [i for i, p in enumerate(self.parameters) if p.predictor not in held]
        return self.joint(self.picking(added))

    @cached_property
    def overall(self) -> FTest:
        return self.test_against(None)

    def expected(self, rows: Floats) -> tuple[Expected, ...]:
        """One, or one for each category of the outcome. A logged outcome's is its median."""
        outcome = self.frame.outcome
        return tuple(
            Expected(
                self.vcov.estimates(found.values, found.gradient),
                outcome.to_own if outcome.unlogged else found.inverse_link,
                found.category,
            )
            for found in self.linear_predictors(rows)
        )

    @cached_property
    def implied(self) -> dict[Predictor, tuple[float, Floats]]:
        """Aliased columns of categories, with how the others make them.

        They mark combinations that no case has, about which the model knows nothing.
        """
        return {
            predictor: self.frame.qr.alias_coefficients(j, self.columns)
            for j in self.aliased
            if {*(predictor := self.frame.predictors[j]).term.variables} <= {*self.variables}
            and any(variable.is_category for variable in predictor.term.variables)
        }

    def aliased_with(self, predictor: Predictor) -> list[Predictor]:
        """The left-out categories whose part a coefficient carries, so that its label misleads."""
        asked = self.frame.predictors
        return [
            asked[j]
            for j, others in self.aliased.items()
            if asked[j] in self.implied and any(asked[other] is predictor for other in others)
        ]

    def frame_without(self, rows: Iterable[int], checkpoint: Checkpoint = unwatched) -> ModelFrame:
        """Just this model's terms, with their references, less some rows of the data.

        Match coefficients by their labels: a category that loses all its cases loses its column.
        """
        terms = tuple(
            replace(term.term, reference=term.variables[0].levels[term.variables[0].reference])
            if term.is_category
            else term.term
            for term in self.terms
        )
        spec = replace(self.frame.spec, blocks=(TermBlock(terms),))
        return self.frame.changed(spec, rows, checkpoint)


class Family(Protocol):
    """A frozen dataclass of the options that change the fit, so that equal ones need no refit."""

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint) -> Fitted:
        """Raises Refusal where there is no fit, or one that has not converged."""


def _factor_sd(factor: Factor) -> float:
    variable, level = factor
    if level is None:
        return variable.sd
    share = float(variable.counts[level] / variable.counts.sum())
    return float(np.sqrt(share * (1 - share)))
