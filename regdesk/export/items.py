"""A report as the flat run of things that every format writes, with its figures built."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from regdesk.export.paper import DPI, drawn_size
from regdesk.plots.image import plot_png
from regdesk.plots.prepared import prepared_plot
from regdesk.render.appearance import NOTICE_TINTS, Tint
from regdesk.render.contents import notice_spans, printable
from regdesk.render.style import Look, Style
from regdesk.render.words import Span, Spans, plain, spans_of, text_of
from regdesk.results.blocks import Block, Notice, Panel, Report, Role, Text
from regdesk.results.figure import Figure, Plot
from regdesk.results.spoken import spoken_summary
from regdesk.results.table import Table
from regdesk.work import Checkpoint


@dataclass(frozen=True)
class Title:
    spans: Spans
    level: int
    """1 for an analysis, 2 for a heading within it, 3 for a paragraph's or a panel's."""


@dataclass(frozen=True)
class Paragraph:
    spans: Spans
    small: bool = False
    indented: bool = False
    tint: Tint | None = None


@dataclass(frozen=True)
class Exhibit:
    number: Spans
    """APA's "Table 3", and nothing in SPSS's look."""
    table: Table


@dataclass(frozen=True)
class Picture:
    title: Spans
    caption: Spans
    plot: Plot
    across: int
    style: Style

    @property
    def description(self) -> str:
        """The alternative text, for those who cannot see it."""
        shown = plain(spoken_summary(self.plot), self.style)
        return " ".join(f"{text_of(self.title)}. {text_of(self.caption)} {shown}".split())

    def png(self) -> bytes:
        return plot_png(self.plot, "", *drawn_size(self.across), DPI, self.style.decimal_mark)


@dataclass(frozen=True)
class Gallery:
    """One row of pictures."""

    pictures: tuple[Picture, ...]
    across: int


Item = Title | Paragraph | Exhibit | Gallery


def items(report: Report, style: Style, checkpoint: Checkpoint) -> Iterator[Item]:
    """One at a time, so that no more figures are in memory than a format needs."""
    sections = [(section.title, printable(section, style)) for section in report.sections]
    total = sum(len(blocks) for _, blocks in sections)
    tables, figures, done = count(1), count(1), count()
    for title, blocks in sections:
        if title:
            yield Title(spans_of(title, style), 1)
        for block in blocks:
            share = next(done) / total
            checkpoint(share)
            if isinstance(block, Table):
                yield Exhibit(_numbered("Table", tables, style), block)
            elif isinstance(block, Text | Notice):
                yield from _prose(block, style)
            else:
                yield from _galleries(block, figures, style, partial(checkpoint, share))
    if report.provenance:
        yield Title((Span("About this report"),), 3)
        yield Paragraph(spans_of("\n".join(report.provenance), style), small=True)


def report_title(report: Report) -> str:
    titles = [section.title for section in report.sections]
    return text_of(spans_of(titles[0], Style()))[:200] if len(titles) == 1 else "Results"


def prebuilt(report: Report, checkpoint: Checkpoint) -> Report:
    """The same report with the slow work of its figures done, for printing from the window."""

    def built(figure: Figure, share: float) -> Figure:
        checkpoint(share)
        plot = prepared_plot(figure)
        return replace(figure, build=lambda: plot)

    def ready(block: Block, share: float) -> Block:
        if isinstance(block, Panel):
            return replace(block, figures=tuple(built(figure, share) for figure in block.figures))
        return built(block, share) if isinstance(block, Figure) else block

    sections = (
        replace(
            section, blocks=tuple(ready(b, place / len(report.sections)) for b in section.blocks)
        )
        for place, section in enumerate(report.sections)
    )
    return replace(report, sections=tuple(sections))


def _numbered(kind: str, numbers: Iterator[int], style: Style) -> Spans:
    return (Span(f"{kind} {next(numbers)}", bold=True),) if style.look is Look.APA else ()


def _prose(block: Text | Notice, style: Style) -> Iterator[Item]:
    if isinstance(block, Notice):
        yield Paragraph(notice_spans(block, style), tint=NOTICE_TINTS[block.level])
    elif block.role is Role.HEADING:
        yield Title(spans_of(block.words, style), 2)
    else:
        if block.title:
            yield Title(spans_of(block.title, style), 3)
        spans = spans_of(block.words, style)
        yield Paragraph(spans, block.role is Role.ASIDE, block.role is Role.EQUATION)


def _galleries(
    block: Figure | Panel, numbers: Iterator[int], style: Style, may_cancel: Callable[[], None]
) -> Iterator[Item]:
    figures = block.figures if isinstance(block, Panel) else (block,)
    across = min(block.across, len(figures)) if isinstance(block, Panel) else 1
    if isinstance(block, Panel) and block.title and figures:
        yield Title(spans_of(block.title, style), 3)
    for first in range(0, len(figures), max(1, across)):
        row = []
        for figure in figures[first : first + across]:
            may_cancel()
            row.append(_picture(figure, across, numbers, style))
            may_cancel()
        yield Gallery(tuple(row), across)


def _picture(figure: Figure, across: int, numbers: Iterator[int], style: Style) -> Picture:
    number, title = _numbered("Figure", numbers, style), spans_of(figure.title, style)
    if number:
        title = (*number, Span("\n"), *(span._replace(italic=True) for span in title))
    else:
        title = tuple(span._replace(bold=True) for span in title)
    caption = spans_of(figure.caption, style)
    return Picture(title, caption, prepared_plot(figure), across, style)
