"""A likelihood model's page, from the few things that its family has to say."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import isnan
from typing import Any

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.headings import cells
from regdesk.analyses.generalized import CaseOptions, plots
from regdesk.analyses.modelling.checks.card import CheckBlocks
from regdesk.analyses.modelling.checks.cases import (
    COOKS,
    LEVERAGE,
    OBSERVED,
    CaseColumn,
    casewise_list,
)
from regdesk.analyses.modelling.checks.sentences import CheckLine, shared_line
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.staging import Presentation
from regdesk.analyses.modelling.words.inference import separation_words
from regdesk.analyses.modelling.words.phrasing import name_of
from regdesk.data.cells import Floats, Rows
from regdesk.data.nouns import Noun
from regdesk.data.phrases import counted, listed
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.families.categorical import CategoricalModel
from regdesk.models.families.likelihood import LikelihoodCases, by_likelihood
from regdesk.models.families.likelihood_checks import EMPTY_CELLS, EVENTS, FEW_EVENTS
from regdesk.models.model import Model
from regdesk.models.remedies.search import design_effect
from regdesk.models.variables import ModelVariable
from regdesk.results.blocks import Block, Notice, Panel
from regdesk.results.table import Heading, RowCells
from regdesk.results.wording import Form, Number, joined, say
from regdesk.stats.likelihood.cases import quantile_residuals
from regdesk.stats.linear.checks.outliers import NOTABLE_COOKS
from regdesk.stats.linear.checks.result import Check, CheckResult
from regdesk.work import Checkpoint

_MOST_PLOTS = 24
_CHANCE = Heading("Chance of It", form=Form.P)

Columns = Callable[[Any], Iterable[CaseColumn]]
"""A family's own case statistics, from its LikelihoodCases."""


def _nothing_more(*_: object) -> CheckBlocks:
    return CheckBlocks()


def presentation(
    results: Callable[[Model, Any, Any, Checkpoint], FamilyResults],
    columns: Columns,
    lines: Mapping[str, Callable[[Diagnosis, CheckResult], CheckLine]],
    blocks: Callable[[Diagnosis, Checkpoint], CheckBlocks] = _nothing_more,
) -> Presentation:
    """`results` is given the model, its fit and its options; `lines` describe its own checks."""

    def all_results(model: Model, shown: object, checkpoint: Checkpoint) -> FamilyResults:
        fitted = by_likelihood(model.fitted)
        if profiles := by_likelihood(model.direct.fitted).profiles:
            profiles.prepare(model.direct, checkpoint)
        own = results(model, fitted, shown, checkpoint)
        return replace(
            own,
            notices=(*_absent(fitted.frame.outcome), *own.notices),
            columns=lambda check: _all_columns(fitted.diagnostics(check), columns),
        )

    def line(diagnosis: Diagnosis, check: str, _: object) -> CheckLine:
        if describe_own := {**_LINES, **lines}.get(check):
            return describe_own(diagnosis, diagnosis.results[check])
        return shared_line(diagnosis, check)

    def cases(diagnosis: Diagnosis, options: CaseOptions, checkpoint: Checkpoint) -> CheckBlocks:
        own = blocks(diagnosis, checkpoint)
        casewise = [_casewise(diagnosis, columns)] if options.casewise else []
        return _with_plots(replace(own, checks=(*own.checks, *casewise)), diagnosis, options)

    return Presentation(all_results, line, cases)


def _absent(outcome: ModelVariable) -> Iterator[Notice]:
    every = outcome.column.categories.names if outcome.is_category else ()
    if absent := listed((name for name in every if name not in outcome.levels), 5):
        words = f"No case used has {outcome.name} = {absent}, so the model leaves that out."
        reported = f"The model left out the empty categories of {name_of(outcome)} ({absent})."
        yield Notice("absent categories", words, reported=reported, is_fact=True)


def _with_plots(own: CheckBlocks, diagnosis: Diagnosis, options: CaseOptions) -> CheckBlocks:
    residuals = [plots.residual_figure(diagnosis)] if options.plot_residuals else []
    lead, more = ([], residuals) if plots.has_too_few_bins(diagnosis) else (residuals, [])
    lead += [plots.cook_figure(diagnosis)] if options.plot_cook else []
    more += [plots.cook_figure(diagnosis, by_leverage=True)] if options.plot_leverage else []
    if options.plot_predictors:
        variables = diagnosis.model.checked.variables[:_MOST_PLOTS]
        more += [plots.residuals_by(diagnosis, variable) for variable in variables]
    panels = (Panel("more plots", "", tuple(more)),) if more else ()
    return replace(own, lead_plots=tuple(lead), plots=panels)


