"""Fits words into lines and columns into a width, whatever the text is measured in."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, islice
from operator import itemgetter

from regdesk.render.layout import Cell, CellKind, Layout
from regdesk.render.words import Span, Spans, text_of

Measure = Callable[[Span], float]

# A sign of relation stays with both of its sides, as in "p < .001".
_BREAK = re.compile(r"\n|(?<![=<>]) +(?![ =<>])")
_BESIDE_RELATION = re.compile(r"(?<=[=<>]) | (?=[=<>])")
_RELATION_TO_NUMBER = re.compile(r" [=<>] (?=[−-]?[.,]?\d)")
# "Table 3", "Figure A1", and a test's degrees of freedom, as in "F(3, 977)" and "χ²(2, N = 60)".
_LABEL = re.compile(r"\b(?:Table|Figure) (?=A?\d)|(?:\bF|χ²)\([\d.,]+[,;] ")
_UNBROKEN = "\N{NO-BREAK SPACE}"
_JOINT = re.compile(r"(?<=[_/-])")
# Widths in digits: how narrow a column of words may get, and how wide it likes to be.
_NARROWEST = {CellKind.NUMBER: 5.5, CellKind.LABEL: 15, CellKind.TEXT: 18}
_WIDEST = {CellKind.LABEL: 44, CellKind.TEXT: 84}
_LONGEST_WORD, _WIDEST_HEADING = 22, 14


@dataclass(frozen=True)
class Needs:
    """Each column's width, padding included, from squeezed to roomy."""

    least: list[float]
    modest: list[float]
    """Labels and sentences have their room, which saves lines in every row; headings still wrap."""
    wished: list[float]

    def within(self, room: float) -> list[float]:
        """The widths to use. They pass `room` only if the least of them do."""
        if room <= sum(self.least):
            return self.least
        for low, high in ((self.least, self.modest), (self.modest, self.wished)):
            if room < sum(high):
                share = (room - sum(low)) / (sum(high) - sum(low))
                return [a + share * (b - a) for a, b in zip(low, high, strict=True)]
        return self.wished


def column_needs(layout: Layout, measure: Measure, padding: float) -> Needs:
    digit = measure(Span("0"))
    least, modest, wished = ([padding] * layout.column_count for _ in range(3))
    insets = mark_insets(layout, measure)
    for cell in sorted(layout.cells, key=lambda cell: cell.columns):
        inset = insets.get((cell.row, cell.column), 0.0)
        narrow, wide = (need + inset for need in _cell_needs(cell, measure, digit))
        _widen(least, cell, narrow + padding)
        _widen(modest, cell, (wide if cell.kind in _WIDEST else narrow) + padding)
        _widen(wished, cell, wide + padding)
    modest = list(map(max, least, modest))
    return Needs(least, modest, list(map(max, modest, wished)))


def mark_insets(layout: Layout, measure: Measure) -> dict[tuple[int, int], float]:
    """By row and column, the room to leave right of a cell so that starred numbers line up."""
    if not layout.apa:
        return {}
    aligned = [c for c in layout.cells if c.kind in (CellKind.NUMBER, CellKind.HEADING) and c.spans]
    own = {(c.row, c.column): measure(c.spans[-1]) if c.spans[-1].raised else 0.0 for c in aligned}
    widest: dict[int, float] = {}
    for (_, column), width in own.items():
        widest[column] = max(widest.get(column, 0.0), width)
    return {index: widest[index[1]] - width for index, width in own.items() if widest[index[1]]}


def width_of(spans: Spans, measure: Measure) -> float:
    return sum(map(measure, spans))


def wrapped(spans: Spans, room: float, measure: Measure, indent: float = 0) -> list[Spans]:
    """The lines that the words take. A word that is longer than a line is broken.

    For plain text and the widths of columns, which must not load Qt. Pages use QTextLayout.
    """
    room += 0.01
    if indent + width_of(spans, measure) <= room and not any("\n" in span.text for span in spans):
        return [spans]
    lines: list[list[Span]] = [[]]
    used = indent
    for gap, word in _words(spans):
        width = width_of(word, measure)
        if gap.text == "\n" or (lines[-1] and used + measure(gap) + width > room):
            lines.append([])
            used = 0.0
        elif lines[-1]:
            lines[-1].append(gap)
            used += measure(gap)
        for piece in word if width <= room else _broken(word, room, measure):
            if width > room and lines[-1] and used + measure(piece) > room:
                lines.append([])
                used = 0.0
            lines[-1].append(piece)
            used += measure(piece)
    return [_joined(line) for line in lines]


