"""A mediation's regressions, all on the same cases, and the paths that they give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from regdesk.analyses.mediation import Mediation, refusals
from regdesk.analyses.mediation.moderator import Moderator
from regdesk.analyses.mediation.paths import Path, Route
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.models.coding import Predictor
from regdesk.models.families.linear import LeastSquares
from regdesk.models.frame import ModelFrame
from regdesk.models.model import Model, fit
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.models.variables import ModelVariable
from regdesk.models.vcov import SERIAL
from regdesk.stages import Run
from regdesk.stats.estimates import VcovKind


@dataclass(frozen=True, eq=False)
class Equations:
    """In each, X's columns come first, and then any mediators."""

    options: Mediation
    of_mediators: tuple[Model, ...]
    of_outcome: Model
    total: Model | None
    """The outcome without the mediators. With a moderator there is no one total effect."""
    asking: Model | None = None
    """The one that raised a question on the design, if the others did not."""

    @property
    def of_paths(self) -> tuple[Model, ...]:
        return (*self.of_mediators, self.of_outcome)

    @property
    def models(self) -> tuple[Model, ...]:
        return (*self.of_paths, self.total) if self.total else self.of_paths

    @property
    def frame(self) -> ModelFrame:
        return self.of_outcome.frame

    @property
    def x(self) -> ModelVariable:
        return self.frame.predictors[0].term.variables[0]

    @cached_property
    def x_columns(self) -> list[Predictor]:
        return [p for p in self.frame.predictors if p.term.variables == (self.x,)]

    @property
    def mediators(self) -> list[str]:
        return [model.frame.outcome.name for model in self.of_mediators]

    @property
    def covariates(self) -> list[str]:
        return [self.frame.data[column].name for column in dict.fromkeys(self.options.covariates)]

    @cached_property
    def moderator(self) -> Moderator | None:
        variables = (variable for model in self.models for variable in model.checked.variables)
        own = next((v for v in variables if v.column.id == self.options.moderator), None)
        return Moderator.of(own, self.options.moderator_reference) if own else None

    @property
    def has_x_groups(self) -> bool:
        """Then an SD of X means nothing, and effects are standardized by Y's alone."""
        return self.x.is_category or self.x.is_two_valued

    @property
    def two_categories(self) -> list[str]:
        """X's reference and its other category, if it has just these."""
        levels = self.x.levels if len(self.x.levels) == 2 else ()
        return sorted(levels, key=lambda name: name != levels[self.x.reference])

    @property
    def neediest(self) -> Model:
        """The equation whose errors are furthest from the classical."""

        def need(model: Model) -> tuple[bool, bool, bool]:
            needed = model.vcov_choice.needed
            is_asked = bool(needed.study.question)
            return needed.is_dependent, is_asked, needed.kind is not VcovKind.CLASSICAL

        return self.asking or max(self.models, key=need)

    @property
    def is_series(self) -> bool:
        """Its paths allow for the trend and the lags, which resampled cases would not."""
        return self.neediest.vcov_choice.kind in SERIAL

    @cached_property
    def a(self) -> list[list[Path]]:
        """By mediator, and then by X's column."""
        models = enumerate(self.of_mediators)
        return [self._from_x(model, "a", *self._numbering(m)) for m, model in models]

    @cached_property
    def b(self) -> list[Path]:
        first, each = len(self.x_columns), range(len(self.mediators))
        return [Path.of(self.of_outcome, first + m, "b", *self._numbering(m)) for m in each]

    @cached_property
    def d(self) -> dict[tuple[int, int], Path]:
        """From an earlier mediator of a chain to a later one, whose number comes first."""
        pairs = combinations(range(len(self.mediators)), 2) if self.options.is_chain else ()
        first = len(self.x_columns)
        return {
            (j, k): Path.of(self.of_mediators[k], first + j, "d", k + 1, j + 1) for j, k in pairs
        }

    @cached_property
    def direct(self) -> list[Path]:
        return self._from_x(self.of_outcome, "c′")

    @cached_property
    def whole(self) -> list[Path]:
        return self._from_x(self.total, "c") if self.total else []

    @cached_property
    def paths(self) -> list[Path]:
        """Every coefficient but those of the constants and the covariates."""
        of_moderator = [
            Path.of(model, index)
            for model in self.of_paths
            for index, predictor in enumerate(model.fitted.predictors)
            if self.options.moderator in predictor.term.term.columns
        ]
        a = (path for own in self.a for path in own)
        return [*a, *self.d.values(), *self.b, *self.direct, *self.whole, *of_moderator]

    @cached_property
    def routes(self) -> list[list[Route]]:
        """By X's column, and then from the shortest to the longest."""
        count = len(self.mediators)
        lengths = range(1, count + 1) if self.options.is_chain else [1]
        chains = [chain for length in lengths for chain in combinations(range(count), length)]
        return [[self._route(x, chain) for chain in chains] for x in range(len(self.x_columns))]

    @property
    def has_tested_route(self) -> bool:
        return any(route.is_tested for own in self.routes for route in own)

    def scale_of(self, path: Path) -> float:
        """What turns a path into standard scores."""
        source = path.predictor.factors[0].variable
        is_of_groups = self.has_x_groups and source.column.id == self.options.x
        return (1.0 if is_of_groups else source.sd) / path.model.frame.outcome.sd

    def _route(self, column: int, chain: Sequence[int]) -> Route:
        links = (self.d[pair] for pair in pairwise(chain))
        return Route((self.a[chain[0]][column], *links, self.b[chain[-1]]))

    def _from_x(self, model: Model, letter: str, *numbers: int) -> list[Path]:
        if len(self.x_columns) == 1:
            return [Path.of(model, 0, letter, *numbers)]
        return [Path.of(model, x, letter, *numbers, x + 1) for x in range(len(self.x_columns))]

    def _numbering(self, mediator: int) -> list[int]:
        return [mediator + 1] if len(self.mediators) > 1 else []


