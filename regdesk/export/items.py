"""A report as the flat run of things that every format writes, with its figures built."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby

from regdesk.export.paper import CHAPTER_FIGURE, DPI, LARGEST_FIGURE, picture_size
from regdesk.plots.image import PlotPicture
from regdesk.plots.prepared import prepared_plot
from regdesk.render.appearance import NOTICE_TINTS, Tint
from regdesk.render.contents import Captions, notice_spans, printable
from regdesk.render.decimal_comma import with_decimal_commas
from regdesk.render.equations import breaking_between_terms
from regdesk.render.style import Look, Style
from regdesk.render.words import Span, Spans, plain, spans_of, text_of
from regdesk.results.blocks import Notice, Panel, Report, Role, Section, Text
from regdesk.results.figure import Figure, Plot
from regdesk.results.spoken import spoken_summary
from regdesk.results.table import Table
from regdesk.work import Checkpoint


@dataclass(frozen=True)
class Title:
    spans: Spans
    level: int
    """1 for an analysis or the chapter, 2 for a heading within it, 3 for a paragraph's."""
    begins_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    spans: Spans
    small: bool = False
    indented: bool = False
    tint: Tint | None = None


@dataclass(frozen=True)
class NumberedTable:
    number: Spans
    """APA's "Table 3", and nothing in SPSS's look."""
    table: Table


@dataclass(frozen=True)
class Picture:
    number: Spans
    """APA's "Figure 2", and nothing in SPSS's look."""
    name: Spans
    caption: Spans
    plot: Plot
    across: int
    style: Style
    inches: tuple[float, float] | None = None
    """The figure's own size, if it has one."""

    @property
    def title(self) -> Spans:
        return (*self.number, Span("\n"), *self.name) if self.number else self.name

    @property
    def description(self) -> str:
        """The alternative text, for those who cannot see it."""
        shown = plain(spoken_summary(self.plot), self.style)
        return " ".join(f"{text_of(self.name)}. {shown}".split())

    @property
    def size(self) -> tuple[float, float]:
        """On the page, in inches. One that is too large for it is reduced."""
        if self.inches:
            width, height = self.inches
            factor = min(1.0, LARGEST_FIGURE[0] / width, LARGEST_FIGURE[1] / height)
            return width * factor, height * factor
        return CHAPTER_FIGURE if self.style.manuscript else picture_size(self.across)

    @property
    def drawn(self) -> PlotPicture:
        """A very small figure is drawn larger and then reduced, or its axes would fill it."""
        width, height = self.size
        factor = max(1.0, 1.8 / width)
        inches = self.inches or (width * factor, height * factor)
        return PlotPicture(self.plot, "", inches, self.style.decimal_mark)

    def png(self) -> bytes:
        return self.drawn.encoded(dpi=DPI)


@dataclass(frozen=True)
class Gallery:
    """One row of pictures."""

    pictures: tuple[Picture, ...]
    across: int


Item = Title | Paragraph | NumberedTable | Gallery
_Numberer = Callable[[str], Spans]


def items(report: Report, style: Style, checkpoint: Checkpoint) -> Iterator[Item]:
    """One at a time, so that no more figures are in memory than a format needs."""
    sections = tuple((s.title, tuple(printable(s))) for s in report.sections)
    if style.decimal_mark == ",":
        sections = with_decimal_commas(sections, report.own_words)
    total = sum(len(blocks) for _, blocks in sections)
    captions, done = Captions(style), count()
    if report.is_chapter:
        yield Title((Span(report_title(report)),), 1)
    for section, (title, blocks) in zip(report.sections, sections, strict=True):
        number = partial(_numbered, captions, section, style)
        if section.is_appendix:
            yield Title(spans_of(title, style), 1, begins_page=True)
        elif title and blocks:
            yield Title(spans_of(title, style), 2 if report.is_chapter else 1)
        for block in blocks:
            share = next(done) / total
            checkpoint(share)
            if isinstance(block, Table):
                yield NumberedTable(number("Table"), block)
            elif isinstance(block, Text | Notice):
                yield from _prose(block, style)
            else:
                yield from _galleries(block, number, style, partial(checkpoint, share))
    if report.provenance:
        yield Title((Span("About this report"),), 3)
        yield Paragraph(spans_of("\n".join(report.provenance), style), small=True)


def report_title(report: Report) -> str:
    titles = [section.title for section in report.sections if not section.is_appendix]
    if report.is_chapter or len(titles) != 1:
        return "Results"
    return plain(titles[0], Style())[:200]


def _numbered(captions: Captions, section: Section, style: Style, kind: str) -> Spans:
    return (Span(captions.next(kind, section), bold=True),) if style.look is Look.APA else ()


def _prose(block: Text | Notice, style: Style) -> Iterator[Item]:
    if isinstance(block, Notice):
        yield Paragraph(notice_spans(block, style), tint=NOTICE_TINTS[block.level])
    elif block.role is Role.HEADING:
        yield Title(spans_of(block.words, style), 2)
    else:
        if block.title:
            yield Title(spans_of(block.title, style), 3)
        is_equation = block.role is Role.EQUATION
        words = breaking_between_terms(block.words, style) if is_equation else block.words
        spans = spans_of(words, style)
        yield Paragraph(spans, block.role is Role.ASIDE, is_equation)


def _galleries(
    block: Figure | Panel, number: _Numberer, style: Style, may_cancel: Callable[[], None]
) -> Iterator[Item]:
    figures = block.figures if isinstance(block, Panel) else (block,)
    if isinstance(block, Panel) and block.title and figures:
        yield Title(spans_of(block.title, style), 3)
    for own, across in _rows(figures, block.across if isinstance(block, Panel) else 1):
        row = []
        for figure in own:
            may_cancel()
            row.append(_picture(figure, across, number("Figure"), style))
            may_cancel()
        yield Gallery(tuple(row), across)


def _rows(figures: Sequence[Figure], most: int) -> Iterator[tuple[Sequence[Figure], int]]:
    """Each with how many it has room for. A figure with a size of its own stands alone."""
    for is_sized, run in groupby(figures, lambda figure: figure.inches is not None):
        alike = list(run)
        across = 1 if is_sized else min(most, len(alike))
        yield from ((alike[i : i + across], across) for i in range(0, len(alike), across))


def _picture(figure: Figure, across: int, number: Spans, style: Style) -> Picture:
    caption = spans_of(figure.caption, style)
    name = tuple(
        s._replace(italic=bool(number), bold=not number) for s in spans_of(figure.title, style)
    )
    if caption and style.manuscript:
        caption = (Span("Note.", italic=True), Span(" "), *caption)
    return Picture(number, name, caption, prepared_plot(figure), across, style, figure.inches)
