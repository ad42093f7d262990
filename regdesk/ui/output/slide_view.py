"""One slide: its heading, and under it a table, words, or plots with what moves them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QGridLayout,
    QSizePolicy,
    QWidget,
)

from regdesk.analyses.analysis import options_of
from regdesk.results.actions import SetOptions
from regdesk.ui.output.block_column import BlockColumn
from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.output.slides import Slide
from regdesk.ui.output.table_view import TableView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import label, literal
from regdesk.ui.widgets.layouts import discard, hbox, vbox
from regdesk.ui.widgets.text_sizes import scaled_font

_ZOOMS = (2.4, 2.1, 1.85, 1.65, 1.45, 1.3, 1.15)
_BESIDE_ZOOMS = (1.45, 1.3, 1.15, 1.0)
_HEADING_ZOOM, _PLOT_ZOOM, _SHARED_PLOT_ZOOM, _OVERLAY_ZOOM = 1.9, 1.9, 1.3, 1.45
_SHARE_BESIDE = 0.4
_COPY_MARGIN, _GAP = 32, 16
_ANY_SIZE = QSizePolicy.Policy.Ignored


class SlideView(QFrame):
    def __init__(self, slide: Slide, zoomed: Callable[[float], Viewing], room: QSize) -> None:
        """`zoomed` gives the view for a zoom that would suit a projector of the usual size."""
        super().__init__()
        self.setProperty("role", "page")
        self._zoomed, self._viewing = zoomed, zoomed(_OVERLAY_ZOOM)
        self._plots: list[FigureView] = []
        self._overlays: dict[str, QCheckBox] = {}
        layout = vbox(on=self, margins=0)
        if slide.heading:
            heading = label(slide.heading, "heading", wrap=True)
            heading.setFont(scaled_font(zoomed(_HEADING_ZOOM).zoom, is_heavy=True))
            layout.addWidget(heading)
            room = room - QSize(0, heading.heightForWidth(room.width()) + layout.spacing())
        row = hbox(spacing=_GAP)
        layout.addLayout(row, 1)
        if slide.figures:
            row.addLayout(self._plotted(slide), 1)
            room = QSize(round(_SHARE_BESIDE * room.width()), room.height())
        self._column = self._fitted(slide, room) if slide.blocks else None
        switches = self._switches(slide) if slide.overlays else None
        for part in filter(None, (self._column, switches)):
            row.addWidget(part, 0, Qt.AlignmentFlag.AlignCenter)

    def show_slide(self, slide: Slide) -> None:
        """The widgets are kept, so that a drag survives its own results."""
        if self._column:
            self._column.show_blocks(slide.blocks)
        for view, figure in zip(self._plots, slide.figures, strict=False):
            if view.figure is not figure:
                view.show_block(figure)
        if item := self._viewing.session.project.item(slide.item):
            for name, box in self._overlays.items():
                box.setChecked(getattr(item.analysis, name))

    def _plotted(self, slide: Slide) -> QGridLayout:
        grid = QGridLayout()
        viewing = self._zoomed(_SHARED_PLOT_ZOOM if slide.figures[1:] else _PLOT_ZOOM)
        for place, figure in enumerate(slide.figures):
            self._plots.append(view := FigureView(viewing, figure, height=None))
            view.setStyleSheet(viewing.text_sizes)
            view.show_block(figure)
            view.canvas.setSizePolicy(_ANY_SIZE, _ANY_SIZE)
            grid.addWidget(view, *divmod(place, 2))
        return grid

    def _fitted(self, slide: Slide, room: QSize) -> BlockColumn:
        """Its blocks in the largest type that shows them whole."""
        zooms, width = _BESIDE_ZOOMS if slide.figures else _ZOOMS, room.width()
        for zoom in zooms:
            viewing = self._zoomed(zoom)
            column = BlockColumn(viewing)
            column.setParent(self)
            column.setStyleSheet(viewing.text_sizes)
            column.show_blocks(slide.blocks)
            column.ensurePolished()
            if table := column.findChild(TableView):
                width = table.width_within(room.width() - _COPY_MARGIN) + _COPY_MARGIN
            column.setFixedWidth(width)
            if zoom == zooms[-1] or column.heightForWidth(width) <= room.height():
                break
            discard(column)
        return column

    def _switches(self, slide: Slide) -> QWidget:
        item = self._viewing.session.project.item(slide.item)
        assert item
        switches = QWidget()
        layout = vbox(on=switches)
        for name in slide.overlays:
            text = options_of(item.analysis)[name].label
            box = self._overlays[name] = QCheckBox(literal(text))
            box.setFont(scaled_font(self._viewing.zoom))
            # After a click, Space still turns the slide.
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._switch, name, text, box))
            layout.addWidget(box)
        return switches

    def _switch(self, name: str, text: str, box: QCheckBox) -> None:
        self._viewing.perform(SetOptions(text, {name: box.isChecked()}))
