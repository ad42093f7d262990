"""Another program's table on the clipboard, as tabbed text that can be read only one way."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from regdesk.files.typed import ZERO_PADDED, pasted_rows
from regdesk.work import Checkpoint, unwatched

EXCEL_XML = 'application/x-qt-windows-mime;value="XML Spreadsheet"'
_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_TIME_OF_DAY = "1899-12-31T"

TextRows = list[list[str]]


@dataclass(frozen=True)
class Pasted:
    text: str
    html: str = ""
    xml: bytes = b""
    """Excel's XML Spreadsheet. Its text has the numbers as they are displayed, so rounded."""

    def as_table(self, checkpoint: Checkpoint = unwatched) -> str:
        values, height = self._from_xml(checkpoint)
        if not values and '"' not in self.text:
            return self.text
        quoted = pasted_rows(self.text)
        rows = self._likelier(quoted, height or self.html.lower().count("</tr>"))
        if len(rows) == height:
            _fill_in(rows, values)
        elif rows is quoted:
            return self.text
        written = io.StringIO()
        csv.writer(written, delimiter="\t", lineterminator="\n").writerows(rows)
        return written.getvalue()

    def _likelier(self, quoted: TextRows, height: int) -> TextRows:
        """Excel quotes a cell that has line breaks, but not one that merely starts with a quote."""
        lines = io.StringIO(self.text, newline=None).readlines()
        plain = [[_unquoted(cell) for cell in line.rstrip("\n").split("\t")] for line in lines]
        if [*map(len, plain)] == [*map(len, quoted)] or height == len(quoted) < len(plain):
            return quoted
        return plain if len({len(row) for row in plain}) == 1 else quoted

    def _from_xml(self, checkpoint: Checkpoint) -> tuple[dict[tuple[int, int], str], int]:
        """Each number and date in full by its row and column, and how many rows there are."""
        try:
            table = ElementTree.fromstring(self.xml.rstrip(b"\0")).find(f".//{_SS}Table")
            if table is None:
                return {}, 0
            return dict(_values(table, checkpoint)), int(table.get(f"{_SS}ExpandedRowCount", 0))
        except (ElementTree.ParseError, ValueError):
            return {}, 0


def on_clipboard() -> Pasted:
    offered = QGuiApplication.clipboard().mimeData()
    if offered is None:
        return Pasted("")
    text = offered.text()
    html = offered.html() if '"' in text else ""
    return Pasted(text, html, bytes(offered.data(EXCEL_XML).data()))


def decimal_mark() -> str:
    """The computer's own, which is the one that Excel uses."""
    return "," if QLocale().decimalPoint() == "," else "."


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _values(
    table: ElementTree.Element, checkpoint: Checkpoint
) -> Iterator[tuple[tuple[int, int], str]]:
    mark = decimal_mark()
    for row, line in _placed(table, "Row", "Span"):
        checkpoint(min(row / len(table), 1))
        for column, cell in _placed(line, "Cell", "MergeAcross"):
            data = cell.find(f"{_SS}Data")
            if data is None or not data.text:
                continue
            kind = data.get(f"{_SS}Type")
            if kind == "Number":
                yield (row, column), repr(float(data.text)).removesuffix(".0").replace(".", mark)
            elif kind == "DateTime" and not data.text.startswith(_TIME_OF_DAY):
                yield (row, column), data.text.partition(".")[0].removesuffix("T00:00:00")


def _placed(
    parent: ElementTree.Element, tag: str, span: str
) -> Iterator[tuple[int, ElementTree.Element]]:
    """Empty rows and cells are left out of the XML, and the next one then gives its index."""
    place = 0
    for element in parent.findall(_SS + tag):
        place = int(element.get(f"{_SS}Index", place + 1)) - 1
        yield place, element
        place += 1 + int(element.get(_SS + span, 0))


def _fill_in(rows: TextRows, values: dict[tuple[int, int], str]) -> None:
    for (row, column), value in values.items():
        shown = rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else ""
        # A code shown as 007 is no amount, and a length of time such as 25:30 is no date.
        if shown and not (
            ZERO_PADDED.fullmatch(shown) or re.fullmatch(r"[\d:.,]*:[\d:.,]*", shown)
        ):
            rows[row][column] = value
