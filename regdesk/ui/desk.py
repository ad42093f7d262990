"""The working view: the picker on the left; data, variables and output on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QMenu,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from regdesk.analyses.validation import still_needed
from regdesk.project.project import ItemId
from regdesk.results.actions import Action
from regdesk.results.figure import Figure
from regdesk.ui.data.commands import DataCommands
from regdesk.ui.data.design_dialog import DesignDialog
from regdesk.ui.data.findings_strip import FindingsStrip
from regdesk.ui.data.grid import DataGrid
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.survey.offer import SurveyOffer
from regdesk.ui.data.typed_headings import HeadingsWatch
from regdesk.ui.data.variables import VariablesView
from regdesk.ui.output.enlarged import EnlargedFigure
from regdesk.ui.output.items import ItemCommands
from regdesk.ui.output.offers import Offers
from regdesk.ui.output.outline import Outline, OutlinePane
from regdesk.ui.output.page import ResultsPage
from regdesk.ui.output.presentation import Presentation
from regdesk.ui.output.selection_bar import SelectionBar
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.picker.picker import Picker
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.commands import command, switch
from regdesk.ui.widgets.controls import command_button
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox

DATA, VARIABLES, OUTPUT = range(3)
_PICKER_AND_OUTLINE, _ROOMY_PAGE = 480, 1000


class Desk(QSplitter):
    def __init__(
        self,
        session: Session,
        worker: Worker,
        preferences: Preferences,
        results: Results,
        items: ItemCommands,
        explain: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._session, self._worker = session, worker
        self._preferences, self._explain = preferences, explain
        self.results = results
        self._offers = Offers(session, worker, self.results, self)
        self.perform = self._offers.perform
        self.items = items
        self.item_menu = QMenu(self)
        self.item_menu.addActions(self.items.actions)
        self.picker = Picker(session, self.results)
        self.grid = DataGrid(session, worker)
        self.headings = HeadingsWatch(session, self.picker, self.grid.use_first_row_as_names)
        self.variables = VariablesView(session, worker)
        self.data_commands = DataCommands(session, worker, self.grid, self, self.variables)
        self.findings = FindingsStrip(session, worker, partial(self._offers.perform, None))
        self.survey_offer = SurveyOffer(session, self.data_commands.prepare.trigger)
        self.page = ResultsPage(session, self.results, self._viewing)
        self.outline = Outline(session, self.results)
        self.selection_bar = SelectionBar(
            session,
            self._perform_on_selection,
            self.data_commands.cases.include,
            self.data_commands.cases.name_cases.trigger,
        )
        self._make_commands()
        self._outline_pane = OutlinePane(self.outline, self.unfold_outline)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self._lay_out()
        self._connect()
        self._arrange()

    def turn_to(self, tab: int) -> None:
        if not (tab == OUTPUT and self.side_by_side.isChecked()):
            self.tabs.setCurrentIndex(tab)

    def enter(self, tab: int) -> None:
        """Turn to a view, and give it the keyboard."""
        self.turn_to(tab)
        (self.grid, self.variables, self.page)[tab].setFocus()

    def find_variable(self) -> None:
        self._show_picker()
        self.picker.search.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_outline()

    def _make_commands(self) -> None:
        self.side_by_side = switch(self, "Side by side", self._arrange, "Ctrl+4", "side-by-side")
        self.side_by_side.setToolTip("Show the data beside the output")
        self.results_only = switch(self, "Results only", self._give_room, "Ctrl+5", "enlarge")
        self.results_only.setToolTip("Hide the picker and the outline")
        self.unfold_outline = switch(self, "Outli&ne", self._turn_outline, "Ctrl+7", "outline")
        self.unfold_outline.setToolTip("Fold or unfold the outline")
        self.present = command(self, "Present", self._present, "Ctrl+6", "present")
        self.present.setToolTip("For a projector: one plot or table at a time, in large type")

    def _lay_out(self) -> None:
        self.tabs.setProperty("role", "views")
        self.tabs.setAccessibleName("Views")
        for title in ("Data", "Variables", "Output"):
            self.tabs.addTab(title)
        strip = QFrame()
        strip.setProperty("role", "strip")
        row = hbox(self.tabs, SPACE, on=strip, margins=(6, 0, 6, 0))
        for arrangement in (self.side_by_side, self.results_only, self.present):
            row.addWidget(command_button(arrangement))
        self._sheets = QStackedWidget()
        # Beneath the grid, the findings come and go without moving a row.
        self._sheets.addWidget(_stacked(self.survey_offer, self.grid, self.findings))
        self._sheets.addWidget(self.variables)
        self._output = _split(QSplitter(), self._outline_pane, self.page, (178, 870))
        self._views = _split(QSplitter(), self._sheets, self._output, (400, 650))
        _split(self, self.picker, _stacked(strip, self._views, self.selection_bar), (305, 1060))

    def _connect(self) -> None:
        session, offers = self._session, self._offers
        self.tabs.currentChanged.connect(self._arrange)
        self._preferences.changed.connect(self._restyle)
        session.opened.connect(self._show_first_view)
        session.typing_must_end.connect(self.grid.finish_editing)
        self.grid.wanted.connect(lambda: self.turn_to(DATA))
        session.selection_changed.connect(self._show_selection)
        session.current_changed.connect(self._show_selection)
        session.changed.connect(self._show_selection)
        self.picker.editor.edited.connect(self._show_edited)
        self.picker.editor.switched_on.connect(lambda: self.page.follow(session.current))
        self.items.added.connect(self._show_added)
        self.items.moved.connect(self.page.scroll_to)
        self.outline.chosen.connect(self.page.go_to)
        self.outline.passed.connect(self._pass_to)
        self.outline.offered.connect(offers.perform)
        self.page.turned.connect(self.outline.follow)
        self.outline.moved.connect(self.items.move_to, Qt.ConnectionType.QueuedConnection)
        self.outline.menu_wanted.connect(self.item_menu.popup)
        self.page.menu_wanted.connect(self.item_menu.popup)
        offers.rows_wanted.connect(self._show_rows)
        offers.exclusion_wanted.connect(self.data_commands.cases.exclude)
        offers.scoring_wanted.connect(self.data_commands.variable.offer_scores)
        for source in (offers, self.picker.editor, self.data_commands):
            source.design_wanted.connect(lambda: session.when_settled(self._edit_design))
        self.picker.editor.condition_wanted.connect(self.data_commands.cases.edit_condition)
        offers.figure_wanted.connect(self._enlarge)
        offers.analysis_wanted.connect(self.items.add)
        offers.results_coming.connect(self.page.follow)

    def _viewing(self, item: ItemId) -> Viewing:
        perform, preferences = partial(self._offers.perform, item), self._preferences
        style, zoom = preferences.style, preferences["zoom"]
        go_to = partial(self.page.go_to, item)
        state = self._session, self._worker, self.results
        return Viewing(*state, item, style, zoom, perform, self._explain, go_to)

    def _arrange(self) -> None:
        tab, both = self.tabs.currentIndex(), self.side_by_side.isChecked()
        self._sheets.setCurrentIndex(VARIABLES if tab == VARIABLES else DATA)
        self._sheets.setVisible(both or tab != OUTPUT)
        self._output.setVisible(both or tab == OUTPUT)
        self.picker.setVisible(not self.results_only.isChecked())
        self._fit_outline()
        self._show_selection()

    def _fit_outline(self) -> None:
        """Until the user says otherwise, it is folded wherever the plots need its room."""
        wanted, zoom = self._preferences["outline"], self._preferences["zoom"]
        has_room = self.width() >= _PICKER_AND_OUTLINE + _ROOMY_PAGE * zoom
        is_folded = wanted == "folded" or not (has_room or wanted == "unfolded")
        self.unfold_outline.setChecked(not is_folded)
        if is_folded != self.outline.is_folded:
            self._outline_pane.fold(is_folded)
            self._output.setSizes([1, self._output.width()])
        is_hidden = self.side_by_side.isChecked() or self.results_only.isChecked()
        self._outline_pane.setVisible(not is_hidden)

    def _turn_outline(self) -> None:
        is_wanted = self.unfold_outline.isChecked()
        self._preferences.set("outline", "unfolded" if is_wanted else "folded")
        self._fit_outline()

    def _give_room(self) -> None:
        self._arrange()
        if self.results_only.isChecked():
            self.enter(OUTPUT)

    def _show_picker(self) -> None:
        self.results_only.setChecked(False)
        self._arrange()

    def _restyle(self, preference: str) -> None:
        if preference not in ("recent", "theme", "outline"):
            self._fit_outline()
            self.page.restyle()
            self.outline.refresh()

    def _show_selection(self) -> None:
        self.selection_bar.show_selection(wanted=not self._output.isHidden())

    def _show_first_view(self) -> None:
        has_results = any(not still_needed(item.analysis) for item in self._session.project.items)
        self._show_picker()
        self.turn_to(OUTPUT if has_results else DATA)

    def _show_edited(self) -> None:
        item = self._session.current_item
        if item and not still_needed(item.analysis):
            self.turn_to(OUTPUT)
            self.page.keep_in_view(item.id)

    def _show_added(self) -> None:
        self.turn_to(OUTPUT)
        self.page.scroll_to(self._session.current)
        self._show_picker()
        self.picker.take_keyboard()

    def _show_rows(self) -> None:
        self.turn_to(DATA)
        self.grid.reveal_selection()

    def _pass_to(self, item: ItemId, key: str) -> None:
        self._session.make_current(item)
        self.page.scroll_to(item, key, unfold=False)

    def _perform_on_selection(self, action: Action) -> None:
        self._offers.perform(self._session.current, action)

    def _edit_design(self) -> None:
        DesignDialog(DataJobs.of(self._session, self._worker), self.results, self).open()

    def _present(self) -> None:
        shown = Presentation(self._session, self.results, self._viewing, self)
        if not shown.slides:
            shown.deleteLater()
            self._session.informed.emit("There are no results to present yet.")
            return
        self.page.arrived.connect(shown.show_arrival)
        shown.go_to(*self.page.place)
        shown.resize(self.window().size())
        shown.showFullScreen()

    def _enlarge(self, item_id: ItemId, figure: Figure) -> None:
        EnlargedFigure(self._viewing(item_id), figure, self).show()


def _stacked(above: QWidget, main: QWidget, beneath: QWidget) -> QWidget:
    holder = QWidget()
    vbox(above, Grow(main), beneath, on=holder, margins=0, spacing=0)
    return holder


def _split(splitter: QSplitter, left: QWidget, right: QWidget, sizes: tuple[int, int]) -> QSplitter:
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes(sizes)
    return splitter
