import copy
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.regression import Regression
from regdesk.data import edits
from regdesk.data.study_design import StudyDesign, WeightKind
from regdesk.models.terms import Term, TermBlock
from regdesk.project.figures import FigureEdits
from regdesk.project.file import layout, open_project, save_project
from regdesk.project.project import Item, Project
from regdesk.work import Refusal
from tests.contents import contents
from tests.tables import dataset

DATA = edits.add_computed(dataset(X=[1, 2, 3], G=["a", "b", 3]), "Log", "LN(X)")
MODEL = Regression(dependent=0, blocks=(TermBlock((Term((1,), "a"),)),), without=(1,))
DESIGN = StudyDesign("firms", (1,), 0, False, {2: WeightKind.SURVEY}, frozenset({2}), (0,), True)
PROJECT = Project(
    edits.exclude_rows(edits.set_filter(replace(DATA, design=DESIGN), "X > 1"), [2], "odd"),
    (Item(1, MODEL, "Mine", {"cook": FigureEdits("T")}),),
)


@pytest.fixture
def path(tmp_path):
    save_project(PROJECT, path := tmp_path / "work.regdesk")
    return path


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def alter(path, place, value):
    """Set the field of project.json that these keys lead to; `...` removes it."""
    members = members_of(path)
    part = document = json.loads(members[layout.CONTENTS])
    for key in place[:-1]:
        part = part[key]
    if value is ...:
        del part[place[-1]]
    else:
        part[place[-1]] = copy.deepcopy(value)
    pack(path, members | {layout.CONTENTS: json.dumps(document)})


def places_in(part, path=()):
    keys = part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places_in(part[key], (*path, key))


def test_every_analysis_is_saved_as_it_is_declared(path):
    project = Project(DATA, tuple(Item(n, kind()) for n, kind in enumerate(ANALYSES)))
    save_project(project, path)
    assert open_project(path).items == project.items


def test_an_analysis_may_use_a_deleted_variable(path):
    project = PROJECT.with_data(edits.delete_columns(PROJECT.data, {0}))
    save_project(project, path)
    assert contents(open_project(path)) == contents(project)


def test_an_option_that_the_file_lacks_takes_its_default(path):
    alter(path, ("items", 0, "options", "without"), ...)
    assert open_project(path).items[0].analysis.without == ()


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("format",), 4),
        (("items", 0, "analysis"), "tea-leaves"),
        (("items", 0, "options", "ridge"), 0.1),
        (("items", 0, "options", "blocks", 0, "method"), "lasso"),
        (("columns", 0, "type"), "colour"),
        (("design", "weight_kinds", 0, 1), "replicate"),
    ],
)
def test_a_newer_file_is_refused_as_such(path, place, value):
    alter(path, place, value)
    with pytest.raises(Refusal, match="newer version of RegDesk"):
        open_project(path)


@pytest.mark.parametrize(
    ("place", "value", "why"),
    [
        (("rows",), 900_000_000, "does not have 900,000,000 rows"),
        (("columns", 1, "id"), 0, "same number"),
        (("columns", 2, "formula"), "[#2] + 1", "from itself"),
        (("columns", 2, "formula"), "open('x')", "formula is faulty"),
        (("filter",), "[#7] > 1", "formula is faulty"),
        (("filter",), "X > 1", "by number"),
        (("design", "groups"), [0, 1, 2], "too many groupings"),
        (("design", "groups"), [1, 1], "too many groupings"),
        (("design", "time"), 9, "a variable that it does not have"),
        (("design", "declined"), [9], "a variable that it does not have"),
        (("excluded", 0, "rows"), [3], "rows that it does not have"),
        (("items", 0, "options", "dependent"), True, "where a whole number belongs"),
        (("items", 0, "options", "dependent"), 50, "never existed"),
        (("columns", 0, "missing_numbers"), [float("nan")], "out of range"),
    ],
)
def test_contents_that_disagree_are_refused(path, place, value, why):
    alter(path, place, value)
    with pytest.raises(Refusal, match=f"is damaged.*{why}"):
        open_project(path)


def test_no_field_is_taken_on_trust(path):
    whole = path.read_bytes()
    for place in places_in(json.loads(members_of(path)[layout.CONTENTS])):
        path.write_bytes(whole)
        alter(path, place, [[[{"x": None}]]])
        with pytest.raises(Refusal):
            open_project(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (layout.CONTENTS, b"[" * 100_000),
        (layout.CONTENTS, b"\xff\xfe\xfd"),
        (layout.codes_of(1), np.array([0, 9, -1], "<i4").tobytes()),
        (layout.codes_of(1), np.array([0, 1, 1], "<i4").tobytes()),
        (layout.words_of(1), b"[1, 2]"),
        (layout.numbers_of(0), b""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_member_is_refused(path, name, content):
    pack(path, members_of(path) | {name: content})
    with pytest.raises(Refusal, match="is damaged"):
        open_project(path)


def test_a_file_that_is_cut_short_or_scratched_is_refused_or_unharmed(path):
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    directory = whole.index(b"PK\x01\x02")
    places = [*rng.integers(directory, size=40), *range(directory, len(whole), 2)]
    scratched = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in places]
    for content in [*scratched, *(whole[:at] for at in range(0, len(whole), 200))]:
        path.write_bytes(content)
        try:
            assert contents(open_project(path)) == contents(PROJECT)
        except Refusal as refusal:
            assert "is damaged" in str(refusal)


def test_a_zip_bomb_is_refused_before_it_is_unpacked(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("padding", b"")
        archive.getinfo("padding").file_size = 2 * layout.MOST_EXPANSION
    with pytest.raises(Refusal, match="far more than its own size"):
        open_project(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"gone\.regdesk could not be opened"):
        open_project(tmp_path / "gone.regdesk")
