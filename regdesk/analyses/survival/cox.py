"""What a Cox model adds to the shared page. It speaks first in survival and time."""

from collections.abc import Iterator, Mapping
from math import isnan

import numpy as np

from regdesk.analyses.common.charts import MOST_SERIES
from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.generalized.page import column, presentation
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.analyses.modelling.words.sizes import contrast_words, telling_values
from regdesk.analyses.survival import checks, figures, tables
from regdesk.analyses.survival.event import event_notice, happened, sample_words
from regdesk.analyses.survival.observed import Observed, groups_words, medians_table
from regdesk.models.families.cox import PROPORTIONAL_HAZARDS
from regdesk.models.families.cox_fit import CoxCases, CoxModel, cox_of
from regdesk.models.families.follow_up import FollowUp
from regdesk.models.margins import rows_at
from regdesk.models.model import Model
from regdesk.models.terms import MOST_OUTCOME_CATEGORIES
from regdesk.models.variables import ModelVariable, value_text
from regdesk.results.blocks import Block
from regdesk.results.figure import Figure
from regdesk.results.table import Heading
from regdesk.results.wording import Form, Words, joined, say
from regdesk.stats.survival.kaplan_meier import Curve
from regdesk.work import Checkpoint

_FEWEST = 5
"""Of a smaller group, "half" says too little to lead the page."""
_HAZARD = (
    "The hazard is the rate of the event among those who have not had it yet. A hazard ratio is "
    "not a ratio of times, nor of chances."
)


def _results(
    model: Model, fitted: CoxModel, is_chosen: bool, checkpoint: Checkpoint
) -> FamilyResults:
    follow_up, leading = cox_of(model.reported).follow_up, model.conclusions.leading_variable
    steps, observed = [*map(cox_of, fitted.earlier), fitted], _observed(model, fitted)
    is_lone = bool(observed.variable) and len(fitted.variables) == 1
    medians, plotted = medians_table(observed), figures.kaplan_meier(observed)
    main: list[Block] = [medians, tables.log_rank(fitted, observed)] if is_lone else []
    main += tables.omnibus(steps), tables.model_summary(steps, checkpoint)
    if not steps[0].separation:
        main.append(tables.variables_in(steps, observed.confidence))

    # The observed curves are the finding only where the model allows for nothing else.
    is_plain = is_lone and not (model.inference.imputations or follow_up.strata)
    is_shown = is_plain and len(observed.curves) <= MOST_SERIES
    is_told = is_shown and not model.conclusions.rests_on_one_case(model.conclusions.leading_term)
    curves = observed.curves if is_plain else _modelled_curves(model, leading)
    fit = plotted if is_shown else _modelled_figure(model, leading, curves)
    rest: list[Block] = [plotted, medians, tables.case_processing(fitted.follow_up)]
    events = sample_words(follow_up)
    has_all = len(follow_up.frame.rows) == follow_up.frame.data.included.sum()
    return FamilyResults(
        tables=tuple(main),
        equation=joined(*_equations(model), between="; "),
        opening=_medians_words(follow_up, leading, curves),
        finding=joined(groups_words(observed) if is_told else "", "" if has_all else events),
        screening=(events,) if has_all else (),
        tells_chances=not is_shown or all(isnan(curve.median) for curve in curves.values()),
        notices=tuple(event_notice(follow_up, is_chosen)),
        fit=fit,
        reading=_HAZARD,
        asked=tuple(block for block in rest if not any(block is shown for shown in (fit, *main))),
        methods=tuple(_methods(fitted, bool(model.inference.imputations))),
        singled_out={follow_up.event.status.id: follow_up.event.value},
        title=f"Predicting the Time to {follow_up.event.noun}",
        status=follow_up.event.status.id,
    )


