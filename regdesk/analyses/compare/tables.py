"""SPSS's tables of t tests and one-way ANOVA, and the test that holds where they do not."""

import math
from collections.abc import Iterator, Mapping

from regdesk.analyses.common.evidence import interval_headings
from regdesk.analyses.compare.comparison import Comparison, Differences, student
from regdesk.analyses.compare.samples import Arrangement, Samples
from regdesk.data.notation import number_text
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Form, Number, Words
from regdesk.stats import effect_sizes
from regdesk.stats.effect_sizes import EffectSize
from regdesk.stats.estimates import FTest
from regdesk.stats.means import TTest, levene
from regdesk.stats.rank_tests import RankTest

RowCells = dict[Heading, Value]

_N, _SIG = Heading("N", form=Form.COUNT), Heading("Sig.", form=Form.P)
_DESCRIBED = {
    Arrangement.ONE_SAMPLE: "One-Sample Statistics",
    Arrangement.PAIR: "Paired Samples Statistics",
    Arrangement.TWO_GROUPS: "Group Statistics",
    Arrangement.MANY_GROUPS: "Group Statistics",
}


def _amount(text: str, spanner: str = "") -> Heading:
    return Heading(text, spanner, Form.ESTIMATE)


def _table(
    key: str, title: str, rows: Mapping[str, RowCells], *notes: Words, stub: str = ""
) -> Table:
    headings = tuple(dict.fromkeys(heading for cells in rows.values() for heading in cells))
    lines = tuple(Row((label,), cells) for label, cells in rows.items())
    return Table(key, title, (stub,), headings, lines, notes=notes)


def degrees(df: float) -> Number:
    return Number(df, Form.COUNT if float(df).is_integer() else Form.PLAIN)


def statistics(samples: Samples) -> Table:
    found = samples.described
    rows: dict[str, RowCells] = {
        name: {
            _N: found.n[i],
            _amount("Mean"): found.means[i],
            _amount("Std. Deviation"): found.sds[i],
            _amount("Std. Error Mean"): found.ses[i],
        }
        for i, name in enumerate(samples.names)
    }
    title = _DESCRIBED[samples.layout]
    if not samples.group:
        return _table("statistics", title, rows)
    return _table("statistics", title, rows, _dependent(samples), stub=samples.group.name)


def _dependent(samples: Samples) -> str:
    return f"Dependent Variable: {samples.outcome.name}"


def _classical_p(p: float, found: Comparison) -> Value:
    if found.is_independent:
        return p
    return Noted(p, f"Do not use it: these data need {found.method.errors}.")


def _t_cells(test: TTest, p: Value, spanner: str = "") -> RowCells:
    return {
        Heading("t", spanner): test.t,
        Heading("df", spanner): degrees(test.df),
        Heading("Sig. (2-tailed)", spanner, Form.P): p,
    }


def _limits(test: TTest, found: Comparison, of: str = " of the Difference") -> RowCells:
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
    cells = _t_cells(test, _classical_p(test.p, found), spanner)
    cells |= {_amount("Mean Difference", spanner): test.estimate} | _limits(test, found)
    return _table("test", "One-Sample Test", {samples.term: cells})


def _paired_test(found: Comparison) -> Table:
    samples, test = found.samples, student(found.samples, found.level)
    cells: RowCells = {
        _amount("Mean", "Paired Differences"): test.estimate,
        _amount("Std. Deviation", "Paired Differences"): samples.tested.pooled_sd,
        _amount("Std. Error Mean", "Paired Differences"): test.se,
    }
    cells |= _limits(test, found) | _t_cells(test, _classical_p(test.p, found))
    return _table("test", "Paired Samples Test", {samples.term: cells})


def paired_correlation(found: Comparison) -> Table:
    samples = found.samples
    (first, second), n = samples.described.sds.tolist(), float(samples.tested.n[0])
    shared = (first**2 + second**2 - samples.tested.pooled_sd**2) / 2
    r = max(-1.0, min(shared / (first * second), 1.0)) if first * second else math.nan
    p = FTest(r**2 * (n - 2) / max(1 - r**2, 1e-300), 1, n - 2).p
    cells: RowCells = {_N: n, Heading("Correlation", form=Form.BOUNDED): r, _SIG: p}
    return _table("correlation", "Paired Samples Correlations", {" & ".join(samples.names): cells})


def _independent_test(found: Comparison) -> Table:
    samples, spanner = found.samples, "t-test for Equality of Means"

    def cells(test: TTest) -> RowCells:
        difference: RowCells = {
            _amount("Mean Difference", spanner): test.estimate,
            _amount("Std. Error Difference", spanner): test.se,
        }
        p = _classical_p(test.p, found)
        return _t_cells(test, p, spanner) | difference | _limits(test, found)

    spread, above = _levene(samples), "Levene's Test for Equality of Variances"
    variances: RowCells = {Heading("F", above): spread.f, Heading("Sig.", above, Form.P): spread.p}
    rows = {
        "Equal variances assumed": variances | cells(student(samples, found.level)),
        "Equal variances not assumed": cells(samples.tested.welch(0, 1, found.level)),
    }
    note = f"{samples.outcome.name}: {' minus '.join(samples.names)}. {_LEVENE}"
    return _table("test", "Independent Samples Test", rows, note)


_LEVENE = "Levene's test is centred on the mean."


def _levene(samples: Samples) -> FTest:
    return levene(samples.values, samples.codes, samples.cases.counts)


