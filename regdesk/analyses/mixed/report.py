"""A mixed model's results: the shared page, with the groups' tables, plots and checks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from regdesk.analyses.mixed import Mixed, checks, plots, tables, words
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.staging import Presentation, model_report
from regdesk.analyses.modelling.tables import whole_model_note
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.data.dataset import Dataset
from regdesk.models.conclusions import Conclusions
from regdesk.models.families.mixed import RandomEffects
from regdesk.models.families.mixed_fit import MixedModel, mixed
from regdesk.models.imputation.pooled import Pooled
from regdesk.models.model import Model
from regdesk.results.blocks import Block, Fold
from regdesk.stages import Run
from regdesk.work import Checkpoint


def report(options: Mixed, data: Dataset, run: Run) -> Iterator[Block]:
    return model_report(family_of(options), _PRESENTATION, options, None, data, run)


def family_of(options: Mixed) -> RandomEffects:
    assert options.group is not None
    return RandomEffects(options.group, options.slope)


def _own_results(model: Model, _: None, checkpoint: Checkpoint) -> FamilyResults:
    fitted = mixed(model.fitted)
    flat = fitted.with_slopes(checkpoint) if fitted.slope else None
    predicted = f"Predicted {fitted.frame.outcome.name} in an average {fitted.groups.column.name}"
    confidence = model.conclusions.confidence
    results = FamilyResults(
        tables=_main_tables(model, fitted),
        equation=equation_words(model.predicting.fitted, predicted),
        headline=words.headline(fitted, fitted.fit.intraclass_correlation),
        finding=words.finding(fitted, flat, confidence),
        notices=tuple(words.singular_notices(fitted)),
        fit=plots.lines_figure(model.direct),
        reading=words.reading(fitted, flat, confidence),
        folded=(
            Fold("details fold", "Model details"),
            tables.model_dimension(fitted),
            tables.information_criteria(fitted),
        ),
        methods=(words.method(fitted, has_own_tests=not model.is_superseded),),
        sample=words.sample(fitted),
        columns=partial(_columns, fitted),
    )
    return _pooled(results, model.reported) if isinstance(model.reported, Pooled) else results


def _main_tables(model: Model, fitted: MixedModel) -> tuple[Block, ...]:
    """On other errors, the test of the whole model stands under their table instead."""
    *others, last = tables.main_tables(Conclusions(fitted, model.conclusions.confidence))
    note = whole_model_note(model.conclusions) if fitted.columns and not model.is_superseded else ""
    return (*others, replace(last, notes=(*last.notes, note)) if note else last)


def _pooled(complete: FamilyResults, pooled: Pooled) -> FamilyResults:
    """Under imputation the sentences give only what is pooled, which of the groups is the ICC."""
    copy, icc = mixed(pooled.first), pooled.glance["ICC"].value
    return replace(
        complete,
        headline=words.headline(copy, icc),
        finding=words.correlation(copy, icc),
        reading="",
        methods=(words.method(copy, has_own_tests=False),),
        sample=words.sample(copy),
    )


def _columns(fitted: MixedModel, _: Checkpoint) -> Iterator[CaseColumn]:
    """Yield them under the names that SPSS gives them."""
    predicted = fitted.design.outcome - fitted.residuals
    yield CaseColumn(
        "FXPRED", "FXPRED", "Fixed Predicted Values", lambda: predicted - fitted.group_parts
    )
    yield CaseColumn("PRED", "PRED", "Predicted Values", lambda: predicted)
    yield CaseColumn("RESID", "RESID", "Residuals", lambda: fitted.residuals)


_PRESENTATION = Presentation(_own_results, checks.line, plots.case_blocks)
