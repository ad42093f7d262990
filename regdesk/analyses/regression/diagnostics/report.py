"""All the diagnostics of a regression's last model, in reading order."""

from dataclasses import dataclass

from regdesk.analyses.regression.diagnostics import card
from regdesk.analyses.regression.diagnostics.card import Caveat
from regdesk.analyses.regression.diagnostics.casewise import casewise_diagnostics
from regdesk.analyses.regression.diagnostics.comparison import comparison
from regdesk.analyses.regression.diagnostics.examination import examine
from regdesk.analyses.regression.diagnostics.figures import panels
from regdesk.analyses.regression.diagnostics.textbook import textbook_figures
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.options import Regression
from regdesk.results.blocks import Block
from regdesk.work import Checkpoint, unwatched


@dataclass(frozen=True)
class Diagnosis:
    top: tuple[Block, ...]
    """For the head of the results: the worst finding, and any comparison that was asked for."""
    blocks: tuple[Block, ...]
    caveats: tuple[Caveat, ...]


def diagnose(options: Regression, model: Model, checkpoint: Checkpoint = unwatched) -> Diagnosis:
    exam = examine(options, model, checkpoint)
    blocks: list[Block] = [card.assumption_checks(exam)] if options.checks else []
    blocks += panels(exam)
    if options.casewise:
        blocks += casewise_diagnostics(exam)
    if options.textbook:
        blocks += textbook_figures(exam)
    top = (*card.worst_finding(exam), *comparison(exam, checkpoint))
    return Diagnosis(top, tuple(blocks), tuple(card.caveats(exam)))
