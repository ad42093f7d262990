"""Saves, exports or quits while a paste is still being read, and checks what the file holds."""

import itertools

import docx
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.analyses.note import Note
from regdesk.data.screening import rescreened, unscreened
from regdesk.project.file import open_project
from regdesk.project.project import Item
from tests.contents import entries

PASTED_ROWS = 4100
"""Of two cells each: too many to be read at once."""


class Hurry:
    def __init__(self, start, folder):
        self._start, self._folder, self._count = start, folder, itertools.count()

    def save(self, user):
        path, holds_the_work = self._new_path(".regdesk"), self._prepare(user)
        with user.answering(path):
            self._paste_then(user, "Save as")
        holds_the_work(open_project(path))
        assert not user.window.isWindowModified()
        return user

    def export(self, user):
        note = Item(user.session.project.new_item_id(), Note("Seen", "Something to export."))
        user.session.edit("Note", lambda project: project.with_item(note))
        self._prepare(user)
        path, rows = self._new_path(".docx"), user.session.data.row_count + PASTED_ROWS

        def choose(dialog):
            for name in ("Full output", "Save as…"):
                user.answer(dialog, name)

        with user.answering(choose, path):
            self._paste_then(user, "Export…")
        assert f"({rows:,} rows" in " ".join(p.text for p in docx.Document(path).paragraphs)
        return user

    def quit_and_reopen(self, user):
        holds_the_work, path = self._prepare(user), user.window.document.path
        with user.answering("Save", *([] if path else [path := self._new_path(".regdesk")])):
            self._paste_then(user, "Quit")
        assert not user.window.isVisible()
        tomorrow = self._start()
        tomorrow.open(path)
        holds_the_work(tomorrow.session.project)
        return tomorrow

    def _new_path(self, suffix):
        return self._folder / f"work {next(self._count)}{suffix}"

    def _prepare(self, user):
        """Returns the check that a project has all that was done before the paste, and that."""
        user.window.activateWindow()
        user.settle()
        user.desk.enter(0)
        user.session.typing_must_end.emit()
        user.settle()
        if not user.session.data.columns:  # A paste into an empty sheet opens as a new table.
            user.desk.grid.transfer.enter(0, 0, "1")
            user.settle()
        before = user.session.project
        typed = [column for column in before.data.columns if not column.formula]
        self._place = len(before.data.columns)

        def holds_the_work(project):
            data, rows = project.data, before.data.row_count
            assert project.items == before.items
            assert (data.row_count, data.screening) == (rows + PASTED_ROWS, before.data.screening)
            # Screening rules judge the pasted rows too.
            assert unscreened(data).excluded == unscreened(before.data).excluded
            assert data.excluded == rescreened(data).excluded
            assert all(entries(data[c.id])[:rows] == entries(c) for c in typed)
            assert entries(data.columns[-1])[rows:] == [2] * PASTED_ROWS

        return holds_the_work

    def _paste_then(self, user, command):
        view = user.desk.grid.view
        view.setFocus()
        view.go_to(user.session.data.row_count, self._place)
        QApplication.clipboard().setText("1\t2\n" * PASTED_ROWS)
        QTest.keySequence(view, "Ctrl+V")
        assert not user.session.is_settled, user.said()
        actions = user.window.menuBar().actions()[0].menu().actions()
        next(a for a in actions if a.text().replace("&", "").startswith(command)).trigger()
