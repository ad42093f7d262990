import zipfile
from dataclasses import replace

import pytest

from regdesk.analyses.descriptives import Descriptives
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.regression import Regression
from regdesk.analyses.scope import Scope, narrowed
from regdesk.data import edits
from regdesk.data.privacy import without_private
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import screening_account
from regdesk.files.reading import read_file
from regdesk.files.writing import write_file
from regdesk.models.terms import Term, TermBlock
from regdesk.project.figures import FigureEdits, ListEdits
from regdesk.project.file import open_project, save_project
from regdesk.project.project import Item, Project
from tests.contents import entries
from tests.data.survey.exports import ACCOUNT, screened_phones
from tests.tables import dataset, designed

EMAILS = ["zed@example.org", "amy@example.org", "zed@example.org"]


def people():
    data = dataset(Email=EMAILS, Score=[1, 2, 3])
    return data.with_column(replace(data[0], private=True))


def saved(project, folder):
    save_project(project, path := folder / "work.regdesk")
    with zipfile.ZipFile(path) as archive:
        return open_project(path), b"".join(map(archive.read, archive.namelist()))


def test_a_saved_project_has_the_same_sample_and_nobody_s_id(tmp_path):
    data = screened_phones(private=True)
    opened, raw = saved(Project(data), tmp_path)
    ids = [*data.named("PROLIFIC_PID").cells.words, *data.named("IPAddress").cells.words]
    assert not [word for word in ids if word.encode() in raw]
    assert len(opened.data.columns) == len(data.columns) - 8
    assert screening_account(opened.data) == ACCOUNT
    assert opened.data.named("StartDate").folded


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav"])
def test_a_saved_data_file_lacks_them(tmp_path, suffix):
    write_file(people(), path := tmp_path / f"data{suffix}")
    assert [column.name for column in read_file(path).data.columns] == ["Score"]


def test_no_formula_filter_rule_or_correction_quotes_them(tmp_path):
    data = Project(people()).as_read_from("pasted").data
    data = edits.replace_column(data, replace(data[0], cells=data[0].cells.take([0, 1, 1])))
    data = edits.add_computed(data, "Is Amy", 'Email = "amy@example.org"')
    data = edits.set_filter(data, 'Email <> "zed@example.org"')
    data = edits.set_screening(data, [Rule(Ground.OWN, "for testing", '[#0] = "bob@example.org"')])
    opened, raw = saved(Project(data), tmp_path)
    assert b"example.org" not in raw
    assert opened.data.included.tolist() == [False, True, True]


def test_an_id_that_groups_the_rows_becomes_numbers():
    data = without_private(designed(people(), groups=["Email"]))
    assert entries(data[data.design.groups[0]]) == [1, 2, 1]


def test_an_analysis_of_a_private_variable_leaves_a_project_that_opens(tmp_path):
    data = dataset(Latitude=[51.5, 48.9], Score=[1, 2])
    data = data.with_column(replace(data[0], private=True))
    opened, _ = saved(Project(data, (Item(1, Descriptives(variables=(0, 1))),)), tmp_path)
    assert [column.name for column in opened.data.columns] == ["Score"]


def test_an_analysis_keeps_its_own_cases_without_quoting_them(tmp_path):
    scope = Scope(where='[#0] <> "amy@example.org"')
    item = Item(1, Descriptives(variables=(1,)), scope=scope)
    opened, raw = saved(Project(people(), (item,)), tmp_path)
    assert b"example.org" not in raw
    assert narrowed(opened.data, opened.items[0].scope).included.tolist() == [True, False, True]


def test_a_condition_that_cannot_be_worked_out_does_not_stop_the_saving(tmp_path):
    data = edits.delete_columns(edits.add_computed(people(), "Twice", "2 * Score"), [2])
    scope = Scope(where='[#0] <> "amy@example.org" AND [#2] > 1')
    _, raw = saved(Project(data, (Item(1, Descriptives(variables=(1,)), scope=scope),)), tmp_path)
    assert b"example.org" not in raw


def test_no_setting_of_an_analysis_quotes_them(tmp_path):
    blocks = (TermBlock((Term((0,), reference=EMAILS[1]),)),)
    order = {"fit": FigureEdits("Mine", lists={"x": ListEdits(order=tuple(EMAILS))})}
    items = (
        Item(1, Regression(1, blocks, kept_cases=(((0, EMAILS[0]),),)), figure_edits=order),
        Item(2, Logistic(0, event=EMAILS[0])),
        Item(3, Descriptives((1,)), added_figures=frozenset(EMAILS), scope=Scope(by=0)),
    )
    opened, raw = saved(Project(people(), items), tmp_path)
    assert b"example.org" not in raw
    assert opened.items[0].figure_edits["fit"].title == "Mine"
