"""An exercise keeps every figure, and gives away no verdict."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

from regdesk.analyses.compare import Compare
from regdesk.claims import Hypothesis
from regdesk.files.reading import read_file
from regdesk.project.drafting import Drafter
from regdesk.project.project import Edition, Item, Project
from regdesk.project.report import section_of
from regdesk.project.samples import regression_of
from regdesk.project.samples.traps import TRAPS
from regdesk.render.contents import Printable
from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.render.words import plain
from regdesk.results.blocks import Fold, Notice, Report, Section, every_figure
from regdesk.results.interpretation import uninterpreted
from regdesk.work import unwatched
from tests.render.test_glossary import MODEL, RUNS, study
from tests.tables import dataset

GIVEAWAYS = re.compile(
    r"significantly|no clear|(?<!that )stands? apart|steers?\b|band (bends|widens)"
    r"|not to be used|do not use|check it|if you add|would be \.|conclusion|these data depart"
    r"|moves the results|verdict|is (above|within) the cut-off|problem: ",
    re.IGNORECASE,
)


def said(blocks):
    captions = (plain(figure.caption, Style()) for figure in every_figure(blocks))
    text = report_text(Report((Section("", blocks),)), Style())
    return " ".join(" ".join([text, *captions]).split())


def numbers(blocks):
    return {
        (table["title"], place, heading): value
        for table in report_json(Report((Section("", blocks),)))["tables"]
        for place, row in enumerate(table["rows"])
        for heading, value in row["cells"].items()
        if isinstance(value, float | int)
    }


@pytest.fixture(scope="module")
def pages():
    data, last_of_each = study(), {type(run): run for run in RUNS}
    made = [section_of(Item(1, run), data).blocks for run in (RUNS[0], *last_of_each.values())]
    for project in (trap.worked_on(read_file(trap.path).data) for trap in TRAPS):
        made += [section_of(item, project.data).blocks for item in project.items]
    return made


def test_no_page_gives_a_verdict_away(pages):
    assert sum(bool(GIVEAWAYS.search(said(page))) for page in pages) > 20
    assert [found for page in pages if (found := GIVEAWAYS.search(said(uninterpreted(page))))] == []


def test_every_number_stays_and_no_fold_is_left_empty(pages):
    for page in pages:
        bare = uninterpreted(page)
        assert numbers(bare) == numbers(page)
        shown = [b for b in bare if isinstance(b, Printable | Fold)]
        after_folds = (b for a, b in pairwise([*shown, Fold("", "")]) if isinstance(a, Fold))
        assert not any(isinstance(block, Fold) for block in after_folds)


def test_a_figure_stays_the_same_object_so_that_the_page_does_not_redraw_it(pages):
    first, again = (list(every_figure(uninterpreted(pages[0]))) for _ in range(2))
    assert first == again


def test_a_question_on_the_design_keeps_its_answers_and_loses_its_reasons():
    classes = [f"class {row // 8}" for row in range(96)]
    data = dataset(
        Score=[row // 8 % 5 + row % 3 / 4 for row in range(96)],
        Method=["new" if row < 48 else "old" for row in range(96)],
        Class=classes,
    )
    item = Item(1, Compare(dependent=(data.named("Score").id,), group=(data.named("Method").id,)))
    (whole,), (bare,) = (
        [b for b in section_of(item, data, interprets=on).blocks if isinstance(b, Notice)]
        for on in (True, False)
    )
    assert "Until you answer" in plain(whole.words, Style())
    assert plain(bare.words, Style()).startswith("Do rows with the same Class belong together")
    assert plain(bare.words, Style()).endswith("?")
    assert [action.label for action in bare.actions] == [action.label for action in whole.actions]


@pytest.mark.parametrize("edition", Edition)
def test_a_hypothesis_gets_no_verdict_in_any_report(edition):
    data = study()
    model = regression_of(data, "Yield", ["Acid"])
    expected = Hypothesis((data.named("Acid").id,), sign=1, words="Acid raises the yield")
    project = Project(data, (Item(1, replace(model, hypotheses=(expected,))),))
    whole, bare = (
        report_text(
            Drafter([1], data, {}, interprets=on).draft(project, edition, unwatched).report, Style()
        )
        for on in (True, False)
    )
    assert "supported" in whole.lower()
    assert "supported" not in bare.lower() and "not tested" not in bare.lower() and "Acid" in bare


def test_the_advice_to_include_a_constant_is_no_fact():
    data = study()
    item = Item(1, replace(MODEL, intercept=False, blocks=MODEL.blocks[:1]))
    whole, bare = (section_of(item, data, interprets=on).blocks for on in (True, False))
    assert "With a constant" in said(whole)
    assert "With a constant" not in said(bare)
