"""A mediation's regressions, all on the same cases, and the paths that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.mediation import Mediation
from regdesk.analyses.models.basis import Grounds, resting_on
from regdesk.analyses.models.coding import Predictor
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.grouping import clusters_of
from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.variables import ModelVariable, two_valued
from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression.embedded import EmbeddedRegression
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.run import Run
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.conclusions import Basis
from regdesk.results.model_set import ReportedTerm
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.means import TTest
from regdesk.stats.mediation import PathData
from regdesk.work import Checkpoint, Refusal

MOST_MEDIATORS = 10
_MOST_COLUMNS = 100
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Path:
    letter: str
    subscript: str
    source: str
    target: str
    trusted: TTest
    """What the sentences rest on."""
    classical: TTest
    """As PROCESS has it."""
    standardized: float
    basis: Basis

    @property
    def label(self) -> str:
        return f"{self.source} → {self.target}"

    @property
    def reported(self) -> ReportedTerm:
        found = self.trusted
        return ReportedTerm(found.estimate, found.se, found.p, found.low, found.high)

    @property
    def b(self) -> Number:
        return self.reported.shown(self.trusted.estimate)

    @property
    def symbol(self) -> str:
        return self.letter + self.subscript


@dataclass(frozen=True, eq=False)
class Equations:
    of_mediators: tuple[Model, ...]
    of_outcome: Model
    total: Model
    """The outcome without the mediators."""

    @property
    def models(self) -> tuple[Model, ...]:
        return (*self.of_mediators, self.of_outcome, self.total)

    @property
    def frame(self) -> ModelFrame:
        return self.of_outcome.frame

    @property
    def x(self) -> ModelVariable:
        return self.frame.predictors[0].term.variables[0]

    @cached_property
    def x_columns(self) -> list[Predictor]:
        return [p for p in self.frame.predictors if p.term.variables[0] is self.x]

    @property
    def mediators(self) -> list[str]:
        return [model.frame.outcome.name for model in self.of_mediators]

    @property
    def covariates(self) -> list[str]:
        rest = self.total.frame.predictors[len(self.x_columns) :]
        return list(dict.fromkeys(predictor.term.name for predictor in rest))

    @property
    def has_x_groups(self) -> bool:
        """Then an SD of X means nothing, and effects are standardized by Y's alone."""
        return self.x.is_category or self.x.is_two_valued

    @property
    def neediest(self) -> Model:
        """The equation whose errors are furthest from the classical."""
        order = (Basis.CLUSTERED, Basis.SERIAL, Basis.ROBUST, Basis.CLASSICAL)
        return min(self.models, key=lambda model: order.index(model.grounds.needed.basis))

    @property
    def grounds(self) -> Grounds:
        return self.neediest.grounds

    def a(self, column: int, mediator: int) -> Path:
        return self._path("a", self.of_mediators[mediator], column, mediator, column)

    def b(self, mediator: int) -> Path:
        return self._path("b", self.of_outcome, len(self.x_columns) + mediator, mediator, None)

    def direct(self, column: int) -> Path:
        return self._path("c′", self.of_outcome, column, None, column)

    def whole(self, column: int) -> Path:
        return self._path("c", self.total, column, None, column)

    @cached_property
    def paths(self) -> list[Path]:
        columns, mediators = range(len(self.x_columns)), range(len(self.mediators))
        return [
            *(self.a(column, mediator) for mediator in mediators for column in columns),
            *map(self.b, mediators),
            *map(self.direct, columns),
            *map(self.whole, columns),
        ]

    def _path(
        self, letter: str, model: Model, place: int, mediator: int | None, column: int | None
    ) -> Path:
        """`place` is among the model's predictors. The other two number the path's symbol."""
        numbered = ((mediator, len(self.mediators)), (column, len(self.x_columns)))
        digits = "".join(str(i + 1) for i, count in numbered if i is not None and count > 1)
        predictor, level = model.frame.predictors[place], model.conclusions.level
        classical = coefficients(model.fitted, level)[1 + place]
        unit = 1.0 if column is not None and self.has_x_groups else predictor.factors[0][0].sd
        return Path(
            letter,
            digits.translate(_SUBSCRIPTS),
            predictor.label,
            model.frame.outcome.name,
            coefficients(model.trusted, level)[1 + place],
            classical,
            classical.estimate * unit / model.frame.outcome.sd,
            model.trusted.basis,
        )

    def for_resampling(self) -> PathData:
        design = self.frame.design
        columns: Floats = np.column_stack(design.columns)
        ends = np.cumsum([len(self.x_columns), len(self.mediators)])
        x, mediators, covariates = np.split(columns, ends, axis=1)
        units = self.resampled_units[1]
        return PathData(covariates, x, mediators, design.outcome, design.frequencies, units)

    @cached_property
    def resampled_units(self) -> tuple[str, Rows | None]:
        """What is drawn, in words and as each row's unit."""
        rows = self.frame.rows
        if cluster := self.grounds.cluster:
            return f"whole groups of {cluster.name}", clusters_of(cluster, rows).codes
        if self.grounds.basis is Basis.SERIAL:
            length = round(len(rows) ** 0.5)
            return f"runs of {length:,} neighbouring rows", np.arange(len(rows)) // length
        # A survey's row is one person, however many it stands for.
        is_survey = any(model.trusted.frame.spec.rescaled for model in self.models)
        return "the cases", np.arange(len(rows)) if is_survey else None


