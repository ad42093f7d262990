"""What every analysis is, and what follows from its declared options."""

from collections.abc import Iterator, Mapping
from dataclasses import Field, fields
from functools import cache
from typing import Any, ClassVar, Protocol

from regdesk.analyses import option
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.results.blocks import Block
from regdesk.work import Checkpoint


class Analysis(Protocol):
    """A frozen dataclass whose fields are all made by `option`."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    name: ClassVar[str]
    """On the command line and in saved projects."""
    title: ClassVar[str]
    summary: ClassVar[str]
    """One sentence on what it is for."""

    def run(self, data: Dataset, checkpoint: Checkpoint) -> Iterator[Block]:
        """The results, given valid options. Raises Refusal where the data allow none."""


def options_of(analysis: Analysis | type[Analysis]) -> Mapping[str, option.Option]:
    kind: Any = analysis if isinstance(analysis, type) else type(analysis)
    return _declared_by(kind)


@cache
def _declared_by(kind: type[Analysis]) -> Mapping[str, option.Option]:
    return {field.name: field.metadata["option"] for field in fields(kind)}


def columns_in(declared: option.Option, value: Any) -> tuple[ColumnId, ...]:
    """The columns that one option has been given."""
    match declared:
        case option.Variable():
            return () if value is None else (value,)
        case option.Variables():
            return tuple(value)
        case option.Blocks():
            return tuple(c for block in value for term in block.terms for c in term.columns)
    return ()


def columns_used(analysis: Analysis) -> tuple[ColumnId, ...]:
    used = (
        column
        for name, declared in options_of(analysis).items()
        for column in columns_in(declared, getattr(analysis, name))
    )
    return tuple(dict.fromkeys(used))