def _anova(found: Comparison) -> Table:
    means, test = found.samples.tested, found.samples.tested.anova()
    squares, df, mean_square = _amount("Sum of Squares"), Heading("df"), _amount("Mean Square")

    def source(ss: float, freedom: float) -> RowCells:
        return {squares: ss, df: degrees(freedom), mean_square: ss / freedom}

    verdict: RowCells = {Heading("F"): test.f, _SIG: _classical_p(test.p, found)}
    rows: dict[str, RowCells] = {
        "Between Groups": source(means.ss_between, test.df1) | verdict,
        "Within Groups": source(means.ss_within, test.df2),
        "Total": {squares: means.ss_between + means.ss_within, df: degrees(test.df1 + test.df2)},
    }
    return _table("anova", "ANOVA", rows, _dependent(found.samples))


def _f_cells(test: FTest, p: Value, statistic: str = "Statistic") -> RowCells:
    return {
        Heading(statistic): test.f,
        Heading("df1"): degrees(test.df1),
        Heading("df2"): degrees(test.df2),
        _SIG: p,
    }


def _robust_tests(found: Comparison) -> Table:
    means = found.samples.tested
    each = {"Welch": means.welch_anova(), "Brown-Forsythe": means.brown_forsythe()}
    rows = {name: _f_cells(test, _classical_p(test.p, found)) for name, test in each.items()}
    return _table("robust", "Robust Tests of Equality of Means", rows)


def homogeneity(samples: Samples) -> Table:
    test = _levene(samples)
    rows = {samples.outcome.name: _f_cells(test, test.p, "Levene Statistic")}
    return _table("levene", "Test of Homogeneity of Variances", rows, _LEVENE)


def trusted_test(found: Comparison, note: Words) -> Table:
    test = found.test
    if isinstance(test, FTest):
        cells = _f_cells(test, test.p, "F")
    else:
        cells = {_amount("Mean Difference"): test.estimate, _amount("Std. Error"): test.se}
        cells |= _t_cells(test, test.p) | _limits(test, found)
    return _table("trusted", "Corrected Test", {found.samples.term: cells}, note)


def multiple_comparisons(found: Comparison, methods: Mapping[str, Differences]) -> Table:
    samples, rows = found.samples, []
    for method, differences in methods.items():
        mirrored = {(second, first): -test for (first, second), test in differences.items()}
        for (first, second), test in sorted({**differences, **mirrored}.items()):
            estimate: Value = test.estimate
            if found.is_clear(test):
                note = f"The mean difference is significant at the {1 - found.level:g} level."
                estimate = Noted(test.estimate, note, "*")
            cells: RowCells = {
                _amount("Mean Difference (I-J)"): estimate,
                _amount("Std. Error"): test.se,
                _SIG: test.p if differences is found.differences else _classical_p(test.p, found),
            }
            labels = (method, samples.names[first], samples.names[second])
            rows.append(Row(labels, cells | _limits(test, found, "")))
    stubs = ("", f"(I) {samples.term}", f"(J) {samples.term}")
    headings, notes = tuple(rows[0].cells), (_dependent(samples),)
    return Table("pairs", "Multiple Comparisons", stubs, headings, tuple(rows), notes=notes)


def effect_size_table(found: Comparison, effect: EffectSize) -> Table:
    means = found.samples.tested

    def cells(size: EffectSize, form: Form) -> RowCells:
        headings = (
            Heading("Point Estimate", form=form),
            *interval_headings(found.confidence, form),
        )
        return dict(zip(headings, size, strict=True))

    if found.samples.layout is Arrangement.MANY_GROUPS:
        omega = effect_sizes.omega_squared(effect, means.anova())
        rows = {"Eta-squared": cells(effect, Form.BOUNDED)}
        rows["Omega-squared"] = cells(omega, Form.BOUNDED)
        note = "The intervals assume independent cases and equal variances."
    else:
        factor, sd = effect_sizes.hedges_correction(means.df_within), _amount("Standardizer")
        hedges = EffectSize(*(factor * value for value in effect))
        rows = {"Cohen's d": {sd: means.pooled_sd} | cells(effect, Form.PLAIN)}
        rows["Hedges' correction"] = {sd: means.pooled_sd / factor} | cells(hedges, Form.PLAIN)
        divisors = {
            Arrangement.PAIR: "the SD of the differences",
            Arrangement.TWO_GROUPS: "the pooled SD",
        }
        note = f"Cohen's d divides by {divisors.get(found.samples.layout, 'the SD')}."
        if not found.is_independent:
            note += " The intervals assume independent cases."
    return _table("effect sizes", "Effect Sizes", rows, note)


def rank_tables(found: Comparison, test: RankTest) -> Iterator[Table]:
    samples = found.samples
    names = samples.names if samples.group else ("Negative Ranks", "Positive Ranks")
    rows: dict[str, RowCells] = {
        name: {
            _N: n,
            Heading("Mean Rank", decimals=2): total / n if n else math.nan,
            Heading("Sum of Ranks", decimals=2): total,
        }
        for name, n, total in zip(names, test.n.tolist(), test.rank_sums.tolist(), strict=True)
    }
    notes = () if samples.group else ("Differences of 0 are left out.",)
    yield _table("ranks", "Ranks", rows, *notes, stub=samples.term)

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
    yield _table("rank test", title, {label: cells})
