"""What an administrator's regdesk.ini does to the window."""

import shutil
import sys

from regdesk.bundled import resource

SETTINGS = """
[general]
table_style = apa
interpretations = no
recent_files = no
course_folder = course
[regression]
cook_cutoff = 0.5
"""


def test_a_lab_starts_with_its_course_data_and_its_defaults(start, tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    shutil.copy(resource("samples", "study.xlsx"), tmp_path / "course" / "Week 3.xlsx")
    (tmp_path / "regdesk.ini").write_text(SETTINGS)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "regdesk"))
    student = start()
    student.settle()
    student.click("Week 3.xlsx")
    student.pick("Wellbeing", "Age")
    assert student.session.current_item.analysis.cook_cutoff == 0.5
    assert student.window.preferences["look"] == "apa"
    assert "In plain words" not in student.said()
    assert "Recent" not in start().said()
