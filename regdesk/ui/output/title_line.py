"""The title of an analysis or a plot, on one line however long the names in it are."""

import re
import textwrap
from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt

from regdesk.data.phrases import brief, shortened
from regdesk.render.shortening import told_apart
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import SnugLine

_FEWEST_LETTERS = 12


class TitleLine(SnugLine):
    """Without its middle, a title of two questions would read as one that nobody asked."""

    def __init__(self, viewing: Viewing, role: str) -> None:
        super().__init__(role)
        self._viewing = viewing

    def text_that_fits(self) -> str:
        metrics, room = self.fontMetrics(), self.width()
        item, data = (
            self._viewing.session.project.item(self._viewing.item),
            self._viewing.results.data,
        )
        names = {brief(data[c].name) for c in (item.columns if item else ()) if c in data}
        title = with_names_cut(self.text(), names, lambda t: metrics.horizontalAdvance(t) <= room)
        return metrics.elidedText(title, Qt.TextElideMode.ElideRight, room)


def with_names_cut(title: str, names: Collection[str], fits: Callable[[str], bool]) -> str:
    """Shorten the longest of the names in a title, word by word, until it fits or none is long."""
    long = sorted((n for n in names if len(n) > _FEWEST_LETTERS and n in title), key=len)[::-1]
    shown = title
    for most in range(len(long[0]) if long else 0, _FEWEST_LETTERS - 1, -1):
        if fits(shown):
            break
        short = told_apart(long, partial(_first_words, most=most))
        # In one pass, since one name may be a part of another.
        parts = re.split(f"({'|'.join(map(re.escape, long))})", title)
        shown = "".join(short[long.index(part)] if part in long else part for part in parts)
    return shown


def _first_words(name: str, most: int) -> str:
    """Whole words, unless they would leave much of the room unused."""
    words = textwrap.shorten(name, most, placeholder="…")
    return words if len(words) > 0.6 * most else shortened(name, most)
