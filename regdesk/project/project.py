"""The user's whole work as one immutable value. An edit is a function from Project to Project."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from regdesk.analyses.analysis import Analysis
from regdesk.data.dataset import Dataset

PROJECT_SUFFIX = ".regdesk"

ItemId = int


@dataclass(frozen=True)
class FigureTitles:
    """The user's own words for a figure. An empty one leaves the analysis's."""

    title: str = ""
    x: str = ""
    y: str = ""


@dataclass(frozen=True)
class Item:
    """One entry of the output. Items that are only viewed differently are equal."""

    id: ItemId
    analysis: Analysis
    title: str = ""
    """Empty unless the user has renamed it."""
    figure_titles: Mapping[str, FigureTitles] = field(default_factory=dict)
    unfolded: frozenset[str] = field(default=frozenset(), compare=False)
    """The keys of the folding sections that the user has opened."""
    put_away: frozenset[str] = field(default=frozenset(), compare=False)
    """Marks of the warnings that the user has read and put away."""


@dataclass(frozen=True, eq=False)
class Project:
    data: Dataset = field(default_factory=Dataset)
    items: tuple[Item, ...] = ()

    def item(self, item_id: ItemId | None) -> Item | None:
        return next((item for item in self.items if item.id == item_id), None)

    def is_same_work(self, other: "Project | None") -> bool:
        """Whether it differs at most in how it is viewed."""
        return other is not None and other.data is self.data and other.items == self.items

    def new_item_id(self) -> ItemId:
        return max((item.id for item in self.items), default=0) + 1

    def with_data(self, data: Dataset) -> "Project":
        return replace(self, data=data)

    def with_item(self, item: Item) -> "Project":
        """With this item in place of the one that has its id, or else added at the end."""
        if self.item(item.id) is None:
            return replace(self, items=(*self.items, item))
        return replace(self, items=tuple(item if i.id == item.id else i for i in self.items))

    def without_item(self, item_id: ItemId) -> "Project":
        return replace(self, items=tuple(item for item in self.items if item.id != item_id))

    def with_item_at(self, item: Item, place: int) -> "Project":
        others = self.without_item(item.id).items
        return replace(self, items=(*others[:place], item, *others[place:]))