def equations_of(options: Mediation, data: Dataset, run: Run) -> Equations:
    refusals.check_roles(options, data)
    found = _fitted(options, data, run)
    study = found.neediest.vcov_choice.needed.study
    if not study.question or all(
        m.vcov_choice.needed.study.question == study.question for m in found.models
    ):
        return found
    # A design that shows in one equation holds for the cases of them all.
    return replace(_fitted(options, study.imposed_on(data), run), asking=found.neediest)


def _fitted(options: Mediation, data: Dataset, run: Run) -> Equations:
    assert options.x is not None and options.dependent is not None
    x, y, w, arrows = options.x, options.dependent, options.moderator, options.moderated_arrows
    mediators, errors = tuple(dict.fromkeys(options.mediators)), options.errors()
    references = {x: options.reference} | ({} if w is None else {w: options.moderator_reference})
    compared = {column: _compared(column, name, data) for column, name in references.items()}

    def fitted(outcome: ColumnId, through: Sequence[ColumnId], *moderated: ColumnId) -> Model:
        own = [x, *through, *([w] if w is not None and moderated else []), *options.covariates]
        terms = [compared.get(column, Term((column,))) for column in dict.fromkeys(own)]
        terms += [Term((column, w)) for column in moderated if w is not None]
        spec = Specification(outcome, (TermBlock(tuple(terms)),), needed=(y, *mediators, *compared))
        model = fit(LeastSquares(), spec, data, errors, run.during(0, 0))
        refusals.check_fit(model.fitted)
        return model.at(options.confidence)

    onward = [*(mediators if "b" in arrows else []), *([x] if "direct" in arrows else [])]
    of_outcome = fitted(y, mediators, *onward)
    of_mediators = tuple(
        fitted(mediator, mediators[:place] if options.serial else (), *[x] if "a" in arrows else [])
        for place, mediator in enumerate(mediators)
    )
    return Equations(options, of_mediators, of_outcome, None if arrows else fitted(y, ()))


def _compared(column: ColumnId, reference: str | None, data: Dataset) -> Term:
    """As in PROCESS, categories are compared with the first."""
    if not data[column].is_category or reference:
        return Term((column,), reference)
    categories = data[column].categories
    codes = categories.codes[data.included & ~data[column].missing]
    return Term((column,), categories.names[codes.min()] if len(codes) else None)
