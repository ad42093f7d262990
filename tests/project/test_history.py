import numpy as np

from regdesk.project.history import History
from regdesk.project.project import Project
from tests.tables import dataset


def project(rows=1):
    return Project(dataset(x=np.zeros(rows)))


def test_an_edit_after_undo_drops_what_could_be_redone():
    history = History(first := project())
    history.record("One", project())
    history.undo()
    assert (history.project, history.undo_name, history.redo_name) == (first, None, "One")
    history.record("Two", project())
    assert (history.undo_name, history.redo_name) == ("Two", None)


def test_one_gesture_undoes_as_one_step():
    history = History(first := project())
    for _ in range(5):
        history.record("Drag", project(), gesture="slider")
    history.undo()
    assert history.project is first


def test_old_steps_go_when_they_hold_too_many_bytes_but_never_the_last():
    for most_bytes, steps in ((2500, 3), (1, 1)):
        history = History(project(100), most_bytes)
        for _ in range(10):
            history.record("Edit", project(100))
        undone = 0
        while history.undo_name:
            history.undo()
            undone += 1
        assert undone == steps
