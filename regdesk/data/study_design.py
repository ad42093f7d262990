"""What the user has said of how the study was done. It cannot be learnt from the numbers."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.phrases import shortened
from regdesk.work import Refusal

MOST_GROUPINGS = 2


class WeightKind(StrEnum):
    COUNTS = "counts"
    SURVEY = "survey"


@dataclass(frozen=True)
class StudyDesign:
    """It may name a column that has since been deleted, which then counts for nothing."""

    units: str = ""
    """What the rows are called, in the plural: “pupils”."""
    groups: tuple[ColumnId, ...] = ()
    """Nested or crossed."""
    time: ColumnId | None = None
    rows_in_time_order: bool | None = None
    """Whether the rows are a series that has no time column. None until the user has said."""
    weight_kinds: Mapping[ColumnId, WeightKind] = field(default_factory=dict)
    declined: frozenset[ColumnId] = frozenset()
    """Columns that the user has said are neither groups nor time."""
    proposed: tuple[ColumnId, ...] = ()
    """Groupings that analyses named before data had a design. They hold until they are settled."""
    is_whole: bool = False
    """The user has given all of it, so no further groups and no series are proposed."""
    group_units: Mapping[ColumnId, str] = field(default_factory=dict)
    """What the groups of a column are called, in the plural: “schools”."""

    def confirming(self, groups: tuple[ColumnId, ...], time: ColumnId | None) -> "StudyDesign":
        every = tuple(dict.fromkeys([*self.groups, *groups]))[-MOST_GROUPINGS:]
        return replace(self, groups=every, time=self.time if time is None else time)

    def stating(
        self,
        groups: tuple[ColumnId, ...] = (),
        time: ColumnId | None = None,
        rows_in_time_order: bool | None = False,
    ) -> "StudyDesign":
        """With these groups and this time, and no others."""
        return replace(
            self,
            groups=groups,
            time=time,
            rows_in_time_order=bool(rows_in_time_order),
            declined=self.declined - {*groups, time},
            is_whole=True,
        )

    def calling(self, units: str) -> "StudyDesign":
        return replace(self, units=" ".join(units.split()))

    def calling_groups(self, column: ColumnId, units: str) -> "StudyDesign":
        called = {**self.group_units, column: " ".join(units.split())}
        return replace(self, group_units={c: units for c, units in called.items() if units})

    def declining(self, *columns: ColumnId) -> "StudyDesign":
        return replace(self, declined=self.declined | set(columns))

    def weighting(self, column: ColumnId, kind: WeightKind | None) -> "StudyDesign":
        kinds = {**self.weight_kinds, column: kind}
        return replace(self, weight_kinds={c: known for c, known in kinds.items() if known})

    def among(self, columns: Container[ColumnId]) -> "StudyDesign":
        """Of these columns alone. Having lost a grouping or its time, it vouches for nothing."""
        kept = replace(
            self,
            groups=tuple(group for group in self.groups if group in columns),
            time=self.time if self.time in columns else None,
            weight_kinds={c: kind for c, kind in self.weight_kinds.items() if c in columns},
            group_units={c: units for c, units in self.group_units.items() if c in columns},
            declined=frozenset(column for column in self.declined if column in columns),
            proposed=tuple(column for column in self.proposed if column in columns),
        )
        return kept if (kept.groups, kept.time) == (self.groups, self.time) else kept.reopened()

    def forgotten(self) -> "StudyDesign":
        """With nothing but what its rows and groups are called."""
        return StudyDesign(self.units, group_units=self.group_units)

    def reopened(self) -> "StudyDesign":
        """Keep what the user has confirmed, and forget what was declined: there are new rows."""
        in_order = self.rows_in_time_order or None
        return replace(self, rows_in_time_order=in_order, declined=frozenset(), is_whole=False)


def check_structure(groups: Sequence[Column], time: Column | None) -> None:
    """Refuse groups and a time that the user has chosen, if they cannot be what was meant."""
    if time is None:
        return
    name = shortened(time.name, 40)
    if time in groups:
        raise Refusal(f"{name} cannot be both a grouping and the time.")
    if time.is_category and not _has_known_order(time):
        raise Refusal(
            f"{name} holds words, and their order in time is not known. Put them in order first, "
            "or choose a variable of dates or numbers."
        )


def _has_known_order(column: Column) -> bool:
    """Words are sorted by the numbers in them, which suits Week 9 and 2020Q1 but not Q1 2020."""
    if column.order or column.kind is Kind.ORDINAL or not column.cells.has_words:
        return True
    names = column.categories.names
    patterns = {re.sub(r"\d+", "0", name) for name in names}
    return len(patterns) == 1 and all(re.match(r"\D*(\d{4}|\d+\D*$)", name) for name in names)
