"""A project's results, under the titles that the user has given them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from regdesk import __version__
from regdesk.analyses import option
from regdesk.analyses.analysis import columns_in, options_of
from regdesk.analyses.note import Note
from regdesk.analyses.running import run_analysis, set_aside
from regdesk.analyses.validation import least_variables
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.findings.repairs import account
from regdesk.data.labels import with_brief_names
from regdesk.data.phrases import counted, listed
from regdesk.data.screening import screening_account
from regdesk.project.project import FigureTitles, Item, Project
from regdesk.results.blocks import Block, Panel, Report, Section, WriteUp
from regdesk.results.figure import Figure, Plot
from regdesk.stages import Run

_MOST_CATEGORIES = 200


def title_of(item: Item, data: Dataset) -> str:
    """The user's title, or the kind of analysis and the variables that it is about."""
    analysis, data = item.analysis, with_brief_names(data)
    if item.title or isinstance(analysis, Note):
        return item.title or getattr(analysis, "heading", "") or analysis.title
    boxes = (
        listed(
            (data[c].name for c in columns_in(declared, getattr(analysis, name)) if c in data), 3
        )
        for name, declared in options_of(analysis).items()
        if least_variables(declared) and not isinstance(declared, option.Blocks)
    )
    about = analysis.about(data) if hasattr(analysis, "about") else " by ".join(filter(None, boxes))
    title = f"{analysis.title}: {about}" if about else analysis.title
    return title + item.scope.in_title(data)


def section_of(item: Item, data: Dataset, run: Run | None = None) -> Section:
    blocks = run_analysis(item.analysis, with_brief_names(data), run, item.scope)
    return Section(title_of(item, data), tuple(_retitled(block, item) for block in blocks))


def report_of(sections: Iterable[Section], data: Dataset, used: Iterable[ColumnId] = ()) -> Report:
    """`used` are the columns of the analyses. Nothing is told of what the others hold."""
    size = f"{counted(data.row_count, 'row')}, {counted(len(data.columns), 'variable')}"
    provenance = (
        f"Data: {data.source or 'typed or pasted in'} ({size}).",
        *account(data, used),
        *filter(None, [screening_account(data, "rows")]),
        *set_aside(data),
        f"Made with RegDesk {__version__} on {date.today().isoformat()}.",
    )
    return Report(tuple(sections), provenance)


def own_words(project: Project) -> Iterator[str]:
    """What the user wrote, which keeps its spelling whatever the decimal mark."""
    data = project.data
    yield from (data.source, *data.excluded_by_hand.values(), *(r.reason for r in data.screening))
    for item in project.items:
        yield item.title
        if isinstance(item.analysis, Note):
            yield from (item.analysis.heading, *item.analysis.text.splitlines())
    for column in data.columns:
        yield column.name
        if not column.formula and column.is_category:
            yield from (*column.value_labels.values(), *column.cells.words[:_MOST_CATEGORIES])


def retitled_figure(figure: Figure, titles: FigureTitles | None) -> Figure:
    if titles is None:
        return figure

    def build() -> Plot:
        plot = figure.build()
        x = replace(plot.x, title=titles.x or plot.x.title)
        return replace(plot, x=x, y=replace(plot.y, title=titles.y or plot.y.title))

    return replace(figure, title=titles.title or figure.title, build=build)


def _retitled(block: Block, item: Item) -> Block:
    titles = item.figure_titles
    if isinstance(block, Figure):
        return retitled_figure(block, titles.get(block.key))
    if isinstance(block, WriteUp) and block.figure:
        return replace(block, figure=retitled_figure(block.figure, titles.get(block.figure.key)))
    if isinstance(block, Panel) and titles:
        figures = tuple(retitled_figure(f, titles.get(f.key)) for f in block.figures)
        return replace(block, figures=figures)
    return block