def limits_of(term: ReportedTerm) -> Words:
    """A limit never rounds to 0, since the side that it lies on is the whole test."""
    shown = (term.shown(limit) for limit in (term.low, term.high) if limit is not None)
    low, high = (
        n if round(n.value, n.decimals or 2) else Number(n.value, Form.ESTIMATE) for n in shown
    )
    return say("[{low}, {high}]", low=low, high=high)


def coefficients(fitted: Fitted, level: float) -> list[TTest]:
    """The intercept's first."""
    return TTest.each_of(fitted.estimates(), level)


def equations_of(options: Mediation, data: Dataset, checkpoint: Checkpoint) -> Equations:
    assert options.x is not None and options.dependent is not None
    y, mediators = options.dependent, tuple(dict.fromkeys(options.mediators))
    _check_roles(options.x, mediators, options, data)
    x = _x_term(options.x, options.reference, data)

    def fitted(outcome: ColumnId, *through: ColumnId) -> Model:
        terms = (x, *(Term((column,)) for column in (*through, *options.covariates)))
        asked = EmbeddedRegression(
            outcome,
            (TermBlock(terms),),
            confidence=options.confidence,
            cluster=options.cluster,
            classical=options.classical,
            robust=options.robust,
            needed=(y, *mediators),
        )
        return analyse(LeastSquares(), asked, data, Run(checkpoint).during(0, 0))

    of_outcome = fitted(y, *mediators)
    _check_separable(of_outcome.frame)
    found = Equations(tuple(map(fitted, mediators)), of_outcome, fitted(y))
    for model in found.models:
        if model.fitted.r_squared == 1:
            name = model.frame.outcome.name
            raise Refusal(f"{name} follows exactly from the others, so there is nothing to test.")
    return _clustered_alike(found)


def _clustered_alike(found: Equations) -> Equations:
    """A grouping that shows in one equation holds for the cases of them all."""
    grounds = found.grounds
    if not grounds.cluster:
        return found
    *of_mediators, of_outcome, total = (
        replace(model.resting_instead_on(resting_on(model.checked, grounds)), grounds=grounds)
        for model in found.models
    )
    return Equations(tuple(of_mediators), of_outcome, total)


def _x_term(x: ColumnId, reference: str | None, data: Dataset) -> Term:
    """As in PROCESS, categories are compared with the first."""
    if not data[x].is_category or reference:
        return Term((x,), reference)
    categories = data[x].categories
    codes = categories.codes[data.included & ~data[x].missing]
    return Term((x,), categories.names[codes.min()] if len(codes) else None)


def _check_roles(
    x: ColumnId, mediators: Sequence[ColumnId], options: Mediation, data: Dataset
) -> None:
    assert options.dependent is not None
    roles = [x, options.dependent, *mediators, *dict.fromkeys(options.covariates)]
    if twice := {data[column].name for column in roles if roles.count(column) > 1}:
        raise Refusal(f"{listed(sorted(twice))} can play only one part. Keep it in one box.")
    if len(mediators) > MOST_MEDIATORS:
        raise Refusal(f"Mediation takes at most {MOST_MEDIATORS} mediators.")
    for column in (data[c] for c in (options.dependent, *mediators)):
        values = column.values[data.included & ~column.missing]
        if column.is_category or (len(values) and two_valued(values)):
            role = "the outcome" if column.id == options.dependent else "a mediator"
            held = "holds categories" if column.is_category else "has only two values"
            raise Refusal(
                f"{column.name} {held}, so it cannot be {role}: the paths are straight lines, "
                "which need amounts. Only the predictor and the covariates can be categories. "
                "If it does hold amounts, set its type to Scale in the Variables view."
            )


def _check_separable(frame: ModelFrame) -> None:
    if len(frame.predictors) > _MOST_COLUMNS:
        raise Refusal(
            f"Mediation takes at most {_MOST_COLUMNS} coefficients. Use fewer categories."
        )
    for place, makers in frame.aliased.items():
        name = frame.predictors[place].term.name
        others = dict.fromkeys(frame.predictors[maker].term.name for maker in makers)
        fault = f"follows exactly from {listed(others)}" if others else "is the same in every case"
        raise Refusal(f"{name} {fault}, so its paths cannot be told. Take it out.")
