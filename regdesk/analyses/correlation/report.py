"""The results of Correlation, in reading order."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.analyses.common.association import stated
from regdesk.analyses.common.case_names import case_namer
from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.common.decisive_case import decisive_case_notice
from regdesk.analyses.correlation import Correlation, figures, sentences, tables
from regdesk.analyses.correlation.design import Slopes
from regdesk.analyses.correlation.matrices import (
    PARTIAL,
    PEARSON,
    SPEARMAN,
    Matrix,
    foremost,
    matrices,
)
from regdesk.analyses.correlation.measures import (
    Measure,
    bivariate_fit,
    both_present,
    control_columns,
    measure_of,
    scoring_notice,
)
from regdesk.analyses.correlation.testables import marked_pairs, testables
from regdesk.analyses.modelling.claims import basis_of
from regdesk.analyses.modelling.retests import NOT_TO_BE_USED, Tested, design_notice
from regdesk.analyses.modelling.tables import doubted
from regdesk.analyses.modelling.words.changes import changed_findings
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.analyses.power.offer import with_detectable
from regdesk.data.cells import Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.model import Model
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, CaseCount, Claims, Fold, Level, Notice, Text
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.results.table import Table
from regdesk.results.wording import joined
from regdesk.stages import Run
from regdesk.stats.correlation import MOST_EXACT, IndexPair
from regdesk.work import Checkpoint, Refusal

MOST_VARIABLES = 50


@dataclass(frozen=True)
class _Correlated:
    cases: Counted
    measures: Sequence[Measure]
    controls: str
    """Their names, as a list in a sentence."""
    made: Sequence[Matrix]
    """With the usual tests, as in SPSS's tables."""
    claimed: Sequence[Matrix]
    """With the tests that the study's design calls for. The sentences rest on these."""
    model: Model | None

    @property
    def is_corrected(self) -> bool:
        return self.model is not None and self.model.vcov_choice.is_by_design


def report(options: Correlation, data: Dataset, run: Run) -> Iterator[Block]:
    found = _correlated(options, data, run)
    made, claimed, measures, controls = found.made, found.claimed, found.measures, found.controls
    sample, case_name = found.cases.sample, case_namer(data)
    yield _count(found, options)
    if made[0].strongest():
        yield from _readings(claimed, measures, controls, options.confidence)
    yield from _notices(found, options)
    if options.pearson:
        weighted = [replace(measure, counts=found.cases.tested_counts) for measure in measures]
        marked, checkpoint = replace(made[0], marked=claimed[0].marked), run.during(1, 1).checkpoint
        yield from _decisive_cases(marked, weighted, sample.rows, case_name, checkpoint)
    yield from _cautions(made, options)
    scatter = figures.scatter_matrix(made[0], measures, sample.rows, case_name)
    if options.heat_map and len(measures) > 2:
        yield figures.heat_map(made[0], measures)
    elif options.scatter and len(measures) == 2:
        yield from scatter
    method = method_words(found.model) if found.model else ""
    shown = _tables(made, measures, controls, options)
    if found.is_corrected:
        yield from (doubted(table, NOT_TO_BE_USED) for table in shown)
        yield tables.corrected_tests(claimed, measures, method)
    else:
        yield from shown
    if options.scatter and len(measures) > 2:
        yield from (Fold("scatter fold", "Scatter plots"), *scatter)
    yield from sentences.written(claimed, measures, controls, options, sample.left_out, method)
    yield _claims(claimed, measures, options, found.model)


def _correlated(options: Correlation, data: Dataset, run: Run) -> _Correlated:
    chosen = _variables(options, data)
    cases = _cases(options, data, chosen)
    rows = cases.sample.rows
    measures = [measure_of(data[column], rows, cases.counts) for column in chosen]
    held = [data[column] for column in dict.fromkeys(options.controls)]
    columns = [part for column in held for part in control_columns(column, rows)]
    made = claimed = matrices(measures, columns, cases.counts, options, run.checkpoint)
    checkpoint = run.during(1, 1).checkpoint
    slopes = Slopes(options, data, measures, rows)
    model = slopes.telling_model(checkpoint)
    if cases.has_survey_weights:
        claimed = matrices(measures, columns, cases.tested_counts, options, checkpoint)
    if model and model.vcov_choice.is_by_design:
        claimed = [slopes.retested(matrix, model, checkpoint) for matrix in claimed]
    claimed = [replace(matrix, marked=marked_pairs(options, measures)) for matrix in claimed]
    return _Correlated(cases, measures, listed(c.name for c in held), made, claimed, model)


