"""Says which cases are selected, and offers what can be done with them."""

from collections.abc import Callable, Iterator

from PySide6.QtWidgets import QFrame, QHBoxLayout

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.data.cells import Rows
from regdesk.data.phrases import counted, row_list
from regdesk.results.actions import Action, ExcludeRows, SetOptions, ShowRows
from regdesk.ui.controls import icon_button, label
from regdesk.ui.notices import OfferRow, offers_of
from regdesk.ui.session import Session

_MOST_IN_AN_OPTION = 100_000


class SelectionBar(QFrame):
    def __init__(self, session: Session, perform: Callable[[Action], None]) -> None:
        super().__init__()
        self._session, self._perform = session, perform
        self.setProperty("role", "selection")
        self._said = label(role="caption")
        self._offers = OfferRow()
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 5, 6, 5)
        row.setSpacing(14)
        row.addWidget(self._said)
        row.addWidget(self._offers, 1)
        row.addWidget(icon_button("close", "Clear the selection", lambda: session.select([])))
        self.hide()

    def show_selection(self, wanted: bool) -> None:
        rows = self._session.selected_rows() if wanted else None
        self.setVisible(rows is not None and len(rows) > 0)
        if rows is not None and len(rows):
            self._said.setText(f"{counted(len(rows), 'case')} selected: {row_list(rows, most=4)}")
            self._offers.offer(offers_of(self._actions(rows), self._perform))

    def _actions(self, rows: Rows) -> Iterator[Action]:
        yield ShowRows("Show in the data", rows)
        if len(rows) > _MOST_IN_AN_OPTION:
            return
        picked, item = tuple(rows.tolist()), self._session.current_item
        for name, declared in options_of(item.analysis).items() if item else ():
            if isinstance(declared, option.RowSet):
                yield SetOptions(declared.label, {name: picked})
        yield ExcludeRows("Exclude…", picked)
