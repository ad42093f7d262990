"""A name that is a whole question stands in quotation marks, in every sentence of every page."""

import re
from dataclasses import replace

import pytest

from regdesk.analyses.note import Note
from regdesk.analyses.running import run_analysis
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Notice, Role, Text, WriteUp, figures_in
from tests.render.test_glossary import RUNS, study


def prose_of(blocks):
    yield from (figure.caption for figure in figures_in(blocks))
    for block in blocks:
        if isinstance(block, Notice | Text) and getattr(block, "role", None) is not Role.EQUATION:
            yield block.words
            yield from (action.label for action in block.actions)
        elif isinstance(block, WriteUp):
            yield from (*block.paragraphs, block.checks)


@pytest.mark.parametrize("analysis", {run.name: run for run in RUNS}.values(), ids=lambda a: a.name)
def test_a_question_is_quoted_once(analysis):
    data = study()
    data = replace(data, columns=tuple(replace(c, name=f"What {c.name}?") for c in data.columns))
    for words in prose_of(run_analysis(analysis, data)):
        said = plain(words, Style())
        assert not re.search("“[^”]*“", said)
        assert not re.search(r".What \w+\?|What \w+\?.", re.sub("“[^”]*”", "", said))


def test_a_note_keeps_the_words_that_were_typed():
    data = study()
    data = data.with_column(replace(data.columns[0], name="How old are you?"))
    (paragraph,) = run_analysis(Note(text="We asked: How old are you? Most said."), data)
    assert paragraph.words == "We asked: How old are you? Most said."
