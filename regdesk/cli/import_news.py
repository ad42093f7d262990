"""What `run` says of reading the file. It is part of a report, so it quotes no unused column."""

import re
from collections.abc import Sequence
from dataclasses import replace

from regdesk.data.column import Column
from regdesk.data.findings.repairs import repair_messages, repairs_in
from regdesk.data.formula.names import with_sources
from regdesk.files.imported import Assumption, Imported, Question
from regdesk.project.project import Project

_OPEN_POINTS = {
    "encoding": "which encoding its letters are in",
    "day_first": "whether the day or the month comes first in its dates",
    "decimal_mark": "which decimal mark it uses",
}


def import_news(imported: Imported, project: Project) -> list[str]:
    data = project.data
    used = with_sources(data, project.analysed())
    unused = [column for column in data.columns if column not in used and not column.names_cases]
    on_rows = (repair.message for repair in repairs_in(data) if repair.topic == "total")
    on_entries = repair_messages(replace(data, columns=tuple(used), excluded={}))
    told = replace(
        imported,
        assumptions=tuple(a for a in imported.assumptions if not _is_idle(a, used, unused)),
        repairs=(*on_rows, *on_entries),
        questions=tuple(_discreet(question, unused) for question in imported.questions),
    )
    return told.messages


def _is_idle(assumption: Assumption, used: Sequence[Column], unused: Sequence[Column]) -> bool:
    """Whether it is about unused columns alone. A list that is cut short may hide one in use."""
    text = assumption.text
    is_cut_short = re.search(r"\d more\b", text)
    return _names_any(text, unused, after="in ") and not (is_cut_short or _names_any(text, used))


def _discreet(question: Question, unused: Sequence[Column]) -> Question:
    """Its example may be a name or a date of birth. The question itself is never dropped."""
    point = _OPEN_POINTS.get(question.setting)
    if point is None or not _quotes_any(question, unused):
        return question
    message = f"The file does not say {point}. To see how it was read, use regdesk inspect."
    return replace(question, message=message)


def _quotes_any(question: Question, columns: Sequence[Column]) -> bool:
    if question.setting != "encoding":
        return _names_any(question.message, columns, after="In ")
    example = question.answers[0][0].strip("“”…")
    return any(example in word for column in columns for word in column.cells.words)


def _names_any(text: str, columns: Sequence[Column], after: str = "") -> bool:
    names = (column.heading for column in columns)
    found = (re.escape(after + name) for name in names if name in text)
    return any(re.search(rf"(?<!\w){pattern}(?!\w)", text) for pattern in found)
