"""All the diagnostics of a regression's last model.

The checks and the search for fixes depend on the model alone, so no option of theirs reruns them.
"""

from collections.abc import Sequence
from dataclasses import replace

from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.checks import CheckResult, diagnosis_of, in_step
from regdesk.analyses.models.diagnosis import Diagnosis
from regdesk.analyses.models.model import Model
from regdesk.analyses.regression.diagnostics import card, figures
from regdesk.analyses.regression.diagnostics.casewise import casewise_diagnostics
from regdesk.analyses.regression.diagnostics.causes import linear_causes
from regdesk.analyses.regression.diagnostics.examination import Examination, examine, subject_of
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.analyses.regression.diagnostics.textbook import textbook_figures
from regdesk.analyses.regression.model import linear
from regdesk.analyses.regression.options import DiagnosticOptions
from regdesk.analyses.run import Run
from regdesk.results.blocks import Fold, Pending

_SLOW_CELLS = 10_000_000
"""Beyond so many, the tables do not wait even for the checks."""
_WAITING = Diagnosis(findings=(Pending("advice", "Checking the assumptions…"),))


def diagnose(options: DiagnosticOptions, model: Model, bootstrap: bool, run: Run) -> Diagnosis:
    if not options.checks:
        return run.cached(_unchecked, options, model)
    cells = len(model.frame.rows) * len(model.frame.predictors)
    if run.hurried and cells > _SLOW_CELLS and not run.has_cached(examine, model):
        return _WAITING
    exam = run.cached(examine, model, checkpoint=run.during(0, 0.5).checkpoint)
    causes = None
    if not run.hurried or run.has_cached(linear_causes, exam):
        causes = run.cached(linear_causes, exam, checkpoint=run.during(0.5, 1).checkpoint)
    return run.cached(_checked, options, exam, causes, bootstrap)


def _unchecked(options: DiagnosticOptions, model: Model) -> Diagnosis:
    fitted = linear(model.checked)
    return _with_exhibits(Diagnosis(), Exhibit(options, fitted, subject_of(fitted)))


def _checked(
    options: DiagnosticOptions, exam: Examination, causes: Sequence[Cause] | None, bootstrap: bool
) -> Diagnosis:
    found = card.settled(exam, causes)
    results = list(card.check_results(exam, found, options.outlier_cutoff, bootstrap))
    rows = [row for cause in causes or () for advice in cause.advice for row in advice.rows]
    strays = tuple(exam.fitted.frame.rows.searchsorted(rows).tolist())
    failing = frozenset(r.key for r in in_step(results, causes or ()) if r.fails)
    exhibit = Exhibit(options, exam.fitted, exam.subject, found, failing, strays or exam.accused)
    results = [_with_figure(result, exhibit) for result in results]
    return _with_exhibits(diagnosis_of(exam.model, results, causes), exhibit)


def _with_figure(result: CheckResult, exhibit: Exhibit) -> CheckResult:
    return replace(result, figure=figures.figure_for(result.key, exhibit))


def _with_exhibits(found: Diagnosis, exhibit: Exhibit) -> Diagnosis:
    options = exhibit.options
    casewise = tuple(casewise_diagnostics(exhibit)) if options.casewise else ()
    textbook = tuple(textbook_figures(exhibit)) if options.textbook else ()
    return replace(
        found,
        lead_plots=figures.leading(exhibit),
        checks=(*found.checks, *casewise),
        plots=tuple(figures.panels(exhibit)),
        further=(Fold("textbook fold", "Textbook figures"), *textbook) if textbook else (),
    )
