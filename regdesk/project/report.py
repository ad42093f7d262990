"""A project's results, under the titles that the user has given them."""

from collections.abc import Collection, Iterable, Iterator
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
from regdesk.project.figures.applying import with_edits
from regdesk.project.project import Item, Project
from regdesk.project.record import Record
from regdesk.results.blocks import Report, Section
from regdesk.results.interpretation import uninterpreted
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


def section_of(
    item: Item, data: Dataset, run: Run | None = None, interprets: bool = True
) -> Section:
    run = run or Run()
    # Cached, since the later stages know their columns by identity.
    blocks = run_analysis(item.analysis, run.cached(with_brief_names, data), run, item.scope)
    blocks = blocks if interprets else uninterpreted(blocks)
    return Section(title_of(item, data), with_edits(blocks, item, data))


def report_of(
    sections: Iterable[Section], data: Dataset, used: Collection[ColumnId] = ()
) -> Report:
    """`used` are the columns of the analyses. Nothing is told of what the others hold."""
    size = f"{counted(data.row_count, 'row')}, {counted(len(data.columns), 'variable')}"
    files = dict.fromkeys([data.source or "typed or pasted in", *(a.path.name for a in data.added)])
    record = Record(data, used)
    provenance = (
        f"Data: {listed(files, len(files))} ({size}).",
        *record.account(),
        *filter(None, [record.limits if data.lineage else ""]),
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
    yield from (added.path.name for added in data.added)
    for rewrite in (*project.chapter.rewrites, *(r for i in project.items for r in i.rewrites)):
        yield from (part for part in rewrite.words if isinstance(part, str))
    for item in project.items:
        yield item.title
        yield from (hypothesis.words for hypothesis in getattr(item.analysis, "hypotheses", ()))
        yield from (words for edits in item.figure_edits.values() for words in edits.own_words())
        if isinstance(item.analysis, Note):
            yield from (item.analysis.heading, *item.analysis.text.splitlines())
    for column in data.columns:
        yield column.name
        if not column.formula and column.is_category:
            yield from (*column.value_labels.values(), *column.cells.words[:_MOST_CATEGORIES])
