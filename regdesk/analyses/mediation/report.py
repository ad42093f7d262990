"""The results of Mediation, in reading order."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from regdesk.analyses.analysis import columns_used
from regdesk.analyses.common.evidence import WRITE_UP_FOLD, apa_paragraph
from regdesk.analyses.common.lost_cases import lost_cases
from regdesk.analyses.common.residuals import largest_residual_words
from regdesk.analyses.mediation import Mediation, notices, offers, sentences, tables
from regdesk.analyses.mediation.conditional_plot import conditional_plot
from regdesk.analyses.mediation.diagram import path_diagram
from regdesk.analyses.mediation.effects import Effects, effects_of
from regdesk.analyses.mediation.equations import Equations
from regdesk.analyses.mediation.testables import testables
from regdesk.analyses.modelling.page import case_count
from regdesk.analyses.modelling.words.confounders import confounder_notice
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.analyses.modelling.words.outliers import OutlierWords, outlier_words
from regdesk.claims import Remedy
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import AddAnalysis
from regdesk.results.blocks import Block, Claims, Fold, Notice, Pending, Role, Text, WriteUp
from regdesk.results.conclusions import Basis
from regdesk.results.figure import Figure
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined
from regdesk.stages import Run
from regdesk.work import Checkpoint, Refusal

_INTRODUCTION = "{table} shows the conditional indirect effects."


def report(options: Mediation, data: Dataset, run: Run) -> Iterator[Block]:
    effects = run.cached(effects_of, options, data, checkpoint=run.during(0, 0.5).checkpoint)
    equations, checkpoint = effects.equations, run.during(0.5, 1).checkpoint
    checked = run.slow(_doubts, effects, data, checkpoint=checkpoint)
    outliers, confounder, additions = checked or (OutlierWords(reported=""), None, ())
    lost = lost_cases(data, tuple(columns_used(options)), can_impute=False)
    tabled: Effects | None = effects
    if equations.is_series:
        tabled = run.cached(_as_in_process, options, data, checkpoint=checkpoint)
    diagram, plot = path_diagram(equations, offers.clicks(options, data)), conditional_plot(effects)

    yield _case_count(equations)
    yield _model_line(options, data)
    yield sentences.reading(effects)
    yield from filter(None, (notices.other_errors(effects), confounder, *outliers.notices))
    yield from notices.lone_cases(equations)
    yield from filter(None, (notices.skipped_resamples(effects), lost and lost[0]))
    yield from filter(None, (diagram, plot))
    if not checked:
        yield Pending("advice", "Looking for outliers and confounders…")
    yield from _tables(effects, tabled)
    searched = outliers.reported or largest_residual_words(equations.of_paths)
    yield from _write_up(effects, searched, diagram, plot)
    remedies = (
        *equations.neediest.vcov_choice.remedies,
        *additions,
        *outliers.remedies,
        *([lost[1]] if lost else []),
    )
    yield Claims("claims", tuple(effects.conclusions()), remedies, partial(testables, effects))


def _doubts(
    effects: Effects, data: Dataset, checkpoint: Checkpoint
) -> tuple[OutlierWords, Notice | None, tuple[Remedy, ...]]:
    """The outliers, and any confounder with its remedies."""
    equations, options = effects.equations, effects.equations.options
    rerun = partial(effects_of, options, checkpoint=checkpoint)
    outliers = outlier_words(effects, equations.of_paths, rerun, data, sentences.brief, checkpoint)
    confounder, additions = confounder_notice(
        equations.models, partial(offers.as_covariate, options), checkpoint
    )
    confounder = confounder or notices.confounding_moderator(effects, data, checkpoint)
    return outliers, confounder, additions


def _case_count(equations: Equations) -> Block:
    """The picker shows the moderator's reference, though Y's equation may not hold it."""
    moderator = equations.moderator
    references = {moderator.variable.column.id: moderator.reference} if moderator else {}
    return case_count(equations.frame, references)


def _model_line(options: Mediation, data: Dataset) -> Text:
    words = f"This is PROCESS model {options.process_model}."
    return Text("process", words, Role.ASIDE, actions=tuple(offers.reshaping(options, data)))


def _as_in_process(options: Mediation, data: Dataset, checkpoint: Checkpoint) -> Effects | None:
    """PROCESS's tables keep its figures, although the paths of a series are other ones."""
    with suppress(Refusal):
        return effects_of(replace(options, classical=True), data, checkpoint)
    return None


def _tables(effects: Effects, tabled: Effects | None) -> Iterator[Block]:
    def marked(table: Table) -> Table:
        return table if tabled is effects else tables.superseded(table)

    if tabled:
        yield from map(marked, tables.indirect(tabled))
    yield from tables.direct_and_total(effects)
    if any(path.basis is not Basis.CLASSICAL for path in effects.paths):
        yield tables.corrected_paths(effects)
    if tabled and not effects.equations.moderator:
        yield Fold("standardized fold", "Standardized indirect effects")
        yield marked(tables.standardized_indirect(tabled))
    yield Fold("regressions fold", "The regressions, and their checks")
    yield _checks(effects.equations)
    yield from tables.regressions(effects.equations)


def _checks(equations: Equations) -> Text:
    errors = {name: getattr(equations.options, name) for name in ("cluster", "classical", "robust")}
    actions = (
        AddAnalysis(
            f"Check the regression of {frame.outcome.name}",
            "regression",
            {"dependent": frame.spec.dependent, "blocks": frame.spec.blocks, **errors},
        )
        for frame in (model.frame for model in equations.of_paths)
    )
    return Text("checks", "", Role.ASIDE, actions=tuple(actions))


def _write_up(
    effects: Effects, outliers: Words, diagram: Figure | None, plot: Figure | None
) -> Iterator[Block]:
    equations, found = effects.equations, sentences.paragraph(effects)
    table = tables.apa_table(effects)
    method = joined(sentences.method(effects), method_words(equations.neediest), outliers)
    yield WRITE_UP_FOLD
    yield apa_paragraph(joined(found, method))
    yield replace(table, key="apa table")
    title = f"Mediation by {listed(equations.mediators, 3)}"
    if equations.options.is_chain:
        title = f"Serial {title}"
    elif equations.moderator:
        title = f"{title}, Moderated by {equations.moderator.name}"
    yield WriteUp(
        "write-up",
        (found,),
        table,
        diagram,
        title=title,
        checks=method,
        variables=tuple(columns_used(equations.options)),
        further=((_INTRODUCTION, plot),) if plot else (),
    )
