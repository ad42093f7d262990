"""A model's page, in reading order: the answer, what needs attention, plots, tables, the rest.

Each part is cached by what it is given. So a slider in the prediction form refits nothing, and a
block that has not changed is the very same object.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from regdesk.analyses.chapter.models import models_table
from regdesk.analyses.common.evidence import WRITE_UP
from regdesk.analyses.common.lost_cases import lost_cases
from regdesk.analyses.models import tables
from regdesk.analyses.models.comparison import ComparisonSummary, comparison
from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.effects.plots import coefficient_figure, fit_figure
from regdesk.analyses.models.effects.report import (
    adjusted_means,
    simple_slopes,
)
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.imputation.copies import columns_of
from regdesk.analyses.models.imputation.pooled import obstacle_to
from regdesk.analyses.models.imputation.tables import imputation_tables
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.options import (
    ImputationOptions,
    ModelOptions,
    PredictionOptions,
    ReportOptions,
)
from regdesk.analyses.models.prediction.form import OPEN_FORM, kept_in_words, prediction
from regdesk.analyses.models.words import write_up
from regdesk.analyses.models.words.basis import basis_notice
from regdesk.analyses.models.words.headline import headline
from regdesk.analyses.models.words.notices import notices
from regdesk.analyses.models.words.reading import plain_words
from regdesk.analyses.option import Case
from regdesk.analyses.run import Run
from regdesk.results.actions import Action
from regdesk.results.blocks import (
    Block,
    Claims,
    Fold,
    Notice,
    Panel,
    Role,
    Text,
    VerdictStrip,
    WriteUp,
)
from regdesk.results.conclusions import Advice, Basis
from regdesk.results.figure import Figure
from regdesk.results.wording import Words, joined

_CHECKS = Fold("checks fold", "Checks and unusual cases")
_PLOTS = Fold("plots fold", "More plots")
_WRITE_UP = Fold("write-up fold", "Write-up")


@dataclass(frozen=True, eq=False)
class FamilyResults:
    """What a family adds to the page, apart from its checks."""

    tables: tuple[Block, ...]
    """SPSS's main tables, ending with the coefficients."""
    equation: Words = ""
    headline: Words = ""
    """Follows the shared headline."""
    finding: Words = ""
    """The same for the write-up's first paragraph, if that needs another tense."""
    notices: tuple[Block, ...] = ()
    fit: Figure | None = None
    """In place of the shared picture of the fit."""
    reading: Words = ""
    """Closes the plain words."""
    asked: tuple[Block, ...] = ()
    """Tables that an option switched on, and that must therefore be in view."""
    folded: tuple[Block, ...] = ()
    """Further sections, each opening with its own Fold."""
    methods: tuple[Words, ...] = ()
    """Sentences for the write-up."""
    saving: tuple[Action, ...] = ()
    unseen: tuple[Block, ...] = ()
    """Such as CaseValues."""


def page(
    options: ModelOptions, model: Model, own: FamilyResults, found: Diagnosis, run: Run
) -> Iterator[Block]:
    shown, predicting = options.part(ReportOptions), options.part(PredictionOptions)
    lost = run.cached(_lost, model, isinstance(options, ImputationOptions))
    fit = own.fit or run.cached(fit_figure, model.conclusions)

    yield from run.cached(_answer, model, own)
    yield from lost[:1] if lost else ()
    yield from found.findings
    yield from run.cached(_overview, fit, found)
    compared = run.cached(comparison, model, options.without, checkpoint=run.checkpoint)
    yield from compared
    yield run.cached(_equation, own, predicting.predict)
    yield from run.cached(prediction, predicting, model.conclusions)
    yield from run.cached(_tables, shown, model, own, fit)
    yield from _section(_CHECKS, found.checks)
    yield from _section(_PLOTS, found.plots)
    yield from own.folded
    yield from found.further
    yield from run.cached(_write_up, shown, model, own, found, fit, compared, predicting.kept_cases)
    yield from own.unseen
    yield run.cached(_claims, model, found, lost[1] if lost else None)


def _answer(model: Model, own: FamilyResults) -> tuple[Block, ...]:
    words = joined(headline(model.conclusions), own.headline)
    basis = basis_notice(model)
    counted = model.trusted if model.trusted.basis is Basis.IMPUTED else model.fitted
    return (
        case_count(counted.frame, model.fitted.singled_out),
        Text("headline", words, Role.READING),
        *filter(None, (model.unimputed, basis)),
        *notices(model.fitted),
        *own.notices,
    )


