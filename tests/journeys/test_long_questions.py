"""A survey that has not been prepared, so that every variable goes by a whole question."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QAbstractButton

from regdesk.analyses.catalogue import ANALYSES
from regdesk.ui.picker.slots import slots_of

STEM = "Thinking back over the last twelve months at work, how far do you agree that"
ANSWERS = [f"{who}, on most days of an ordinary working week" for who in ("At home", "On site")]
RATINGS = [f"{STEM} the push for target {number} weighs on me?" for number in range(4)]
PLACE = "Where do you do the greater part of your paid work, counting all of your jobs?"


def test_no_picker_has_a_button_that_is_cut_off(user, tmp_path):
    random = np.random.default_rng(1)
    columns = {question: random.integers(1, 6, 40) for question in RATINGS}
    pd.DataFrame({**columns, PLACE: ANSWERS * 20}).to_csv(tmp_path / "form.csv", index=False)
    user.open(tmp_path / "form.csv")
    user.use_laptop()
    picker, opened = user.desk.picker, user.session.project
    for kind in (kind for kind in ANALYSES if slots_of(kind())):
        user.desk.items.add(kind())
        for entry in picker.variables.entries[::-1][:3]:
            if slot := picker.editor.next_slot():
                picker.editor.put(slot, [entry.term])
        user.settle()
        for button in filter(QAbstractButton.isVisible, picker.findChildren(QAbstractButton)):
            words = button.fontMetrics().horizontalAdvance(button.text())
            right = button.mapTo(picker, button.rect().topRight()).x()
            assert words <= button.width() and right < picker.width(), (kind.title, button.text())
        user.session.start(opened)
