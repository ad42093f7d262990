"""Short names for questions, and the grids whose items are named together."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.edits import unused_name
from regdesk.data.questions import code_and_question, is_a_question, stem_and_item
from regdesk.data.survey.export import Export, names_conditions
from regdesk.data.survey.words import list_mentioned, mentions, pattern, survey_words

_LONGEST_KEYWORD = 16


@dataclass(frozen=True)
class Grid:
    """Items that are asked under one stem."""

    stem: str
    items: tuple[ColumnId, ...]


def grids_among(columns: Sequence[Column]) -> list[Grid]:
    grids = []
    for stem, run in groupby(columns, key=lambda column: stem_and_item(column.wording)[0]):
        items = [column for column in run if not _is_write_in(column)]
        if stem and len({item.statement for item in items}) == len(items) > 1:
            grids.append(Grid(stem, tuple(item.id for item in items)))
    return grids


def numbered(name: str, count: int) -> list[str]:
    """Trust1 to Trust6; but Wave 2 1 and Q12_1, where the number would run into the name."""
    gap = " " if " " in name else "_" if name[-1:].isdigit() else ""
    return [f"{name}{gap}{number}" for number in range(1, count + 1)]


def block_name(names: Sequence[str]) -> str:
    """The reverse of `numbered`; empty if these names are not such a run."""
    name = re.sub(r"[ _]?1$", "", names[0])
    return name if numbered(name, len(names)) == list(names) else ""


def wants_a_name(column: Column) -> bool:
    """Whether it goes by a whole question, or by the service's code for one."""
    if column.former_name:
        return False
    is_numbered = _without_number(column.name) != column.name
    return (
        is_numbered or is_a_question(column.name) or (_is_code(column.name) and bool(column.label))
    )


class Namer:
    """Names a question by the words that set it apart from the survey's others."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self._fillers = set(survey_words()["naming"]["fillers"].split())
        parts = {part for c in export.questions for part in stem_and_item(c.wording)}
        self._uses = Counter(word for part in parts for word in self._words(part))

    def keywords(self, question: str, most: int = 2) -> str:
        """From the sentence that asks, where there is a preamble."""
        question = re.sub(r"\(.*?\)", "", question)
        asking = [part for part in re.findall(r"[^.!?]+\?", question) if self._words(part)]
        words = self._words(asking[-1] if asking else question)
        telling = sorted(words[:8], key=lambda word: (self._uses[word], len(word) < 5))[:most]
        return " ".join(word for word in words if word in telling).capitalize()

    def name_for(self, column: Column) -> str:
        code = code_and_question(column.heading)[0]
        if code and not _is_code(code) and "[" not in code:
            return code
        if names_conditions(column):
            return "Condition"
        stem, item = map(_without_number, stem_and_item(column.wording))
        if not (stem or column.label or is_a_question(item) or item.endswith("?")):
            return item
        name = list_mentioned("topics", stem or item) or self.keywords(stem or item) or "Question"
        return f"{name} other" if stem and _is_write_in(column) else name

    def proposals(
        self, grids: Sequence[Grid], given: dict[ColumnId, str], taken: Collection[str]
    ) -> dict[ColumnId, str]:
        """For each question that wants a name. The `given` ones are only made distinct."""
        data, wanted, stems = self._export.data, dict(given), set[str]()
        for grid in grids:
            stem = self.keywords(grid.stem, most=1) or "Item"
            stem = stem if stem not in stems else self.keywords(grid.stem) or stem
            stem = unused_name(stems, stem)
            stems.add(stem)
            wanted |= zip(grid.items, numbered(stem, len(grid.items)), strict=True)
        unnamed = [column for column in self._export.stored if wants_a_name(column)]
        asked = {*self._export.questions, *(c for c in unnamed if is_a_question(c.name))}
        renamed = [column for column in unnamed if column in asked]
        used = {*taken, *(column.name for column in data.columns if column not in renamed)}
        names = {}
        for column in renamed:
            names[column.id] = unused_name(used, wanted.get(column.id) or self.name_for(column))
            used.add(names[column.id])
        return names

    def _words(self, text: str) -> list[str]:
        words = re.findall(r"[^\W\d_][^\s\d_.,;:!?()\[\]/\"“”]+", text.lower())
        bare = (
            re.sub(r".*n['’]t$|['’].*", "", word)[:_LONGEST_KEYWORD].strip("-") for word in words
        )
        return [w for w in dict.fromkeys(bare) if w not in self._fillers and len(w) > 1]


def _without_number(question: str) -> str:
    """As in “2. Gender” and “Q2) Gender”."""
    return re.sub(r"^Q?\d{1,3}[.)] +(?=\S)", "", question)


def _is_code(name: str) -> bool:
    return bool(pattern("naming", "codes").fullmatch(name.lower()))


def _is_write_in(column: Column) -> bool:
    """The box beside “Other”."""
    is_free = column.kind is Kind.TEXT or len(column.cells) > 2 * (~column.missing).sum()
    return bool(is_free and mentions(column.statement, "write_in"))
