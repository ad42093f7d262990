"""An ordinal regression's results: the shared page, with SPSS's PLUM tables and parallel lines."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.generalized import tables
from regdesk.analyses.generalized.casewise import category_statistics
from regdesk.analyses.generalized.checks import enough_cases, misfit_verdict
from regdesk.analyses.generalized.examination import Examination
from regdesk.analyses.generalized.fitting import TO_MULTINOMIAL
from regdesk.analyses.generalized.report import OwnChecks, Parts, likelihood_page
from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.headings import DF, ERROR, EXP_B, SIG, bounds
from regdesk.analyses.models.model import Model
from regdesk.analyses.models.page import FamilyResults
from regdesk.analyses.models.words.equation import equation_words
from regdesk.analyses.multinomial.family import BaselineLogit
from regdesk.analyses.ordinal.family import OrdinalModel, ProportionalOdds
from regdesk.analyses.ordinal.options import Ordinal
from regdesk.analyses.run import Run
from regdesk.data.column import Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Fold, Notice
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, joined, say
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.fit import parallel_lines_test
from regdesk.stats.linear.checks.finding import Verdict
from regdesk.work import Checkpoint, Refusal

Exam = Examination[OrdinalModel]

_ESTIMATE = Heading("Estimate", form=Form.ESTIMATE)
_PARALLEL = "parallel lines"
_MOST_SLOPES = 300
"""In the general model, beyond which it is not fitted."""
_NOT_PARALLEL = "The predictors do not have the same effect at every step of the outcome."


def report(options: Ordinal, data: Dataset, run: Run) -> Iterator[Block]:
    family = ProportionalOdds(options.order)
    return likelihood_page(family, _PARTS, bool(options.order), options, data, run)


def _results(
    model: Model, fitted: OrdinalModel, has_order: bool, checkpoint: Checkpoint
) -> FamilyResults:
    counted, name = tables.PatternCounts(fitted, checkpoint), fitted.frame.outcome.name
    main = [*tables.block_tests(fitted), tables.model_fitting(fitted, counted)]
    if not fitted.separation:
        main.append(_estimates(fitted, model.conclusions.confidence))
    lowest, *between, highest = fitted.categories
    order = f"from {lowest} (lowest), through {listed(between)}, to {highest}"
    sums = equation_words(model.trusted, f"Log odds of {name} above a threshold")
    return FamilyResults(
        tables=tuple(main),
        equation=joined(sums, "− the threshold"),
        headline=f"{name} runs {order}.",
        finding=f"{name} ran {order}.",
        notices=() if has_order else tuple(_guessed_order(fitted)),
        reading="Each odds ratio is cumulative: it holds wherever the order is cut in two.",
        asked=(tables.pseudo_r_square(fitted),),
        folded=(
            Fold("cells fold", "Cases and goodness of fit"),
            tables.case_processing(fitted),
            tables.goodness_of_fit(fitted, counted),
        ),
    )


def _guessed_order(fitted: OrdinalModel) -> Iterator[Notice]:
    column = fitted.frame.outcome.column
    if column.cells.has_words and not column.order and column.kind is not Kind.ORDINAL:
        yield Notice(
            "guessed order",
            f"The categories of {column.name} are in alphabetical order, which may not be theirs. "
            "Put them right under “Order, lowest first”.",
            actions=(SetOptions("This order is right", {"order": fitted.categories}),),
        )


def _estimates(fitted: OrdinalModel, confidence: float) -> Table:
    first, of_b = (_ESTIMATE, ERROR, tables.WALD), bounds(confidence)
    of_ratio = bounds(confidence, "Exp(B)")
    lines = tables.wald_cells(fitted, confidence / 100, first, of_b, of_ratio)
    labels = [("Threshold", name) for name in fitted.categories[:-1]]
    labels += [("Location", predictor.label) for predictor in fitted.predictors]
    note = (
        "Link function: Logit. A threshold lies just above its category. Exp(B) is the odds ratio "
        f"for a higher {fitted.frame.outcome.name}, towards {fitted.categories[-1]}."
    )
    headings = (*first, DF, SIG, *of_b, EXP_B, *of_ratio)
    return tables.table(fitted, "Parameter Estimates", headings, [*map(Row, labels, lines)], note)


def _checks(exam: Exam, checkpoint: Checkpoint) -> OwnChecks:
    fitted = exam.fitted
    rest = fitted.totals.sum() - fitted.totals.max()
    enough = enough_cases(fitted, rest, "outside the commonest category")
    result = partial(CheckResult, _PARALLEL, "Parallel lines")
    if fitted.separation or len(fitted.columns) * (len(fitted.categories) - 1) > _MOST_SLOPES:
        why = "cannot be tested under separation" if fitted.separation else "needs too many slopes"
        return OwnChecks(enough, (result(Verdict.NOT_CHECKED, f"The general model {why}."),))
    test, is_ratio = parallel_lines_test(fitted.fit, checkpoint)
    verdict, p = misfit_verdict(exam, test)
    sound = "No departure that matters: one odds ratio serves every step of the outcome."
    # The score test is far too eager where some cell is nearly empty, as it is whenever it is used.
    if not is_ratio and verdict is not Verdict.OK:
        verdict = Verdict.LOOK
    caveat = say("The assumption of proportional odds was not met, {p}.", p=p_words(p))
    meaning = sound if verdict is Verdict.OK else _NOT_PARALLEL
    found = result(
        verdict, meaning, say("Against separate slopes: {p}", p=p_words(p)), caveat=caveat
    )
    return OwnChecks(enough, (found,), (_parallel_table(fitted, test, is_ratio, checkpoint),))


def _parallel_table(
    fitted: OrdinalModel, test: FTest, is_ratio: bool, checkpoint: Checkpoint
) -> Table:
    null = tables.PatternCounts(fitted, checkpoint).minus_two(fitted.log_likelihood)
    general = tables.test_cells(tables.CHI_SQUARE, test)
    notes = ["The null hypothesis is that the slopes are the same at every threshold."]
    if is_ratio:
        general[tables.MINUS_TWO_LL] = null - test.chi_square
    else:
        notes.append("The general model has no proper fit, so this is a score test.")
    rows = Row(("Null Hypothesis",), {tables.MINUS_TWO_LL: null}), Row(("General",), general)
    headings = (tables.MINUS_TWO_LL, tables.CHI_SQUARE, DF, SIG)
    return tables.table(fitted, "Test of Parallel Lines", headings, rows, *notes)


def _causes(exam: Exam, checks: OwnChecks, checkpoint: Checkpoint) -> list[Cause]:
    """Multinomial regression is offered only if it fits better, for all its further slopes."""
    if not checks.results[0].fails:
        return []
    try:
        gain = BaselineLogit().fit(exam.fitted.frame, checkpoint).fit.against(exam.fitted.fit)
    except Refusal:
        return []
    if gain.chi_square / exam.inflation <= 2 * gain.df1:
        return []
    fix = say(
        "Each odds ratio is then an average over the steps. A multinomial regression gives every "
        "category its own, and fits better (AIC lower by {gain}).",
        gain=f"{gain.chi_square - 2 * gain.df1:,.0f}",
    )
    advice, explains = (Advice(Remedy.FAMILY),), frozenset({_PARALLEL})
    words = joined(_NOT_PARALLEL, fix)
    cause = Cause(_PARALLEL, words, (TO_MULTINOMIAL,), advice, explains, _NOT_PARALLEL, _PARALLEL)
    return [replace(cause, reported=checks.results[0].caveat)]


_PARTS = Parts(_results, _checks, category_statistics, _causes)
