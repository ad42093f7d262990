import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.render.layout import lay_out
from regdesk.render.style import Style
from regdesk.render.words import Span, text_of
from regdesk.render.wrapping import column_needs, kept_together, unbreakable, wrapped
from tests.sample_results import CHECKS


def letters(span):
    return len(span.text)


@given(st.lists(st.text("ab <\n", max_size=30), max_size=4), st.integers(1, 20))
def test_wrapping_loses_no_letter_and_no_line_is_too_long(texts, room):
    spans = tuple(Span(text, italic=place % 2 == 0) for place, text in enumerate(texts))
    lines = list(map(text_of, wrapped(spans, room, letters)))
    assert "".join("".join(lines).split()) == "".join("".join(texts).split())
    assert max(map(len, lines)) <= room


def test_a_statistic_stays_with_its_value():
    spans = (Span("It was large, "), Span("p", italic=True), Span(" "), Span("< .001"))
    assert list(map(text_of, wrapped(spans, 18, letters))) == ["It was large,", "p < .001"]


def test_a_long_name_breaks_at_its_joints():
    lines = wrapped((Span("Hours_of_sleep_per_night"),), 12, letters)
    assert list(map(text_of, lines)) == ["Hours_of_", "sleep_per_", "night"]


def test_sentences_give_way_when_there_is_little_room():
    needs = column_needs(lay_out(CHECKS, Style()), letters, 2)
    roomy, tight = needs.within(500), needs.within(70)
    assert round(sum(tight)) == 70
    assert tight[1] == roomy[1]
    assert tight[2] < roomy[2]


@pytest.mark.parametrize(
    "label", ["Table 3", "Figure 4.2", "Table A1", "F(3, 977)", "F(2,00; 57,3)", "χ²(2, N = 60)"]
)
def test_a_label_and_degrees_of_freedom_never_break(label):
    glued = f"as {label.replace(' ', chr(0xA0))} shows, a Table of 3"
    spans = Span("as "), Span(label[0], italic=True), Span(f"{label[1:]} shows, a Table of 3")
    assert text_of(kept_together(spans)) == unbreakable(text_of(spans)) == glued