def _count(found: _Correlated, options: Correlation) -> CaseCount:
    count = _count_line(found.cases.count, found.made[0])
    is_plain = count is found.cases.count and not (found.is_corrected or found.controls)
    if is_plain and options.pearson:
        count = with_detectable(count, "correlation", options.confidence)
    scored = {each.column.id: each.categories[0] for each in found.measures if each.categories}
    return replace(count, references=scored)


def _notices(found: _Correlated, options: Correlation) -> Iterator[Block]:
    if design := _design(found, options.confidence):
        yield design
    yield from found.cases.notices
    yield from (scoring_notice(each) for each in found.measures if each.categories)
    yield from _undefined(found.made, found.measures, found.controls)


def _design(found: _Correlated, confidence: float) -> Notice | None:
    both, level = (foremost(found.made), foremost(found.claimed)), confidence / 100
    kind = " (partial)" if both[0].partials else ""
    names = {pair: _name(pair, found.measures) + kind for pair in both[0].pairs}
    usual, now = (
        Tested({names[pair]: stated(r, level) for pair, r in matrix.pairs.items()}, level)
        for matrix in both
    )
    findings = ([names[pair] for pair in matrix.found(confidence)] for matrix in both)
    return design_notice(found.model, usual, now, changed_findings(*findings))


def _name(pair: IndexPair, measures: Sequence[Measure]) -> str:
    return " with ".join(measures[index].name for index in pair)


def _claims(
    made: Sequence[Matrix], measures: Sequence[Measure], options: Correlation, model: Model | None
) -> Claims:
    matrix, level = foremost(made), options.confidence / 100
    found = matrix.claimed(options.confidence)
    basis = basis_of(model.inference) if model else Basis.CLASSICAL
    conclusions = tuple(
        Conclusion(_name(pair, measures), basis, stated(coefficient, level), pair in found)
        for pair, coefficient in matrix.pairs.items()
    )
    effects = partial(testables, matrix, measures, level)
    return Claims("claims", conclusions, model.vcov_choice.remedies if model else (), effects)


def _tables(
    made: Sequence[Matrix], measures: Sequence[Measure], controls: str, options: Correlation
) -> Iterator[Table]:
    if options.descriptives:
        yield tables.descriptive_statistics(measures)
    for matrix in made:
        yield tables.matrix_table(matrix, measures, controls)
        if options.semipartial and matrix.partials:
            yield tables.semipartial_table(matrix, measures, controls)
    if options.intervals:
        yield tables.interval_table(made, measures, options.confidence)


def _variables(options: Correlation, data: Dataset) -> list[ColumnId]:
    chosen = list(dict.fromkeys(options.variables))
    if twice := [data[column].name for column in chosen if column in options.controls]:
        raise Refusal(
            f"{listed(twice)} cannot be both correlated and controlled for. "
            "Keep each variable in one box."
        )
    if not 2 <= len(chosen) <= MOST_VARIABLES:
        raise Refusal(
            f"Correlation takes from 2 to {MOST_VARIABLES} different variables, "
            f"and has been given {len(chosen):,}."
        )
    if len(options.controls) > MOST_VARIABLES:
        raise Refusal(f"At most {MOST_VARIABLES} variables can be controlled for.")
    if not (options.pearson or options.spearman or options.kendall):
        raise Refusal("Under Coefficients, tick Pearson's r, Spearman's rho or Kendall's tau-b.")
    return chosen


def _cases(options: Correlation, data: Dataset, chosen: Sequence[ColumnId]) -> Counted:
    """Every table has the controls' cases, so that plain and partial figures can be compared."""
    if options.missing == "listwise" or len(chosen) == 2:
        cases = counted_cases(data, [*chosen, *options.controls], None)
    else:
        present = np.full(data.row_count, len(chosen), dtype=np.int8)
        for column in chosen:
            present -= data[column].missing
        unusable = {"with fewer than two of these variables": present < 2}
        cases = counted_cases(data, options.controls, None, unusable)
    require_cases(cases.sample, 3, "A correlation needs")
    return cases


