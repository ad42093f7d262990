"""The menu bar and the toolbar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from regdesk.analyses.analysis import Analysis, Job
from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.power import Power
from regdesk.project.samples import SAMPLES, Example
from regdesk.project.samples.traps import TRAPS
from regdesk.ui.filing.document import Document
from regdesk.ui.filing.exercise import Exercise
from regdesk.ui.filing.exporting import Exporting, show_file
from regdesk.ui.filing.opening import Opening
from regdesk.ui.help.finder import MethodFinder
from regdesk.ui.help.manual import Manual
from regdesk.ui.help.methods import MethodOpener
from regdesk.ui.output.items import ItemCommands
from regdesk.ui.shell.about import show_about
from regdesk.ui.shell.log import LOG_NAME
from regdesk.ui.shell.toolbar import Toolbar
from regdesk.ui.state.preferences import CHOICES, Preferences
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.commands import command, fill_menu, grouped, switch
from regdesk.ui.widgets.controls import literal, tooltip

if TYPE_CHECKING:
    from regdesk.ui.desk import Desk

Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        preferences: Preferences,
        items: ItemCommands,
        manual: Manual,
        methods: MethodOpener,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._items, self._manual, self._methods = items, manual, methods
        self._need_work: list[QAction] = []
        self._undo = command(self, "&Undo", session.undo, Key.Undo, "undo")
        self._redo = command(self, "&Redo", session.redo, Key.Redo, "redo")
        self._redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        which = partial(manual.open, "which-analysis")
        self._which = command(self, "&Which analysis do I need?", which)
        self.toolbar = Toolbar()
        window.addToolBar(self.toolbar)
        session.opened.connect(lambda: self._enable(True))
        session.changed.connect(self._name_steps)

    def fill(
        self, document: Document, opening: Opening, exporting: Exporting, exercise: Exercise
    ) -> None:
        filing = self._add_file_menu(document, opening, exporting, exercise)
        self._edit = self._add("&Edit", self._undo, self._redo, None)
        self._data = self._add("&Data", opening.source.add)
        starts = self._add_analyse_menu()
        self._view = self._add_view_menu()
        self._add_help_menu()
        self._need_work += [self._edit.menuAction(), self._data.menuAction()]
        self.toolbar.fill([*filing, self._undo, self._redo], starts, self._export)
        self._enable(False)
        self._name_steps()

    def add_desk(self, desk: "Desk") -> None:
        fill_menu(self._edit, desk.data_commands.edit_actions)
        fill_menu(self._data, desk.data_commands.data_actions)
        fill_menu(desk.item_menu, [None, self._export_one])
        desk.picker.method_wanted.connect(self._find_method)
        views = [
            command(self, f"&{desk.tabs.tabText(tab)}", partial(desk.enter, tab), f"Ctrl+{tab + 1}")
            for tab in range(desk.tabs.count())
        ]
        find = command(self, "&Find a variable", desk.find_variable, "Ctrl+K")
        views += [desk.side_by_side, desk.results_only, desk.present, desk.unfold_outline, find]
        self._view.insertActions(self._view.actions()[0], views)
        self._need_work += views
        self._enable(False)

    def _add_file_menu(
        self, document: Document, opening: Opening, exporting: Exporting, exercise: Exercise
    ) -> list[QAction]:
        """Returns the commands that the toolbar repeats."""
        choose = command(self, "&Open…", opening.choose, Key.Open, "open")
        save = command(self, "&Save", document.save, Key.Save, "save")
        self._export = command(self, "&Export…", exporting.export, "Ctrl+E", "export")
        self._export.setIconText("Export")
        export_one = partial(exporting.export, only_current=True)
        self._export_one = command(self, "Export &this analysis…", export_one)
        saving = [
            save,
            command(self, "Save &as…", document.save_as, "Ctrl+Shift+S"),
            exercise.save,
            command(self, "Save the &data for Excel or SPSS…", document.save_data),
        ]
        reporting = [
            self._export,
            self._export_one,
            command(self, "&Print…", exporting.print, Key.Print),
        ]
        other_data = command(self, "&Use other data…", opening.source.use_other_data)
        self._need_work += [*saving, *reporting, other_data]
        beginning: list[QAction | QMenu] = [
            command(self, "&New blank sheet", opening.blank, Key.New),
            choose,
            self._recent_menu(opening),
            self._examples_menu(opening),
            command(self, "Open a table from the &clipboard", opening.paste),
        ]
        rereading = [opening.source.reload, opening.source.settings, other_data]
        quitting = [command(self, "&Quit", self._window.close, "Ctrl+Q")]
        self._add("&File", *beginning, None, *grouped(rereading, saving, reporting, quitting))
        return [choose, save]

    def _add_analyse_menu(self) -> list[QAction]:
        """Lists every analysis by name. Returns the toolbar's command for each job."""
        find = command(self, "&Find a method…", self._find_method, "Ctrl+Shift+F", "search")
        menu, buttons = self._add("&Analyse", find, None), []
        for job in (*Job, None):
            kinds = [kind for kind in ANALYSES if kind.job is job and kind is not Power]
            starts = [self._starting(kind, kind.title) for kind in kinds]
            fill_menu(menu, [*starts, None])
            self._need_work += starts
            if job is None:
                buttons += starts
            elif kinds:
                buttons.append(first := self._starting(kinds[0], job.value))
                if len(starts) > 1:
                    first.setMenu(fill_menu(QMenu(self._window), starts))
        plan = command(self, "&How many do I need?", self._methods.plan, "", Power.name)
        fill_menu(menu, [plan, self._which, None, *self._items.actions])
        self._need_work += buttons
        return buttons

    def _find_method(self, name: str = "") -> None:
        finder = MethodFinder(self._methods, self._manual.search, self._window)
        finder.search.setText(name)
        finder.open()

    def _starting(self, kind: type[Analysis], text: str) -> QAction:
        start = command(self, text, partial(self._items.start, kind), "", kind.name)
        start.setToolTip(tooltip(f"{kind.title}\n{kind.summary}"))
        return start

    def _add_view_menu(self) -> QMenu:
        preferences = self._preferences
        larger = command(self, "Zoom &in", partial(preferences.step_zoom, 1))
        larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        return self._add(
            "&View",
            None,
            larger,
            command(self, "Zoom o&ut", partial(preferences.step_zoom, -1), "Ctrl+-"),
            command(self, "&Actual size", partial(preferences.set, "zoom", 1.0), "Ctrl+0"),
            None,
            self._choices("Table &style", "look"),
            self._choices("De&cimals", "decimals"),
            self._choices("Decimal &mark", "decimal_mark"),
            self._readings_switch(),
            self._switch("Variable &labels in results", "labels"),
            None,
            self._choices("&Theme", "theme"),
        )

    def _readings_switch(self) -> QAction:
        readings, session = self._switch("Ve&rdicts, advice and prose", "readings"), self._session

        def follow() -> None:
            readings.setEnabled(not session.project.is_exercise)
            readings.setChecked(self._preferences.interprets(session.project))

        readings.setVisible(self._preferences.site.readings)
        session.opened.connect(follow)
        return readings

    def _add_help_menu(self) -> None:
        manual, log = self._manual, self._preferences.folder / LOG_NAME
        self._add(
            "&Help",
            command(self, "&Help on this analysis", manual.on_current_analysis, "F1"),
            command(self, "&Search…", manual.search, picture="search"),
            command(self, "&Manual", partial(manual.open, "index")),
            command(self, "Ten-minute &tutorial", manual.tutorial),
            self._which,
            command(self, "&Coming from SPSS", partial(manual.open, "coming-from-spss")),
            None,
            command(self, "Show the &log", partial(show_file, log)),
            command(self, "&About RegDesk", partial(show_about, self._window)),
        )

    def _add(self, title: str, *entries: QAction | QMenu | None) -> QMenu:
        return fill_menu(self._window.menuBar().addMenu(title), entries)

    def _examples_menu(self, opening: Opening) -> QMenu:
        def opener(example: Example) -> QAction:
            return command(self, example.title, partial(opening.open_sample, example))

        examples = grouped(map(opener, SAMPLES), map(opener, TRAPS))
        return fill_menu(QMenu("Open an e&xample", self._window), examples)

    def _recent_menu(self, opening: Opening) -> QMenu:
        menu, preferences = QMenu("Open &recent", self._window), self._preferences

        def fill() -> None:
            menu.clear()
            for path in preferences.recent:
                menu.addAction(command(menu, literal(path.name), partial(opening.open, path)))
            forget = command(menu, "Clear this list", partial(preferences.set, "recent", []))
            forget.setEnabled(bool(preferences.recent))
            fill_menu(menu, [None, forget])

        menu.aboutToShow.connect(fill)
        menu.menuAction().setVisible(preferences.site.recent_files)
        return menu

    def _switch(self, text: str, name: str) -> QAction:
        preferences = self._preferences
        return switch(
            self,
            text,
            lambda: preferences.set(name, not preferences[name]),
            is_on=preferences[name],
        )

    def _choices(self, title: str, name: str) -> QMenu:
        menu, preferences = QMenu(title, self._window), self._preferences
        group = QActionGroup(menu)
        for value, text in CHOICES[name].items():
            choose = partial(preferences.set, name, value)
            action = switch(group, text, choose, is_on=preferences[name] == value)
            menu.addAction(group.addAction(action))
        return menu

    def _enable(self, has_work: bool) -> None:
        for action in self._need_work:
            action.setEnabled(has_work)

    def _name_steps(self) -> None:
        history = self._session.history
        for action, verb, step in (
            (self._undo, "Undo", history.undo_name),
            (self._redo, "Redo", history.redo_name),
        ):
            action.setEnabled(step is not None)
            action.setText(f"&{verb} {literal(step or '')}".strip())
            action.setIconText(verb)
            action.setToolTip(tooltip(f"{verb} {step or ''}"))
