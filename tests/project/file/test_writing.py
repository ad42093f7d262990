import math
import os
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from regdesk.data import sheet
from regdesk.data.column import MissingCodes
from regdesk.project.file import layout, open_project, save_project
from regdesk.project.project import Project
from regdesk.work import Refusal
from tests.contents import contents
from tests.project.killing import kill_during_saves, numbered
from tests.tables import dataset

SMALL = Project(dataset(Name=["Ann", "half an emoji \ud83d", "line\u2028break\n"], X=[1, 2, None]))


@pytest.fixture
def path(tmp_path):
    save_project(SMALL, path := tmp_path / "work.regdesk")
    return path


def is_untouched(path):
    return contents(open_project(path)) == contents(SMALL) and list(path.parent.iterdir()) == [path]


def test_awkward_projects_come_back(path):
    open_ended = MissingCodes(ranges=((-math.inf, 0.0), (9.0, math.inf)))
    ranged = SMALL.data.with_column(replace(SMALL.data[1], missing_codes=open_ended))
    for project in (Project(), Project(dataset(X=[])), Project(ranged)):
        save_project(project, path)
        assert contents(open_project(path)) == contents(project)


def test_a_large_plain_project_is_not_mistaken_for_a_zip_bomb(path):
    rows = layout.MOST_PACKED_BYTES // 8 + 1
    save_project(Project(dataset(X=np.zeros(rows))), path)
    assert path.stat().st_size > 8 * rows
    assert open_project(path).data.row_count == rows


def test_a_name_that_was_deleted_is_not_in_the_file(path):
    save_project(Project(sheet.clear(SMALL.data, np.array([0]), [0])), path)
    with zipfile.ZipFile(path) as archive:
        assert not any(b"Ann" in archive.read(name) for name in archive.namelist())


def test_a_cancelled_save_leaves_the_old_file(path):
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_project(numbered(1), path, cancel)
    assert is_untouched(path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_disk_that_fills_up_gives_a_message_and_leaves_the_old_file(path):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, before[1]))
    try:
        with pytest.raises(
            Refusal, match=r"work\.regdesk could not be saved.*Nothing has been lost"
        ):
            save_project(numbered(1), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert is_untouched(path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot move a folder that is in use")
def test_a_drive_that_vanishes_part_way_gives_a_message(tmp_path):
    stick, pocket = tmp_path / "stick", tmp_path / "pocket"
    stick.mkdir()
    save_project(SMALL, stick / "work.regdesk")
    with pytest.raises(Refusal, match="drive is connected"):
        save_project(
            numbered(1), stick / "work.regdesk", lambda _: stick.exists() and stick.rename(pocket)
        )
    assert contents(open_project(pocket / "work.regdesk")) == contents(SMALL)


def test_a_read_only_folder_gives_a_message(path):
    path.parent.chmod(0o500)
    try:
        if os.access(path.parent, os.W_OK):
            pytest.skip("this user may write anywhere")
        with pytest.raises(Refusal, match="another folder"):
            save_project(numbered(1), path)
    finally:
        path.parent.chmod(0o700)
    assert is_untouched(path)


def test_a_killed_save_leaves_a_file_that_opens(tmp_path):
    kill_during_saves(tmp_path / "work.regdesk", kills=3)
