"""A project saved by version 1.0 must open in every later version."""

import json
import zipfile

import numpy as np
import pytest

from regdesk.analyses.running import refusal_in
from regdesk.project.file import open_project, save_project
from regdesk.project.file.options import saved_options
from regdesk.project.project import ChapterChoices, Project
from regdesk.project.report import report_of, section_of
from regdesk.render.json import report_json
from tests.contents import contents
from tests.project.file import make_format_1 as made


@pytest.fixture(scope="module")
def project():
    return open_project(made.PATH)


def test_its_data_are_as_they_were_saved(project):
    assert contents(Project(project.data)) == contents(Project(made.data()))
    assert project.data.named("Group").categories.names == ("Talk", "Control", "Tablets")
    assert project.data.excluded == {10: "withdrew", 20: "withdrew", 30: ""}


def test_every_option_is_as_it_was_saved(project):
    with zipfile.ZipFile(made.PATH) as archive:
        saved = json.loads(archive.read("project.json"))["items"]
    for item, stored in zip(project.items, saved, strict=True):
        now = json.loads(json.dumps(saved_options(item.analysis)))
        assert stored["options"].items() <= now.items()
    first = project.items[0]
    assert (first.title, first.figure_edits["plot cook"].x.title) == ("Main model", "Participant")


def test_it_is_saved_whole_in_the_new_format(project, tmp_path):
    assert (project.chapter, project.data.weight) == (ChapterChoices(), None)
    assert project.data_file == made.PATH.resolve().with_name("survey.xlsx")
    save_project(project, path := tmp_path / "again.regdesk")
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("project.json"))["format"] == 3
    assert contents(open_project(path)) == contents(project)


def test_its_analyses_run(project):
    data = project.data
    sections = [section_of(item, data) for item in project.items]
    refusals = [refusal_in(section.blocks) for section in sections]
    assert refusals[:-1] == [""] * 7
    assert "no longer in the data" in refusals[-1]

    used = data.included & ~data[made.AGE].missing
    slope = np.polyfit(data[made.AGE].values[used], data[made.SCORE].values[used], 1)[0]
    tables = report_json(report_of(sections[:1], data))["tables"]
    cells = next(t for t in tables if t["title"] == "Coefficients")["rows"][1]["cells"]
    assert cells["Unstandardized Coefficients|B"] == pytest.approx(slope)
