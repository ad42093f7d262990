"""The screening rules as tick boxes, in the order in which they apply."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from regdesk.data.cells import Rows
from regdesk.data.column import ColumnId
from regdesk.data.rules import Ground, Rule
from regdesk.data.survey import screens
from regdesk.data.survey.preparation import Proposals
from regdesk.ui.data.survey.rule_rows import AnswersRow, OwnRow, RepeatedIdRow, RuleRow, SpeedRow
from regdesk.ui.widgets.controls import Button
from regdesk.ui.widgets.layouts import vbox


class ScreeningList(QWidget):
    changed = Signal()
    questions_changed = Signal(set, set)
    """The questions that have become consent or attention checks, and those that no longer are."""
    own_rule_wanted = Signal(object)
    """The row to change, or None for a new one."""

    def __init__(self, proposals: Proposals) -> None:
        super().__init__()
        self._export = export = proposals.export
        self.rows: list[RuleRow] = []
        self._layout = vbox(on=self, margins=0, spacing=4)
        own = Button("Add a rule of your own…", partial(self.own_rule_wanted.emit, None), "link")
        rules = proposals.rules
        consent, attention = Ground.CONSENT, Ground.ATTENTION
        self._consent = AnswersRow(consent, rules.get(consent), export, screens.consent)
        self._checks = AnswersRow(attention, rules.get(attention), export, screens.attention)
        rows: dict[Ground, RuleRow] = {
            consent: self._consent,
            attention: self._checks,
            Ground.REPEATED_ID: RepeatedIdRow(rules.get(Ground.REPEATED_ID), export),
        }
        if seconds := screens.seconds_taken(export):
            rows[Ground.SPEED] = SpeedRow(rules.get(Ground.SPEED), export, seconds)
        for ground in (ground for ground in Ground if ground in rows or ground in rules):
            row = rows.get(ground) or RuleRow(ground, rules[ground])
            row.tick.setChecked(ground in proposals.ticked)
            self._add(row)
        for rule in (rule for rule in export.data.screening if rule.ground is Ground.OWN):
            self._add_own(rule)
        self._aside, self._in_use = set(self._checks.expected), self._questions_in_use()
        self._layout.addWidget(own, 0, Qt.AlignmentFlag.AlignLeft)

    @property
    def offered(self) -> list[Rule]:
        return [row.rule for row in self.rows if row.rule]

    @property
    def ticked(self) -> list[Rule]:
        return [row.rule for row in self.rows if row.rule and row.tick.isChecked()]

    def show_caught(self, caught: Mapping[Rule, Rows]) -> None:
        for row in self.rows:
            row.show_caught(caught.get(row.rule) if row.rule else None)

    def take_own(self, row: OwnRow | None, rule: Rule) -> None:
        if row:
            row.take(rule)
        else:
            self._add_own(rule)
            self.changed.emit()

    def _add_own(self, rule: Rule) -> None:
        row = OwnRow(rule)
        row.change_wanted.connect(partial(self.own_rule_wanted.emit, row))
        self._add(row)

    def _add(self, row: RuleRow) -> None:
        self._layout.insertWidget(len(self.rows), row)
        self.rows.append(row)
        row.changed.connect(self._follow)

    def _questions_in_use(self) -> set[ColumnId]:
        rows = (row for row in (self._consent, self._checks) if row.tick.isChecked())
        return {column for row in rows for column in row.expected}

    def _follow(self) -> None:
        # Whoever obeys a check inside a grid has still given one answer throughout.
        if (aside := set(self._checks.expected)) != self._aside:
            self._aside = aside
            for row in (row for row in self.rows if row.ground is Ground.STRAIGHTLINING):
                row.rule = screens.straightlining(self._export, aside)
        before, self._in_use = self._in_use, self._questions_in_use()
        self.questions_changed.emit(self._in_use - before, before - self._in_use)
        self.changed.emit()
