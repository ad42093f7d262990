from regdesk.analyses.crosstabs import Crosstabs
from regdesk.project.project import Item
from regdesk.project.report import section_of
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.results.blocks import Report
from tests.contents import entries
from tests.tables import dataset


def test_huge_names_are_shortened_in_results_and_whole_in_the_data():
    answers = ["word " * 60_000 + end for end in "ab" * 10]
    data = dataset({"Q" * 300_000: answers, "Group": list("xxyy" * 5)})
    section = section_of(Item(1, Crosstabs(rows=0, columns=1)), data)
    assert len(report_text(Report((section,)), Style())) < 30_000
    assert len(set(data[0].categories.names)) == 2
    assert entries(data[0]) == answers
