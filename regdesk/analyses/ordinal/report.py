"""An ordinal regression's results: the shared page, with SPSS's PLUM tables and parallel lines."""

from collections.abc import Iterator
from dataclasses import replace
from math import isclose

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.common.f_tests import test_words
from regdesk.analyses.common.headings import CHI_SQUARE, DF, ERROR, ESTIMATE, EXP_B, SIG, bounds
from regdesk.analyses.generalized import tables
from regdesk.analyses.generalized.page import category_columns, presentation
from regdesk.analyses.generalized.plots import likelihood_cases
from regdesk.analyses.modelling.checks.card import CheckBlocks
from regdesk.analyses.modelling.checks.caveats import reported_test
from regdesk.analyses.modelling.checks.problems import ProblemWords, describe
from regdesk.analyses.modelling.checks.remedies import aic_drop
from regdesk.analyses.modelling.checks.sentences import CheckLine
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.staging import model_report, to_family
from regdesk.analyses.modelling.tables import model_table
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.analyses.modelling.words.phrasing import sentence
from regdesk.analyses.ordinal import Ordinal
from regdesk.data.column import Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.families.categorical import (
    PARALLEL_LINES,
    NotParallel,
    OrdinalModel,
    ProportionalOdds,
)
from regdesk.models.families.likelihood_checks import on_errors_in_use
from regdesk.models.model import Model
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Notice
from regdesk.results.table import Row, Table
from regdesk.results.wording import joined, say
from regdesk.stages import Run
from regdesk.stats.estimates import FTest
from regdesk.stats.linear.checks.result import CheckResult, Pattern, Verdict
from regdesk.work import Checkpoint

_NOT_PARALLEL = "The predictors do not have the same effect at every step of the outcome."
_AVERAGED = "The odds were not proportional, so each odds ratio is an average over the thresholds."


def report(options: Ordinal, data: Dataset, run: Run) -> Iterator[Block]:
    return model_report(family_of(options), _PRESENTATION, options, bool(options.order), data, run)


def family_of(options: Ordinal) -> ProportionalOdds:
    return ProportionalOdds(options.order)


def _results(
    model: Model, fitted: OrdinalModel, has_order: bool, checkpoint: Checkpoint
) -> FamilyResults:
    counted, name = tables.PatternCounts(fitted, checkpoint), fitted.frame.outcome.name
    main = [*tables.block_tests(fitted), tables.model_fitting(fitted, counted)]
    if not fitted.separation:
        main.append(_estimates(fitted, model.conclusions.confidence))
    lowest, *between, highest = fitted.categories
    order = f"from {lowest} (lowest), through {listed(between)}, to {highest}"
    is_evident = not has_order and all(category.isdigit() for category in fitted.categories)
    sums = equation_words(model.predicting.fitted, f"Log odds of {name} above a threshold")
    return FamilyResults(
        tables=tuple(main),
        equation=joined(sums, "− the threshold"),
        headline="" if is_evident else sentence(f"{fitted.explained} runs {order}"),
        finding="" if is_evident else f"The categories of {fitted.explained} ran {order}.",
        notices=() if has_order else tuple(_guessed_order(fitted)),
        reading="Each odds ratio is cumulative: it holds wherever the order is cut in two.",
        asked=(tables.pseudo_r_square(fitted),),
        folded=tables.cases_and_fit(fitted, counted),
    )


def _guessed_order(fitted: OrdinalModel) -> Iterator[Notice]:
    column = fitted.frame.outcome.column
    if column.cells.has_words and not column.order and column.kind is not Kind.ORDINAL:
        yield Notice(
            "guessed order",
            f"The categories of {column.name} are in alphabetical order, which may not be theirs. "
            "Put them right under “Order, lowest first”.",
            actions=(SetOptions("This order is right", {"order": fitted.categories}),),
            reported="The categories were taken in alphabetical order, which may not be their own.",
            is_fact=True,
        )


