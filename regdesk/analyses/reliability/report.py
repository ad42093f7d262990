"""The results of Scales, in reading order."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from regdesk.analyses.reliability import Reliability, sentences, tables
from regdesk.analyses.reliability.consistency import consistency_of
from regdesk.analyses.reliability.items import scale_of
from regdesk.analyses.reliability.notices import first_fault
from regdesk.analyses.reliability.scores import Scoring, scoring_of
from regdesk.analyses.reliability.suggestions import unscored_scales
from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.results.actions import Action, AddAnalysis, RepairData
from regdesk.results.blocks import Block, Fold, Level, Notice, Role, Text, Unreported
from regdesk.stages import Run


def report(options: Reliability, data: Dataset, run: Run) -> Iterator[Block]:
    scale = scale_of(options, data)
    scoring = scoring_of(options, scale)
    found = consistency_of(scale, data, options.confidence)
    run.checkpoint(1.0)
    fault = first_fault(found, options, data)
    is_sound = fault is None or fault.level is not Level.PROBLEM
    score = scoring.made(data.columns)
    outdated = None if score else scoring.outdated(data.columns)
    namesake = None if score else scoring.false_namesake(data)

    yield found.cases.count
    yield from found.cases.notices
    yield sentences.reading(found, is_sound)
    if keying := sentences.keying(scale):
        yield Text("keying", keying, Role.ASIDE)
    if fault:
        yield fault
    if score:
        yield _scored(score, scoring, options, data)
    elif outdated:
        yield _outdated(outdated, scoring)
    elif is_sound and namesake:
        yield _misnamed(namesake, scoring)
    elif is_sound:
        words = f"The score will be {sentences.rule(scoring)}."
        yield Text("score", words, actions=(RepairData("Make the score", scoring.add_to),))
    yield tables.item_figure(found)
    yield tables.reliability_statistics(found)
    yield tables.item_total_statistics(found)
    yield Fold("more", "Intervals, items and their sum")
    yield tables.intervals(found)
    yield tables.item_statistics(found)
    yield tables.scale_statistics(found)
    # A reader would take the write-up for an account of that other variable.
    if not (outdated or namesake or math.isnan(found.covariance.alpha)):
        yield sentences.write_up(found, scoring, score, data)


def _scored(score: Column, scoring: Scoring, options: Reliability, data: Dataset) -> Text:
    actions: list[Action] = []
    if options.score_name.strip() and score.name != scoring.name:
        rename = partial(edits.rename, column=score.id, name=scoring.name)
        actions.append(RepairData(f"Rename it {scoring.name}", rename))
    for following in unscored_scales(data)[:1]:
        alike = {"items": following.ids, "score": options.score, "confidence": options.confidence}
        actions.append(AddAnalysis(f"Next scale: {following.span}", options.name, alike))
    words = (
        f"{score.name} is now among your variables, and follows any change here or in the "
        f"answers. It is {sentences.rule(scoring)}: {np.count_nonzero(~score.missing):,} of "
        f"{data.row_count:,} rows have a score."
    )
    return Text("score", words, actions=tuple(actions))


def _outdated(score: Column, scoring: Scoring) -> Notice:
    words = f"{score.name} was scored with other items or settings, so these figures are not its."
    update = partial(edits.set_formula, column_id=score.id, formula=scoring.formula)
    actions = (
        RepairData(f"Update {score.name}", update),
        RepairData("Make a second score", scoring.add_to),
    )
    return Notice(
        "outdated score", words, actions=actions, reported=Unreported.NO_RESULTS, is_fact=True
    )


def _misnamed(namesake: Column, scoring: Scoring) -> Notice:
    words = (
        f"You already have a variable called {namesake.name}, and it is not the score of these "
        "items. Give the scale another name, or make its score."
    )
    make = RepairData("Make the score", scoring.add_to)
    return Notice("score", words, actions=(make,), reported=Unreported.NO_RESULTS, is_fact=True)
