"""A linear regression's results: the shared page, with least squares' own tables and checks."""

from collections.abc import Iterator

from regdesk.analyses.models.model import Model, analyse
from regdesk.analyses.models.page import FamilyResults, page
from regdesk.analyses.models.tables import with_doubts
from regdesk.analyses.models.words.equation import equation_words
from regdesk.analyses.regression import saving
from regdesk.analyses.regression.diagnostics.report import diagnose
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.regression.model import LinearModel, linear
from regdesk.analyses.regression.options import DiagnosticOptions, Regression, TableOptions
from regdesk.analyses.regression.resampling import resample, with_bootstrap
from regdesk.analyses.regression.squares import pictured
from regdesk.analyses.regression.tables import coefficients, describing, strength, summary
from regdesk.analyses.regression.words import readings
from regdesk.analyses.regression.words.notices import notices
from regdesk.analyses.run import Run
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block, Fold, Pending
from regdesk.results.conclusions import Basis
from regdesk.work import Checkpoint


def report(options: Regression, data: Dataset, run: Run) -> Iterator[Block]:
    quick = 0.1 if options.bootstrap and not run.hurried else 1.0
    family = LeastSquares(options.entry, options.removal, options.robust)
    model = analyse(family, options, data, run.during(0, 0.5 * quick))
    settings = options.part(DiagnosticOptions)
    found = diagnose(settings, model, options.bootstrap, run.during(0.5 * quick, quick))
    model, beside = _resampled(options, model, run.during(quick, 1))
    finishing = run.during(1, 1)
    shown = options.part(TableOptions)
    own = run.cached(_own_results, shown, model, beside, checkpoint=finishing.checkpoint)
    return page(options, model, own, found, finishing)


def _resampled(options: Regression, model: Model, run: Run) -> tuple[Model, tuple[Block, ...]]:
    if not options.bootstrap:
        return model, ()
    given = linear(model.fitted), int(options.resamples), int(options.seed)
    if run.hurried and not run.has_cached(resample, *given):
        return model, (Pending("bootstrap", "Resampling…"),)
    found = run.cached(resample, *given, checkpoint=run.checkpoint)
    return run.cached(with_bootstrap, model, found, int(options.seed))


def _own_results(
    shown: TableOptions, model: Model, beside: tuple[Block, ...], checkpoint: Checkpoint
) -> FamilyResults:
    fitted, level = linear(model.fitted), model.conclusions.level
    main = (
        summary.model_summary(shown, fitted),
        *pictured(summary.anova(fitted), fitted, shown.plot_squares),
        coefficients.coefficients(shown, fitted, model.conclusions.confidence),
    )
    rules = model.family
    assert isinstance(rules, LeastSquares)
    entered = (
        [summary.entered_table(rules, fitted)] if shown.entered or fitted.frame.selects else []
    )
    return FamilyResults(
        tables=(*entered, *main),
        equation=equation_words(model.trusted, f"Predicted {fitted.frame.outcome.name}"),
        notices=(*notices(fitted), *strength.bias_warning(linear(model.checked), level)),
        reading="" if model.trusted.basis is Basis.IMPUTED else readings.constant_words(fitted),
        asked=(*beside, *_asked(shown, fitted, checkpoint)),
        folded=tuple(_strength(shown, model, checkpoint)),
        methods=tuple(readings.methods(rules, fitted)),
        saving=saving.save_actions(fitted),
        unseen=(saving.case_values(fitted),),
    )


def _asked(shown: TableOptions, fitted: LinearModel, checkpoint: Checkpoint) -> Iterator[Block]:
    if shown.descriptives:
        yield describing.descriptive_statistics(fitted, checkpoint)
        yield describing.correlations(fitted)
    if shown.entered:
        yield from coefficients.excluded_variables(fitted, checkpoint)
    if shown.collinearity:
        yield coefficients.collinearity_diagnostics(fitted, checkpoint)
    if shown.residual_statistics:
        yield describing.residuals_statistics(fitted, checkpoint)


def _strength(shown: TableOptions, model: Model, checkpoint: Checkpoint) -> Iterator[Block]:
    fitted = linear(model.fitted)
    blocks = [with_doubts(table, model) for table in coefficients.joint_tests(shown, fitted)]
    if shown.strength:
        blocks = [
            strength.strength_table(model, checkpoint),
            readings.strength_reading(linear(model.checked), model.conclusions.level),
            readings.standardized_equation(fitted),
            *blocks,
        ]
    if blocks:
        whose = " (complete cases)" if model.trusted.basis is Basis.IMPUTED else ""
        yield Fold("strength fold", ("Strength" if shown.strength else "Joint tests") + whose)
    yield from blocks
