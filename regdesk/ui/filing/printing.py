"""Print, with a preview of the pages. The worker sets, paints and prints them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPageLayout
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from regdesk.data.phrases import counted
from regdesk.export.items import report_title
from regdesk.export.pages import Page
from regdesk.export.pdf import pages_for, paint_pages, set_up_page
from regdesk.render.style import Style
from regdesk.results.blocks import Report
from regdesk.ui.filing.page_preview import PagePreview
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Task, Worker
from regdesk.ui.widgets.asking import is_accepted, ok_and_cancel
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.work import Checkpoint, Refusal, stage, unwatched


class PrintPreview(QDialog):
    """Qt's own preview wants every page at once on the window's thread, which stalls it."""

    def __init__(
        self, session: Session, worker: Worker, report: Report, style: Style, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, self._worker, self._report, self._style = session, worker, report, style
        self._job: Task | None = None
        self.printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        self.printer.setDocName(report_title(report))
        set_up_page(self.printer, style)
        self.setWindowTitle("Print")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._status = label(role="muted")
        self.preview = PagePreview(worker, self._status.setText)
        self._lay_out()
        self.resize(parent.window().size() * 0.9)
        self.finished.connect(self._stop)
        self._set_pages()

    def accept(self) -> None:
        printer, session = self.printer, self._session
        choosing = QPrintDialog(printer, self)
        choosing.setMinMax(1, max(len(self.preview.pages), 1))
        if not is_accepted(choosing):
            self._set_pages()  # The paper may have been changed there.
            return
        super().accept()
        self._worker.submit(
            "Printing",
            partial(print_report, self._report, self._style, printer),
            lambda _nothing: session.remarked.emit(f"Sent {printer.docName()} to the printer."),
            session.refused.emit,
            cancelled=lambda: None,
            must_finish=True,
            lane=Lane.SLOW,
        )

    def _lay_out(self) -> None:
        sideways = QCheckBox("Turn the paper &sideways")
        sideways.toggled.connect(self._turn)
        footer = hbox(Grow(self._status), sideways, ok_and_cancel(self, "&Print…"))
        vbox(Grow(self.preview), footer, on=self)

    def _turn(self, is_sideways: bool) -> None:
        ways = QPageLayout.Orientation
        self.printer.setPageOrientation(ways.Landscape if is_sideways else ways.Portrait)
        self._set_pages()

    def _set_pages(self) -> None:
        layout = self.printer.pageLayout()

        def show(pages: list[Page]) -> None:
            self.preview.show_pages(pages, layout)
            self._status.setText(f"{counted(len(pages), 'page')}.")

        self._stop()
        self._status.setText("Setting the pages…")
        work = partial(pages_for, layout, self._report, self._style)
        self._job = self._worker.submit(
            "Setting the pages", work, show, self._status.setText, lane=Lane.SLOW
        )

    def _stop(self) -> None:
        self.preview.stop()
        if self._job:
            self._job.cancel()


def print_report(
    report: Report, style: Style, printer: QPrinter, checkpoint: Checkpoint = unwatched
) -> None:
    """The pages are set afresh, since the user may have chosen other paper."""
    pages = pages_for(printer.pageLayout(), report, style, stage(checkpoint, 0, 0.3))
    ranges = printer.pageRanges()
    wanted = [page for page in range(len(pages)) if ranges.isEmpty() or ranges.contains(page + 1)]
    if printer.pageOrder() == QPrinter.PageOrder.LastPageFirst:
        wanted.reverse()
    copies = 1 if printer.supportsMultipleCopies() else printer.copyCount()
    paint_pages(printer, pages, wanted * copies, stage(checkpoint, 0.3, 1))
    if printer.printerState() == QPrinter.PrinterState.Error:
        raise Refusal("The printer did not take the pages. Check it, or export a PDF instead.")