def unbreakable(text: str) -> str:
    """Of the same length, with no-break spaces in “p < .001”, “Table 3” and “F(3, 977)”."""
    return _LABEL.sub(_glued, _BESIDE_RELATION.sub(_UNBROKEN, text))


def kept_together(spans: Spans) -> Spans:
    """The same for a document that the user will edit: a relation only before a number."""
    letters = iter(_LABEL.sub(_glued, _RELATION_TO_NUMBER.sub(_glued, text_of(spans))))
    return tuple(span._replace(text="".join(islice(letters, len(span.text)))) for span in spans)


def _glued(found: re.Match[str]) -> str:
    return found[0].replace(" ", _UNBROKEN)


def _cell_needs(cell: Cell, measure: Measure, digit: float) -> tuple[float, float]:
    whole = width_of(cell.spans, measure)
    if cell.kind in (CellKind.NUMBER, CellKind.VERDICT) or not cell.spans:
        return whole, max(whole, _NARROWEST[CellKind.NUMBER] * digit) if cell.number else whole
    longest = max(_unbroken(word, _LONGEST_WORD * digit, measure) for _, word in _words(cell.spans))
    if cell.kind in _WIDEST:
        narrowest = _NARROWEST[cell.kind] * digit
        # A second line in every row costs more than a few digits of width.
        least = whole if whole < 1.3 * narrowest else max(longest, narrowest)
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


def _unbroken(word: Spans, most: float, measure: Measure) -> float:
    """The width that a word asks for. One of more than `most` will be broken."""
    width = width_of(word, measure)
    return width if width <= most else max(most / 2, *map(measure, _broken(word, most, measure)))


def _widen(widths: list[float], cell: Cell, width: float) -> None:
    if cell.columns == 1:
        widths[cell.column] = max(widths[cell.column], width)
        return
    covered = range(cell.column, cell.column + cell.columns)
    lack = width - sum(widths[covered.start : covered.stop])
    if lack > 0:
        for column in covered:
            widths[column] += lack / cell.columns


@lru_cache(maxsize=2048)
def _words(spans: Spans) -> tuple[tuple[Span, Spans], ...]:
    """Each word with the gap before it. A word may change style part-way, as R² does."""
    text, gap, start = text_of(spans), Span(""), 0
    words, starts = [], [0, *accumulate(len(span.text) for span in spans)]

    def part(start: int, stop: int) -> Spans:
        first, last = bisect(starts, start) - 1, bisect(starts, stop)
        return between(spans[first:last], start - starts[first], stop - starts[first])

    for found in _BREAK.finditer(text):
        words.append((gap, part(start, found.start())))
        gap, start = part(*found.span())[0]._replace(text=found[0]), found.end()
    return (*words, (gap, part(start, len(text))))


def between(spans: Spans, start: int, stop: int) -> Spans:
    pieces = []
    for span in spans:
        if text := span.text[max(0, start) : max(0, stop)]:
            pieces.append(Span(text, *span[1:]))
        start, stop = start - len(span.text), stop - len(span.text)
    return tuple(pieces)


def _broken(word: Spans, room: float, measure: Measure) -> Iterator[Span]:
    """A long word at its joints, as in Hours_per_week, and failing that at any letter."""
    for span in word:
        for text in filter(None, _JOINT.split(span.text)):
            piece = span._replace(text=text)
            yield from [piece] if measure(piece) <= room else (Span(c, *span[1:]) for c in text)


def _joined(pieces: list[Span]) -> Spans:
    runs = groupby(pieces, itemgetter(1, 2, 3))
    return tuple(Span("".join([piece.text for piece in run]), *cut) for cut, run in runs)
