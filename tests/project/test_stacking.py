"""After stacking, an analysis of the repeated columns gives what it gave before."""

from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.correlation import Correlation
from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.regression import Regression
from regdesk.data import edits
from regdesk.data.stacking import stacking_of
from regdesk.models.terms import Term, TermBlock
from regdesk.project.chapter import Chapter
from regdesk.project.file.reading import open_project
from regdesk.project.file.writing import save_project
from regdesk.project.project import Item, Project
from regdesk.project.report import section_of
from regdesk.project.stacking import with_columns_stacked
from regdesk.results.blocks import CaseCount
from regdesk.results.table import Table
from regdesk.work import unwatched
from tests.project.chapters import Read
from tests.tables import dataset

ID, AGE, BMI, WEEK1, WEEK2, WEEK3, GAIN, WEEK, VALUE = range(9)
ON_AGE = (TermBlock((Term((AGE,)),)),)


@pytest.fixture
def wide():
    dice = np.random.default_rng(1)
    amounts = {name: dice.normal(size=30) for name in ("Age", "BMI", "Week1", "Week2", "Week3")}
    data = edits.add_computed(dataset(ID=range(30), **amounts), "Gain", "Week3 - Week1")
    data = edits.exclude_rows(edits.set_filter(data, "ID > 1"), [5], "moved")
    analyses = (
        Regression(GAIN, ON_AGE, without=(7,)),
        Regression(WEEK3, ON_AGE),
        Correlation((AGE, BMI)),
    )
    return Project(data, tuple(Item(n, analysis) for n, analysis in enumerate(analyses, 1)))


def stack(project):
    return with_columns_stacked(project, stacking_of(project.data.columns[WEEK1:GAIN]))


def figures(blocks):
    return [[row.cells for row in b.rows] for b in blocks if isinstance(b, Table)]


def cases_used(analysis, data):
    blocks = section_of(Item(0, analysis), data).blocks
    return next(block.n for block in blocks if isinstance(block, CaseCount))


def test_only_the_analyses_of_stacked_columns_go_and_rows_name_the_same_cases(wide):
    regression, correlation = stack(wide).items
    assert (regression.analysis.without, correlation) == ((21,), wide.item(3))


def test_the_figures_stay_as_they_were_even_in_a_reopened_project(wide, tmp_path):
    save_project(stack(wide), tmp_path / "long.regdesk")
    long = open_project(tmp_path / "long.regdesk")
    before, after = (figures(section_of(p.item(3), p.data).blocks) for p in (wide, long))
    assert repr(after) == repr(before) != "[]"
    assert cases_used(long.item(1).analysis, long.data) == 27


@pytest.mark.parametrize(("formula", "count"), [("Age * 2", 27), ("Age * Week", 81)])
def test_a_computed_variable_counts_as_its_sources_do(wide, formula, count):
    data = edits.add_computed(stack(wide).data, "New", formula)
    assert cases_used(Descriptives((BMI, data.named("New").id)), data) == count


def test_a_filter_on_the_occasions_loses_no_case(wide):
    data = edits.set_filter(stack(wide).data, "Week > 1")
    assert cases_used(Descriptives((AGE,)), data) == 29


def test_the_chapter_describes_the_people_beside_a_mixed_model(wide):
    def opening(project):
        sections = {item.id: section_of(item, project.data) for item in project.items}
        return Chapter(project, sections, unwatched).report().sections[0].blocks

    wide = replace(wide, items=(wide.item(3),))
    long = stack(wide).with_item(Item(9, Mixed(VALUE, ON_AGE, group=ID)))
    assert cases_used(long.item(9).analysis, long.data) == 81
    assert repr(figures(opening(long))) == repr(figures(opening(wide))) != "[]"


def test_table_1_says_that_it_pools_the_occasions(wide):
    long = replace(stack(wide), items=(Item(9, Regression(VALUE, ON_AGE)),))
    assert "The observations of all occasions (Week) are pooled." in Read(long).note(1)
