"""The results chapter: the analyses' write-ups, with what they share said once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from regdesk.analyses.analysis import columns_used
from regdesk.analyses.chapter.citing import Numbering, in_title_case, pointing
from regdesk.analyses.chapter.correlations import correlation_table
from regdesk.analyses.chapter.models import can_share_a_table, model_names, models_table
from regdesk.analyses.chapter.sample import Cohort, as_described, can_split, sample_table
from regdesk.analyses.chapter.screening import cases_account, gaps_account, reliability_account
from regdesk.analyses.note import Note
from regdesk.analyses.reliability.scores import alpha_of
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.findings import repairs
from regdesk.data.phrases import listed
from regdesk.project.project import Edition, Item, Project
from regdesk.project.ticks import Tick, TickBox, box_for
from regdesk.results.blocks import (
    Block,
    CaseCount,
    Claims,
    Report,
    Role,
    Section,
    SharedTable,
    Text,
    WriteUp,
)
from regdesk.results.conclusions import Basis
from regdesk.results.figure import Figure
from regdesk.results.model_set import ModelSet
from regdesk.results.table import Table
from regdesk.results.wording import Words, joined, parts_of, say
from regdesk.work import Checkpoint

_SCREENING = Tick(Edition.CHAPTER, None, "screening")
_SCREENING_TITLE = "Data and Screening"
_INTRODUCTIONS = {
    SharedTable.SAMPLE: "{table} describes the sample",
    SharedTable.CORRELATIONS: "{table} gives the correlations among the variables",
}
_LONGEST_RUN_ON = 200
"""In characters. Checks that take more have a paragraph of their own."""


@dataclass(frozen=True, eq=False)
class _Contribution:
    item: Item
    section: Section
    write_up: WriteUp

    def tick(self, part: str = "") -> Tick:
        return Tick(Edition.CHAPTER, self.item.id, part)

    @property
    def title(self) -> str:
        return self.item.title or self.write_up.title or self.section.title


class Chapter:
    """The project's data must be under the names that its `sections` were made with."""

    def __init__(
        self, project: Project, sections: Mapping[int, Section], checkpoint: Checkpoint
    ) -> None:
        self._project, self._data, self._checkpoint = project, project.data, checkpoint
        self._offered = [
            _Contribution(item, sections[item.id], write_up)
            for item in project.items
            if item.id in sections and (write_up := _write_up_of(item, sections[item.id]))
        ]
        self._wanted = [one for one in self._offered if one.tick().is_on(project)]

    @cached_property
    def variables(self) -> list[Column]:
        """Those that the chapter describes, scale scores first."""
        columns = (self._data[column] for column in dict.fromkeys([*self._alphas, *self._named]))
        parts = [one.write_up for one in self._wanted]
        amounts = {c for part in parts for c in part.variables if c not in part.groupings}
        return [
            as_described(column, is_grouping=column.id not in {*amounts, *self._alphas})
            for column in columns
            if column.kind is not Kind.DATE
        ]

    def groupings(self) -> list[Column]:
        """What Table 1 can be split by."""
        return [column for column in self._data.columns if can_split(column)]

    def boxes(self) -> Iterator[TickBox]:
        yield TickBox(_SCREENING, _SCREENING_TITLE)
        for which, table in self._shared_tables.items():
            yield box_for(_tick_of(which), table)
        for one in self._offered:
            write_up = one.write_up
            own = models_table([write_up.models]) if write_up.models else write_up.table
            exhibits = (("table", own), ("figure", write_up.figure))
            inner = (box_for(one.tick(k), e) for k, e in exhibits if isinstance(e, Table | Figure))
            yield TickBox(one.tick(), one.title, tuple(inner))

    def report(self) -> Report:
        numbering = Numbering()
        sections = [self._opening(numbering), *(self._section(c, numbering) for c in self._wanted)]
        titles = (title for item in self._project.items for title in _own_titles(item))
        as_typed = {*titles, *(column.name for column in self._data.columns)}
        cased = (in_title_case(section, as_typed) for section in sections if section.blocks)
        # Models of one outcome, one after another, stand under one heading.
        runs = groupby(cased, attrgetter("title"))
        merged = (Section(title, tuple(b for s in run for b in s.blocks)) for title, run in runs)
        return Report(tuple(merged), is_chapter=True)

    def _opening(self, numbering: Numbering) -> Section:
        tables = {k: t for k, t in self._shared_tables.items() if self._is_on(_tick_of(k))}
        clauses = [say(_INTRODUCTIONS[k], table=numbering.mention(t)) for k, t in tables.items()]
        paragraphs = self._screening() if self._is_on(_SCREENING) else []
        if clauses:
            last = paragraphs.pop() if paragraphs else ""
            paragraphs.append(joined(last, (*joined(*clauses, between=", and "), ".")))
        return Section(_SCREENING_TITLE, (*_texts(paragraphs, Role.BODY), *tables.values()))

    def _screening(self) -> list[Words]:
        write_ups = [one.write_up for one in self._wanted]
        frequency = None if self._frequency is None else self._data[self._frequency]
        used = {column for one in self._wanted for column in columns_used(one.item.analysis)}
        repaired = repairs.account(self._data, sorted(used))
        cases = joined(cases_account(self._data, self._cohort, frequency), *repaired)
        # What several analyses say alike comes once, after what each says alone.
        said = Counter(words for write_up in write_ups for words in write_up.screening)
        alphas = {self._data[column].name: alpha for column, alpha in self._other_alphas.items()}
        measures = joined(*sorted(said, key=said.__getitem__), reliability_account(alphas))
        gaps = joined(
            gaps_account(self._analysed(), self._cohort, list(self._listwise_sizes())),
            *dict.fromkeys(write_up.missing_values for write_up in write_ups),
        )
        return [joined(cases, measures), gaps] if measures else [joined(cases, gaps)]

    def _analysed(self) -> list[Column]:
        """With those that are not described, such as the predictors of a mixed model."""
        analyses = (one.item.analysis for one in self._wanted if one.write_up.variables)
        used = [*self._alphas, *(column for one in analyses for column in columns_used(one))]
        return [self._data[column] for column in dict.fromkeys(used)]

    def _listwise_sizes(self) -> Iterator[float]:
        for one in self._wanted:
            write_up = one.write_up
            is_own_sample = write_up.paragraphs and not isinstance(write_up.table, SharedTable)
            if is_own_sample and not write_up.missing_values:
                counts = (block.n for block in one.section.blocks if isinstance(block, CaseCount))
                yield from [write_up.models.n] if write_up.models else counts

    def _section(self, one: _Contribution, numbering: Numbering) -> Section:
        write_up, table = one.write_up, self._table_of(one)
        figure = write_up.figure if self._is_on(one.tick("figure")) else None
        exhibits = [e for e in (table, figure) if e is not None and not numbering.has(e)]
        paragraphs = list(filter(None, write_up.paragraphs))
        pointer = joined(
            joined(numbering.mention(table), self._columns_of(one), between=", ") if table else "",
            numbering.mention(figure) if figure else "",
            between=", and " if self._columns_of(one) else " and ",
        )
        if paragraphs and pointer:
            paragraphs[0] = pointing(paragraphs[0], pointer)
        role = Role.BODY if isinstance(one.item.analysis, Note) else Role.READING
        texts = _texts(_with_checks(paragraphs, write_up.checks), role)
        return Section(one.title, (*texts, *exhibits))

    def _table_of(self, one: _Contribution) -> Table | None:
        table = one.write_up.table
        if isinstance(table, SharedTable):
            return self._shared_tables.get(table) if self._is_on(_tick_of(table)) else None
        if not self._is_on(one.tick("table")):
            return None
        shared = (table for sets, table in self._model_tables if one.write_up.models in sets)
        return next(shared, table)

    def _columns_of(self, one: _Contribution) -> str:
        """Which are this analysis's models, in a table that holds others too."""
        models = one.write_up.models
        for sets, _ in self._model_tables:
            if models and len(sets) > 1 and models in sets:
                return listed(model_names(models, sets))
        return ""

    @cached_property
    def _model_tables(self) -> list[tuple[list[ModelSet], Table]]:
        groups: list[list[ModelSet]] = []
        for one in self._wanted:
            if (models := one.write_up.models) and self._is_on(one.tick("table")):
                group = next((g for g in groups if can_share_a_table([*g, models])), None)
                if group is None:
                    groups.append([models])
                else:
                    group.append(models)
        return [(group, models_table(group)) for group in groups]

    @cached_property
    def _shared_tables(self) -> dict[SharedTable, Table]:
        group = self._project.chapter.group
        by = self._data[group] if group is not None and group in self._data else None
        by = by if by and can_split(by) else None
        matrix = correlation_table(
            self.variables, self._cohort, self._alphas, self._are_independent(), self._checkpoint
        )
        # The other table has the means of scale scores, unless they are wanted by group.
        is_enough = matrix and not by and self._is_on(_tick_of(SharedTable.CORRELATIONS))
        described = [c for c in self.variables if not (is_enough and c.id in self._alphas)]
        tables = {
            SharedTable.SAMPLE: sample_table(described, self._cohort, by),
            SharedTable.CORRELATIONS: matrix,
        }
        return {which: table for which, table in tables.items() if table}

    @cached_property
    def _named(self) -> list[ColumnId]:
        return [column for one in self._wanted for column in one.write_up.variables]

    @cached_property
    def _alphas(self) -> dict[ColumnId, float]:
        return self._reported_alphas | self._other_alphas

    @cached_property
    def _reported_alphas(self) -> dict[ColumnId, float]:
        return {c: a for one in self._wanted for c, a in one.write_up.reliabilities.items()}

    @cached_property
    def _other_alphas(self) -> dict[ColumnId, float]:
        """Of scores that no analysis in the chapter is about, such as a mean typed by hand."""
        others = (
            self._data[c] for c in dict.fromkeys(self._named) if c not in self._reported_alphas
        )
        return {c.id: alpha for c in others if (alpha := alpha_of(c, self._data)) is not None}

    @cached_property
    def _frequency(self) -> ColumnId | None:
        """What says how many cases a row stands for, if the data or all analyses agree on it."""
        analyses = (one.item.analysis for one in self._wanted if one.write_up.variables)
        own = {getattr(analysis, "frequency", None) for analysis in analyses}
        chosen: ColumnId | None = own.pop() if len(own) == 1 else None
        chosen = self._data.weight if chosen is None else chosen
        return chosen if chosen is not None and chosen in self._data else None

    @cached_property
    def _cohort(self) -> Cohort:
        return Cohort.of(self._data, self._frequency)

    def _are_independent(self) -> bool:
        """Whether the cases are, as far as any analysis has found."""
        claims = (b for one in self._wanted for b in one.section.blocks if isinstance(b, Claims))
        bases = {conclusion.basis for claim in claims for conclusion in claim.conclusions}
        return bases.isdisjoint({Basis.CLUSTERED, Basis.SERIAL})

    def _is_on(self, tick: Tick) -> bool:
        return tick.is_on(self._project)


def _write_up_of(item: Item, section: Section) -> WriteUp | None:
    if isinstance(item.analysis, Note):
        return WriteUp("note", tuple(b.words for b in section.blocks if isinstance(b, Text)))
    return next((block for block in section.blocks if isinstance(block, WriteUp)), None)


def _own_titles(item: Item) -> Iterator[str]:
    yield from (item.title, *(titles.title for titles in item.figure_titles.values()))
    if isinstance(item.analysis, Note):
        yield item.analysis.heading


def _tick_of(table: SharedTable) -> Tick:
    return Tick(Edition.CHAPTER, None, table.value)


def _with_checks(paragraphs: Sequence[Words], checks: Words) -> list[Words]:
    length = sum(len(part) for part in parts_of(checks) if isinstance(part, str))
    if not paragraphs or length > _LONGEST_RUN_ON:
        return [*paragraphs, checks]
    return [*paragraphs[:-1], joined(paragraphs[-1], checks)]


def _texts(paragraphs: Iterable[Words], role: Role) -> Iterator[Block]:
    for number, words in enumerate(filter(None, paragraphs)):
        yield Text(f"paragraph {number}", words, role)
