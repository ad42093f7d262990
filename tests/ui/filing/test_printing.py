import pytest
from pypdf import PdfReader
from PySide6.QtGui import QPageLayout
from PySide6.QtPrintSupport import QPrinter

from regdesk.render.style import Style
from regdesk.ui.filing.printing import print_report
from regdesk.work import Refusal
from tests.sample_results import report, wide_table


def test_only_the_chosen_pages_are_printed(qapp, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    printer.setFromTo(2, 3)
    print_report(report(wide_table(3, 160)), Style(), printer)
    pages = PdfReader(tmp_path / "printed.pdf").pages
    assert len(pages) == 2
    assert pages[0].mediabox.width > pages[0].mediabox.height


def test_a_printer_that_fails_is_reported(qapp, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "no such folder" / "printed.pdf"))
    with pytest.raises(Refusal, match="did not take the pages"):
        print_report(report(wide_table(3, 4)), Style(), printer)
