"""Asks whether an outcome is something that means do not suit, such as a censored time."""

from dataclasses import replace

from regdesk.analyses.compare import Compare
from regdesk.analyses.compare.comparison import Comparison
from regdesk.analyses.compare.design import Factorial
from regdesk.analyses.compare.factorial.long import switching_notices
from regdesk.analyses.modelling.questions import asked_of_groups
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.results.actions import Action, SetOptions
from regdesk.results.blocks import OpenQuestion
from regdesk.stages import Run


def question_on(
    outcome: ColumnId, found: Comparison | Factorial, options: Compare, data: Dataset, run: Run
) -> OpenQuestion | None:
    """Repeated measurements are already compared within each case, and are not asked about."""
    if options.repeated or (isinstance(found, Factorial) and found.layout.subject):
        return None
    if any(switching_notices(options, data)):
        return None  # The slip comes first: it would make a difference within that one subject.
    boxes = outcome, options.group, options.covariates
    question = run.cached(asked_of_groups, *boxes, data, checkpoint=run.checkpoint)
    if not question:
        return None
    return replace(question, actions=tuple(_in_our_boxes(a, options) for a in question.actions))


def _in_our_boxes(action: Action, options: Compare) -> Action:
    """An answer that takes a predictor out of a regression takes a covariate out here."""
    if not isinstance(action, SetOptions):
        return action
    kept = {c for block in action.changes["blocks"] for term in block.terms for c in term.columns}
    covariates = tuple(column for column in options.covariates if column in kept)
    return SetOptions(action.label, {"covariates": covariates})
