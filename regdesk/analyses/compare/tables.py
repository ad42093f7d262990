"""SPSS's tables of t tests and one-way ANOVA, and the test that holds where they do not."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from regdesk.analyses.common.headings import (
    ERROR,
    MEAN_SQUARE,
    SIG,
    SQUARES,
    F,
    N,
    interval_headings,
    rows_from,
)
from regdesk.analyses.compare.comparison import Comparison, student
from regdesk.analyses.compare.samples import Arrangement, Samples
from regdesk.claims import Estimate
from regdesk.data.notation import number_text
from regdesk.models.margins import Differences, both_ways
from regdesk.results.table import DOUBTED, Heading, Noted, Row, RowCells, Table, Value
from regdesk.results.wording import Form, Number, Words
from regdesk.stats import effect_sizes
from regdesk.stats.estimates import FTest
from regdesk.stats.means import levene
from regdesk.stats.rank_tests import RankTest

DIFFERENCE = Heading("Mean Difference (I-J)", form=Form.ESTIMATE)
APA_P = Heading("p", form=Form.P)
_LEVENE = "Levene's test is centred on the mean."
_DESCRIBED = {
    Arrangement.ONE_SAMPLE: "One-Sample Statistics",
    Arrangement.PAIR: "Paired Samples Statistics",
    Arrangement.TWO_GROUPS: "Group Statistics",
    Arrangement.MANY_GROUPS: "Group Statistics",
}


def _estimate(text: str, spanner: str = "") -> Heading:
    return Heading(text, spanner, Form.ESTIMATE)


def degrees(df: float) -> Number:
    return Number(df, Form.COUNT if float(df).is_integer() else Form.PLAIN)


def statistics(samples: Samples) -> Table:
    found, title = samples.described, _DESCRIBED[samples.layout]
    columns = {
        N: found.n,
        _estimate("Mean"): found.means,
        _estimate("Std. Deviation"): found.sds,
        _estimate("Std. Error Mean"): found.ses,
    }
    note, stub = (_dependent(samples), samples.group.name) if samples.group else ("", "")
    return Table.of("statistics", title, rows_from(samples.names, columns), note, stubs=(stub,))


def _dependent(samples: Samples) -> str:
    return f"Dependent Variable: {samples.outcome.name}"


def _classical_p(p: float, found: Comparison) -> Value:
    if found.is_independent:
        return p
    return Noted(p, found.method.caution, DOUBTED)


def t_cells(test: Estimate, p: Value, spanner: str = "") -> RowCells:
    return {
        Heading("t", spanner): test.t,
        Heading("df", spanner): degrees(test.df),
        Heading("Sig. (2-tailed)", spanner, Form.P): p,
    }


def _limits(test: Estimate, found: Comparison, of: str = " of the Difference") -> RowCells:
    low, high = interval_headings(found.confidence, Form.ESTIMATE, of)
    return {low: test.low, high: test.high}


def tests(found: Comparison) -> Iterator[Table]:
    match found.samples.layout:
        case Arrangement.ONE_SAMPLE:
            yield _one_sample_test(found)
        case Arrangement.PAIR:
            yield _paired_test(found)
        case Arrangement.TWO_GROUPS:
            yield _independent_test(found)
        case Arrangement.MANY_GROUPS:
            yield _anova(found)
            yield _robust_tests(found)


def _one_sample_test(found: Comparison) -> Table:
    samples, test = found.samples, student(found.samples, found.level)
    spanner = f"Test Value = {number_text(samples.against)}"
    cells = t_cells(test, _classical_p(test.p, found), spanner)
    cells |= {_estimate("Mean Difference", spanner): test.value} | _limits(test, found)
    return Table.of("test", "One-Sample Test", {samples.term: cells})


def _paired_test(found: Comparison) -> Table:
    samples, test = found.samples, student(found.samples, found.level)
    cells: RowCells = {
        _estimate("Mean", "Paired Differences"): test.value,
        _estimate("Std. Deviation", "Paired Differences"): samples.tested.pooled_sd,
        _estimate("Std. Error Mean", "Paired Differences"): test.se,
    }
    cells |= _limits(test, found) | t_cells(test, _classical_p(test.p, found))
    return Table.of("test", "Paired Samples Test", {samples.term: cells})


def paired_correlation(found: Comparison) -> Table:
    samples = found.samples
    (first, second), n = samples.described.sds.tolist(), float(samples.tested.n[0])
    shared = (first**2 + second**2 - samples.tested.pooled_sd**2) / 2
    r = max(-1.0, min(shared / (first * second), 1.0)) if first * second else math.nan
    p = FTest(r**2 * (n - 2) / max(1 - r**2, 1e-300), 1, n - 2).p
    cells: RowCells = {N: n, Heading("Correlation", form=Form.BOUNDED): r, SIG: p}
    rows = {" & ".join(samples.names): cells}
    return Table.of("correlation", "Paired Samples Correlations", rows)


def _independent_test(found: Comparison) -> Table:
    samples, spanner = found.samples, "t-test for Equality of Means"

    def cells(test: Estimate) -> RowCells:
        difference: RowCells = {
            _estimate("Mean Difference", spanner): test.value,
            _estimate("Std. Error Difference", spanner): test.se,
        }
        p = _classical_p(test.p, found)
        return t_cells(test, p, spanner) | difference | _limits(test, found)

    equal, above = _levene(samples), "Levene's Test for Equality of Variances"
    variances: RowCells = {Heading("F", above): equal.f, Heading("Sig.", above, Form.P): equal.p}
    rows = {
        "Equal variances assumed": variances | cells(student(samples, found.level)),
        "Equal variances not assumed": cells(samples.tested.welch(0, 1, found.level)),
    }
    note = f"{samples.outcome.name}: {' minus '.join(samples.names)}. {_LEVENE}"
    return Table.of("test", "Independent Samples Test", rows, note)


def _levene(samples: Samples) -> FTest:
    return levene(samples.values, samples.codes, samples.cases.counts)


def _anova(found: Comparison) -> Table:
    means, test, df = found.samples.tested, found.samples.tested.anova(), Heading("df")

    def source(ss: float, freedom: float) -> RowCells:
        return {SQUARES: ss, df: degrees(freedom), MEAN_SQUARE: ss / freedom}

    verdict: RowCells = {F: test.f, SIG: _classical_p(test.p, found)}
    rows: dict[str, RowCells] = {
        "Between Groups": source(means.ss_between, test.df1) | verdict,
        "Within Groups": source(means.ss_within, test.df2),
        "Total": {SQUARES: means.ss_between + means.ss_within, df: degrees(test.df1 + test.df2)},
    }
    return Table.of("anova", "ANOVA", rows, _dependent(found.samples))


def f_cells(test: FTest, p: Value, statistic: str = "Statistic") -> RowCells:
    return {
        Heading(statistic): test.f,
        Heading("df1"): degrees(test.df1),
        Heading("df2"): degrees(test.df2),
        SIG: p,
    }


def apa_f_cells(test: FTest) -> RowCells:
    return {F: test.f, Heading("df1"): degrees(test.df1), Heading("df2"): degrees(test.df2)}


def _robust_tests(found: Comparison) -> Table:
    means = found.samples.tested
    each = {"Welch": means.welch_anova(), "Brown-Forsythe": means.brown_forsythe()}
    rows = {name: f_cells(test, _classical_p(test.p, found)) for name, test in each.items()}
    return Table.of("robust", "Robust Tests of Equality of Means", rows)


def homogeneity(samples: Samples) -> Table:
    test = _levene(samples)
    rows = {samples.outcome.name: f_cells(test, test.p, "Levene Statistic")}
    return Table.of("levene", "Test of Homogeneity of Variances", rows, _LEVENE)


def corrected_test(found: Comparison, note: Words) -> Table:
    test = found.test
    if isinstance(test, FTest):
        cells = f_cells(test, test.p, "F")
    else:
        cells = {_estimate("Mean Difference"): test.value, ERROR: test.se}
        cells |= t_cells(test, test.p) | _limits(test, found)
    return Table.of("trusted", "Corrected Test", {found.samples.term: cells}, note)


def starred_difference(test: Estimate, level: float) -> Value:
    note = f"The mean difference is significant at the {1 - level:g} level."
    return Noted(test.value, note, "*") if test.is_significant(level) else test.value


def multiple_comparisons(found: Comparison, methods: Mapping[str, Differences]) -> Table:
    samples, rows = found.samples, []
    for method, differences in methods.items():
        for (first, second), test in both_ways(differences).items():
            cells: RowCells = {
                DIFFERENCE: starred_difference(test, found.level),
                ERROR: test.se,
                SIG: test.p if differences is found.differences else _classical_p(test.p, found),
            }
            labels = (method, samples.names[first], samples.names[second])
            rows.append(Row(labels, cells | _limits(test, found, "")))
    stubs = ("", f"(I) {samples.term}", f"(J) {samples.term}")
    return Table.of("pairs", "Multiple Comparisons", rows, _dependent(samples), stubs=stubs)


def effect_size_table(found: Comparison, effect: Estimate) -> Table:
    means = found.samples.tested

    def cells(size: Estimate, form: Form) -> RowCells:
        low, high = interval_headings(found.confidence, form)
        return {Heading("Point Estimate", form=form): size.value, low: size.low, high: size.high}

    if found.samples.layout is Arrangement.MANY_GROUPS:
        omega = effect_sizes.omega_squared(effect, means.anova())
        rows = {"Eta-squared": cells(effect, Form.BOUNDED)}
        rows["Omega-squared"] = cells(omega, Form.BOUNDED)
        note = "The intervals assume independent cases and equal variances."
    else:
        factor, sd = effect_sizes.hedges_correction(means.df_within), _estimate("Standardizer")
        hedges = effect.times(factor)
        rows = {"Cohen's d": {sd: means.pooled_sd} | cells(effect, Form.PLAIN)}
        rows["Hedges' correction"] = {sd: means.pooled_sd / factor} | cells(hedges, Form.PLAIN)
        divisors = {
            Arrangement.PAIR: "the SD of the differences",
            Arrangement.TWO_GROUPS: "the pooled SD",
        }
        note = f"Cohen's d divides by {divisors.get(found.samples.layout, 'the SD')}."
        if not found.is_independent:
            note += " The intervals assume independent cases."
    return Table.of("effect sizes", "Effect Sizes", rows, note)


def rank_tables(found: Comparison, test: RankTest) -> Iterator[Table]:
    samples = found.samples
    names = samples.names if samples.group else ("Negative Ranks", "Positive Ranks")
    columns = {
        N: test.n,
        Heading("Mean Rank", decimals=2): test.rank_sums / np.where(test.n, test.n, np.nan),
        Heading("Sum of Ranks", decimals=2): test.rank_sums,
    }
    note = "" if samples.group else "Differences of 0 are left out."
    yield Table.of("ranks", "Ranks", rows_from(names, columns), note, stubs=(samples.term,))

    p = _classical_p(test.p, found)
    if samples.layout is Arrangement.MANY_GROUPS:
        title = "Kruskal-Wallis Test"
        cells: RowCells = {
            Heading("Kruskal-Wallis H"): test.statistic,
            Heading("df"): degrees(len(names) - 1),
            Heading("Asymp. Sig.", form=Form.P): p,
            Heading("Epsilon-squared", form=Form.BOUNDED): test.effect,
        }
    else:
        title = "Mann-Whitney Test" if samples.group else "Wilcoxon Signed Ranks Test"
        statistic = Heading("Mann-Whitney U" if samples.group else "Wilcoxon T", decimals=1)
        cells = {statistic: test.statistic, Heading("Z"): test.z}
        cells[Heading("Asymp. Sig. (2-tailed)", form=Form.P)] = p
        if not math.isnan(test.exact_p):
            cells[Heading("Exact Sig. (2-tailed)", form=Form.P)] = _classical_p(test.exact_p, found)
        cells[Heading("Rank-Biserial Correlation", form=Form.BOUNDED)] = test.effect
    label = samples.outcome.name if samples.group else samples.term
    yield Table.of("rank test", title, {label: cells})
