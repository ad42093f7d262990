"""Words with their numbers written out: as styled spans, as plain text and as HTML."""

import re
from dataclasses import replace
from html import escape
from typing import NamedTuple

from regdesk.render.direction import isolated, marked
from regdesk.render.numbers import in_sentence
from regdesk.render.style import Style
from regdesk.results.wording import Emphasis, Form, Mention, Number, Part, Words, parts_of


class Span(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False
    raised: bool = False
    mention: bool = False
    """The text is a table's or a figure's number, and refers to it."""


Spans = tuple[Span, ...]

# Word, Excel and HTML have no place for these, and a file that holds one will not open.
_UNWRITABLE = (
    dict.fromkeys([*range(10), *range(11, 32)], " ")
    | dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd")
    | {ord("\r"): ""}
)
_MINUS = re.compile(r"(?<=[ (\[])-(?=\.?\d)")
_APOSTROPHE = re.compile(r"(?<=\w)'(?=s\b)")


def spans_of(words: Words, style: Style) -> Spans:
    parts = [part for part in parts_of(words) if part != ""]
    if style.decimal_mark == "," or style.manuscript:
        neighbours = zip(["", *parts], parts, [*parts[1:], ""], strict=False)
        parts = [_in_context(*three, style) for three in neighbours]
    isolate = isolated if len(parts) == 1 else marked
    spans = (_span(part, style) for part in parts)
    return tuple(s if s.text.isascii() else s._replace(text=isolate(s.text)) for s in spans)


def plain(words: Words, style: Style) -> str:
    return text_of(spans_of(words, style))


def html(words: Words, style: Style) -> str:
    return html_of(spans_of(words, style))


def text_of(spans: Spans) -> str:
    return "".join([span.text for span in spans])


def html_of(spans: Spans) -> str:
    return "".join(map(_span_html, spans))


def anchor_of(mention: str) -> str:
    return "-".join(mention.split()).lower()


def _in_context(before: Part, part: Part, after: Part, style: Style) -> Part:
    if part == ", " and isinstance(before, Number) and isinstance(after, Number):
        return "; " if style.decimal_mark == "," else part  # as in [0,12; 0,45]
    if isinstance(part, Number) and part.form is Form.COUNT and _opens_df(before):
        # Degrees of freedom, as in F(2, 1450), take no comma for the thousands.
        return replace(part, form=Form.PLAIN, decimals=part.decimals or 0)
    return part


def _opens_df(part: Part) -> bool:
    return isinstance(part, str) and (part == ", " or part.endswith("("))


def _span(part: Part, style: Style) -> Span:
    if isinstance(part, Mention):
        return Span(style.numbered(part.text), mention=True)
    if isinstance(part, Number):
        return Span(in_sentence(part, style))
    if isinstance(part, Emphasis):
        return Span(part.text.translate(_UNWRITABLE), part.italic, part.bold)
    text = part.translate(_UNWRITABLE)
    return Span(_MINUS.sub("−", _APOSTROPHE.sub("’", text)) if style.manuscript else text)


def _span_html(span: Span) -> str:
    text = escape(span.text, quote=False).replace("\n", "<br>")
    for tag, wanted in (("i", span.italic), ("b", span.bold), ("sup", span.raised)):
        if wanted:
            text = f"<{tag}>{text}</{tag}>"
    return f'<a href="#{anchor_of(span.text)}">{text}</a>' if span.mention else text
