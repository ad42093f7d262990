"""Fits words into lines and columns into a width, whatever the text is measured in."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from regdesk.render.layout import Cell, Kind, Layout
from regdesk.render.words import Span, Spans, text_of

Measure = Callable[[Span], float]

# A sign of relation stays with both of its sides, as in "p < .001".
_BREAK = re.compile(r"\n|(?<![=<>]) +(?![ =<>])")
# Widths in digits: how narrow a column of words may get, and how wide it likes to be.
_NARROWEST = {Kind.NUMBER: 5.5, Kind.LABEL: 15, Kind.TEXT: 18}
_WIDEST = {Kind.LABEL: 44, Kind.TEXT: 84}
_LONGEST_WORD, _WIDEST_HEADING = 24, 14


@dataclass(frozen=True)
class Needs:
    """Each column's width, padding included, when squeezed and when there is room."""

    least: list[float]
    wished: list[float]

    def within(self, room: float) -> list[float]:
        """The widths to use. They pass `room` only if the least of them do."""
        least, wished = sum(self.least), sum(self.wished)
        if wished <= room or wished <= least:
            return self.wished
        share = max(0.0, (room - least) / (wished - least))
        return [a + share * (b - a) for a, b in zip(self.least, self.wished, strict=True)]


def column_needs(layout: Layout, measure: Measure, padding: float) -> Needs:
    digit = measure(Span("0"))
    needs = Needs([padding] * layout.column_count, [padding] * layout.column_count)
    for cell in sorted(layout.cells, key=lambda cell: cell.columns):
        least, wished = _cell_needs(cell, measure, digit)
        _widen(needs.least, cell, least + padding)
        _widen(needs.wished, cell, wished + padding)
    return Needs(needs.least, list(map(max, needs.least, needs.wished)))


def width_of(spans: Spans, measure: Measure) -> float:
    return sum(map(measure, spans))


def wrapped(spans: Spans, room: float, measure: Measure) -> list[Spans]:
    """The lines that the words take. A word that is longer than a line is broken."""
    room += 0.01
    if width_of(spans, measure) <= room and not any("\n" in span.text for span in spans):
        return [spans]
    lines: list[list[Span]] = [[]]
    used = 0.0
    for gap, word in _words(spans):
        width = width_of(word, measure)
        if gap.text == "\n" or (lines[-1] and used + measure(gap) + width > room):
            lines.append([])
            used = 0.0
        elif lines[-1]:
            _append(lines[-1], gap)
            used += measure(gap)
        for piece in word if width <= room else _letters(word):
            if width > room and lines[-1] and used + measure(piece) > room:
                lines.append([])
                used = 0.0
            _append(lines[-1], piece)
            used += measure(piece)
    return [tuple(line) for line in lines]


def _cell_needs(cell: Cell, measure: Measure, digit: float) -> tuple[float, float]:
    whole = width_of(cell.spans, measure)
    if cell.kind in (Kind.NUMBER, Kind.VERDICT) or not cell.spans:
        return whole, max(whole, _NARROWEST[Kind.NUMBER] * digit) if cell.number else whole
    longest = max(width_of(word, measure) for _, word in _words(cell.spans))
    longest = min(longest, _LONGEST_WORD * digit)
    if cell.kind in _WIDEST:
        least = max(longest, min(whole, _NARROWEST[cell.kind] * digit))
        lines = wrapped(cell.spans, _WIDEST[cell.kind] * digit, measure)
        wished = max(width_of(line, measure) for line in lines)
        return min(least, wished), wished
    # A heading wraps, as SPSS's do, before it makes its column much wider than the numbers.
    comfortable = min(whole, max(_WIDEST_HEADING * digit, whole / 3 + longest / 2))
    lines = wrapped(cell.spans, max(longest, comfortable), measure)
    wished = max(width_of(line, measure) for line in lines)
    if cell.columns > 1:
        wished = min(whole, _WIDEST_HEADING * digit * cell.columns)
    return max(longest, min(wished, whole / 4)), wished


def _widen(widths: list[float], cell: Cell, width: float) -> None:
    covered = range(cell.column, cell.column + cell.columns)
    lack = width - sum(widths[covered.start : covered.stop])
    if lack > 0:
        for column in covered:
            widths[column] += lack / cell.columns


def _words(spans: Spans) -> Iterator[tuple[Span, Spans]]:
    """Each word with the gap before it. A word may change style part-way, as R² does."""
    text, gap, start = text_of(spans), Span(""), 0
    for found in _BREAK.finditer(text):
        yield gap, _between(spans, start, found.start())
        gap, start = _between(spans, *found.span())[0]._replace(text=found[0]), found.end()
    yield gap, _between(spans, start, len(text))


def _between(spans: Spans, start: int, stop: int) -> Spans:
    pieces = []
    for span in spans:
        if text := span.text[max(0, start) : max(0, stop)]:
            pieces.append(Span(text, *span[1:]))
        start, stop = start - len(span.text), stop - len(span.text)
    return tuple(pieces)


def _letters(word: Spans) -> Spans:
    return tuple(span._replace(text=letter) for span in word for letter in span.text)


def _append(line: list[Span], span: Span) -> None:
    if line and line[-1][1:] == span[1:]:
        line[-1] = span._replace(text=line[-1].text + span.text)
    else:
        line.append(span)