def _observed(model: Model, fitted: CoxModel) -> Observed:
    """By the leading variable, if that makes groups."""
    leading = model.conclusions.leading_variable.column.id
    own = next(variable for variable in fitted.variables if variable.column.id == leading)
    is_grouping = not own.is_continuous and len(own.levels) <= MOST_OUTCOME_CATEGORIES
    confidence, is_separate = model.conclusions.confidence, not model.vcov_choice.is_by_design
    return Observed(fitted.follow_up, confidence, is_separate, own if is_grouping else None)


def _modelled_curves(model: Model, variable: ModelVariable) -> dict[str, Curve]:
    """At telling values of one variable, and the average of the others."""
    fitted, at = model.predicting.fitted, telling_values(variable)
    baseline = cox_of(fitted).baseline
    rows = zip(at.tolist(), rows_at(fitted, {variable: at}), strict=True)
    known = ((value, row) for value, row in rows if not np.isnan(row).any())
    return {value_text(variable, value): baseline.curve(row) for value, row in known}


def _modelled_figure(
    model: Model, variable: ModelVariable, curves: Mapping[str, Curve]
) -> Figure | None:
    """None where the shared picture shows more: all of a spline, or of many categories."""
    if variable.spline or not 1 < len(curves) <= MOST_SERIES:
        return None
    fitted = cox_of(model.reported)
    return figures.modelled(fitted.follow_up, variable, curves, len(fitted.variables) > 1)


def _medians_words(
    follow_up: FollowUp, variable: ModelVariable, curves: Mapping[str, Curve]
) -> Words:
    """The soonest median against the latest, with no full stop. Empty if one is never reached."""
    sizes = zip(variable.levels, variable.counts, strict=True) if variable.is_category else ()
    small = {name for name, size in sizes if size < _FEWEST}
    medians = {name: curve.median for name, curve in curves.items() if name not in small}
    if any(map(isnan, medians.values())) or len(set(medians.values())) < 2:
        return ""
    soonest, *_, latest = sorted(medians, key=medians.__getitem__)
    here, there = contrast_words(variable, soonest, latest, past=False)
    return say(
        "Half {happened} by {soon} {here}, against {late} {there}",
        happened=happened(follow_up),
        soon=follow_up.when(medians[soonest]),
        late=follow_up.spelled(medians[latest]),
        here=here,
        there=there,
    )


def _equations(model: Model) -> Iterator[Words]:
    for period in model.fitted.equations:
        left = f"Log relative hazard {period}".rstrip()
        yield equation_words(model.predicting.fitted, left, period)


def _methods(fitted: CoxModel, is_imputed: bool) -> Iterator[Words]:
    sets = fitted.follow_up.sets
    for strata in fitted.follow_up.strata:
        yield f"The model was stratified by {strata.name}."
    if fitted.split is not None:
        yield f"Each predictor had one hazard ratio {fitted.equations[0]} and another after that."
    if np.count_nonzero(sets.event) > len(sets.events):
        yield f"Ties were handled by {'Efron' if sets.efron else 'Breslow'}'s method."
    if is_imputed:
        yield "The imputation used the event and the cumulative hazard in place of the time."
    elif not isnan(fitted.concordance):
        yield say("Harrell's concordance was {c}.", c=bounded(fitted.concordance))


def _columns(cases: CoxCases) -> Iterator[CaseColumn]:
    fitted, hazard = cases.fitted, cases.means[0]
    relative = Heading("Relative Hazard", form=Form.ESTIMATE)
    yield column("PRED", "Hazard Relative to the Average Case", cases.predicted, relative)
    yield column("SURVIVAL", "Survival at the Case's Own Time", np.exp(-hazard))
    yield column("HAZARD", "Cumulative Hazard (Cox-Snell Residual)", hazard)
    yield column("RESID", "Martingale Residual", fitted.residuals)
    yield column("DEV", "Deviance Residual", cases.residuals, Heading("Deviance Residual"))


PRESENTATION = presentation(_results, _columns, {PROPORTIONAL_HAZARDS: checks.line}, checks.blocks)
