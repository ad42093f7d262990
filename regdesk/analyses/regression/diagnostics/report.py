"""All the diagnostics of a regression's last model."""

from dataclasses import replace

from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.model import Model
from regdesk.analyses.regression.diagnostics import card
from regdesk.analyses.regression.diagnostics.casewise import casewise_diagnostics
from regdesk.analyses.regression.diagnostics.examination import examine
from regdesk.analyses.regression.diagnostics.figures import panels
from regdesk.analyses.regression.diagnostics.textbook import textbook_figures
from regdesk.analyses.regression.model import linear
from regdesk.analyses.regression.options import DiagnosticOptions
from regdesk.results.blocks import Badge, Block, Fold
from regdesk.results.conclusions import Basis
from regdesk.stats.linear.checks.residuals import Check
from regdesk.work import Checkpoint, unwatched

_LEADING = ("plot residuals", "plot leverage")
_REMEDIED = {
    Basis.ROBUST: {Check.VARIANCE},
    Basis.CLUSTERED: {Check.VARIANCE, Check.INDEPENDENCE},
    Basis.SERIAL: {Check.VARIANCE, Check.INDEPENDENCE},
}


def diagnose(
    options: DiagnosticOptions, model: Model, bootstrap: bool, checkpoint: Checkpoint = unwatched
) -> Diagnosis:
    remedied = _REMEDIED.get(model.grounds.basis, set()) | (
        {Check.NORMALITY} if bootstrap else set()
    )
    exam = examine(options, linear(model.checked), checkpoint, frozenset(remedied))
    checks: list[Block] = [card.assumption_checks(exam)] if options.checks else []
    if options.casewise:
        checks += casewise_diagnostics(exam)
    drawn = list(panels(exam))
    rest = (replace(p, figures=tuple(f for f in p.figures if f.key not in _LEADING)) for p in drawn)
    textbook = tuple(textbook_figures(exam)) if options.textbook else ()
    return Diagnosis(
        findings=tuple(card.worst_finding(exam)),
        badges=tuple(Badge(c.value, f.verdict.value, "", "checks") for c, f in exam.found.items()),
        lead_plots=tuple(f for panel in drawn for f in panel.figures if f.key in _LEADING),
        checks=tuple(checks),
        plots=tuple(panel for panel in rest if panel.figures),
        further=(Fold("textbook fold", "Textbook figures"), *textbook) if textbook else (),
        caveats=tuple(caveat.words for caveat in card.caveats(exam)),
    )
