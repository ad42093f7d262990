"""Puts answers in words in order and scores them, once for all the variables that share them."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHeaderView,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.ladders.proposing import answers_of, first_scores
from regdesk.data.ladders.scoring import Scoring, answer_counts
from regdesk.data.ladders.stock import spelling
from regdesk.data.memory import once_per_column
from regdesk.data.notation import number_text
from regdesk.data.phrases import counted, quoted
from regdesk.files.typed import typed_cell
from regdesk.ui.data.choosers import TickList
from regdesk.ui.data.jobs import DataJobs, effort_to_follow, effort_to_read
from regdesk.ui.data.pasted import decimal_mark
from regdesk.ui.widgets.asking import ok_and_cancel
from regdesk.ui.widgets.controls import Button, label, plain_table, table_cell, tooltip
from regdesk.ui.widgets.layouts import SPACE, hbox
from regdesk.work import Refusal

SCORE, ANSWER, CASES = range(3)
_HINT = (
    "Put the answers in order from lowest to highest, or type their scores. An answer with no "
    "score is treated as missing."
)


class ScoresDialog(QDialog):
    def __init__(self, jobs: DataJobs, proposed: Scoring, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, data = jobs, jobs.session.data
        answers = set(map(spelling, proposed.scores))
        self._columns = [
            c for c in data.columns if c.id in proposed.columns or answers_of(c) & answers
        ]
        self.setWindowTitle("Score the answers")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.variables = TickList()
        self.variables.setAccessibleName("Variables that share these answers")
        for place, column in enumerate(self._columns):
            self.variables.add(column.name)
            self.variables.item(place).setToolTip(tooltip(column.label or column.name))
            self.variables.tick(place, column.id in proposed.columns)
        self.variables.itemChanged.connect(self._follow_ticks)
        self._make_table()
        self._fault = label(role="error", wrap=True)
        self._fault.hide()
        self._show(_as_text(proposed.scores))
        self._lay_out()
        self.resize(760, 440)
        self.table.setFocus()

    def _make_table(self) -> None:
        self.table = plain_table("Answers and their scores", ["Score", "Answer", "Times given"])
        self.table.horizontalHeader().setSectionResizeMode(ANSWER, QHeaderView.ResizeMode.Stretch)
        self.table.setWordWrap(False)
        for place, digits in ((SCORE, 8), (CASES, 13)):
            self.table.setColumnWidth(place, self.fontMetrics().horizontalAdvance("0" * digits))

    def _lay_out(self) -> None:
        buttons = ok_and_cancel(self, "Score them")
        moves = hbox(
            Button("Move up", partial(self._move, -1)),
            Button("Move down", partial(self._move, 1)),
            Button("Reverse the order", self._reverse),
            SPACE,
        )
        layout = QGridLayout(self)
        layout.addWidget(label(_HINT, "muted", wrap=True), 0, 0)
        layout.addWidget(
            label("In all these variables:", "muted"), 0, 1, Qt.AlignmentFlag.AlignBottom
        )
        layout.addWidget(self.table, 1, 0)
        layout.addWidget(self.variables, 1, 1)
        layout.addLayout(moves, 2, 0)
        layout.addWidget(self._fault, 3, 0, 1, 2)
        layout.addWidget(buttons, 4, 0, 1, 2)
        layout.setColumnStretch(0, 3)
        layout.setColumnStretch(1, 2)

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # Enters a score that is still being typed.
        try:
            scoring = self._scoring()
        except Refusal as refusal:
            self._fault.setText(str(refusal))
            self._fault.show()
            return
        super().accept()
        data, columns = self._jobs.session.data, scoring.columns
        self._jobs.edit_data(
            f"Score the answers of {counted(len(columns), 'variable')}",
            effort_to_read(data, columns) + effort_to_follow(data, columns),
            lambda data, _: scoring(data),
        )

    def _scoring(self) -> Scoring:
        if not self._ticked():
            raise Refusal("Tick the variables that are to have these scores.")
        scores = {}
        for answer, text in self._typed().items():
            score = typed_cell(text, decimal_mark())
            if isinstance(score, str):
                raise Refusal(f"The score of {quoted(answer)} must be a number, or empty.")
            if score is not None:
                scores[answer] = score
        if not scores:
            raise Refusal("Give at least one answer a score.")
        # Where a slip shares the score of an answer, the commoner is the label.
        counts = self._counts()
        by_use = sorted(scores, key=lambda answer: -counts[spelling(answer)])
        return Scoring(tuple(c.id for c in self._ticked()), {a: scores[a] for a in by_use})

    def _ticked(self) -> list[Column]:
        return [self._columns[place] for place in self.variables.ticked()]

    def _counts(self) -> Counter[str]:
        """By the answers' `spelling`."""
        counts: Counter[str] = Counter()
        for column in self._ticked():
            for answer, count in _entry_counts(column).items():
                counts[spelling(answer)] += count
        return counts

    def _typed(self) -> dict[str, str]:
        """Each answer, from the top, with the text of its score."""
        rows = range(self.table.rowCount())
        return {self._text(row, ANSWER): self._text(row, SCORE) for row in rows}

    def _text(self, row: int, place: int) -> str:
        return item.text() if (item := self.table.item(row, place)) else ""

    def _show(self, scores: dict[str, str]) -> None:
        """The ticked variables' other answers follow, with no score."""
        shown, counts = set(map(spelling, scores)), self._counts()
        given = {spelling(a): a for column in self._ticked() for a in _entry_counts(column)}
        scores = scores | {answer: "" for key, answer in given.items() if key not in shown}
        self._given = set(given)
        self.table.setRowCount(len(scores))
        for row, (answer, score) in enumerate(scores.items()):
            times = f"{counts[spelling(answer)]:,}"
            self.table.setItem(row, SCORE, table_cell(score, is_editable=True, is_number=True))
            self.table.setItem(row, ANSWER, table_cell(answer))
            self.table.setItem(row, CASES, table_cell(times, is_number=True))
        self.table.setCurrentCell(max(self.table.currentRow(), 0), SCORE)

    def _follow_ticks(self) -> None:
        """The order stays as it is, unless the ticks have brought in answers or taken some away."""
        is_same = self._counts().keys() == self._given or not self._ticked()
        self._show(self._typed() if is_same else _as_text(first_scores(self._ticked())))

    def _move(self, step: int) -> None:
        """The scores stay where they are, and the answers change places."""
        row, answers = self.table.currentRow(), list(self._typed())
        if min(row, row + step) >= 0 and row + step < len(answers):
            answers[row], answers[row + step] = answers[row + step], answers[row]
            self._show(dict(zip(answers, self._typed().values(), strict=True)))
            self.table.setCurrentCell(row + step, ANSWER)

    def _reverse(self) -> None:
        scored = {answer: score for answer, score in self._typed().items() if score}
        self._show(dict(zip(reversed(scored), scored.values(), strict=True)))


@once_per_column
def _entry_counts(column: Column) -> Counter[str]:
    """With the answers that are treated as missing, which may be given a score after all."""
    gaps = column.cells.codes[column.missing & (column.cells.codes >= 0)]
    return answer_counts(column) + Counter(column.cells.words[gaps].tolist())


def _as_text(scores: Mapping[str, float]) -> dict[str, str]:
    return {answer: number_text(score) for answer, score in scores.items()}
