"""Friedman's test of repeated measurements, by their ranks within each case."""

import math

from regdesk.analyses.common.evidence import bounded, p_words
from regdesk.analyses.common.headings import CHI_SQUARE, DF, N, rows_from
from regdesk.models.anova.experiment import Experiment
from regdesk.results.table import Heading, RowCells, Table
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.rank_tests import Friedman


def friedman_tables(test: Friedman, experiment: Experiment) -> tuple[Table, Table]:
    (factor,) = experiment.within
    ranks = rows_from(factor.levels, {Heading("Mean Rank", decimals=2): test.mean_ranks})
    cells: RowCells = {
        N: test.n,
        CHI_SQUARE: test.chi_square,
        DF: test.df,
        Heading("Asymp. Sig.", form=Form.P): test.p,
        Heading("Kendall's W", form=Form.BOUNDED): test.kendalls_w,
    }
    return (
        Table.of("ranks", "Ranks", ranks, stubs=(factor.name,)),
        Table.of("rank test", "Friedman Test", {experiment.outcome: cells}),
    )


def friedman_sentence(test: Friedman, level: float) -> Words:
    if math.isnan(test.p):
        return ""
    return say(
        "A Friedman test found {verdict}, χ²({df}, *N* = {n}) = {value}, {p}, Kendall's *W* = {w}.",
        verdict="a significant difference" if test.p < 1 - level else "no significant difference",
        df=Number(test.df, Form.COUNT),
        n=Number(test.n, Form.COUNT),
        value=Number(test.chi_square),
        p=p_words(test.p),
        w=bounded(test.kendalls_w),
    )
