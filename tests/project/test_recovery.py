import os
import stat
import sys

import pytest

from regdesk.project.file import open_project
from regdesk.project.project import Project
from regdesk.project.recovery import Recovery
from regdesk.work import Refusal
from tests.contents import contents, table
from tests.project.killing import running
from tests.tables import dataset

PROJECT = Project(dataset(X=[1, 2]))
KEEP_AND_WAIT = """
import sys, time
from pathlib import Path
from regdesk.project.project import Project
from regdesk.project.recovery import Recovery
from tests.tables import dataset

recovery = Recovery(Path(sys.argv[1]))
for number in (1, 2):
    recovery.keep(Project(dataset(X=[number])), Path(sys.argv[1], "thèse.regdesk"))
print("kept", flush=True)
time.sleep(600)
"""


def test_work_is_offered_after_a_kill_and_not_before(tmp_path):
    recovery, other = Recovery(tmp_path), Recovery(tmp_path)
    with running("-c", KEEP_AND_WAIT, tmp_path):
        assert recovery.abandoned() == []
    [work] = recovery.abandoned()
    assert (work.name, work.original) == ("thèse.regdesk", tmp_path / "thèse.regdesk")
    assert other.abandoned() == []

    work.leave()
    [work] = other.abandoned()
    assert table(work.open().data) == {"X": [2]}
    other.adopt(work)
    other.keep(PROJECT, None)
    assert recovery.abandoned() == []
    other.forget()
    assert list(tmp_path.iterdir()) == []


def test_two_copies_do_not_disturb_each_other(tmp_path):
    one, two = Recovery(tmp_path), Recovery(tmp_path)
    one.keep(Project(), None)
    two.keep(PROJECT, None)
    one.forget()
    [kept] = tmp_path.glob("*/work.regdesk")
    assert contents(open_project(kept)) == contents(PROJECT)
    two.forget()


@pytest.mark.skipif(sys.platform == "win32", reason="there the user's own folder is private")
def test_only_its_user_can_read_it(tmp_path):
    recovery = Recovery(tmp_path / "recovery")
    recovery.keep(PROJECT, None)
    [kept] = tmp_path.glob("*/*/work.regdesk")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (kept, *kept.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]
    recovery.forget()


def test_what_a_kill_left_half_written_is_cleared_away(tmp_path):
    (folder := tmp_path / "work-old").mkdir()
    (folder / ".regdesk-draft.regdesk").write_bytes(b"half")
    os.utime(folder, (0, 0))
    assert Recovery(tmp_path).abandoned() == []
    assert not folder.exists()


def test_a_folder_that_cannot_be_made_gives_a_message(tmp_path):
    (tmp_path / "file").touch()
    recovery = Recovery(tmp_path / "file" / "recovery")
    assert recovery.abandoned() == []
    with pytest.raises(Refusal, match="cannot keep a recovery copy"):
        recovery.keep(PROJECT, None)
