"""A model's page, in reading order: the answer, what needs attention, plots, tables, the rest.

Each part is cached by what it is given. So a slider in the prediction form refits nothing, and a
block that has not changed is the very same object.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from regdesk.analyses.chapter.checks import checks_account
from regdesk.analyses.chapter.models import model_table
from regdesk.analyses.common.cases import count_line
from regdesk.analyses.common.evidence import WRITE_UP, WRITE_UP_FOLD
from regdesk.analyses.common.lost_cases import lost_cases
from regdesk.analyses.modelling import tables
from regdesk.analyses.modelling.checks.card import CheckBlocks
from regdesk.analyses.modelling.checks.cases import CaseColumns, case_values, save_button
from regdesk.analyses.modelling.claims import listed_conclusions
from regdesk.analyses.modelling.coefficient_plot import coefficient_figure
from regdesk.analyses.modelling.comparison import comparison, written_comparison
from regdesk.analyses.modelling.crude import INTRODUCTION, crude_and_adjusted
from regdesk.analyses.modelling.curves import spline_blocks
from regdesk.analyses.modelling.effect_plots import fit_figure
from regdesk.analyses.modelling.effects import adjusted_means, simple_slopes
from regdesk.analyses.modelling.imputation import imputation_tables
from regdesk.analyses.modelling.options import (
    ImputationOptions,
    ModelOptions,
    PredictionOptions,
    ReportOptions,
)
from regdesk.analyses.modelling.prediction.form import OPEN_FORM, prediction
from regdesk.analyses.modelling.prediction.written import kept_in_words, with_predictions
from regdesk.analyses.modelling.questions import asked_of_model, asking_first
from regdesk.analyses.modelling.testables import testables
from regdesk.analyses.modelling.words import write_up
from regdesk.analyses.modelling.words.headline import headline
from regdesk.analyses.modelling.words.inference import inference_notices
from regdesk.analyses.modelling.words.leading import leading_terms
from regdesk.analyses.modelling.words.lone_cases import lone_case_notices
from regdesk.analyses.modelling.words.methods import methods, missing_values
from regdesk.analyses.modelling.words.notices import notices
from regdesk.analyses.modelling.words.reading import plain_words
from regdesk.analyses.modelling.words.reported import model_set
from regdesk.analyses.option import Case
from regdesk.claims import Remedy
from regdesk.data.column import ColumnId
from regdesk.data.prose import in_prose
from regdesk.models.frame import ModelFrame
from regdesk.models.imputation.pooled import obstacle_to_imputing
from regdesk.models.model import Model
from regdesk.results.actions import Action
from regdesk.results.blocks import (
    Block,
    Claims,
    Fold,
    Notice,
    Panel,
    Pending,
    Role,
    Text,
    VerdictStrip,
    WriteUp,
)
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined
from regdesk.stages import Run

_LEADING = 2
"""Plots above the tables, under a Lead. Any more stand under the simple slopes."""
_CHECKS = Fold("checks fold", "Checks and unusual cases")
_PLOTS = Fold("plots fold", "More plots")


@dataclass(frozen=True, eq=False)
class FamilyResults:
    """What a family adds to the page, apart from its checks."""

    tables: tuple[Block, ...]
    """SPSS's main tables, ending with the coefficients."""
    equation: Words = ""
    opening: Words = ""
    """Its own clause on the leading variable, to open the shared headline."""
    headline: Words = ""
    """Follows the shared headline."""
    finding: Words = ""
    """The same for the write-up's first paragraph, if that needs another tense."""
    tells_chances: bool = True
    """Not where `finding` has what was observed, which the model's chances might contradict."""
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
    sample: Words = ""
    """For the chapter's account of the cases, where its rows are not its people."""
    screening: tuple[Words, ...] = ()
    """Sentences on all the cases, which the chapter's opening says once for all its models."""
    columns: CaseColumns = lambda _: ()
    usual_columns: int | None = None
    """How many of the columns most users want saved, if not all."""
    resampled: tuple[Block, ...] = ()
    """The bootstrap's table, to stand under the coefficients."""
    lead: "Lead | None" = None
    singled_out: Mapping[ColumnId, str] = field(default_factory=dict)
    """The category that it chose of any further column, for the picker to show."""
    title: str = ""
    """In place of "Predicting" and the outcome's name."""
    status: ColumnId | None = None
    """For the chapter to describe in place of a censored outcome, whose mean would mislead."""


@dataclass(frozen=True)
class Lead:
    """For an analysis that asks one question of its model, and opens with the answer."""

    headline: Words
    figures: tuple[Figure, ...]
    title: str


