"""A linear regression's results: the shared page, with least squares' own tables and checks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from regdesk.analyses.modelling.page import FamilyResults, Lead, page
from regdesk.analyses.modelling.staging import Presentation, checked, fitted_model
from regdesk.analyses.modelling.tables import with_doubts
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.analyses.power.offer import with_detectable
from regdesk.analyses.regression import DiagnosticOptions, Regression, TableOptions, checks, words
from regdesk.analyses.regression.cases import USUAL, case_columns
from regdesk.analyses.regression.pictures import f_pictures, t_pictures
from regdesk.analyses.regression.resampling import with_bootstrap
from regdesk.analyses.regression.squares import pictured
from regdesk.analyses.regression.tables import coefficients, describing, strength, summary
from regdesk.analyses.regression.within import within_groups
from regdesk.data.dataset import Dataset
from regdesk.models.conclusions import Conclusions
from regdesk.models.families.linear import LeastSquares
from regdesk.models.families.linear_fit import LinearModel, linear
from regdesk.models.model import Model
from regdesk.models.terms import Specification
from regdesk.results.blocks import Block, CaseCount, Fold, Pending
from regdesk.stages import Run
from regdesk.work import Checkpoint


def report(options: Regression, data: Dataset, run: Run) -> Iterator[Block]:
    return linear_page(options, options.specification(), data, run)


def family_of(options: Regression) -> LeastSquares:
    return LeastSquares(options.entry, options.removal, options.robust and not options.within)


def linear_page(
    options: Regression,
    spec: Specification,
    data: Dataset,
    run: Run,
    lead: Callable[[Conclusions], Lead] | None = None,
) -> Iterator[Block]:
    """`lead` is for an analysis that puts one question to the model."""
    quick = 0.1 if options.bootstrap and not run.hurried else 1.0
    family = family_of(options)
    model, unimputed = fitted_model(family, spec, options, data, run.during(0, 0.5 * quick))
    opening = run.cached(lead, model.conclusions) if lead else None
    settings, checking = options.part(DiagnosticOptions), run.during(0.5 * quick, quick)
    found = checked(_PRESENTATION, settings, model, checking, options.bootstrap)
    resampled: tuple[Block, ...] = ()
    if options.bootstrap:
        given, resampling = (model, int(options.resamples), int(options.seed)), run.during(quick, 1)
        waiting = model, (Pending("bootstrap", "Resampling…"),)
        model, resampled = (
            run.slow(with_bootstrap, *given, checkpoint=resampling.checkpoint) or waiting
        )
    run = run.during(1, 1)
    own = run.cached(_own_results, model, options.part(TableOptions), checkpoint=run.checkpoint)
    own = run.cached(replace, own, resampled=resampled, lead=opening)
    blocks = page(options, model, own, found, run, unimputed)
    blocks = run.cached(f_pictures, model).among(blocks, options.picture_f, run)
    blocks = run.cached(t_pictures, model).among(blocks, options.picture_t, run)
    return (
        run.cached(_with_detectable, block, model) if isinstance(block, CaseCount) else block
        for block in blocks
    )


def _with_detectable(count: CaseCount, model: Model) -> CaseCount:
    """Offer a power analysis, where the F test of separate cases is the one that counts."""
    frame, conclusions = model.frame, model.conclusions
    is_special = frame.groups or frame.weights or frame.selects or model.inference.imputations
    if is_special or model.vcov_choice.needed.is_by_design or not frame.spec.intercept:
        return count
    if not (size := len(model.fitted.columns)):
        return count
    if not model.fitted.earlier:
        return with_detectable(count, "regression", conclusions.confidence, predictors=size)
    tested = size - len(model.fitted.earlier[-1].columns)
    return with_detectable(count, "change", conclusions.confidence, predictors=size, tested=tested)


def _own_results(model: Model, shown: TableOptions, checkpoint: Checkpoint) -> FamilyResults:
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
    is_refitted = model.inference.imputations or model.reported.in_levels
    results = FamilyResults(
        tables=(*entered, *main),
        equation=equation_words(model.predicting.fitted, f"Predicted {fitted.frame.outcome.name}"),
        notices=(*words.notices(fitted), *strength.bias_warning(linear(model.checked), level)),
        reading="" if is_refitted else words.constant_words(fitted),
        asked=tuple(_asked(shown, fitted, checkpoint)),
        folded=tuple(_strength(shown, model, checkpoint)),
        methods=tuple(words.methods(rules, fitted)),
        columns=partial(case_columns, fitted),
        usual_columns=len(USUAL),
    )
    return within_groups(results, model) if fitted.frame.groups else results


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
    has_strength = shown.strength and not fitted.frame.groups
    if has_strength:
        reading = words.strength_reading(linear(model.checked), model.conclusions.level)
        blocks = [
            strength.strength_table(model, checkpoint),
            *([] if model.vcov_choice.is_dependent else [reading]),
            words.standardized_equation(fitted),
            *blocks,
        ]
    if blocks:
        whose = " (complete cases)" if model.inference.imputations else ""
        yield Fold("strength fold", ("Strength" if has_strength else "Joint tests") + whose)
    yield from blocks


_PRESENTATION = Presentation(_own_results, checks.line, checks.case_blocks, 10_000_000)
