"""Problems in the choice of predictors: leakage, and codes fitted as continuous."""

from collections.abc import Iterator

from regdesk.claims import Remedy, RemedyKind
from regdesk.data.column import Kind
from regdesk.data.findings.in_numbers import names_groups
from regdesk.data.formula.names import is_computed_from
from regdesk.models.model import Model
from regdesk.models.problems import Change, CodesAsContinuous, Leakage
from regdesk.models.remedies.search import Search
from regdesk.models.sensitivity import Shift
from regdesk.models.variables import ModelVariable
from regdesk.stats.linear.checks.result import Check
from regdesk.stats.linear.search import groups
from regdesk.stats.linear.search.shape import Shape
from regdesk.work import Checkpoint

_ENOUGH = 5_000


def leakage(model: Model, checkpoint: Checkpoint) -> Iterator[Leakage]:
    frame, variables = model.frame, model.checked.variables
    for variable in variables:
        is_computed = is_computed_from(variable.own.column, frame.spec.dependent, frame.data)
        if is_computed or _follows_from(frame.outcome, variable):
            change = Change(removed=(variable.column.id,))
            after = model.tried(change, checkpoint) if len(variables) > 1 else None
            shift = Shift(model.direct, after.direct) if after else None
            yield Leakage(variable, is_computed, shows_in=Check.LEAKAGE, shift=shift, foremost=True)


def _follows_from(outcome: ModelVariable, variable: ModelVariable) -> bool:
    some = slice(None, None, len(outcome.values) // _ENOUGH + 1)
    return outcome.is_continuous and groups.is_cut_from(
        outcome.values[some], variable.values[some], variable.is_category
    )


def with_codes(search: Search) -> Search:
    if not (screen := search.screen):
        return search
    jumping, shape = set(groups.codes_fitted_as_continuous(screen.clean)), screen.shape
    for number, variable in enumerate(search.model.checked.variables):
        column, jumps = variable.column, number in jumping
        if variable.is_category or variable.unlogged or variable.spline or "kind" in column.settled:
            continue
        named = names_groups(column.name) and groups.could_be_codes(variable.values[screen.sample])
        if not (named or jumps) or column.kind is Kind.DATE:
            continue
        if shift := search.tried(Change(as_categories=(column.id,))):
            shape = Shape(groups.as_categories(shape.model, number)) if jumps else shape
            problem = CodesAsContinuous(
                column,
                shows_in=Check.LINEARITY if jumps else Check.CODES,
                explains=search.cured_by(shape) | {Check.LINEARITY} if jumps else frozenset(),
                remedies=(Remedy(RemedyKind.CATEGORIES, (column.name,)),),
                shift=shift,
            )
            search = search.with_problem(problem, shape)
    return search
