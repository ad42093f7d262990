"""The page of a conditional logistic regression, which has odds ratios but no chances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regdesk.analyses.common.headings import N, cells
from regdesk.analyses.generalized.page import presentation
from regdesk.analyses.logistic import binary, tables, trials
from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.checks.sentences import CheckLine, shared_line
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.tables import model_table
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.data.phrases import counted, plural
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.families.conditional import MatchedBinomialModel, MatchedModel
from regdesk.models.families.likelihood import LikelihoodCases
from regdesk.models.model import Model
from regdesk.results.blocks import Level, Notice
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.linear.checks.result import Check, CheckResult
from regdesk.work import Checkpoint

Matched = MatchedModel | MatchedBinomialModel

_MCFADDEN = Heading("McFadden R Square", form=Form.BOUNDED)
_SETS, _EVENTS = Heading("Sets", form=Form.COUNT), Heading("Events", form=Form.COUNT)
_ONE_OUTCOME = (
    "In {count} of the {sets} sets, every case has the same outcome, so that set adds nothing.",
    "In {count} of the {sets} sets, every case has the same outcome, so those sets add nothing.",
)


def _results(model: Model, fitted: Matched, _: object, checkpoint: Checkpoint) -> FamilyResults:
    steps, name = tables.steps_of(fitted), fitted.frame.groups[0].column.name
    level = f"Relative log odds of {fitted.event}"
    return FamilyResults(
        tables=tables.main_tables(steps, _model_summary(steps), model.conclusions.confidence),
        equation=equation_words(model.predicting.fitted, level),
        notices=tuple(_notices(fitted)),
        reading=f"Every comparison is within the same {name}, so whatever its cases share is "
        "allowed for. The model gives odds ratios, and cannot give chances.",
        asked=(_sets_table(fitted),),
        methods=(_methods(fitted, model),),
    )


def _notices(fitted: Matched) -> Iterator[Notice]:
    sets = fitted.sets
    if count := int(np.count_nonzero(sets.rarer == 0)):
        words = plural(count, *_ONE_OUTCOME).format(count=f"{count:,}", sets=f"{len(sets.rarer):,}")
        yield Notice("one outcome", words, Level.INFO, is_fact=True)
    if fitted.frame.frequency and (sets.weights != 1).any():
        words = (
            f"{fitted.frame.frequency.name} never varies within a set, so it weights whole sets."
        )
        yield Notice("weighted sets", words, Level.INFO, is_fact=True)


def _methods(fitted: Matched, model: Model) -> str:
    (sets,) = model.reported.frame.groups
    matched = (
        f"Cases were compared within the same {sets.column.name} ({counted(sets.count, 'set')}), "
        "by the exact conditional likelihood."
    )
    if isinstance(fitted, MatchedBinomialModel):
        return f"{trials.method_words(fitted)} {matched}"
    return matched


def _model_summary(steps: Sequence[Matched]) -> Table:
    headings = (tables.MINUS_TWO_LL, _MCFADDEN)
    rows = [
        Row((str(n),), cells(headings, abs(2 * step.log_likelihood), step.pseudo_r_squared[2]))
        for n, step in enumerate(steps, 1)
    ]
    return model_table(steps[-1], "Model Summary", headings, rows)


def _sets_table(fitted: Matched) -> Table:
    sets, headings = fitted.sets, (_SETS, N, _EVENTS)
    counts = np.array([np.ones(len(sets.sizes)), sets.sizes, sets.events]) * sets.weights
    kinds = {"With both outcomes": sets.rarer > 0, "With one outcome": sets.rarer == 0}
    rows = [Row((kind,), cells(headings, *(counts @ these))) for kind, these in kinds.items()]
    rows.append(Row(("Total",), cells(headings, *counts.sum(axis=1))))
    return model_table(fitted, "Matched Sets", headings, rows, f"The event is {fitted.event}.")


def _independence(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    shared, (sets,) = shared_line(diagnosis, Check.INDEPENDENCE), diagnosis.model.frame.groups
    meaning = f"Cases with the same {sets.column.name} are alike, and the model allows for it."
    return (
        shared
        if result.fails
        else replace(shared, meaning=meaning, evidence=counted(sets.count, "set"))
    )


def _columns(cases: LikelihoodCases[Any]) -> Iterator[CaseColumn]:
    own = trials.columns if isinstance(cases.fitted, MatchedBinomialModel) else binary.columns
    for column in own(cases):
        is_chance = column.keyword == "PRED"
        yield column._replace(label=f"{column.label}, Given Its Set") if is_chance else column


PRESENTATION = presentation(_results, _columns, {Check.INDEPENDENCE: _independence})
