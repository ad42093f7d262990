"""The parts of SPSS's tables that several of these families have."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import gammaln, rel_entr

from regdesk.analyses.common.headings import CHI_SQUARE, DF, EXP_B, SIG, B, N, cells, rows_from
from regdesk.analyses.modelling.tables import model_table
from regdesk.analyses.modelling.words.phrasing import term_names
from regdesk.data.cells import Floats
from regdesk.models.families.categorical import CategoricalModel
from regdesk.models.families.likelihood import LikelihoodModel, by_likelihood
from regdesk.results.blocks import Block, Fold
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.patterns import patterns_of
from regdesk.work import Checkpoint

WALD = Heading("Wald")
MINUS_TWO_LL = Heading("-2 Log Likelihood")


def test_cells(statistic: Heading, test: FTest) -> dict[Heading, float]:
    return cells((statistic, DF, SIG), test.chi_square, test.df1, test.p)


def limit_headings(spanner: str) -> tuple[Heading, Heading]:
    return Heading("Lower", spanner, Form.ESTIMATE), Heading("Upper", spanner, Form.ESTIMATE)


def wald_cells(
    fitted: LikelihoodModel,
    level: float,
    first: Sequence[Heading],
    of_b: Sequence[Heading] = (),
    of_ratio: Sequence[Heading] = (),
) -> list[dict[Heading, float]]:
    """For each parameter. `first` are the headings of B, its error and Wald's chi-square."""
    found = fitted.estimates()
    ends = np.array(found.interval(level))
    ratios = np.exp(np.minimum([found.values, *ends], 700))
    rows = []
    for i, parameter in enumerate(fitted.parameters):
        figures = found.values[i], found.errors[i], found.t[i] ** 2, 1, found.p[i]
        row = cells((*first, DF, SIG), *figures) | (cells(of_b, *ends[:, i]) if of_b else {})
        rows.append(row | (cells((EXP_B, *of_ratio), *ratios[:, i]) if parameter.predictor else {}))
    return rows


def equation_table(
    steps: Sequence[LikelihoodModel], error: Heading, spanner: str, level: float, *notes: str
) -> Table:
    """Each block is a numbered step. One whose estimates are infinite has no rows."""
    limits, rows = limit_headings(spanner), []
    for number, step in ((str(n), step) for n, step in enumerate(steps, 1) if not step.separation):
        lines = wald_cells(step, level, (B, error, WALD), of_ratio=limits)
        for term, indices in step.indices.items():
            if len(indices) > 1:
                joint = test_cells(WALD, step.joint(step.picking(indices)))
                rows.append(Row((number, term.name), joint))
            rows += [Row((number, step.parameters[i].full_label), lines[i]) for i in indices]
        if not step.parameters[0].predictor:
            odds = float(np.exp(min(step.coefficients[0], 700)))
            rows.append(Row((number, "Constant"), lines[0] | {EXP_B: odds}))
    headings = (B, error, WALD, DF, SIG, EXP_B, *limits)
    return model_table(steps[-1], "Variables in the Equation", headings, rows, *notes)


def block_tests(fitted: LikelihoodModel) -> Iterator[Table]:
    """SPSS has blocks for logistic regression alone."""
    rows, before = [], fitted.null
    for number, step in enumerate((*map(by_likelihood, fitted.earlier), fitted), 1):
        added = term_names(step.predictors[len(before.likelihood.centres) :], 4)
        rows.append(Row((str(number), added), test_cells(CHI_SQUARE, step.fit.against(before))))
        before = step.fit
    if fitted.earlier:
        note = "Likelihood-ratio tests of what each block adds. The other tables are of the last."
        yield model_table(fitted, "Tests of Blocks", (CHI_SQUARE, DF, SIG), rows, note)


