"""The results of Crosstabs, in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.common.evidence import WRITE_UP_FOLD, is_significant
from regdesk.analyses.crosstabs import Crosstabs, sentences, tables
from regdesk.analyses.crosstabs.charts import chart
from regdesk.analyses.crosstabs.crossing import Crossing, cross
from regdesk.analyses.crosstabs.design import Retest, claims, logistic_retest
from regdesk.analyses.crosstabs.layered import layered_report
from regdesk.analyses.crosstabs.paired import paired_report
from regdesk.analyses.crosstabs.testables import of_a_table
from regdesk.analyses.modelling.retests import Tested, design_notice
from regdesk.analyses.power.offer import with_detectable
from regdesk.data.dataset import Dataset
from regdesk.data.nouns import row_noun
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import Redirection, SetOptions
from regdesk.results.blocks import Block, CaseCount, Level, Notice, Unreported
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stages import Run
from regdesk.work import Refusal

_WALD = "This is Wald's test in a logistic regression of the columns on the rows."


def report(options: Crosstabs, data: Dataset, run: Run) -> Iterator[Block]:
    assert options.rows is not None and options.columns is not None
    _check(options, data)
    boxes = (options.rows, options.columns, *options.crossed[2:])
    cases = counted_cases(data, boxes, options.frequency)
    require_cases(cases.sample, 1, "A table needs")
    run.checkpoint(0.2)
    layer = None if options.layers is None else data[options.layers]
    layers = cross(data[options.rows], data[options.columns], layer, cases)
    crossing, run = layers.total, run.during(0.2, 0.9)
    # Rounding the cells can change the total.
    cases = replace(cases, count=replace(cases.count, n=crossing.n))
    if not (options.paired or layer):
        yield from _plain_report(crossing, cases, options, data, run)
        return
    answer, *rest = (
        paired_report(crossing, cases, options, data, run)
        if options.paired
        else layered_report(layers, cases, options, data, run)
    )
    yield from (cases.count, answer, *cases.notices, *_rounding(crossing), *rest)


def _check(options: Crosstabs, data: Dataset) -> None:
    if options.rows is not None and options.rows == options.columns:
        raise Refusal(
            f"{data[options.rows].name} is in both Rows and Columns. Choose two variables."
        )
    if options.layers is not None and options.layers in (options.rows, options.columns):
        raise Refusal(
            f"{data[options.layers].name} is in the table, so it cannot be its layer too."
        )
    if options.frequency in options.crossed:
        raise Refusal(f"{data[options.frequency].name} cannot be both the counts and a category.")
    if options.paired and options.layers is not None:
        raise Redirection(
            "A paired table takes no layer.", SetOptions("Take the layer out", {"layers": None})
        )


def _plain_report(
    crossing: Crossing, cases: Counted, options: Crosstabs, data: Dataset, run: Run
) -> Iterator[Block]:
    swap = SetOptions("Swap rows and columns", {"rows": options.columns, "columns": options.rows})
    is_square = crossing.down.names == crossing.across.names
    pairing = [SetOptions("One thing measured twice: test the change", {"paired": True})]
    shown = (
        *cases.notices,
        *_cautions(crossing, options),
        *chart(crossing, options.chart),
        tables.crosstabulation(crossing, options, swap, *(pairing if is_square else ())),
    )
    if not crossing.is_testable:
        yield from (cases.count, *shown)
        return
    retest = logistic_retest(crossing, cases, options, data, run)
    claimed = _as_retested(crossing, cases, retest)

    yield cases.count if retest.model else _with_detectable(cases.count, crossing, options)
    called = row_noun(data, is_dependent=retest.is_of_groups).many
    yield sentences.reading(claimed, options.confidence, called)
    usual, now = (Tested(each.claim, options.confidence / 100) for each in (crossing, claimed))
    yield from filter(None, [design_notice(retest.model, usual, now)])
    # Fisher's test, which that notice advises, would ignore the design just as chi-square does.
    yield from (block for block in shown if not (retest.test and block.key == "small counts"))
    yield retest.marked(tables.chi_square_tests(crossing))
    yield from retest.tables(crossing, _WALD)
    if options.measures:
        yield retest.marked(tables.symmetric_measures(crossing))
    if options.risk and crossing.has_odds_ratio:
        yield tables.risk_estimate(crossing, options.confidence)
        yield sentences.odds_reading(claimed, options.confidence)
    if options.apa:
        yield WRITE_UP_FOLD
        yield sentences.paragraph(claimed, options, cases.sample.left_out, retest.method)
    yield replace(sentences.write_up(crossing, claimed, options, called), checks=retest.method)
    [(term, test)] = claimed.claim.items()
    is_found = is_significant(test.p, options.confidence) and not claimed.is_unreliable
    yield claims(
        retest.model, partial(of_a_table, claimed, retest, options), (term, test, is_found)
    )


def _as_retested(crossing: Crossing, cases: Counted, retest: Retest) -> Crossing:
    if not retest.test:
        return crossing
    n = len(cases.sample.rows) if cases.has_survey_weights else crossing.n
    counts = crossing.counts * (n / crossing.n)
    return replace(crossing, counts=counts, retest=retest.test, log_odds=retest.log_odds)


def _with_detectable(count: CaseCount, crossing: Crossing, options: Crosstabs) -> CaseCount:
    """As two proportions, starting from the row in which the event is rarer.

    Their power rests on a normal approximation, which fails where the chi-square test does.
    """
    if crossing.is_sparse or not crossing.is_two_by_two:
        return count
    (row, event), sizes = crossing.standout, crossing.counts.sum(axis=1)
    baseline = round(float(100 * crossing.counts[1 - row, event] / sizes[1 - row]), 1)
    ratio = float(sizes.max() / sizes.min())
    return with_detectable(count, "proportions", options.confidence, baseline=baseline, ratio=ratio)


def _rounding(crossing: Crossing) -> Iterator[Notice]:
    if crossing.was_rounded:
        words = (
            "Some cells add up to a fraction of a case, and are rounded to whole numbers as in "
            "SPSS. The tables' tests need counts of cases: percentages or survey weights in their "
            "place give wrong p-values."
        )
        reported = "The weighted counts were rounded to whole numbers."
        yield Notice("rounded", words, reported=reported, is_fact=True)


def _cautions(crossing: Crossing, options: Crosstabs) -> Iterator[Notice]:
    yield from _rounding(crossing)
    if not crossing.is_testable:
        side = crossing.down if len(crossing.down.names) == 1 else crossing.across
        words = (
            f"Every case used has {side.is_(0)}, so there is nothing to compare and no test is "
            "made. Each variable needs at least two categories."
        )
        yield Notice("one category", words, reported=Unreported.NO_RESULTS, is_fact=True)
        return
    if (crossing.expected < 5).any():
        yield _small_counts(crossing)
    if (crossing.counts == 0).any():
        yield _empty_cells(crossing, options.risk)


def _small_counts(crossing: Crossing) -> Notice:
    if not crossing.is_sparse:
        advice = "Up to a fifth of the cells may, so the chi-square test can still be used."
    elif crossing.is_two_by_two:
        advice = "The chi-square test is unreliable here: use Fisher's Exact Test."
    else:
        advice = (
            "The chi-square test is unreliable here: merge or leave out the rarest categories, "
            "or collect more cases."
        )
    small = int((crossing.expected < 5).sum())
    found = say(
        "{small} of the {cells} {has} an expected count below 5; the smallest is {least}.",
        small=f"{small:,}",
        cells=counted(crossing.counts.size, "cell"),
        has="has" if small == 1 else "have",
        least=Number(float(crossing.expected.min()), Form.ESTIMATE, 2),
    )
    level = Level.WARNING if crossing.is_sparse else Level.INFO
    return Notice("small counts", joined(found, advice), level, reported=Unreported.IN_WRITE_UP)


def _empty_cells(crossing: Crossing, risk: bool) -> Notice:
    empty = np.argwhere(crossing.counts == 0)
    named = (f"{crossing.down.is_(i)} with {crossing.across.is_(j)}" for i, j in empty)
    count = "One cell is" if len(empty) == 1 else f"{len(empty):,} cells are"
    then = (
        "The odds ratio would be 0 or infinite, so there is no Risk Estimate."
        if crossing.is_two_by_two and risk
        else "If such a case is impossible, and not merely rare, the tests do not apply."
    )
    reported: Words | Unreported = Unreported.IN_WRITE_UP  # Its table shows them.
    if crossing.is_two_by_two and risk:
        reported = "With an empty cell, no odds ratio could be estimated."
    return Notice(
        "empty cells",
        f"{count} empty: {listed(named, most=3)}. {then}",
        reported=reported,
        is_fact=True,
    )
