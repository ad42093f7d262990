"""A crosstab of cases that are not separate: it is tested by a regression, on errors that hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import nan

import numpy as np

from regdesk.analyses.common.cases import Counted
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.crosstabs.crossing import Crossing
from regdesk.analyses.modelling.claims import basis_of
from regdesk.analyses.modelling.retests import NOT_TO_BE_USED, fit_for_claims, with_scores
from regdesk.analyses.modelling.tables import doubted, test_cells
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.claims import Estimate
from regdesk.data.cells import Floats
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.models.families.categorical import BaselineLogit, Logit
from regdesk.models.families.linear import LeastSquares
from regdesk.models.model import Model
from regdesk.models.proposals import may_have_a_design
from regdesk.models.terms import Specification, Term, TermBlock
from regdesk.results.blocks import Claims
from regdesk.results.conclusions import Basis, Conclusion
from regdesk.results.hypotheses import Testable
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined
from regdesk.stages import Run
from regdesk.stats.estimates import FTest
from regdesk.work import Refusal

_MOST_DF = 100


@dataclass(frozen=True, eq=False)
class Retest:
    """What the study's design makes of a table's test. Empty for separate cases."""

    model: Model | None = None
    test: FTest | None = None
    """None too where the user insists on classical errors."""
    log_odds: Estimate = field(default_factory=lambda: Estimate(nan))
    """Of the last cell of a 2 × 2 table."""

    @property
    def method(self) -> Words:
        return method_words(self.model) if self.model else ""

    @property
    def is_of_groups(self) -> bool:
        """Whether several rows come from one person, or one series."""
        return bool(self.model and self.model.vcov_choice.is_dependent)

    def marked(self, table: Table) -> Table:
        return doubted(table, NOT_TO_BE_USED) if self.test else table

    def tables(self, crossing: Crossing, basis: str) -> Iterator[Table]:
        if self.test:
            name = f"{crossing.down.title} * {crossing.across.title}"
            cells = {name: test_cells(self.test, self.test.p)}
            yield Table.of("trusted", "Corrected Test", cells, joined(basis, self.method))


def claims(
    model: Model | None,
    effects: Callable[[], Iterable[Testable]],
    *stated: tuple[str, Estimate, bool],
) -> Claims:
    """Each is a term, its test, and whether a sentence presents it as a finding."""
    basis = basis_of(model.inference) if model else Basis.CLASSICAL
    conclusions = tuple(Conclusion(term, basis, test, found) for term, test, found in stated)
    return Claims("claims", conclusions, model.vcov_choice.remedies if model else (), effects)


def logistic_retest(
    crossing: Crossing, cases: Counted, options: Crosstabs, data: Dataset, run: Run
) -> Retest:
    """Test the rows in a regression of the columns on them, and on any layers."""
    model = None if _is_plain(cases, options, data) else _model(crossing, options, data, run)
    if not (model and model.vcov_choice.is_by_design):
        return _overruled(model)
    conclusions = model.conclusions
    tests = (t for term, t in conclusions.term_tests.items() if term.name == crossing.down.title)
    test = conclusions.overall if options.layers is None else next(tests, None)
    if model.fitted.is_least_squares or test is None:
        return Retest(model, FTest(nan, crossing.pearson.df, nan))
    # A series' odds ratio allows for its trend, so its limits are not those of the table's.
    has_odds = crossing.is_two_by_two and not model.vcov_choice.study.is_series
    return Retest(model, test, conclusions.estimates[-1] if has_odds else Estimate(nan))


def retested_means(
    tested: Floats, other: Floats, cases: Counted, options: Crosstabs, data: Dataset, run: Run
) -> tuple[Retest, Estimate | None]:
    """Test the mean of one score for each case, and give that of another on the same errors."""
    if _is_plain(cases, options, data):
        return Retest(), None
    first, second = (replace(data[c], id=data.new_id() + i) for i, c in enumerate(options.crossed))
    for column, scores in ((first, tested), (second, other)):
        data = with_scores(data, column, cases.sample.rows, scores)
    spec = Specification(
        first.id, (TermBlock(),), frequency=options.frequency, needed=options.crossed
    )
    model = None
    # Either score may show the design, and either may be the same in every case.
    for each in (spec, replace(spec, dependent=second.id)):
        with suppress(Refusal):
            model = fit_for_claims(LeastSquares(), each, data, options.errors(), run)
            if model.vcov_choice.needed.is_by_design:
                break
    if not (model and model.vcov_choice.is_by_design):
        return _overruled(model), None
    change = _mean(model, first, tested)
    return Retest(model, FTest(change.t**2, 1, change.df)), _mean(model, second, other)


def _mean(model: Model, column: Column, scores: Floats) -> Estimate:
    if not np.ptp(scores):
        return Estimate(float(scores[0]))
    return model.refit(model.frame.changed(dependent=column.id)).conclusions.estimates[0]


def _is_plain(cases: Counted, options: Crosstabs, data: Dataset) -> bool:
    used = (*options.crossed, options.frequency)
    return not (cases.has_survey_weights or may_have_a_design(data, cases.sample.rows, used))


def _overruled(model: Model | None) -> Retest:
    return Retest(model if model and model.vcov_choice.needed.is_by_design else None)


def _model(crossing: Crossing, options: Crosstabs, data: Dataset, run: Run) -> Model | None:
    """Where the table is too large or sparse for a fit, least squares still finds the design."""
    assert options.rows is not None and options.columns is not None
    for column in (data[each] for each in options.crossed):
        data = data.with_column(
            column if column.is_category else replace(column, kind=Kind.NOMINAL)
        )
    layers = () if options.layers is None else (Term((options.layers,)),)
    block = TermBlock((*layers, Term((options.rows,), crossing.down.names[0])))
    spec = Specification(options.columns, (block,), frequency=options.frequency)
    errors, names = options.errors(), crossing.across.names
    if crossing.pearson.df <= _MOST_DF:
        with suppress(Refusal):
            family = Logit(names[1]) if len(names) == 2 else BaselineLogit()
            return fit_for_claims(family, replace(spec, categorical=True), data, errors, run)
    outcome = data[options.columns]
    rows = np.flatnonzero(~outcome.missing)
    data = with_scores(data, outcome, rows, outcome.categories.codes[rows].astype(np.float64))
    with suppress(Refusal):
        return fit_for_claims(LeastSquares(), spec, data, errors, run)
    return None
