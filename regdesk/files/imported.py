"""What a reader is told, and what it gives back. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from regdesk.data.column import Kind
from regdesk.data.dataset import Dataset


@dataclass(frozen=True)
class ImportSettings:
    """How to read a file. Whatever is None is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None
    """The row of the names, counted from 1 as a spreadsheet shows it; 0 if there is none."""
    separator: str | None = None
    """A space stands for any run of spaces and tabs."""
    decimal_mark: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    """For dates that could be read either way."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """The types that the user has chosen, by the variable's name."""


AUTOMATIC = ImportSettings()


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open. Each answer is a way to read it again."""

    message: str
    answers: tuple[tuple[str, ImportSettings], ...]


@dataclass(frozen=True)
class Assumption:
    text: str
    """A clause in lower case, such as “names from row 4”."""
    hides_data: bool = False
    """Whether something in the file was left out on the strength of it."""


@dataclass(frozen=True, eq=False)
class Imported:
    data: Dataset
    settings: ImportSettings
    """As resolved, to show."""
    requested: ImportSettings = AUTOMATIC
    """As asked for. Reload passes these, so that a file that has changed is judged afresh."""
    assumptions: tuple[Assumption, ...] = ()
    questions: tuple[Question, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def assumed(self) -> str:
        """One line on what was assumed. Empty for a clean file."""
        return _line(self.assumptions)

    @property
    def messages(self) -> list[str]:
        """What must be said even where there is no window: rows left out, and open questions."""
        left_out = _line(tuple(a for a in self.assumptions if a.hides_data))
        return [*filter(None, [left_out]), *(question.message for question in self.questions)]


def _line(assumptions: tuple[Assumption, ...]) -> str:
    clauses = "; ".join(assumption.text for assumption in assumptions)
    return f"Read with {clauses}." if clauses else ""
