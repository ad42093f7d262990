import pytest

from regdesk.ui.output.title_line import with_names_cut

SLEEP, LIFE = "How many hours did you sleep last night?", "How satisfied are you with your life?"
JOB = "How satisfied are you with your job?"


@pytest.mark.parametrize(
    ("names", "room", "shown"),
    [
        ((SLEEP, LIFE), 99, f"Graph: {SLEEP} by {LIFE}"),
        ((SLEEP, LIFE), 50, "Graph: How many hours did… by How satisfied are…"),
        ((SLEEP, "Age"), 35, "Graph: How many hours did… by Age"),
        ((JOB, LIFE), 50, "Graph: …job? by …life?"),
        (("睡" * 30, "Age"), 30, f"Graph: {'睡' * 15}… by Age"),
    ],
)
def test_each_long_name_in_a_title_is_cut_by_itself(names, room, shown):
    title = f"Graph: {' by '.join(names)}"
    assert with_names_cut(title, names, lambda text: len(text) <= room) == shown