def column(keyword: str, label: str, values: Floats, heading: Heading | None = None) -> CaseColumn:
    """As in SPSS, its saved name has the first three letters of its keyword, and any number."""
    stem = keyword if keyword[-1].isdigit() else keyword[:3]
    return CaseColumn(keyword, f"{stem}_1", label, lambda: values, heading)


def category_columns(cases: LikelihoodCases[CategoricalModel]) -> Iterator[CaseColumn]:
    for j, name in enumerate(cases.fitted.categories):
        yield column(f"EST{j + 1}", f"Estimated Probability of {name}", cases.means[j])
    yield column("ACP", "Estimated Probability of the Actual Category", cases.own)


def _all_columns(cases: LikelihoodCases[Any], own: Columns) -> Iterator[CaseColumn]:
    yield from own(cases)
    yield CaseColumn(
        "QRESID", "QRE_1", "Quantile Residual", partial(quantile_residuals, cases.below, cases.own)
    )
    yield column("COOK", "Cook's Distance", cases.cooks, COOKS)
    yield column("LEVER", "Leverage Value", cases.leverage, LEVERAGE)


def _casewise(diagnosis: Diagnosis, own: Columns) -> Block:
    cases = plots.likelihood_cases(diagnosis)
    frame, rare, tails = cases.fitted.frame, cases.fitted.rare, cases.tail_probability
    rule = f"an outcome with a chance under {rare:g}, or a Cook's distance above {NOTABLE_COOKS:g}"
    cooks_limit = NOTABLE_COOKS * design_effect(diagnosis.model)
    excess = np.fmax(rare / np.maximum(tails, 1e-300), cases.cooks / cooks_limit)
    unusual = np.flatnonzero(excess > 1)

    def lines(indices: Rows) -> Iterator[RowCells]:
        shown = {c.heading: c.values()[indices] for c in _all_columns(cases, own) if c.heading}
        shown[_CHANCE] = tails[indices]
        for row, *figures in zip(frame.rows[indices], *shown.values(), strict=True):
            yield {OBSERVED: frame.outcome.column.text(row), **cells(shown, *figures)}

    return casewise_list(cases.fitted, "Casewise List", rule, unusual, excess[unusual], lines)


def _linearity(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    shared = shared_line(diagnosis, Check.LINEARITY)
    if not result.sources:
        return shared
    variable = diagnosis.model.checked.variables[result.sources[0]]
    evidence = (
        "" if isnan(result.p) else say("Adding {x}²: {p}", x=variable.name, p=p_words(result.p))
    )
    return replace(shared, evidence=evidence, figure=plots.residuals_by(diagnosis, variable))


def _outliers(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    least = Number(result.size, Form.P, relation=True)
    evidence = say("Least likely outcome: chance {least}", least=least)
    return replace(shared_line(diagnosis, Check.OUTLIERS), evidence=evidence)


def _influence(diagnosis: Diagnosis, _: CheckResult) -> CheckLine:
    return replace(shared_line(diagnosis, Check.INFLUENCE), figure=plots.cook_figure(diagnosis))


def _events(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    slopes = counted(len(diagnosis.model.checked.columns), "slope")
    unit = "case" if diagnosis.model.frame.spec.trials is None else "trial"
    has = f"{counted(round(result.second), unit)} {result.detail}, for {slopes}"
    meaning = f"The model has {has}: enough."
    if result.fails:
        meaning = (
            f"The model has only {has}. With under {FEW_EVENTS} for each, ratios come out too "
            "large and imprecise. Use fewer predictors, or merge rare categories."
        )
    evidence = say("{each} for each slope", each=Number(result.size, decimals=1))
    caveat = f"The model had only {has}, so its ratios are imprecise and may be exaggerated."
    return CheckLine(meaning, evidence, caveat, key="events")


def _empty_cells(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    fitted, empty = diagnosis.model.checked, result.detail
    meaning = "No group of cases lacks an outcome that the model needs."
    if result.fails:
        meaning = (
            f"No case has {listed(empty, most=3)}." if empty else f"{separation_words(fitted)}."
        )
    allowed = "Firth's estimates allow for that." if fitted.separation else ""
    cells = Noun.of("combinations").counted(len(empty))
    caveat = (
        "" if fitted.separation else f"No cases fell in {cells} of a predictor and the outcome."
    )
    return CheckLine(joined(meaning, allowed), counted(len(empty), "empty cell"), caveat)


_LINES = {
    Check.LINEARITY: _linearity,
    Check.OUTLIERS: _outliers,
    Check.INFLUENCE: _influence,
    EVENTS: _events,
    EMPTY_CELLS: _empty_cells,
}
