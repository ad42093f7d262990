"""What every analysis in the catalogue must do, whatever it calculates."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses import option
from regdesk.analyses.analysis import converted, options_of
from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.running import refusal_in, run_analysis
from regdesk.analyses.validation import least_variables
from regdesk.data.edits import exclude_rows, set_filter
from regdesk.models.terms import Term, TermBlock
from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.results.blocks import Report, Section, figures_in
from regdesk.results.table import Table
from tests.tables import dataset

pytestmark = pytest.mark.parametrize("kind", [kind for kind in ANALYSES if kind.job])
WITH_FIGURES = {"regression", "two-variables", "correlation", "crosstabs", "descriptives"}


def with_everything(kind):
    """Given the first columns in turn, and with every optional table and plot."""
    columns, chosen = iter(range(9)), {}
    for name, declared in options_of(kind).items():
        if isinstance(declared, option.Blocks):
            chosen[name] = (TermBlock((Term((next(columns),)), Term((next(columns),)))),)
        elif isinstance(declared, option.Variables) and declared.least:
            chosen[name] = tuple(next(columns) for _ in range(max(declared.least, 2)))
        elif least_variables(declared):
            chosen[name] = next(columns)
        elif isinstance(declared, option.Flag) and declared.in_all:
            chosen[name] = True
    return kind(**chosen)


def likert(kind, rows, seed=1):
    answers = np.random.default_rng(seed).integers(1, 6, (4, rows))
    if kind.name == "logistic":
        answers[0] %= 2
    if kind.name == "survival":
        answers[1] %= 2
    return dataset(dict(zip("abcd", answers, strict=True)))


def test_it_asks_for_its_variables(kind):
    assert refusal_in(run_analysis(kind(), likert(kind, 30))).startswith("Put ")


def test_it_becomes_any_other_kind_before_it_has_its_variables(kind):
    for other in ANALYSES:
        assert type(converted(kind(), other)) is other


def test_it_says_when_a_variable_is_gone(kind):
    data = likert(kind, 30)
    blocks = run_analysis(with_everything(kind), replace(data, columns=data.columns[1:]))
    assert "no longer in the data" in refusal_in(blocks)


def test_its_keys_are_unique(kind):
    blocks = run_analysis(with_everything(kind), likert(kind, 60))
    keys, figure_keys = [b.key for b in blocks], [f.key for f in figures_in(blocks)]
    assert len(keys) == len(set(keys)) > 0
    assert len(figure_keys) == len(set(figure_keys))
    assert figure_keys or kind.name not in WITH_FIGURES


def test_every_table_says_which_cases_were_set_aside(kind):
    data = set_filter(exclude_rows(likert(kind, 60), [4], "typing error"), "[#2] > 1")
    blocks = run_analysis(with_everything(kind), data)
    assert "row 5 (typing error)" in report_text(Report((Section("", blocks),)), Style())
    for table in (block for block in blocks if isinstance(block, Table)):
        assert "c > 1" in table.notes[-1]
        assert "1 case excluded (row 5)" in table.notes[-1]


def test_excluding_cases_is_the_same_as_never_having_had_them(kind):
    def numbers(data):
        tables = report_json(Report((Section("", run_analysis(with_everything(kind), data)),)))
        return [(t["title"], t["rows"]) for t in tables["tables"]]

    data = likert(kind, 60)
    fewer = dataset({column.name: column.values[:50] for column in data.columns})
    assert numbers(exclude_rows(data, range(50, 60), "")) == numbers(fewer)


@pytest.mark.parametrize("rows", range(7))
@pytest.mark.parametrize("seed", range(3))
def test_a_tiny_table_gives_results_or_a_reason(kind, rows, seed):
    blocks = run_analysis(with_everything(kind), likert(kind, rows, seed))
    assert refusal_in(blocks) or any(isinstance(block, Table) for block in blocks)
    assert all(figure.build().layers for figure in figures_in(blocks))
