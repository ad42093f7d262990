"""A likelihood model's page, from the few things that its family has to say."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from regdesk.analyses.generalized import checks, plots
from regdesk.analyses.generalized.casewise import (
    Statistic,
    casewise_list,
    columns_of,
)
from regdesk.analyses.generalized.causes import causes_of
from regdesk.analyses.generalized.examination import Examination, examine
from regdesk.analyses.generalized.fitted import LikelihoodModel, by_likelihood
from regdesk.analyses.generalized.options import CaseOptions, GeneralizedOptions
from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.checks import CheckResult, diagnosis_of, overlap_check
from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.fitted import Family
from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.page import FamilyResults, page
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import NewColumn, SaveColumns
from regdesk.results.blocks import Block, CaseValues, Notice, Panel, Pending
from regdesk.work import Checkpoint, stage, unwatched

Own = TypeVar("Own", bound=LikelihoodModel)

_QUICK_ROWS = 50_000
"""With more, a hurried run shows the tables before the checks."""
_MOST_PLOTS = 24


@dataclass(frozen=True, eq=False)
class OwnChecks:
    enough: CheckResult
    """Whether there are cases enough for the slopes."""
    results: tuple[CheckResult, ...] = ()
    in_view: tuple[Block, ...] = ()
    """To stand with the family's other tables."""
    folded: tuple[Block, ...] = ()
    """To fold away with the card."""


def _no_causes(*_: object) -> Sequence[Cause]:
    return ()


@dataclass(frozen=True)
class Parts(Generic[Own]):
    """A family's part in its page."""

    results: Callable[[Model, Own, Any, Checkpoint], FamilyResults]
    """Also given the family's own options for its tables."""
    checks: Callable[[Examination[Own], Checkpoint], OwnChecks]
    statistics: Callable[[Examination[Own]], Iterator[Statistic]]
    causes: Callable[[Examination[Own], OwnChecks, Checkpoint], Sequence[Cause]] = _no_causes


@dataclass(frozen=True, eq=False)
class _Checked:
    exam: Examination[Any]
    own: OwnChecks
    results: tuple[CheckResult, ...]
    bent: ModelVariable | None


def likelihood_page(
    family: Family,
    parts: Parts[Any],
    shown: object,
    options: GeneralizedOptions,
    data: Dataset,
    run: Run,
) -> Iterator[Block]:
    model = analyse(family, options, data, run.during(0, 0.5))
    profiling, tabling, checking, trying = (
        run.during(start, start + 0.125).checkpoint for start in (0.5, 0.625, 0.75, 0.875)
    )
    run.cached(_profile, model, checkpoint=profiling)
    own = run.cached(_own_results, parts, model, shown, checkpoint=tabling)
    is_slow = len(model.frame.rows) > _QUICK_ROWS and not run.has_cached(_check, parts, model)
    if run.hurried and is_slow:
        found = Diagnosis(findings=(Pending("advice", "Checking…"),))
        return page(options, model, own, found, run.during(1, 1))
    checked = run.cached(_check, parts, model, checkpoint=checking)
    causes = None
    if options.checks and (not run.hurried or run.has_cached(_causes, parts, checked)):
        causes = run.cached(_causes, parts, checked, checkpoint=trying)
    found = run.cached(_diagnosis, parts, options.part(CaseOptions), checked, causes)
    return page(options, model, run.cached(_with_tables, own, checked), found, run.during(1, 1))


def _profile(model: Model, checkpoint: Checkpoint) -> None:
    """The refits that the sentences will ask for, made here where they can be cancelled."""
    conclusions, fitted = model.direct, model.direct.fitted
    if not isinstance(fitted, LikelihoodModel) or not (profiles := fitted.profiles):
        return
    for indices in fitted.indices.values():
        profiles.test(conclusions.contrasts[indices], checkpoint)
    for contrast in conclusions.contrasts if profiles.has_limits else ():
        profiles.test(contrast[None], checkpoint)
        profiles.limits(contrast, conclusions.level, checkpoint)


def _own_results(
    parts: Parts[Any], model: Model, shown: object, checkpoint: Checkpoint
) -> FamilyResults:
    def columns(saved: bool, checkpoint: Checkpoint) -> list[NewColumn]:
        exam = examine(model, by_likelihood(model.fitted), checkpoint)
        return columns_of(exam, parts.statistics(exam), saved)

    own = parts.results(model, model.fitted, shown, checkpoint)
    return replace(
        own,
        notices=(*_absent(model), *own.notices),
        saving=(SaveColumns("Save predictions and residuals", partial(columns, True)),),
        unseen=(CaseValues("case values", partial(columns, False, unwatched)),),
    )


def _absent(model: Model) -> Iterator[Notice]:
    outcome = model.frame.outcome
    if not outcome.is_category:
        return
    column = outcome.column
    if absent := [name for name in column.categories.names if name not in outcome.levels]:
        words = (
            f"No case used has {outcome.name} = {listed(absent, 5)}, so the model leaves that out."
        )
        yield Notice("absent categories", words)


def _with_tables(own: FamilyResults, checked: _Checked) -> FamilyResults:
    return replace(own, asked=(*checked.own.in_view, *own.asked))


def _check(parts: Parts[Any], model: Model, checkpoint: Checkpoint) -> _Checked:
    exam = examine(model, by_likelihood(model.checked), stage(checkpoint, 0, 0.4))
    own = parts.checks(exam, stage(checkpoint, 0.4, 0.7))
    shape, bent = checks.linearity(exam, stage(checkpoint, 0.7, 1))
    results = (
        shape,
        *own.results,
        checks.independence(exam),
        checks.outliers(exam),
        checks.influence(exam),
        own.enough,
        checks.empty_cells(exam.fitted),
        overlap_check(exam.fitted),
    )
    return _Checked(exam, own, results, bent)


def _causes(parts: Parts[Any], checked: _Checked, checkpoint: Checkpoint) -> tuple[Cause, ...]:
    own = parts.causes(checked.exam, checked.own, checkpoint)
    return tuple(causes_of(checked.exam, checked.bent, own, checkpoint))


def _diagnosis(
    parts: Parts[Any], options: CaseOptions, checked: _Checked, causes: Sequence[Cause] | None
) -> Diagnosis:
    exam = checked.exam
    found = diagnosis_of(exam.model, checked.results, causes) if options.checks else Diagnosis()
    lead = [plots.residual_figure(exam)] * options.plot_residuals
    lead += [plots.cook_figure(exam)] * options.plot_cook
    more = [plots.cook_figure(exam, by_leverage=True)] * options.plot_leverage
    if options.plot_predictors:
        more += [plots.residuals_by(exam, v) for v in exam.fitted.variables[:_MOST_PLOTS]]
    cases = [casewise_list(exam, parts.statistics(exam))] if options.casewise else []
    return replace(
        found,
        lead_plots=tuple(lead),
        checks=(*found.checks, *checked.own.folded, *cases),
        plots=(Panel("more plots", "", tuple(more)),) if more else (),
    )
