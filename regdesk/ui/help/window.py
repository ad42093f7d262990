"""The Help window: the manual's contents, a search of it, and the page. It never goes online."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QCursor, QKeySequence
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSplitter,
    QToolTip,
    QWidget,
)

from regdesk.bundled import resource
from regdesk.data.phrases import listed
from regdesk.render import glossary
from regdesk.ui.help.browser import HelpBrowser
from regdesk.ui.help.finder import MethodCard, listed_as
from regdesk.ui.help.methods import MethodOpener
from regdesk.ui.help.names import Method, methods_for, rewordings
from regdesk.ui.help.pages import ManualPages, Place, slug, word_patterns
from regdesk.ui.widgets.commands import command
from regdesk.ui.widgets.controls import Button, label, tooltip
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.text_sizes import bold

_PLACE = Qt.ItemDataRole.UserRole
_MOST_METHODS, _MOST_RESULTS = 4, 60


class HelpWindow(QWidget):
    def __init__(
        self,
        parent: QWidget | None = None,
        folder: Path | None = None,
        methods: MethodOpener | None = None,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.manual = ManualPages(folder or resource("manual"))
        self.place = Place("")
        self._method: Method | None = None
        self._earlier: list[tuple[Place, int]] = []
        self.search = QLineEdit(placeholderText="Search Help", clearButtonEnabled=True)
        self.search.setAccessibleName("Search Help")
        self.topics = QListWidget()
        self.topics.setAccessibleName("Topics")
        self.topics.setWordWrap(True)
        self.topics.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.topics.setSpacing(2)
        self.back = Button("‹ Back", self._go_back)
        self.back.setEnabled(False)
        self._count = label(role="muted", wrap=True)
        self.browser = HelpBrowser(self.manual.folder)
        self.card = methods and MethodCard(methods)
        self._arrange()
        self._connect()
        self._list_topics()

    def show_page(self, name: str) -> None:
        self._open(Place(name))

    def show_heading(self, text: str) -> None:
        """Explain a table's title or heading; search for one that the glossary lacks."""
        entry = glossary.for_topic(text)
        if entry:
            term = "" if entry.is_table else entry.names[0]
            self._open(Place(glossary.PAGE, slug(entry.section), term))
        else:
            self.look_for(text)

    def look_for(self, query: str) -> None:
        self._open(Place("index"))
        self.search.setText(query)
        self._start_search()
        self._open_best()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.place.page:
            self._display(self.place, self.browser.verticalScrollBar().value())

    def _arrange(self) -> None:
        self.setWindowTitle("RegDesk Help")
        side = QWidget()
        vbox(hbox(self.back, Grow(self.search)), self._count, Grow(self.topics), on=side)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(side)
        splitter.addWidget(page := QWidget())
        stack = vbox(on=page, margins=0)
        if self.card:
            stack.addWidget(self.card)
            self.card.leaving.connect(self.close)
        stack.addWidget(self.browser, 1)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([290, 730])
        hbox(splitter, on=self, margins=0)
        room = self.screen().availableSize()
        self.resize(min(1020, room.width() - 40), min(700, room.height() - 80))
        self.search.setFocus()

    def _connect(self) -> None:
        self.search.textChanged.connect(self._list_topics)
        self.search.returnPressed.connect(self._open_best)
        self.topics.currentItemChanged.connect(self._choose)
        self.topics.itemClicked.connect(self._choose)
        self.browser.anchorClicked.connect(self._follow)
        keys = QKeySequence.StandardKey
        self.addAction(command(self, "Search", self._start_search, keys.Find))
        self.addAction(command(self, "Back", self._go_back, keys.Back))
        self.addAction(command(self, "Close", self.close, "Esc"))
        self.addAction(command(self, "Larger", self.browser.zoomIn, keys.ZoomIn))
        self.addAction(command(self, "Smaller", self.browser.zoomOut, keys.ZoomOut))

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _list_topics(self) -> None:
        query = self.search.text().strip()
        found = self.manual.search(query)
        methods = methods_for(query)[:_MOST_METHODS] if self.card else []
        results: list[tuple[str, Place | Method]] = [(f"▸ {listed_as(m)}", m) for m in methods]
        results += [
            (p.heading if p.heading == p.within else f"{p.heading}  ·  {p.within}", p.place)
            for p in found[:_MOST_RESULTS]
        ]
        also = listed(f"“{words}”" for words in rewordings(query))
        nothing = "Nothing found. Try fewer words, or other ones."
        self._count.setText(f"Also looked for {also}." if results else nothing)
        self._count.setVisible(bool(query and (also or not results)))
        with QSignalBlocker(self.topics):
            self.topics.clear()
            for text, place in results if query else self.manual.contents():
                self._add_topic(text, place)
        self._show_method(next(iter(methods), None))
        self._mark_topic()

    def _add_topic(self, text: str, place: Place | Method | None) -> None:
        """One with no place is a heading."""
        item = QListWidgetItem(text, self.topics)
        item.setData(_PLACE, place)
        if place is None:
            item.setFont(bold(item.font()))
            item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            item.setSizeHint(QSize(0, round(self.fontMetrics().height() * 1.7)))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _show_method(self, method: Method | None) -> None:
        self._method = method
        if self.card:
            self.card.setVisible(method is not None)
            if method:
                self.card.show_method(method)

    def _mark_topic(self) -> None:
        wanted = self._method or (
            self.place if self.search.text().strip() else Place(self.place.page)
        )
        places = [self.topics.item(row).data(_PLACE) for row in range(self.topics.count())]
        with QSignalBlocker(self.topics):
            self.topics.setCurrentRow(places.index(wanted) if wanted in places else -1)

    def _choose(self, item: QListWidgetItem | None) -> None:
        place = item.data(_PLACE) if item else None
        self._show_method(place if isinstance(place, Method) else None)
        if isinstance(place, Method):
            place = self._page_on(place)
        if place and place != self.place:
            self._visit(place)

    def _page_on(self, method: Method) -> Place | None:
        """Its analysis's page, or else the passage that best answers the search."""
        if method.analysis in self.manual.pages:
            return Place(method.analysis)
        sought = (self.search.text(), method.button, *method.command[1:])
        return next((p.place for words in sought for p in self.manual.search(words)), None)

    def _open_best(self) -> None:
        if self.search.text().strip():
            self._choose(self.topics.item(0))

    def _follow(self, link: QUrl) -> None:
        page = link.path().removesuffix(".md") or self.place.page
        if link.isRelative() and not link.host() and page in self.manual.pages:
            self._visit(Place(page, link.fragment()))
        else:
            said = f"Help does not open anything outside the manual:\n{link.toDisplayString()}"
            QToolTip.showText(QCursor.pos(), tooltip(said), self.browser)

    def _open(self, place: Place) -> None:
        self.search.clear()
        # Shown first, so that the page is set to its final width before it scrolls.
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self._visit(place if place.page in self.manual.pages else Place("index"))
        self.raise_()
        self.activateWindow()

    def _visit(self, place: Place) -> None:
        if self.place.page and place != self.place:
            self._earlier.append((self.place, self.browser.verticalScrollBar().value()))
        self._display(place)

    def _go_back(self) -> None:
        if self._earlier:
            self._display(*self._earlier.pop())

    def _display(self, place: Place, scrolled: int | None = None) -> None:
        self.place = place
        markdown = self.manual.pages.get(place.page, "")
        query = self.search.text()
        sought = word_patterns(query) + word_patterns(" ".join(rewordings(query)), whole=True)
        self.browser.show_markdown(markdown, place, sought)
        if scrolled is not None:
            # Asking for the size finishes the layout, which gives the bar its full range.
            self.browser.document().size()
            self.browser.verticalScrollBar().setValue(scrolled)
        self.back.setEnabled(bool(self._earlier))
        self._mark_topic()