class PatternCounts:
    """The cases counted by their pattern of predictor values and their outcome, as SPSS does."""

    def __init__(self, fitted: CategoricalModel, checkpoint: Checkpoint) -> None:
        design, count = fitted.frame.design, len(fitted.categories)
        patterns, firsts = patterns_of(fitted.fit.likelihood, checkpoint)
        cell_of_case = fitted.codes.astype(np.intp) * len(firsts) + patterns
        flat = np.bincount(cell_of_case, design.frequencies, minlength=count * len(firsts))
        self.observed = flat.astype(np.float64).reshape(count, -1)
        sizes = self.observed.sum(axis=0)
        self.expected: Floats = fitted.fit.means(checkpoint)[:, firsts] * sizes
        shared = self.observed[:, sizes != 1]
        self.constant = float(gammaln(shared.sum(axis=0) + 1).sum() - gammaln(shared + 1).sum())
        """The multinomial coefficients, which SPSS counts in its log likelihoods."""

    def minus_two(self, log_likelihood: float) -> float:
        return -2 * (log_likelihood + self.constant)


def model_fitting(fitted: CategoricalModel, counted: PatternCounts) -> Table:
    null, final = (counted.minus_two(fit.log_likelihood) for fit in (fitted.null, fitted.fit))
    test = test_cells(CHI_SQUARE, fitted.fit.against(fitted.null))
    rows = (
        Row(("Intercept Only",), {MINUS_TWO_LL: null}),
        Row(("Final",), {MINUS_TWO_LL: final} | test),
    )
    return model_table(fitted, "Model Fitting Information", (MINUS_TWO_LL, *test), rows)


def pseudo_r_square(fitted: LikelihoodModel) -> Table:
    column = {Heading("Value", form=Form.BOUNDED): fitted.pseudo_r_squared}
    rows = rows_from(("Cox and Snell", "Nagelkerke", "McFadden"), column)
    return model_table(fitted, "Pseudo R-Square", column, rows)


def cases_and_fit(fitted: CategoricalModel, counted: PatternCounts) -> tuple[Block, ...]:
    fold = Fold("cells fold", "Cases and goodness of fit")
    return fold, _case_processing(fitted), _goodness_of_fit(fitted, counted)


def _goodness_of_fit(fitted: CategoricalModel, counted: PatternCounts) -> Table:
    observed, expected = counted.observed, np.maximum(counted.expected, 1e-300)
    df = max(observed[1:].size - len(fitted.parameters), 0)
    values = {
        "Pearson": float(((observed - expected) ** 2 / expected).sum()),
        "Deviance": max(2 * float(rel_entr(observed, expected).sum()), 0.0),
    }
    rows = [
        Row((name,), test_cells(CHI_SQUARE, FTest.of_chi_square(value, df)))
        for name, value in values.items()
    ]
    sparse = float(np.mean(expected < 5))
    doubt = f"{sparse:.0%} of the cells expect fewer than 5 cases, so these tests mean little."
    note = doubt if sparse > 0.2 else ""
    return model_table(fitted, "Goodness-of-Fit", (CHI_SQUARE, DF, SIG), rows, note)


def _case_processing(fitted: CategoricalModel) -> Table:
    share = Heading("Marginal Percentage", form=Form.PERCENT)
    groups = [(fitted.frame.outcome.name, fitted.categories, fitted.totals)]
    groups += [(v.name, v.levels, v.counts) for v in fitted.variables if v.is_category]
    rows = [
        Row((name, level), cells((N, share), count, 100 * count / counts.sum()))
        for name, levels, counts in groups
        for level, count in zip(levels, counts, strict=True)
    ]
    rows.append(Row(("Valid", ""), cells((N, share), fitted.frame.design.n, 100)))
    return model_table(fitted, "Case Processing Summary", (N, share), rows)


def classification_rows(
    categories: Sequence[str], counts: Floats, correct: Heading, *outer: str
) -> tuple[list[Heading], list[Row]]:
    """`counts` is observed by predicted."""
    predicted = [Heading(name, "Predicted", Form.COUNT, named=True) for name in categories]
    hits = 100 * counts.diagonal() / counts.sum(axis=1)
    rows = [
        Row((*outer, name), cells((*predicted, correct), *counts[j], hits[j]))
        for j, name in enumerate(categories)
    ]
    overall = Row((*outer, "Overall Percentage"), {correct: 100 * counts.trace() / counts.sum()})
    return [*predicted, correct], [*rows, overall]


def guessing_note(fitted: CategoricalModel) -> str:
    commonest = int(fitted.totals.argmax())
    share = fitted.totals[commonest] / fitted.totals.sum()
    return f"Always guessing {fitted.categories[commonest]} would be right for {share:.0%}."