def _estimates(fitted: OrdinalModel, confidence: float) -> Table:
    first, of_b = (ESTIMATE, ERROR, tables.WALD), bounds(confidence)
    of_ratio = bounds(confidence, "Exp(B)")
    lines = tables.wald_cells(fitted, confidence / 100, first, of_b, of_ratio)
    labels = [("Threshold", name) for name in fitted.categories[:-1]]
    labels += [("Location", predictor.label) for predictor in fitted.predictors]
    note = (
        "Link function: Logit. A threshold lies just above its category. Exp(B) is the odds ratio "
        f"for a higher {fitted.frame.outcome.name}, towards {fitted.categories[-1]}."
    )
    headings = (*first, DF, SIG, *of_b, EXP_B, *of_ratio)
    return model_table(fitted, "Parameter Estimates", headings, [*map(Row, labels, lines)], note)


def _parallel_lines(diagnosis: Diagnosis, result: CheckResult) -> CheckLine:
    if result.pattern is Pattern.SEPARATION:
        return CheckLine("The general model cannot be tested under separation.")
    if result.verdict is Verdict.NOT_CHECKED:
        return CheckLine("The general model needs too many slopes.")
    test = on_errors_in_use(diagnosis.model, result.detail[0])
    sound = "No departure that matters: one odds ratio serves every step of the outcome."
    evidence = say("Against separate slopes: {p}", p=p_words(result.p))
    return CheckLine(
        _NOT_PARALLEL if result.fails else sound,
        evidence,
        _AVERAGED,
        assumption="proportional odds",
        figures=reported_test("test of parallel lines", result, test),
    )


@describe.register
def _not_parallel(problem: NotParallel, diagnosis: Diagnosis) -> ProblemWords:
    assert problem.shift is not None
    remedy = (
        "Each odds ratio is then an average over the steps. A multinomial regression gives every "
        f"category its own, and fits better (AIC lower by {aic_drop(problem.shift):,.0f})."
    )
    return ProblemWords(
        "parallel lines", _NOT_PARALLEL, remedy, _AVERAGED, (to_family("multinomial"),)
    )


def _blocks(diagnosis: Diagnosis, checkpoint: Checkpoint) -> CheckBlocks:
    """SPSS's table of the test is shown even where the checks are switched off."""
    model, cases = diagnosis.model, likelihood_cases(diagnosis)
    tests = diagnosis.tests or ProportionalOdds().own_checks(model, cases, checkpoint)
    if not (detail := tests[PARALLEL_LINES].detail):
        return CheckBlocks()
    test, is_ratio = detail
    table = _parallel_table(cases.fitted, test, is_ratio, checkpoint)
    adjusted = on_errors_in_use(model, test)
    if not isclose(adjusted.chi_square, test.chi_square):
        note = say("Allowing for the standard errors in use, {test}.", test=test_words(adjusted))
        table = replace(table, notes=(*table.notes, note))
    return CheckBlocks(in_view=(table,))


def _parallel_table(
    fitted: OrdinalModel, test: FTest, is_ratio: bool, checkpoint: Checkpoint
) -> Table:
    null = tables.PatternCounts(fitted, checkpoint).minus_two(fitted.log_likelihood)
    general = tables.test_cells(CHI_SQUARE, test)
    notes = ["The null hypothesis is that the slopes are the same at every threshold."]
    if is_ratio:
        general[tables.MINUS_TWO_LL] = null - test.chi_square
    else:
        notes.append("The general model has no proper fit, so this is a score test.")
    rows = Row(("Null Hypothesis",), {tables.MINUS_TWO_LL: null}), Row(("General",), general)
    headings = (tables.MINUS_TWO_LL, CHI_SQUARE, DF, SIG)
    return model_table(fitted, "Test of Parallel Lines", headings, rows, *notes)


_PRESENTATION = presentation(_results, category_columns, {PARALLEL_LINES: _parallel_lines}, _blocks)