def case_count(frame: ModelFrame, singled_out: str = "") -> Block:
    count = frame.sample.count
    variables = (variable for p in frame.predictors for variable in p.term.variables)
    references = {v.column.id: v.levels[v.reference] for v in variables if v.is_category}
    if singled_out:
        references[frame.spec.dependent] = singled_out
    if frame.frequency:
        total = f"{round(frame.design.n, 2):,}".removesuffix(".0")
        words = f"{count.words} Weighted by {frame.frequency.name}, SPSS's tables count {total}."
        count = replace(count, words=words, n=frame.design.n)
    return replace(count, references=references)


def _lost(model: Model, can_impute: bool) -> tuple[Notice, Advice] | None:
    if model.trusted.basis is Basis.IMPUTED:
        return None
    frame = model.frame
    can_impute &= not model.unimputed
    obstacle = obstacle_to(model.trusted, model.grounds) if can_impute else ""
    lost = lost_cases(frame.data, columns_of(frame), can_impute and not obstacle)
    if not (lost and obstacle):
        return lost
    return replace(lost[0], words=joined(lost[0].words, obstacle)), lost[1]


def _overview(fit: Figure | None, found: Diagnosis) -> tuple[Block, ...]:
    strip = [VerdictStrip("verdicts", found.badges)] if found.badges else []
    figures = tuple(filter(None, (fit, *found.lead_plots)))
    return (*strip, *([Panel("lead plots", "", figures, 3, pinned=True)] if figures else []))


def _equation(own: FamilyResults, predicting: bool) -> Text:
    actions = (*(() if predicting else (OPEN_FORM,)), *own.saving)
    return Text("equation", own.equation, Role.EQUATION, actions=actions)


def _tables(
    shown: ReportOptions, model: Model, own: FamilyResults, fit: Figure | None
) -> tuple[Block, ...]:
    conclusions = model.conclusions
    blocks = [tables.with_doubts(table, model) for table in own.tables]
    given = {block.key for block in blocks}
    blocks += (table for table in tables.trusted_tables(model) if table.key not in given)
    blocks += imputation_tables(model)
    if shown.plain_words:
        blocks += plain_words(conclusions, own.reading)
    if shown.simple_slopes:
        blocks += simple_slopes(conclusions)
    if shown.adjusted_means:
        blocks += adjusted_means(conclusions)
    if shown.coefficient_plot and model.trusted.variables:
        figure = coefficient_figure(conclusions)
        blocks += [] if fit and fit.key == figure.key else [figure]
    return (*blocks, *own.asked)


def _section(fold: Fold, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    return (fold, *blocks) if blocks else ()


def _write_up(
    shown: ReportOptions,
    model: Model,
    own: FamilyResults,
    found: Diagnosis,
    fit: Figure | None,
    compared: tuple[Block, ...],
    kept: tuple[Case, ...],
) -> tuple[Block, ...]:
    models = write_up.model_set(model.conclusions)
    predicted = joined(*kept_in_words(kept, model.conclusions))
    sensitivity = (block.written for block in compared if isinstance(block, ComparisonSummary))
    part = WriteUp(
        "write-up",
        write_up.paragraphs(model, own.finding or own.headline, predicted, own.methods),
        figure=write_up.figure(model.conclusions, fit),
        title=f"Predicting {model.frame.outcome.own.name}",
        models=models,
        variables=(model.frame.spec.dependent, *(v.column.id for v in model.trusted.variables)),
        groupings=(model.frame.spec.dependent,) if model.frame.outcome.is_category else (),
        missing_values=write_up.missing_values(model),
        checks=joined(
            joined(*found.caveats) or (write_up.all_clear(model) if found.badges else ""),
            *sensitivity,
        ),
    )
    said = (
        filter(None, (*part.paragraphs, joined(part.missing_values, part.checks)))
        if shown.apa
        else ()
    )
    texts = (
        Text(f"apa {number}", words, Role.READING, "" if number else WRITE_UP)
        for number, words in enumerate(said)
    )
    table = [replace(models_table([models]), key="apa table")] if shown.apa_table else []
    return (*_section(_WRITE_UP, (*texts, *table)), part)


def _claims(model: Model, found: Diagnosis, on_gaps: Advice | None) -> Claims:
    advice = (*found.advice, *model.grounds.advice, *([on_gaps] if on_gaps else []))
    return Claims("claims", model.conclusions.listed(), tuple(dict.fromkeys(advice)))
