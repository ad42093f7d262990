"""A mixed model's results: the shared page, with the groups' tables, plots and checks."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.mixed import Mixed, plots, tables, words
from regdesk.analyses.mixed.case_checks import case_checks
from regdesk.analyses.mixed.group_checks import group_checks
from regdesk.analyses.mixed.model import MixedModel, RandomEffects, mixed
from regdesk.analyses.mixed.unusual import group_influence
from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.advice.causes import general_causes
from regdesk.analyses.models.checks import CheckResult, diagnosis_of, overlap_check
from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.page import FamilyResults, page
from regdesk.analyses.models.words.equation import equation_words
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.actions import NewColumn, SaveColumns
from regdesk.results.blocks import Block, CaseValues, Fold, Panel, WriteUp
from regdesk.work import Checkpoint, unwatched


def report(options: Mixed, data: Dataset, run: Run) -> Iterator[Block]:
    assert options.group is not None
    model = analyse(RandomEffects(options.group, options.slope), options, data, run.during(0, 0.4))
    own = run.cached(_own_results, model, checkpoint=run.during(0.4, 0.5).checkpoint)
    found = _diagnosis(model, run.during(0.5, 1)) if options.checks else Diagnosis()
    for block in page(options, model, own, run.cached(_with_plots, model, found), run.during(1, 1)):
        yield _by_groups(block, mixed(model.fitted)) if isinstance(block, WriteUp) else block


def _by_groups(part: WriteUp, fitted: MixedModel) -> WriteUp:
    """The chapter's counts and correlations of the predictors would take each row as a person."""
    return replace(part, variables=part.variables[:1], missing_values=words.sample(fitted))


def _own_results(model: Model, checkpoint: Checkpoint) -> FamilyResults:
    fitted = mixed(model.fitted)
    flat = fitted.with_slopes(checkpoint) if fitted.slope else None
    predicted = f"Predicted {fitted.frame.outcome.name} in an average {fitted.groups.column.name}"
    return FamilyResults(
        tables=tuple(tables.main_tables(model.conclusions)),
        equation=equation_words(fitted, predicted),
        headline=words.headline(fitted),
        finding=words.finding(fitted, flat),
        notices=tuple(words.singular_notices(fitted)),
        fit=plots.lines_figure(model.conclusions),
        reading=words.reading(fitted, flat),
        folded=(
            Fold("details fold", "Model details"),
            tables.model_dimension(fitted),
            tables.information_criteria(fitted),
        ),
        methods=(words.method(fitted),),
        saving=(SaveColumns("Save predictions and residuals", lambda _: _columns(fitted)),),
        unseen=(CaseValues("case values", lambda: _columns(fitted)),),
    )


def _columns(fitted: MixedModel) -> list[NewColumn]:
    """Under the names that SPSS gives them."""
    predicted = fitted.design.outcome - fitted.residuals
    made = (
        ("FXPRED", "Fixed Predicted Values", predicted - fitted.group_parts),
        ("PRED", "Predicted Values", predicted),
        ("RESID", "Residuals", fitted.residuals),
    )
    return [NewColumn(name, label, fitted.frame.by_row(values)) for name, label, values in made]


def _diagnosis(model: Model, run: Run) -> Diagnosis:
    results = run.cached(_checks, model, checkpoint=run.during(0, 0.7).checkpoint)
    causes = None
    if not run.hurried or run.has_cached(_causes, model):
        causes = run.cached(_causes, model, checkpoint=run.during(0.7, 1).checkpoint)
    return run.cached(diagnosis_of, model, results, causes)


def _checks(model: Model, checkpoint: Checkpoint) -> list[CheckResult]:
    fitted = mixed(model.fitted)
    return [
        *group_checks(fitted, checkpoint),
        *case_checks(model, checkpoint),
        group_influence(model, checkpoint),
        *([overlap_check(fitted)] if len(fitted.variables) > 1 else []),
    ]


def _causes(model: Model, checkpoint: Checkpoint = unwatched) -> list[Cause]:
    fitted = mixed(model.fitted)
    return general_causes(model, fitted.design.outcome - fitted.group_parts, None, checkpoint)


def _with_plots(model: Model, found: Diagnosis) -> Diagnosis:
    fitted = mixed(model.fitted)
    levels, *slopes = plots.effects_figures(model.conclusions)
    more = (*slopes, plots.influence_figure(fitted), *plots.normal_figures(fitted))
    lead = levels, plots.residual_figure(fitted)
    return replace(found, lead_plots=lead, plots=(Panel("group plots", "", more),))
