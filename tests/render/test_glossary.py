"""Runs every analysis with every option, and looks each title and heading up in the glossary."""

import re
from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.compare import Compare
from regdesk.analyses.correlation import Correlation
from regdesk.analyses.counts import Counts
from regdesk.analyses.crosstabs import Crosstabs
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.factors import Factors
from regdesk.analyses.graph import Graph
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.missing import MissingValues
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.moderation import Moderation
from regdesk.analyses.multinomial import Multinomial
from regdesk.analyses.note import Note
from regdesk.analyses.ordinal import Ordinal
from regdesk.analyses.power import Power
from regdesk.analyses.regression import Regression
from regdesk.analyses.reliability import Reliability
from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.analyses.survival import Survival
from regdesk.analyses.two_variables import TwoVariables
from regdesk.models.terms import Method, Term, TermBlock
from regdesk.render import glossary
from regdesk.results.table import Heading, Table
from regdesk.ui.help.pages import slug
from tests.tables import dataset

Y, A, B, NOISE, GROUP, SEX, PASSED, WEIGHT, ID, SHARE = range(10)


def study():
    random = np.random.default_rng(3)
    a, b, noise, error = random.normal(size=(4, 60))
    y = 10 + a + b + a * b + error / 2
    y[5] += 9
    weight = random.integers(1, 4, 60)
    return dataset(
        Yield=y,
        Acid=a,
        Brine=b,
        Noise=noise,
        Kiln=["east", "west", "north"] * 20,
        Sex=["f", "m"] * 30,
        Passed=["yes" if value > 10 else "no" for value in y[:-1]] + [None],
        Weight=weight,
        Batch=[f"P{row}" for row in range(60)],
        Share=random.binomial(weight, np.where(a > 0, 0.8, 0.2)) / weight,
    )


def block(*terms, method=Method.ENTER):
    return TermBlock(tuple(Term(t if isinstance(t, tuple) else (t,)) for t in terms), method)


def with_every_flag(analysis, **but):
    flags = {
        name: True for name, kind in options_of(analysis).items() if isinstance(kind, option.Flag)
    }
    return replace(analysis, **(flags | but))


MODEL = Regression(Y, (block(A, B), block(GROUP, SEX, (A, B))), resamples=100)
RUNS = [
    with_every_flag(MODEL, without=(5,), kept_cases=(((A, 1.0),),)),
    with_every_flag(MODEL, robust=False, bootstrap=False, confidence=90.0, case_label=ID),
    with_every_flag(MODEL, weights=WEIGHT, intercept=False),
    with_every_flag(MODEL, frequency=WEIGHT, blocks=(block(A, GROUP, (A, A), (A, GROUP)),)),
    with_every_flag(MODEL, blocks=(block(A, B, NOISE, GROUP, method=Method.STEPWISE),)),
    with_every_flag(MODEL, blocks=(block(SEX, GROUP, (SEX, GROUP)),)),
    Regression(Y, (block(A, B).curving(A, 3),)),
    Logistic(PASSED, (block(A).curving(A, 2),)),
    with_every_flag(TwoVariables(Y, A, GROUP)),
    TwoVariables(Y, WEIGHT),
    with_every_flag(Correlation((Y, A, SEX), (B,))),
    with_every_flag(Correlation((Y, A)), missing="listwise"),
    with_every_flag(Crosstabs(SEX, PASSED), paired=False),
    Crosstabs(SEX, PASSED, layers=GROUP),
    with_every_flag(Crosstabs(GROUP, PASSED, frequency=WEIGHT), paired=False),
    with_every_flag(Descriptives((Y, PASSED, WEIGHT)), percentile=33.3),
    with_every_flag(Descriptives((Y, PASSED), GROUP)),
    with_every_flag(Compare(Y, SEX)),
    with_every_flag(Compare(Y, GROUP)),
    with_every_flag(Compare(repeated=(A, B))),
    Compare(Y, against=10.0),
    Compare(Y, (GROUP, SEX), covariates=(A,), planned="control"),
    Compare(repeated=(Y, A, B), ranks=True),
    Compare(group=SEX, repeated=(Y, A, B, NOISE), within_factors="Dose 2\nTime 2"),
    Compare((Y, A), SEX),
    Compare((Y, A), GROUP),
    Compare((Y, A), (GROUP, SEX)),
    Compare(Y, GROUP, cluster=WEIGHT),
    Compare(repeated=(A, B), cluster=WEIGHT),
    Power(),
    Reliability((Y, A, B)),
    Factors((Y, A, B, NOISE, WEIGHT), 2, "likelihood"),
    Factors((Y, A, B, NOISE), 2, "components", "varimax"),
    with_every_flag(Mixed(Y, MODEL.blocks, group=WEIGHT, slope=A)),
    Regression(Y, (block(A), block(PASSED, GROUP)), impute=True, imputations=2),
    *(Graph((WEIGHT,), Y, chart=chart) for chart in ("bars", "box", "fit")),
    Graph((GROUP,)),
    MissingValues((Y, SEX, PASSED)),
    Mediation(Y, GROUP, (A, B), robust=True),
    Mediation(Y, A, (B,), moderator=NOISE, moderates="a direct"),
    Moderation(Y, A, B),
    with_every_flag(Logistic(PASSED, (block(A, GROUP), block(B))), robust=False, impute=False),
    Logistic(PASSED, (block(Y, GROUP),)),
    Logistic(SHARE, (block(A, SEX),), trials=WEIGHT),
    with_every_flag(Logistic(PASSED, (block(A), block(SEX)), within=(GROUP,)), impute=False),
    with_every_flag(MODEL, within=(WEIGHT,)),
    with_every_flag(Ordinal(WEIGHT, (block(A, SEX), block(B))), impute=False),
    with_every_flag(Multinomial(GROUP, (block(A), block(SEX))), impute=False),
    with_every_flag(Survival(Y, (block(GROUP),), status=SEX)),
    with_every_flag(Counts(WEIGHT, (block(A), block(SEX))), distribution="negative-binomial"),
]


def unexplained(table):
    if not glossary.for_title(table.title):
        yield table.title
    for heading in table.headings:
        spanned = heading.spanner and not heading.named
        if spanned and not glossary.for_words(table.title, heading.spanner):
            yield f"{table.title} ▸ {heading.spanner}"
        if not glossary.for_heading(table.title, heading):
            yield f"{table.title} ▸ {heading.key}"


@pytest.mark.parametrize("analysis", RUNS, ids=lambda analysis: analysis.name)
def test_every_title_and_heading_has_a_sentence(analysis):
    blocks = run_analysis(analysis, study())
    tables = [block for block in blocks if isinstance(block, Table)]
    assert tables, refusal_in(blocks)
    assert [missing for table in tables for missing in unexplained(table)] == []


def test_no_analysis_is_left_out():
    assert {type(analysis) for analysis in RUNS} == set(ANALYSES) - {Note}


def test_an_unknown_heading_is_found_out():
    table = Table("t", "Coefficients", ("",), (Heading("B"), Heading("Zing", "Zang")), ())
    assert list(unexplained(table)) == ["Coefficients ▸ Zang", "Coefficients ▸ Zang|Zing"]


def test_each_entry_is_one_sentence_and_help_can_find_it():
    for entry in glossary.entries():
        assert entry.sentence.endswith("."), entry.topic
        assert not re.search(r"(?<!Std)(?<!Sig)[.?!] [A-Z]", entry.sentence), entry.topic
        assert glossary.for_topic(entry.topic) is entry
    anchors = [slug(entry.section) for entry in glossary.entries() if entry.is_table]
    assert len(set(anchors)) == len(anchors)
