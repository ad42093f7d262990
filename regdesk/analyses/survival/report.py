"""A survival analysis's results: the shared page of a Cox model, or with no predictors a curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES
from regdesk.analyses.common.evidence import WRITE_UP, WRITE_UP_FOLD
from regdesk.analyses.generalized.page import column, presentation
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.page import FamilyResults, case_count
from regdesk.analyses.modelling.staging import model_report, offering_a_way_on
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.analyses.modelling.words.sizes import telling_values
from regdesk.analyses.survival import EFRON, Survival, checks, figures, tables, words
from regdesk.analyses.survival.groups import Groups
from regdesk.data.dataset import Dataset
from regdesk.models.families.cox import PROPORTIONAL_HAZARDS, Cox, CoxCases, CoxModel, cox_of
from regdesk.models.families.follow_up import WhichEvent
from regdesk.models.fitted import Fitted
from regdesk.models.frame import frame_of
from regdesk.models.imputation.pooled import Pooled
from regdesk.models.margins import rows_at
from regdesk.models.model import Model
from regdesk.models.terms import MOST_OUTCOME_CATEGORIES
from regdesk.models.variables import ModelVariable, value_text
from regdesk.models.weights import are_survey_weights
from regdesk.results.actions import Redirection, SetOptions
from regdesk.results.blocks import Block, Role, Text, WriteUp
from regdesk.results.table import Heading
from regdesk.results.wording import Form, joined, say
from regdesk.stages import Run
from regdesk.stats.survival.kaplan_meier import Curve
from regdesk.work import Checkpoint

_MOST_CHOICES = 6


def family_of(options: Survival) -> Cox:
    assert options.status is not None
    efron = options.ties == EFRON
    return Cox(options.status, options.event, options.strata, efron, options.split, options.horizon)


def report(options: Survival, data: Dataset, run: Run) -> Iterator[Block]:
    family = family_of(options)
    try:
        if any(block.terms for block in options.blocks):
            return model_report(family, _PRESENTATION, options, bool(options.event), data, run)
        with offering_a_way_on(options.specification()):
            return iter(run.cached(_curve_alone, options, data, checkpoint=run.checkpoint))
    except WhichEvent as refusal:
        choices = (SetOptions(f"The event is {c}", {"event": c}) for c in refusal.choices)
        raise Redirection(str(refusal), *list(choices)[:_MOST_CHOICES]) from None


def _curve_alone(options: Survival, data: Dataset, checkpoint: Checkpoint) -> tuple[Block, ...]:
    frame = frame_of(options.specification(), data, checkpoint)
    follow_up = family_of(options).follow_up(frame)
    is_weighted = frame.frequency and are_survey_weights(data, frame.frequency)
    confidence = None if data.design.groups or is_weighted else options.confidence
    groups = Groups(frame, follow_up)
    answer = words.overall_words(follow_up, follow_up.horizon(options.horizon), confidence)
    figure = figures.kaplan_meier(groups, confidence)
    written = joined(answer, "This is the Kaplan-Meier estimate.", words.sample_words(follow_up))
    apa = (WRITE_UP_FOLD, Text("apa", written, Role.READING, WRITE_UP)) if options.apa else ()
    return (
        case_count(frame, {follow_up.status.id: follow_up.event}),
        Text("headline", answer, Role.READING),
        *words.event_notice(follow_up, frame.rows, bool(options.event)),
        figure,
        tables.medians(groups, options.confidence, "" if confidence else words.NOT_SEPARATE),
        tables.case_processing(follow_up),
        *apa,
        WriteUp(
            "write-up",
            (written,),
            figure=figure,
            title="Survival",
            variables=(follow_up.time.id, follow_up.status.id),
            groupings=(follow_up.status.id,),
        ),
    )


def _results(
    model: Model, fitted: CoxModel, is_chosen: bool, checkpoint: Checkpoint
) -> FamilyResults:
    conclusions, follow_up = model.conclusions, fitted.follow_up
    steps, is_imputed = [*map(cox_of, fitted.earlier), fitted], bool(model.inference.imputations)
    for step in steps:
        checkpoint(0)
        _ = step.concordance
    reported, leading = _as_cox(model.reported), conclusions.leading_variable
    own = next(v for v in fitted.variables if v.column.id == leading.column.id)
    is_grouping = not own.is_continuous and len(own.levels) <= MOST_OUTCOME_CATEGORIES
    groups = Groups(fitted.frame, follow_up, own if is_grouping else None)
    is_lone = is_grouping and len(fitted.variables) == 1
    is_separate = not model.vcov_choice.is_by_design
    drawn = groups if len(groups.members) <= MOST_SERIES else replace(groups, variable=None)
    observed = figures.kaplan_meier(drawn, conclusions.confidence if is_separate else None)
    medians = tables.medians(
        groups, conclusions.confidence, "" if is_separate else words.NOT_SEPARATE
    )

    main: list[Block] = [medians, tables.log_rank(fitted, groups)] if is_lone else []
    main.append(tables.omnibus(steps))
    if not steps[0].separation:
        main.append(tables.variables_in(steps, conclusions.confidence))
    asked: list[Block] = [tables.model_summary(steps), tables.case_processing(follow_up)]
    if is_lone and drawn is groups and not (is_imputed or follow_up.strata):
        curves: dict[str, Curve] = dict(groups.curves)
        fit = observed
    else:
        curves = _modelled_curves(model, leading)
        shown = dict(list(curves.items())[:MOST_SERIES])
        fit = figures.modelled(follow_up, leading, shown, len(fitted.variables) > 1)
        asked += [observed] if is_lone else [observed, medians]
    medians_written = words.observed_words(groups, is_separate) if fit is observed else ""
    periods = words.period_words(model.reported, leading)
    equations = (
        equation_words(model.predicting.fitted, f"Log relative hazard {name}".rstrip(), name)
        for name in fitted.equations
    )
    return FamilyResults(
        tables=tuple(main),
        equation=joined(*equations, between="; "),
        opening=words.medians_words(follow_up, leading, curves),
        headline=say("The {periods}.", periods=periods) if periods else "",
        finding=joined(words.sample_words(reported.follow_up), medians_written),
        notices=tuple(words.event_notice(follow_up, fitted.frame.rows, is_chosen)),
        fit=fit,
        reading=words.HAZARD,
        asked=tuple(asked),
        methods=tuple(words.methods(fitted, is_imputed)),
        singled_out={follow_up.status.id: follow_up.event},
    )


def _as_cox(fitted: Fitted) -> CoxModel:
    """Of a pooled fit, its first imputed copy with the pooled slopes."""
    if isinstance(fitted, Pooled):
        return cox_of(replace(fitted.first, coefficients=fitted.coefficients))
    return cox_of(fitted)


def _modelled_curves(model: Model, variable: ModelVariable) -> dict[str, Curve]:
    """At telling values of one variable, and the average of the others."""
    fitted = model.predicting.fitted
    baseline = _as_cox(fitted).baseline
    at = telling_values(variable)
    rows = zip(at.tolist(), rows_at(fitted, {variable: at}), strict=True)
    known = ((value, row) for value, row in rows if not np.isnan(row).any())
    return {value_text(variable, value): baseline.curve(row) for value, row in known}


def _columns(cases: CoxCases) -> Iterator[CaseColumn]:
    fitted, hazard = cases.fitted, cases.means[0]
    relative = Heading("Relative Hazard", form=Form.ESTIMATE)
    yield column("PRED", "Hazard Relative to the Average Case", cases.predicted, relative)
    yield column("SURVIVAL", "Survival at the Case's Own Time", np.exp(-hazard))
    yield column("HAZARD", "Cumulative Hazard (Cox-Snell Residual)", hazard)
    yield column("RESID", "Martingale Residual", fitted.residuals)
    yield column("DEV", "Deviance Residual", cases.residuals, Heading("Deviance Residual"))


_PRESENTATION = presentation(_results, _columns, {PROPORTIONAL_HAZARDS: checks.line}, checks.blocks)
