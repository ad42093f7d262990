"""Says which cases are selected, and offers what can be done with them."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QFrame

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.analyses.common.case_names import case_namer, full_name, in_sentence
from regdesk.data.cells import Rows
from regdesk.data.phrases import counted, plural, row_list, shortened
from regdesk.results.actions import Action, ExcludeRows, SetOptions, ShowRows
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import icon_button, label
from regdesk.ui.widgets.layouts import Grow, hbox
from regdesk.ui.widgets.notices import Offer, OfferRow, offers_of

_MOST_IN_AN_OPTION = 100_000
_LONGEST_NAME = 20


class SelectionBar(QFrame):
    def __init__(
        self,
        session: Session,
        perform: Callable[[Action], None],
        include: Callable[[Rows], None],
        name_cases: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, self._perform, self._include = session, perform, include
        self._name_cases = name_cases
        self.setProperty("role", "selection")
        self._said = label(role="caption")
        self._offers = OfferRow()
        hbox(
            self._said,
            Grow(self._offers),
            icon_button("close", "Clear the selection", lambda: session.select([])),
            on=self,
            margins=(14, 5, 6, 5),
            spacing=14,
        )
        self.hide()

    def show_selection(self, wanted: bool) -> None:
        rows = self._session.selected_rows() if wanted else None
        self.setVisible(rows is not None and len(rows) > 0)
        if rows is not None and len(rows):
            self._said.setText(f"{counted(len(rows), 'case')} selected: {self._named(rows)}")
            self._offers.offer([*self._offers_for(rows), ("Name cases by…", self._name_cases)])

    def _named(self, rows: Rows) -> str:
        """One case goes by the name that the plots give it."""
        if len(rows) > 1:
            return row_list(rows, most=4)
        name = case_namer(self._session.data)
        return in_sentence(full_name(lambda row: shortened(name(row), _LONGEST_NAME), int(rows[0])))

    def _offers_for(self, rows: Rows) -> list[Offer]:
        offers = offers_of([ShowRows("Show in the data", rows)], self._perform)
        if len(rows) > _MOST_IN_AN_OPTION:
            return offers
        picked = tuple(rows.tolist())
        if all(row in self._session.data.excluded for row in picked):
            return [*offers, ("Include again", partial(self._include, rows))]
        return offers + offers_of(self._ways_to_leave_out(picked), self._perform)

    def _ways_to_leave_out(self, picked: tuple[int, ...]) -> Iterator[Action]:
        item = self._session.current_item
        for name, declared in options_of(item.analysis).items() if item else ():
            if isinstance(declared, option.RowSet):
                words = plural(len(picked), "Compare without this case", declared.label)
                yield SetOptions(words, {name: picked})
        yield ExcludeRows("Exclude…", picked)
