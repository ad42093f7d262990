"""A fitted model: what a family supplies, and what follows from that for every family."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan, prod
from typing import ClassVar, NamedTuple

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.prose import GroupWords, in_prose
from regdesk.data.questions import is_a_question
from regdesk.models.coding import CodedTerm, Predictor, indices_by_term
from regdesk.models.frame import ModelFrame
from regdesk.models.grouping import Clusters
from regdesk.models.inference import (
    DIFFERENCE,
    PER_CENT,
    EffectKind,
    Estimator,
    Inference,
    Separation,
    VcovReason,
)
from regdesk.models.terms import Specification, TermBlock
from regdesk.models.variables import ModelVariable, group_words
from regdesk.stats.estimates import Estimates, FTest, Vcov, VcovKind
from regdesk.stats.missing.variable import IncompleteVariable
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint

CONSTANT, THE_OUTCOME = "(Constant)", "the outcome"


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
    further_errors: Floats | float = 0.0
    """From what was estimated beside the parameters, such as a baseline hazard."""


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


class Measure(NamedTuple):
    """A measure of fit."""

    value: float
    is_share: bool = False
    """It cannot pass 1, as R² cannot."""


class CaseDiagnostics(ABC):
    """A value of each kind for each case or each group, as broom's `augment` gives them."""

    @property
    @abstractmethod
    def predicted(self) -> Floats: ...

    @property
    @abstractmethod
    def residuals(self) -> Floats:
        """Standard normal if the model is right: studentized or quantile residuals."""

    @property
    @abstractmethod
    def leverage(self) -> Floats: ...

    @property
    @abstractmethod
    def cooks(self) -> Floats: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(ABC):
    """Other standard errors make another Fitted, by `replace`, with another vcov."""

    frame: ModelFrame
    columns: tuple[int, ...]
    """Which of the frame's predictors are in this model."""
    parameters: tuple[Parameter, ...]
    coefficients: Floats
    vcov: Vcov
    estimator: Estimator = Estimator.USUAL
    after_selection: bool = False
    separation: Separation | None = None
    earlier: tuple["Fitted", ...] = ()
    """The model as it stood after each earlier block."""
    in_levels: "Fitted | None" = None
    """Of a series, whose slopes allow for time: the plain fit, which predictions come from."""
    is_series_in_doubt: bool = False
    """Only the order of the rows suggests a series, and the user has not yet said."""

    is_least_squares: ClassVar[bool] = False
    """Whether its working response is the outcome itself, so that screening a fix is exact."""

    # What a family must supply.

    @abstractmethod
    def diagnostics(self, checkpoint: Checkpoint) -> CaseDiagnostics: ...

    @property
    @abstractmethod
    def kind(self) -> str:
        """With its article: "a linear regression"."""

    # What a family may supply.

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        """Evaluate the model at each row of values of `predictors`. A row with NaN gives NaN."""
        gradient = np.hstack([np.ones((len(rows), int(self.frame.spec.intercept))), rows])
        return (LinearPredictor(gradient @ self.coefficients, gradient),)

    @property
    def effect(self) -> EffectKind:
        return PER_CENT if self.frame.outcome.unlogged else DIFFERENCE

    @property
    def explained(self) -> str:
        """What the predictors are said to be related to. A question would swamp a sentence."""
        name = self.frame.outcome.own.name
        return THE_OUTCOME if is_a_question(name) else name

    def subject(self, equation: str = "") -> str:
        """What a coefficient moves, as in "Wellbeing" or "the odds of Stroke"."""
        outcome = self.frame.outcome
        return outcome.base_name if outcome.offset else self.explained

    def expected_name(self, category: str = "") -> str:
        """What `expected` gives, as in "chance of Stroke"."""
        outcome = self.frame.outcome
        if category:
            return f"chance of {self.outcome_words.event(category)}"
        return f"{'median' if outcome.unlogged else 'expected'} {in_prose(outcome.own.name)}"

    @property
    def outcome_words(self) -> GroupWords:
        """Of an outcome that is read as categories."""
        return group_words(self.frame.outcome)

    @property
    def gives_chances(self) -> bool:
        """Whether `expected` gives chances, from 0 to 1."""
        return self.frame.outcome.is_category

    @property
    def gives_ratios(self) -> bool:
        """Whether `expected` only sets a case against the average one, as within matched sets."""
        return self.effect.is_ratio and bool(self.frame.groups)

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

    def with_finite_estimates(self) -> "Fitted":
        """Return the fit by another estimator, where this one's estimates are infinite."""
        return self

    def needs_robust(self, checkpoint: Checkpoint) -> VcovReason | None:
        return None

    def rests_on_few_cases(self, checkpoint: Checkpoint) -> bool:
        """Whether a slope may be carried by so few cases that their own spread matters."""
        return False

    @property
    def own_groups(self) -> tuple[Clusters, ...]:
        """The groupings that the model itself allows for."""
        return ()

    @property
    def random_slopes(self) -> tuple[Predictor, ...]:
        return ()

    @property
    def lacks_a_random_slope(self) -> bool:
        return False

    @property
    def has_unequal_slopes(self) -> bool:
        """Whether a slope that it holds equal clearly differs between its groups."""
        return False

    def working_response(self, checkpoint: Checkpoint) -> tuple[Floats, Floats | None] | None:
        """Return the outcome and weights of the nearest least squares, to screen fixes on."""
        return None

    def working_model(self) -> WorkingModel | None:
        """For sandwich errors. A family that has `residuals` and ErrorOptions must have one."""
        return None

    def with_clusters(self, groupings: Sequence[Rows], checkpoint: Checkpoint) -> "Fitted | None":
        """Return the fit with errors for these groups, if the family has its own and not CR2."""
        return None

    @property
    def cluster_method(self) -> str:
        return "CR2 with Satterthwaite's degrees of freedom"

    def stand_ins(self, data: Dataset, rows: Rows) -> Mapping[ColumnId, IncompleteVariable]:
        """What imputation must use in place of some complete columns, in these rows."""
        return {}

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

    def curve_test(self, contrasts: Floats, checkpoint: Checkpoint) -> FTest:
        """As `joint`, or by likelihood ratio in a family that has one."""
        return self.joint(contrasts)

    @property
    def r_squared(self) -> float | None:
        return None

    def r_squared_interval(self, level: float) -> tuple[float, float] | None:
        return None

    @property
    def glance(self) -> Mapping[str, Measure]:
        """Further measures of fit, for the foot of the chapter's table."""
        return {}

    @property
    def residual_sd(self) -> float:
        """How far individuals scatter about their mean, where that is normal."""
        return nan

    @property
    def unexplained_variance(self) -> float:
        """For a family that has no R² to show how much a few cases swell it."""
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
        norms = frame.qr.norms / frame.qr.norms[-1]
        own = dict(zip(frame.predictors, norms.tolist(), strict=False))
        for predictor in (p for p in self.predictors if p.term.is_product):
            own[predictor] = prod(v.encoding.sd(i) for v, i in predictor.factors) / frame.outcome.sd
        return np.array([own[p.predictor] if p.predictor else nan for p in self.parameters])

    def estimates(self, contrasts: Floats | None = None) -> Estimates:
        """Of the coefficients, or of these combinations of them."""
        values = self.coefficients if contrasts is None else contrasts @ self.coefficients
        return self.vcov.estimates(values, contrasts)

    def joint(self, contrasts: Floats) -> FTest:
        return self.vcov.wald(self.coefficients, contrasts)

    # What follows from those.

    @property
    def inference(self) -> Inference:
        return Inference(self.estimator, self.vcov.kind, after_selection=self.after_selection)

    @property
    def own_spec(self) -> Specification:
        """Just this model's terms, with their references and knots, as one block."""
        terms = (replace(term.term, reference=term.reference_name) for term in self.terms)
        return replace(self.frame.spec, blocks=(TermBlock(tuple(terms)),), knots=self.frame.knots)

    @cached_property
    def predictors(self) -> tuple[Predictor, ...]:
        return tuple(self.frame.predictors[j] for j in self.columns)

    @cached_property
    def terms(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the indices of its columns in `predictors`."""
        return indices_by_term(self.predictors)

    @cached_property
    def variables(self) -> tuple[ModelVariable, ...]:
        return tuple(dict.fromkeys(v for term in self.terms for v in term.variables))

    @cached_property
    def equations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(p.equation for p in self.parameters if p.predictor))

    @cached_property
    def indices(self) -> dict[CodedTerm, list[int]]:
        """Each term, with the indices of its coefficients in `parameters`."""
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
                self._estimates_of(found),
                outcome.to_own if outcome.unlogged else found.inverse_link,
                found.category,
            )
            for found in self.linear_predictors(rows)
        )

    def _estimates_of(self, found: LinearPredictor) -> Estimates:
        own = self.vcov.estimates(found.values, found.gradient)
        return replace(own, errors=np.hypot(own.errors, found.further_errors))

    @cached_property
    def implied(self) -> dict[Predictor, tuple[float, Floats]]:
        """Aliased columns of categories and curves, with how the others make them.

        They mark combinations that no case has, about which the model knows nothing.
        """
        return {
            predictor: self.frame.qr.alias_coefficients(j, self.columns)
            for j in self.aliased
            if {*(predictor := self.frame.predictors[j]).term.variables} <= {*self.variables}
            and any(level is not None for _, level in predictor.factors)
            and not self.frame.is_absorbed(j)
        }

    def aliased_with(self, predictor: Predictor) -> list[Predictor]:
        """The left-out categories whose part a coefficient carries, so that its label misleads."""
        asked = self.frame.predictors
        return [
            asked[j]
            for j, others in self.aliased.items()
            if asked[j] in self.implied and any(asked[other] is predictor for other in others)
        ]
