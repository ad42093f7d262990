"""A survival analysis's results: the shared page of a Cox model, or with no predictors a curve."""

from collections.abc import Iterable, Iterator

from regdesk.analyses.common.evidence import WRITE_UP_FOLD, apa_paragraph
from regdesk.analyses.modelling.page import case_count
from regdesk.analyses.modelling.questions import asking_first
from regdesk.analyses.modelling.staging import model_report, offering_a_way_on
from regdesk.analyses.survival import EFRON, Survival, figures, tables
from regdesk.analyses.survival.cox import PRESENTATION
from regdesk.analyses.survival.event import (
    EVENT_QUESTION,
    choosing,
    event_notice,
    is_weighted,
    sample_words,
)
from regdesk.analyses.survival.observed import (
    Observed,
    medians_table,
    overall_words,
    reported_overall,
)
from regdesk.data.dataset import Dataset
from regdesk.models.families.cox import Cox
from regdesk.models.families.event import WhichEvent
from regdesk.models.frame import frame_of
from regdesk.results.actions import Redirection, SetOptions
from regdesk.results.blocks import Block, Level, Notice, OpenQuestion, Role, Text, WriteUp
from regdesk.results.wording import joined
from regdesk.stages import Run
from regdesk.work import Checkpoint

_MOST_CHOICES = 6


def family_of(options: Survival) -> Cox:
    assert options.status is not None
    strata, efron = () if options.strata is None else (options.strata,), options.ties == EFRON
    return Cox(options.status, options.event, strata, efron, options.split, options.horizon)


def report(options: Survival, data: Dataset, run: Run) -> Iterator[Block]:
    try:
        blocks = tuple(_page(options, data, run))
    except WhichEvent as refusal:
        raise Redirection(str(refusal), *map(choosing, refusal.choices[:_MOST_CHOICES])) from None
    asked = (b for b in blocks if isinstance(b, OpenQuestion) and b.key == EVENT_QUESTION)
    return asking_first(next(asked, None), blocks)


def _page(options: Survival, data: Dataset, run: Run) -> Iterable[Block]:
    if any(block.terms for block in options.blocks):
        is_chosen = options.event is not None
        return model_report(family_of(options), PRESENTATION, options, is_chosen, data, run)
    with offering_a_way_on(options.specification()):
        return run.cached(_curve_alone, options, data, checkpoint=run.checkpoint)


def _curve_alone(options: Survival, data: Dataset, checkpoint: Checkpoint) -> tuple[Block, ...]:
    follow_up = family_of(options).follow_up(frame_of(options.specification(), data, checkpoint))
    status = follow_up.event.status.id
    is_separate = not (data.design.groups or is_weighted(follow_up))
    observed = Observed(follow_up, options.confidence, is_separate)
    horizon = follow_up.horizon(options.horizon)
    answer = overall_words(observed, horizon)
    figure = figures.kaplan_meier(observed)
    written = joined(reported_overall(observed, horizon), sample_words(follow_up))
    apa = (WRITE_UP_FOLD, apa_paragraph(written)) if options.apa else ()
    return (
        case_count(follow_up.frame, {status: follow_up.event.value}),
        Text("headline", answer, Role.READING),
        *event_notice(follow_up, options.event is not None),
        *_idle_strata(options, data),
        figure,
        medians_table(observed),
        tables.case_processing(follow_up),
        *apa,
        WriteUp(
            "write-up",
            (written,),
            figure=figure,
            title="Survival",
            variables=(status,),
            groupings=(status,),
        ),
    )


def _idle_strata(options: Survival, data: Dataset) -> Iterator[Notice]:
    if options.strata is not None:
        name, blocks = data[options.strata].name, options.specification().with_term(options.strata)
        compare = SetOptions(f"Compare by {name}", {"strata": None, "blocks": blocks})
        words = "Strata count only once there is a predictor. This curve is of all the cases."
        yield Notice("strata", words, Level.INFO, (compare,))
