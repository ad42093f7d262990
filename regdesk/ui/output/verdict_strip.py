"""The checks at a glance: a button for each, which leads to the check itself."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from regdesk.render.layout import VERDICT_SYMBOLS
from regdesk.render.words import plain
from regdesk.results.blocks import VerdictStrip
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import Button, literal, tooltip
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.layouts import empty


class VerdictStripView(QWidget):
    def __init__(self, viewing: Viewing, first: VerdictStrip) -> None:
        super().__init__()
        self._viewing, self._strip = viewing, first
        self._buttons: list[QPushButton] = []
        self._flow = FlowLayout()
        self.setLayout(self._flow)

    def show_block(self, strip: VerdictStrip) -> None:
        self._strip = strip
        if (count := len(strip.badges)) != len(self._buttons):
            empty(self._flow)
            self._buttons = [Button("", partial(self._open, i), "badge") for i in range(count)]
            for each in self._buttons:
                self._flow.addWidget(each)
        for each, badge in zip(self._buttons, strip.badges, strict=True):
            tip = plain(badge.tip, self._viewing.style)
            each.setText(f"{VERDICT_SYMBOLS[badge.verdict]} {literal(badge.label)}")
            each.setToolTip(tooltip(f"{badge.verdict}. {tip}"))
            each.setAccessibleName(f"{badge.label}: {badge.verdict}")
            each.setAccessibleDescription(tip)
            each.setProperty("verdict", badge.verdict)
            each.style().polish(each)

    def _open(self, index: int) -> None:
        self._viewing.go_to(self._strip.badges[index].target)
