"""Word's own XML for styled words, and for the fields that number and cite tables and figures."""

import secrets
from collections.abc import Iterable, Iterator
from string import digits
from xml.sax.saxutils import escape

from regdesk.export.word_styles import style_id
from regdesk.render.direction import RIGHT_TO_LEFT_RUN
from regdesk.render.words import Span, Spans, text_of
from regdesk.render.wrapping import kept_together

KEEP_WITH_NEXT = "<w:keepNext/>"


def paragraph(style: str, content: Iterable[str] = (), layout: str = "") -> str:
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{style_id(style)}"/>{layout}</w:pPr>{"".join(content)}</w:p>'
    )


def runs(spans: Spans, style: str = "") -> Iterator[str]:
    """`style` is the name of a character style."""
    for span in spans:
        # Word orders the words of a name from right to left only in a run that says so.
        for index, piece in enumerate(RIGHT_TO_LEFT_RUN.split(span.text)):
            if piece:
                marks = _marks(span, style, right_to_left=index % 2 == 1)
                text = escape(piece).replace("\n", '</w:t><w:br/><w:t xml:space="preserve">')
                yield _run(marks, f'<w:t xml:space="preserve">{text}</w:t>')


def field(instruction: str, shown: Span) -> Iterator[str]:
    marks = _marks(shown)
    yield _run(marks, '<w:fldChar w:fldCharType="begin"/>')
    yield _run(marks, f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>')
    yield _run(marks, '<w:fldChar w:fldCharType="separate"/>')
    yield from runs((shown,))
    yield _run(marks, '<w:fldChar w:fldCharType="end"/>')


class Fields:
    """Captions and cross-references as Word's References tab makes them, so that they renumber."""

    def __init__(self) -> None:
        # Two chapters that are pasted into one thesis must not share a bookmark's name.
        self._series = 100_000 + secrets.randbelow(900_000)
        self._ids: dict[str, int] = {}

    def caption(self, number: Spans, title: Spans) -> Iterator[str]:
        """Number and title are one paragraph, so that a list of tables shows both."""
        # When Word updates a reference, it copies this label, and so its no-break space.
        if label := text_of(kept_together(number)):
            name, index = self._bookmark(label), self._ids[label]
            opening = label.rstrip(digits)
            yield f'<w:bookmarkStart w:id="{index}" w:name="{name}"/>'
            yield from runs((Span(opening, bold=True),))
            yield from field(_counter(opening), Span(label.removeprefix(opening), bold=True))
            yield f'<w:bookmarkEnd w:id="{index}"/>'
            title = (Span("\n"), *title)
        yield from runs(title)

    def prose(self, spans: Spans) -> Iterator[str]:
        for span in kept_together(spans):
            if span.mention:
                yield from field(f"REF {self._bookmark(span.text)} \\h \\* MERGEFORMAT", span)
            else:
                yield from runs((span,))

    def _bookmark(self, label: str) -> str:
        return f"_Ref{self._series}{self._ids.setdefault(label, len(self._ids)):03d}"


def _counter(opening: str) -> str:
    """The field that follows “Table ”, “Table 4.” or “Table A”.

    The chapter's number is text, since Word's field for it gives 0 under a heading that was
    numbered by hand. The count after it starts afresh at each Heading 1.
    """
    kind, _, prefix = opening.partition("\N{NO-BREAK SPACE}")
    if prefix.endswith("."):
        return f"SEQ {kind} \\* ARABIC \\s 1"
    return f"SEQ {kind}{prefix} \\* ARABIC"


def _marks(span: Span, style: str = "", right_to_left: bool = False) -> str:
    return (
        (f'<w:rStyle w:val="{style_id(style)}"/>' if style else "")
        + ("<w:b/><w:bCs/>" if span.bold else "")
        + ("<w:i/><w:iCs/>" if span.italic else "")
        + ('<w:vertAlign w:val="superscript"/>' if span.raised else "")
        + ("<w:rtl/>" if right_to_left else "")
    )


def _run(marks: str, content: str) -> str:
    return f"<w:r><w:rPr>{marks}</w:rPr>{content}</w:r>" if marks else f"<w:r>{content}</w:r>"
