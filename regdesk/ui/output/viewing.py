"""What every view of a block needs from the window around it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from regdesk.project.figures.applying import edited_figure
from regdesk.project.project import ItemId
from regdesk.render.style import Style
from regdesk.results.actions import Action
from regdesk.results.blocks import every_figure
from regdesk.results.figure import Figure
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.text_sizes import text_sizes


class Perform(Protocol):
    def __call__(self, action: Action, gesture: object = None) -> None:
        """Carry out an offer. Calls that name the same gesture undo as one."""


@dataclass(frozen=True)
class Viewing:
    session: Session
    worker: Worker
    results: Results
    item: ItemId
    style: Style
    zoom: float
    perform: Perform
    explain: Callable[[str], None]
    """Opens the manual at a heading of a table."""
    go_to: Callable[[str], None]
    """Shows the block or figure that has this key, unfolding it if need be."""

    def latest(self, figure: Figure) -> Figure | None:
        """The figure as it now is, with the user's edits. None if it has left the results."""
        item = self.session.project.item(self.item)
        figures = every_figure(self.results.blocks_of(self.item))
        found = next((other for other in figures if other.key == figure.key), None)
        # One that only a button shows has yet to be edited.
        if item and found and found.unedited is None:
            return edited_figure(found, item, self.results.data)
        return found

    @property
    def text_sizes(self) -> str:
        return text_sizes(self.zoom)
