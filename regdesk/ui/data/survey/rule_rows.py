"""One screening rule on the page: its tick box, its count, and whatever it needs to be told."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from regdesk.data.cells import Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.phrases import capitalised, row_list, shortened
from regdesk.data.rules import Ground, Rule
from regdesk.data.screening import is_live
from regdesk.data.survey import screens
from regdesk.data.survey.export import Export
from regdesk.data.survey.screens import Expected
from regdesk.ui.widgets.commands import drop_menu, switch
from regdesk.ui.widgets.controls import Button, OneLine, icon_button, label, literal, tooltip
from regdesk.ui.widgets.layouts import Grow, discard, hbox, vbox
from regdesk.ui.widgets.steady_box import SteadyComboBox

_MOST_ANSWERS, _INDENT = 30, 20
_LONGEST_WHOLE, _LONGEST_CHOICE = 50, 70
_WORDS = {
    Ground.PREVIEW: ("Previews and tests", "The service has marked them as trial runs."),
    Ground.CONSENT: ("No consent", "Another answer to the question, or none."),
    Ground.UNFINISHED: (
        "Unfinished",
        "As the service recorded it. Failing that, under half the usual number of answers.",
    ),
    Ground.REPEATED_ID: (
        "Repeated ID",
        "The earliest response that is left stays. Capitals and spaces make no difference, and "
        "blanks are not repeats.",
    ),
    Ground.IDENTICAL: (
        "Identical rows",
        "Every answer is the same as in an earlier response. In a short survey, different people "
        "can answer alike.",
    ),
    Ground.SPEED: ("Too fast", "The time from start to end."),
    Ground.ATTENTION: (
        "Failed attention checks",
        "A wrong answer to any of the checks. A blank does not fail.",
    ),
    Ground.STRAIGHTLINING: (
        "One answer throughout",
        "The same answer to every item, on each of the rating scales. Attention checks are "
        "left aside.",
    ),
}


class RuleRow(QWidget):
    changed = Signal()

    def __init__(self, ground: Ground, rule: Rule | None) -> None:
        """Without a rule, it cannot be ticked until the user has filled it in."""
        super().__init__()
        self.ground, self.rule = ground, rule
        title, meaning = _WORDS.get(ground, ("", ""))
        self.tick, self.count = QCheckBox(title), label()
        self.tick.setToolTip(tooltip(meaning))
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("(0,000)"))
        self._line_up()
        self.fields = hbox()
        first_line = hbox(self.tick, Grow(self.fields), self.count)
        self.lines = vbox(first_line, on=self, margins=0, spacing=2)
        self.tick.setEnabled(rule is not None)
        self.tick.toggled.connect(self.changed)

    def _line_up(self) -> None:
        """Let the fields of all the rules begin at one place."""
        longest = self.fontMetrics().horizontalAdvance(_WORDS[Ground.ATTENTION][0])
        self.tick.setMinimumWidth(max(self.tick.sizeHint().width(), longest + _INDENT + 8))

    def take(self, rule: Rule | None) -> None:
        """Whoever fills in a rule wants it applied."""
        self.rule = rule
        with QSignalBlocker(self.tick):
            self.tick.setEnabled(rule is not None)
            self.tick.setChecked(rule is not None)
        self.changed.emit()

    def show_caught(self, rows: Rows | None) -> None:
        """The count of an unticked rule stands in brackets: it is what a tick would exclude."""
        is_on = self.tick.isChecked()
        font = self.count.font()
        font.setBold(is_on)
        self.count.setFont(font)
        self.count.setEnabled(is_on)
        if rows is None:
            self.count.clear()
            return
        self.count.setText(f"{len(rows):,}" if is_on else f"({len(rows):,})")
        said = "Excludes {}." if is_on else "If ticked, it would exclude {}."
        self.count.setToolTip(tooltip(said.format(row_list(rows, 30) if len(rows) else "nobody")))


class QuestionBox(SteadyComboBox):
    """A prompt, then the questions in their own words, which outlast a change of name."""

    def __init__(self, prompt: str, columns: Sequence[Column]) -> None:
        super().__init__(prompt, least_letters=0)
        self.addItem(prompt)
        for column in columns:
            self.addItem(shortened(_described(column), _LONGEST_CHOICE), column.id)


class RightAnswers(QWidget):
    """A button that lists a question's answers with their counts, to tick those that pass."""

    changed = Signal()

    def __init__(self, column: Column, right: Sequence[float | str]) -> None:
        """If none is given as right, it is the one that most people gave."""
        super().__init__()
        self._column, self._counts = column, screens.answers_to(column)
        usual = [answer for answer, _ in self._counts.most_common(_MOST_ANSWERS)]
        self.ticked = list(right) or screens.spellings_of(usual[0], self._counts)
        self._listed = list(dict.fromkeys([*usual, *self.ticked]))
        self._button = Button("", self._offer, "offer")
        self._button.setAccessibleName(f"The right answers to {column.heading}")
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        hbox(self._button, on=self, margins=0)
        self._show_ticked()

    def _offer(self) -> None:
        choices = []
        for answer in self._listed:
            text = f"{self._spelled(answer)}  ({self._counts[answer]:,})"
            toggle = partial(self._toggle, answer)
            choice = switch(self, literal(text), toggle, is_on=answer in self.ticked)
            choice.setEnabled(self.ticked != [answer])  # One must remain.
            choices.append(choice)
        drop_menu(self._button, choices)

    def _toggle(self, answer: float | str) -> None:
        others = [other for other in self.ticked if other != answer]
        self.ticked = others if answer in self.ticked else [*others, answer]
        self._show_ticked()
        self.changed.emit()

    def _show_ticked(self) -> None:
        first, *others = spelled = list(map(self._spelled, self.ticked))
        self._button.setText(literal(f"{first} +{len(others)} ▾" if others else f"{first} ▾"))
        self._button.setToolTip(tooltip("\n".join(spelled)))

    def _spelled(self, answer: float | str) -> str:
        return shortened(" ".join(self._column.spelled(answer).split()), _LONGEST_CHOICE)