def _count_line(count: CaseCount, matrix: Matrix) -> CaseCount:
    if min(found.n for found in matrix.pairs.values()) == round(count.n):
        return count
    return replace(
        count,
        words=joined(
            count.words, f"Each pair uses the cases that have both values: {matrix.sizes}."
        ),
        actions=(*count.actions, SetOptions("Use complete cases only", {"missing": "listwise"})),
    )


def _readings(
    made: Sequence[Matrix], measures: Sequence[Measure], controls: str, confidence: float
) -> Iterator[Text]:
    yield sentences.reading(made[0], measures, confidence)
    held = next((matrix for matrix in made if matrix.partials), None)
    # Only like can be compared with like.
    if held and made[0].method is (PEARSON if held.method is PARTIAL else SPEARMAN):
        yield sentences.partial_reading(made[0], held, measures, controls, confidence)


def _undefined(
    made: Sequence[Matrix], measures: Sequence[Measure], controls: str
) -> Iterator[Notice]:
    """Why a table shows dots."""

    def lacking(matrix: Matrix) -> list[IndexPair]:
        return [pair for pair, found in matrix.pairs.items() if math.isnan(found.r)]

    def named(pairs: Sequence[IndexPair]) -> str:
        return listed((_name(pair, measures) for pair in pairs), most=4)

    for flat in (measure for measure in measures if not measure.varies):
        fault = "no values" if np.isnan(flat.values).all() else "the same value in every case"
        words = f"{flat.name} has {fault}, so it has no correlation with anything."
        reported = f"{flat.name} did not vary, so it had no correlations."
        yield Notice(f"constant {flat.column.id}", words, reported=reported, is_fact=True)
    plain = lacking(made[0])
    if apart := [pair for pair in plain if all(measures[i].varies for i in pair)]:
        words = (
            f"There is no correlation of {named(apart)}: too few cases have both values, or one "
            "variable is constant among those that do."
        )
        reported = f"The data allowed no correlation of {named(apart)}."
        yield Notice("no overlap", words, reported=reported, is_fact=True)
    if absorbed := sorted(set(lacking(made[-1])) - set(plain)):
        words = (
            f"There is no partial correlation of {named(absorbed)}: with {controls} held "
            "constant, one of the two has nothing left to vary."
        )
        reported = f"The data allowed no partial correlation of {named(absorbed)}."
        yield Notice("absorbed", words, reported=reported, is_fact=True)


def _cautions(made: Sequence[Matrix], options: Correlation) -> Iterator[Notice]:
    rough = [
        matrix.method.name
        for matrix in made
        if matrix.method.is_ranked
        and any(2 < found.n < MOST_EXACT and not found.is_exact for found in matrix.pairs.values())
    ]
    if rough:
        words = f"With fewer than {MOST_EXACT} cases, the {listed(rough)} p-values are rough."
        reported = f"With so few cases, the {listed(rough)} tests were only approximate."
        yield Notice("few ranks", words, reported=reported, is_fact=True)
    if options.semipartial and not options.controls:
        words = "Semipartial correlations need a variable in “Controlling for”."
        yield Notice("no controls", words, Level.INFO, is_fact=True)


def _decisive_cases(
    matrix: Matrix,
    measures: Sequence[Measure],
    rows: Rows,
    case_name: figures.CaseName,
    checkpoint: Checkpoint,
) -> Iterator[Notice]:
    """In the pairs that the reading may name."""
    leading = matrix.marked or sorted(matrix.strongest())[:1]
    for pair in dict.fromkeys([*leading, *matrix.strongest()[: sentences.MOST_READ]]):
        checkpoint(1.0)
        x, y = (measures[i] for i in pair)
        if (fit := bivariate_fit(x, y)) and (case := fit.decisive_case()):
            own = rows[both_present(x, y)]
            yield decisive_case_notice(fit, case, own, f"{x.name} and {y.name}", case_name)