def page(
    options: ModelOptions,
    model: Model,
    own: FamilyResults,
    found: CheckBlocks,
    run: Run,
    unimputed: Block | None = None,
) -> Iterator[Block]:
    question = asked_of_model(model, model.frame.spec, run)
    return asking_first(question, _blocks(options, model, own, found, run, unimputed))


def _blocks(
    options: ModelOptions,
    model: Model,
    own: FamilyResults,
    found: CheckBlocks,
    run: Run,
    unimputed: Block | None,
) -> Iterator[Block]:
    shown, predicting = options.part(ReportOptions), options.part(PredictionOptions)
    lost = run.cached(_lost, model, isinstance(options, ImputationOptions) and not unimputed)
    fit = own.fit or run.cached(_fit, model)

    yield from run.cached(_answer, model, own, unimputed)
    yield from lost[:1] if lost else ()
    yield from found.problems
    yield from run.cached(_overview, own.lead, fit, found)
    compared = run.cached(comparison, model, options.without, checkpoint=run.checkpoint)
    yield from compared
    yield run.cached(_equation, model.frame, own, predicting.predict)
    yield from run.cached(prediction, predicting, model.predicting)
    yield from run.cached(_tables, shown, model, own, fit, found)
    crude = _crude(options, model, run)
    yield from filter(None, [crude])
    yield from section(_CHECKS, found.checks)
    yield from section(_PLOTS, found.plots)
    yield from own.folded
    yield from found.further
    *said, part = run.cached(
        _write_up, shown, model, own, found, fit, compared, predicting.kept_cases
    )
    yield from said
    if isinstance(part, WriteUp) and isinstance(crude, Table):
        part = replace(part, further=(*part.further, (INTRODUCTION, crude)))
    yield (
        with_predictions(part, predicting, model.predicting) if isinstance(part, WriteUp) else part
    )
    yield run.cached(case_values, model.frame, own.columns)
    yield run.cached(_claims, model, own, found, lost[1] if lost else None)


def _crude(options: ModelOptions, model: Model, run: Run) -> Table | Pending | None:
    if not (options.crude and model.reported.variables):
        return None
    auxiliary = options.auxiliary if isinstance(options, ImputationOptions) else ()
    errors = options.errors()
    table = run.slow(crude_and_adjusted, model, errors, auxiliary, checkpoint=run.checkpoint)
    return table or Pending("crude and adjusted", "Fitting each predictor by itself…")


def _fit(model: Model) -> Figure | None:
    figure = fit_figure(model.predicting)
    if figure and model.reported.in_levels:
        return replace(figure, caption="The plain fit, with the drift left in.")
    return figure


def _answer(model: Model, own: FamilyResults, unimputed: Block | None) -> tuple[Block, ...]:
    words = (
        own.lead.headline
        if own.lead
        else joined(headline(model.conclusions, own.opening), own.headline)
    )
    counted = model.reported if model.inference.imputations else model.fitted
    of_outcome = {model.frame.spec.dependent: model.fitted.singled_out}
    return (
        case_count(counted.frame, {**of_outcome, **own.singled_out}, model.frame),
        Text("headline", words, Role.READING),
        *inference_notices(model),
        *filter(None, [unimputed]),
        *notices(model.fitted),
        *own.notices,
        *lone_case_notices(model.conclusions, leading_terms(model.conclusions)),
    )


def case_count(
    frame: ModelFrame, singled_out: Mapping[ColumnId, str] = {}, tabled: ModelFrame | None = None
) -> Block:
    """`tabled` are the cases of SPSS's tables, which imputation adds to."""
    count = count_line(frame.sample)
    references = _references(frame)
    references |= {column: name for column, name in singled_out.items() if name}
    if frame.frequency:
        total = f"{round((tabled or frame).design.n, 2):,}".removesuffix(".0")
        words = f"{count.words} Weighted by {frame.frequency.name}, SPSS's tables count {total}."
        count = replace(count, words=words, n=frame.design.n)
    return replace(count, references=references)


def _references(frame: ModelFrame) -> dict[ColumnId, str]:
    """As the table has them: where a category could not be estimated, that may be the one."""
    variables = (variable for p in frame.predictors for variable in p.term.variables)
    levels = {variable: variable.reference for variable in variables if variable.is_category}
    for predictor in (frame.predictors[j] for j in reversed(frame.columns_by_block[-1])):
        if predictor.term.is_category and predictor.reference is not None:
            levels[predictor.term.variables[0]] = predictor.reference
    return {variable.column.id: variable.levels[level] for variable, level in levels.items()}


def _lost(model: Model, can_impute: bool) -> tuple[Notice, Remedy] | None:
    if model.inference.imputations:
        return None
    frame = model.frame
    obstacle = obstacle_to_imputing(model) if can_impute else ""
    lost = lost_cases(frame.data, frame.column_ids, can_impute and not obstacle)
    if not (lost and obstacle):
        return lost
    return replace(lost[0], words=joined(lost[0].words, obstacle)), lost[1]