class AnswersRow(RuleRow):
    """For consent and attention checks: some questions, each with its right answers."""

    def __init__(
        self,
        ground: Ground,
        rule: Rule | None,
        export: Export,
        make_rule: Callable[[Expected], Rule],
    ) -> None:
        super().__init__(ground, rule)
        self._data, self._make_rule = export.data, make_rule
        self._answers: dict[ColumnId, RightAnswers] = {}
        prompt = "Add a question…" if ground is Ground.CONSENT else "Add a check…"
        answered = [column for column in export.questions if not column.missing.all()]
        self._adder = QuestionBox(prompt, answered)
        self._adder.activated.connect(self._add_chosen)
        self.fields.addWidget(self._adder, 1)
        if rule and is_live(rule, export.data):
            for column, right in screens.expected_by(rule).items():
                self._add(self._data[column], right)

    @property
    def expected(self) -> Expected:
        return {column: box.ticked for column, box in self._answers.items()}

    def _add_chosen(self) -> None:
        column = self._adder.currentData()
        self._adder.setCurrentIndex(0)
        if column is not None and column not in self._answers:
            self._add(self._data[column])
            self._remake()

    def _add(self, column: Column, right: Sequence[float | str] = ()) -> None:
        box = self._answers[column.id] = RightAnswers(column, right)
        box.changed.connect(self._remake)
        question = OneLine("muted")
        question.setText(_described(column))
        holder = QWidget()
        remove = partial(self._remove, column.id, holder)
        cross = icon_button("close", f"Do without {column.heading}", remove)
        parts = Grow(question, 3), label("must be", "muted"), Grow(box, 2), cross
        hbox(*parts, on=holder, margins=(_INDENT, 0, 0, 0))
        self.lines.addWidget(holder)

    def _remove(self, column: ColumnId, holder: QWidget) -> None:
        del self._answers[column]
        discard(holder)
        self._remake()

    def _remake(self) -> None:
        self.take(self._make_rule(self.expected) if self._answers else None)


class RepeatedIdRow(RuleRow):
    def __init__(self, rule: Rule | None, export: Export) -> None:
        super().__init__(Ground.REPEATED_ID, rule)
        self._export = export
        keys = (c for c in export.stored if c.kind is not Kind.DATE and not c.missing.all())
        likely_first = sorted(keys, key=lambda column: column not in export.identifying)
        self._key = QuestionBox("Choose the ID…", likely_first)
        if rule and is_live(rule, export.data):
            self._key.setCurrentIndex(max(self._key.findData(screens.key_of(rule)), 0))
        self._key.activated.connect(self._remake)
        self.fields.addWidget(self._key, 1)

    def _remake(self) -> None:
        key, export = self._key.currentData(), self._export
        self.take(None if key is None else screens.repeated_id(export, export.data[key]))


class SpeedRow(RuleRow):
    def __init__(self, rule: Rule | None, export: Export, seconds: str) -> None:
        """`seconds` is the formula for the time taken."""
        median = round(screens.median_of(seconds, export.data))
        limit = screens.limit_of(rule) if rule else screens.usual_limit(median)
        super().__init__(Ground.SPEED, rule or screens.speeding(seconds, limit))
        self.limit = QSpinBox(minimum=1, maximum=999_999, value=limit, suffix=" s")
        self.limit.setAccessibleName("Too fast is under")
        self.limit.valueChanged.connect(lambda new: self.take(screens.speeding(seconds, new)))
        self.fields.addWidget(label("under", "muted"))
        self.fields.addWidget(self.limit)
        self.fields.addWidget(label(f"median {median:,} s", "muted"), 1)


class OwnRow(RuleRow):
    change_wanted = Signal()

    def __init__(self, rule: Rule) -> None:
        super().__init__(Ground.OWN, rule)
        self.fields.addWidget(Button("Change…", self.change_wanted.emit, "link"))
        self.fields.addStretch()
        self.take(rule)

    def take(self, rule: Rule | None) -> None:
        if rule:
            reason = rule.reason.removeprefix("for ")
            self.tick.setText(literal(shortened(capitalised(reason), 34)))
            self._line_up()
            self.tick.setToolTip(tooltip(f"Excluded {rule.reason}."))
        super().take(rule)


def _described(column: Column) -> str:
    """By its code, and its question or the most telling part of a long one."""
    words = column.wording if len(column.wording) < _LONGEST_WHOLE else column.statement
    # A consent form asks its question last.
    if len(words) > _LONGEST_CHOICE and words.endswith("?"):
        words = re.split(r"[.!]\s|\s{2}|\n", words)[-1]
    heading, words = column.heading, " ".join(words.split())
    return words if column.wording == heading else f"{heading}: {words}"
