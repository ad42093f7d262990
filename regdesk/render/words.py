"""Words with their numbers written out: as styled spans, as plain text and as HTML."""

from html import escape
from typing import NamedTuple

from regdesk.render.numbers import in_sentence
from regdesk.render.style import Style
from regdesk.results.wording import Emphasis, Number, Part, Words, parts_of


class Span(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    raised: bool = False


Spans = tuple[Span, ...]

# Word, Excel and HTML have no place for these, and a file that holds one will not open.
_UNWRITABLE = (
    dict.fromkeys([*range(10), *range(11, 32)], " ")
    | dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd")
    | {ord("\r"): ""}
)


def spans_of(words: Words, style: Style) -> Spans:
    return tuple(_span(part, style) for part in parts_of(words) if part != "")


def plain(words: Words, style: Style) -> str:
    return text_of(spans_of(words, style))


def html(words: Words, style: Style) -> str:
    return html_of(spans_of(words, style))


def text_of(spans: Spans) -> str:
    return "".join([span.text for span in spans])


def html_of(spans: Spans) -> str:
    return "".join(map(_span_html, spans))


def _span(part: Part, style: Style) -> Span:
    if isinstance(part, Number):
        return Span(in_sentence(part, style))
    if isinstance(part, Emphasis):
        return Span(part.text.translate(_UNWRITABLE), part.italic, part.bold)
    return Span(part.translate(_UNWRITABLE))


def _span_html(span: Span) -> str:
    text = escape(span.text, quote=False).replace("\n", "<br>")
    for tag, wanted in (("i", span.italic), ("b", span.bold), ("sup", span.raised)):
        if wanted:
            text = f"<{tag}>{text}</{tag}>"
    return text
