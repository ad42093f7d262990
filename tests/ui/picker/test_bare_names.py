from PySide6.QtGui import QIcon

from regdesk.render.shortening import bare_names
from regdesk.ui.widgets.icons import list_icon


def test_a_name_gives_up_its_brackets_only_if_it_still_differs_from_the_others():
    bare = {"Age at entry  (in years)": "Age at entry…", "Do you smoke? (1 = yes)": "Do you smoke?"}
    kept = ["Pain score (week 1)", "Pain score (week 2)", "Weekly pay", "Weekly pay (log)"]
    kept += ["ln(Income)", "Sleep (hours) last night"]
    assert bare_names([*bare, *kept]) == bare


def test_names_that_differ_only_in_the_middle_begin_where_they_differ():
    places = ["north side, high on", "north side, low on", "south side of"]
    names = [f"How thick was the cork on the {place} the old tree?" for place in places]
    assert list(bare_names([*names, "How thick was the trunk?"]).values()) == [
        "…high on the old tree?",
        "…low on the old tree?",
        "…south side of the old tree?",
    ]


def test_the_icon_of_a_selected_row_is_white(qapp):
    image = list_icon("close").pixmap(17, QIcon.Mode.Selected).toImage()
    dots = [image.pixelColor(x, y) for x in range(17) for y in range(17)]
    assert {dot.name() for dot in dots if dot.alpha() > 100} == {"#ffffff"}
