import pytest
from PySide6.QtGui import QFont

from regdesk.export.typeface import Typeface
from regdesk.render.words import Span, text_of

pytestmark = pytest.mark.usefixtures("qapp")


def lines(spans, as_wide_as):
    face = Typeface(QFont(), 100)
    return face.lines(spans, face.measure(Span(as_wide_as)))


@pytest.mark.parametrize(
    ("text", "as_wide_as", "expected"),
    [
        ("It was large, p < .001", "It was large, p <", ["It was large,", "p < .001"]),
        ("Hours_of_sleep_per_night", "sleep_per_n", ["Hours_of_", "sleep_per_", "night"]),
        ("One\nTwo", "One and Two", ["One", "Two"]),
        ("😀😀 first second", "😀😀 first s", ["😀😀 first", "second"]),
        # A full stop may not start a line.
        ("幸福度。睡眠", "幸福度", ["幸福", "度。睡", "眠"]),
    ],
)
def test_where_lines_break(text, as_wide_as, expected):
    assert list(map(text_of, lines((Span(text),), as_wide_as))) == expected


def test_bold_words_take_their_own_width_and_stay_bold():
    assert len(lines((Span("wide words here"),), "wide words here")) == 1
    first, second = lines((Span("wide "), Span("words here", bold=True)), "wide words here")
    assert (first[-1], second) == (Span("words", bold=True), (Span("here", bold=True),))
    assert len(lines((Span("wide words here", bold=True),), "wide words here")) == 2


@pytest.mark.parametrize("size", [11, 13, 100])
@pytest.mark.parametrize("word", ["Error", "of", "Staff", "Sig."])
def test_a_word_is_not_broken_in_a_column_that_is_just_as_wide(word, size):
    face = Typeface(QFont(), size)
    found = face.lines((Span(f"I {word}"),), face.measure(Span(word)))
    assert list(map(text_of, found)) == ["I", word]