def _overview(lead: Lead | None, fit: Figure | None, found: CheckBlocks) -> tuple[Block, ...]:
    strip = [VerdictStrip("verdicts", found.badges)] if found.badges else []
    across = _LEADING if lead else 3
    # A fit that has a size of its own would be cramped in the row.
    large, small = ([fit], []) if fit and fit.inches and not lead else ([], [fit])
    figures = tuple(filter(None, (*(lead.figures if lead else small), *found.lead_plots)))[:across]
    row = [Panel("lead plots", "", figures, across, pinned=True)] if figures else []
    return (*strip, *large, *row)


def _equation(frame: ModelFrame, own: FamilyResults, predicting: bool) -> Text:
    actions: list[Action] = [] if predicting else [OPEN_FORM]
    actions.append(save_button(frame, lambda check: islice(own.columns(check), own.usual_columns)))
    if own.usual_columns:
        actions.append(save_button(frame, own.columns, "Save all case statistics"))
    return Text("equation", own.equation, Role.EQUATION, actions=tuple(actions))


def _tables(
    shown: ReportOptions, model: Model, own: FamilyResults, fit: Figure | None, found: CheckBlocks
) -> tuple[Block, ...]:
    conclusions = model.conclusions
    blocks = [tables.with_doubts(table, model) for table in own.tables]
    blocks += own.resampled
    given = {block.key for block in blocks}
    blocks += (table for table in tables.reported_tables(model) if table.key not in given)
    blocks += spline_blocks(conclusions, model.predicting, fit)
    blocks += imputation_tables(model)
    if shown.plain_words and not own.lead:
        blocks += plain_words(conclusions, own.reading)
    if shown.simple_slopes:
        rest = (*own.lead.figures, *found.lead_plots)[_LEADING:] if own.lead else None
        blocks += simple_slopes(conclusions, rest)
    if shown.adjusted_means:
        blocks += adjusted_means(conclusions)
    if shown.coefficient_plot and model.reported.variables:
        figure = coefficient_figure(conclusions)
        blocks += [] if fit and fit.key == figure.key else [figure]
    return (*blocks, *found.in_view, *own.asked)


def section(fold: Fold, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    return (fold, *blocks) if blocks else ()


def _write_up(
    shown: ReportOptions,
    model: Model,
    own: FamilyResults,
    found: CheckBlocks,
    fit: Figure | None,
    compared: tuple[Block, ...],
    kept: tuple[Case, ...],
) -> tuple[Block, ...]:
    models = model_set(model.conclusions)
    predicted = joined(*kept_in_words(kept, model.predicting))
    # The chapter's counts and correlations of the predictors would take each row as a person.
    described = () if own.sample else model.reported.variables
    outcome = model.frame.spec.dependent if own.status is None else own.status
    finding = own.finding or own.headline
    paragraphs = write_up.paragraphs(model.conclusions, finding, predicted, own.tells_chances)
    title = own.title or f"Predicting {in_prose(model.frame.outcome.own.name)}"
    part = WriteUp(
        "write-up",
        (*paragraphs, methods(model, own.methods)),
        figure=write_up.figure(model.conclusions, fit),
        title=own.lead.title if own.lead else title,
        models=models,
        variables=(outcome, *(v.column.id for v in described)),
        groupings=(outcome,) if model.frame.outcome.is_category or outcome == own.status else (),
        is_within_groups=bool(model.frame.groups),
        missing_values=joined(own.sample, missing_values(model)),
        checks=joined(*found.caveats, written_comparison(compared, found.remedies)),
        checked=found.checked,
        screening=own.screening,
    )
    closing = joined(
        *own.screening, missing_values(model), checks_account(part.checked), part.checks
    )
    said = filter(None, (*part.paragraphs, closing)) if shown.apa else ()
    texts = (
        Text(f"apa {number}", words, Role.READING, "" if number else WRITE_UP)
        for number, words in enumerate(said)
    )
    table = [replace(model_table(models), key="apa table")] if shown.apa_table else []
    return (*section(WRITE_UP_FOLD, (*texts, *table)), part)


def _claims(model: Model, own: FamilyResults, found: CheckBlocks, on_gaps: Remedy | None) -> Claims:
    advice = (*found.remedies, *model.vcov_choice.remedies, *([on_gaps] if on_gaps else []))
    effects = partial(testables, model.conclusions, own.singled_out)
    return Claims(
        "claims", listed_conclusions(model.conclusions), tuple(dict.fromkeys(advice)), effects
    )
