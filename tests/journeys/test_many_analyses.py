"""In a project of many analyses, what the user is looking at is computed first."""

import pytest

from regdesk.analyses.descriptives import Descriptives
from regdesk.project.project import Item, Project
from tests.tables import dataset


@pytest.fixture
def twelve(user):
    items = tuple(Item(number, Descriptives(variables=(0,))) for number in range(1, 13))
    user.window.document.begin(Project(dataset(x=[1, 2, 4, 8]), items))
    return user


def arrivals(user):
    results, order = user.desk.results, []
    results.changed.connect(lambda item: results.is_stale(item) or order.append(item))
    return order


def test_the_current_analysis_and_those_in_view_come_first(twelve):
    order = arrivals(twelve)
    twelve.desk.results.prefer([9])
    twelve.session.make_current(7)
    twelve.settle()
    assert order[0] == 7
    assert set(order) == set(range(1, 13))


def test_cancel_stops_those_that_wait_too(twelve):
    twelve.window.worker.cancel_all()
    twelve.settle()
    results = twelve.desk.results
    assert {results.blocks_of(item)[0].key for item in range(1, 13)} == {"cancelled"}
    results.run_again(3)
    twelve.settle()
    assert [i.id for i in twelve.session.project.items if results.section(i)] == [3]
