"""Shows one page of the manual, set for reading."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from regdesk.ui.help.pages import Place, slug

_MARGIN = 22
_HERE = "regdesk-place"
_MARKDOWN = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class HelpBrowser(QTextBrowser):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder.resolve()
        self._originals: dict[str, QImage] = {}
        self.setOpenLinks(False)
        self.setAccessibleName("Help page")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        # Always there, or a picture that fits only without the bar would bring it and take it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setUndoRedoEnabled(False)

    def show_markdown(self, markdown: str, place: Place, sought: list[re.Pattern[str]]) -> None:
        document = self.document()
        self._originals.clear()
        document.setDocumentMargin(_MARGIN)
        document.setMarkdown(markdown, _MARKDOWN)
        editor = QTextCursor(document)
        editor.beginEditBlock()
        for block in self._blocks():
            _space(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._rule(frame)
        self._colour_links()
        editor.endEditBlock()
        self._fit_images()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setExtraSelections([*self._go_to(place), *self._marks(sought)])

    def loadResource(self, _kind: int, name: QUrl | str) -> object:
        """Pictures in the manual's own folder, and nothing else."""
        return self._original(QUrl(name).toString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_images()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _pieces(self) -> list[tuple[QTextCursor, QTextCharFormat]]:
        """The links and the pictures. Formats are copied, since Qt's own go with their piece."""
        return [
            (
                self._selecting(block.position() + piece.start, piece.length),
                QTextCharFormat(piece.format),
            )
            for block in self._blocks()
            for piece in block.textFormats()
            if piece.format.isAnchor() or piece.format.isImageFormat()
        ]

    def _selecting(self, start: int, length: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _colour_links(self) -> None:
        for cursor, marks in self._pieces():
            if marks.anchorHref():
                marks.setForeground(self.palette().link())
                cursor.setCharFormat(marks)

    def _original(self, name: str) -> QImage:
        if name not in self._originals:
            path = (self._folder / name).resolve()
            inside = path.is_relative_to(self._folder)
            self._originals[name] = QImage(str(path)) if inside else QImage()
        return self._originals[name]

    def _fit_images(self) -> None:
        for cursor, marks in self._pieces():
            picture = marks.toImageFormat()
            if not picture.isValid() or (image := self._original(picture.name())).isNull():
                continue
            table = cursor.currentTable()
            room = (self.viewport().width() - 2 * _MARGIN - 2) // (table.columns() if table else 1)
            width = max(40, min(image.width(), room - (16 if table else 0)))
            # Scaled here, because Qt would drop pixels where it should blend them.
            pixels = round(width * self.devicePixelRatio())
            scaled = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            kind = QTextDocument.ResourceType.ImageResource
            self.document().addResource(kind, QUrl(picture.name()), scaled)
            picture.setWidth(width)
            picture.setHeight(width * image.height() / image.width())
            cursor.setCharFormat(picture)

    def _rule(self, table: QTextTable) -> None:
        line, band = self.palette().text().color(), self.palette().text().color()
        line.setAlpha(50)
        band.setAlpha(16)
        shape = table.format()
        shape.setBorder(0)
        shape.setBorderCollapse(True)
        shape.setCellSpacing(0)
        shape.setCellPadding(6)
        shape.setTopMargin(6)
        shape.setBottomMargin(10)
        table.setFormat(shape)
        for row in range(table.rows()):
            for cell in (table.cellAt(row, column) for column in range(table.columns())):
                marks = cell.format().toTableCellFormat()
                marks.setBottomBorder(1)
                marks.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                marks.setBottomBorderBrush(line)
                if row == 0:
                    marks.setBackground(band)
                cell.setFormat(marks)

    def _go_to(self, place: Place) -> Iterator[QTextEdit.ExtraSelection]:
        blocks = self._blocks()
        headings = (block for block in blocks if block.blockFormat().headingLevel())
        found = next((block for block in headings if slug(block.text()) == place.anchor), None)
        if found is None:
            return
        if place.term:
            starts = (f"{place.term}:", f"{place.term},")
            found = next((block for block in blocks if block.text().startswith(starts)), found)
        cursor = self._selecting(found.position(), found.length() - 1)
        anchor = QTextCharFormat()
        anchor.setAnchor(True)
        anchor.setAnchorNames([_HERE])
        cursor.mergeCharFormat(anchor)
        self.setTextCursor(self._selecting(found.position(), 0))
        self.scrollToAnchor(_HERE)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() - max(0, (90 if place.term else 10) - self.cursorRect().top()))
        yield _tinted(cursor, self.palette().highlight().color(), 50)

    def _marks(self, sought: list[re.Pattern[str]]) -> Iterator[QTextEdit.ExtraSelection]:
        for block in self._blocks() if sought else ():
            text = block.text().replace("’", "'")
            for found in (found for pattern in sought for found in pattern.finditer(text)):
                cursor = self._selecting(block.position() + found.start(), len(found[0]))
                yield _tinted(cursor, QColor("#f2b705"), 110)


def _space(block: QTextBlock) -> None:
    shape, cursor = block.blockFormat(), QTextCursor(block)
    if level := shape.headingLevel():
        shape.setTopMargin(0 if level == 1 else 20)
        shape.setBottomMargin(6)
    elif shape.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        shape.setNonBreakableLines(False)
        shape.setLeftMargin(32)
        shape.setTextIndent(-16)
        shape.setBottomMargin(3)
    elif not cursor.currentTable():
        shape.setTopMargin(2 if block.textList() else 8)
        shape.setBottomMargin(4 if block.textList() else 8)
        shape.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(shape)


def _tinted(cursor: QTextCursor, colour: QColor, alpha: int) -> QTextEdit.ExtraSelection:
    colour.setAlpha(alpha)
    marks = QTextCharFormat()
    marks.setBackground(colour)
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, marks
    return selection
