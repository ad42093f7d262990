"""Makes a computed variable, by clicking or by formula."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QListWidget,
    QStackedWidget,
    QWidget,
)

from regdesk.data import edits
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.ui.data.formula_dialog import account_of, notes_on
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.preview_dialog import PreviewDialog, Proposal
from regdesk.ui.data.recipe_pages import PAGES, FormulaPage, Page, ScorePage, TransformPage
from regdesk.ui.widgets.layouts import Grow, hbox


class NewVariableDialog(PreviewDialog):
    def __init__(
        self, jobs: DataJobs, chosen: Sequence[Column], formula: str | None, parent: QWidget
    ) -> None:
        super().__init__(jobs, "New variable", "Add", parent)
        self._chosen = chosen
        self._pages: dict[int, Page] = {}
        self.ways, self._stack, self.name = QListWidget(), QStackedWidget(), QLineEdit()
        self.ways.setAccessibleName("How to make it")
        self.ways.setSpacing(3)
        self.ways.addItems([page.title for page in PAGES])
        self.ways.setFixedWidth(self.ways.sizeHintForColumn(0) + 24)
        naming = QFormLayout()
        naming.addRow("&Name of the new variable", self.name)
        naming.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.body.addLayout(hbox(self.ways, Grow(self._stack), spacing=14), 1)
        self.body.addLayout(naming)
        self.ways.currentRowChanged.connect(self._turn_to)
        self.name.textChanged.connect(self.refresh)
        likely = ScorePage if len(chosen) > 1 else TransformPage
        self.ways.setCurrentRow(PAGES.index(likely if formula is None else FormulaPage))
        self.ways.setFocus()
        if isinstance(page := self.page, FormulaPage):
            page.editor.set_text(formula or "")
            page.editor.setFocus()
        self.resize(820, 650)

    @property
    def page(self) -> Page:
        return self._pages[self.ways.currentRow()]

    def _turn_to(self, way: int) -> None:
        """A page is built when it is first wanted, which counts with thousands of variables."""
        if way not in self._pages:
            page = self._pages[way] = PAGES[way](self.dataset, self._chosen)
            page.changed.connect(self.refresh)
            if isinstance(page, FormulaPage):
                page.editor.entered.connect(self.accept)
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(self.page)
        self.refresh()

    def propose(self) -> Proposal:
        self.name.setPlaceholderText("")
        recipe = self.page.recipe()
        name = edits.unused_name((column.name for column in self.dataset.columns), recipe.name)
        self.name.setPlaceholderText(name)
        if self.name.text().strip():
            name = edits.checked_name(self.dataset, self.name.text())
        return Proposal(f"Compute {name}", recipe.formula, replace(recipe, name=name).add_to)

    def describe(self, after: Dataset) -> tuple[Column, str]:
        return after.columns[-1], account_of(after.columns[-1])

    def remark_on(self, after: Dataset) -> str:
        return notes_on(after.columns[-1])
