"""How each file was added. A project keeps this, so that Reload can add it again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from regdesk.data.column import ColumnId
from regdesk.data.import_settings import AUTOMATIC, ImportSettings


@dataclass(frozen=True, kw_only=True)
class _Added:
    path: Path
    settings: ImportSettings = AUTOMATIC
    columns: Mapping[str, ColumnId] = field(default_factory=dict)
    """The variables that it brought, by their headings in the file."""
    marker: ColumnId | None = None
    """The variable that tells which rows it has a part in."""

    @property
    def title(self) -> str:
        """A short name for it, to go in the names of variables."""
        return self.settings.sheet or self.path.stem

    @property
    def brought(self) -> frozenset[ColumnId]:
        return frozenset(c for c in (*self.columns.values(), self.marker) if c is not None)

    def renumbered(self, ids: Mapping[ColumnId, ColumnId]) -> Self:
        """Return it with other ids for some of the variables that it names."""
        columns = {heading: ids.get(id_, id_) for heading, id_ in self.columns.items()}
        return replace(self, columns=columns)

    def without_entries_of(self, columns: Collection[ColumnId]) -> Self:
        """Return it without whatever quotes the cells of these variables."""
        return self


class Repeats(StrEnum):
    """Which of the added file's rows is used, where several have one key."""

    FIRST = "first"
    LAST = "last"
    NONE = "none"


@dataclass(frozen=True)
class Key:
    """Two variables that name the same cases."""

    column: ColumnId
    ours: str
    """Its heading in the data file, where Reload finds it even if it has been deleted here."""
    theirs: str
    """The heading in the added file."""


@dataclass(frozen=True, kw_only=True)
class Join(_Added):
    """Each row of the sheet looks up one row of the file, so the sheet's rows never multiply."""

    keys: tuple[Key, ...]
    repeats: Repeats = Repeats.FIRST
    is_exact: bool = False
    """Whether capitals, spaces and leading zeros tell keys apart."""
    confirmed: Mapping[str, str] = field(default_factory=dict)
    """Near misses, from the file's key to the sheet's. Both are digests: keys name people."""
    adds_unmatched: bool = False
    """Whether a row of the file that matches no case becomes a new one."""
    new_cases: tuple[str, ...] = ()
    """Digests of those rows' keys, if any could be that of a case deleted before the join."""
    deleted_keys: tuple[str, ...] = ()
    """Digests of keys that were corrected or computed here, for cases that were then deleted."""
    repeated: int = 0
    """How many rows were passed over for repeating a key, when the file was last read."""

    def renumbered(self, ids: Mapping[ColumnId, ColumnId]) -> Self:
        keys = (replace(key, column=ids.get(key.column, key.column)) for key in self.keys)
        return replace(super().renumbered(ids), keys=tuple(keys))


@dataclass(frozen=True, kw_only=True)
class Append(_Added):
    pairs: Mapping[str, ColumnId | None] = field(default_factory=dict)
    """The variable that each heading continues. None makes it a variable of its own."""
    synonyms: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Under each heading, the file's categories that the user has equated with the sheet's."""

    def renumbered(self, ids: Mapping[ColumnId, ColumnId]) -> Self:
        pairs = {h: None if c is None else ids.get(c, c) for h, c in self.pairs.items()}
        return replace(super().renumbered(ids), pairs=pairs)

    def without_entries_of(self, columns: Collection[ColumnId]) -> Self:
        kept = {h: names for h, names in self.synonyms.items() if self.pairs.get(h) not in columns}
        return replace(self, synonyms=kept)


AddedFile = Join | Append
