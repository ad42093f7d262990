"""The fields that hold variables: one box, or a box for each block of predictors."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from regdesk.analyses import option
from regdesk.analyses.model_kinds import few_categories
from regdesk.analyses.validation import still_needed
from regdesk.data.column import Column
from regdesk.models.terms import SPLINES, USUAL_SPLINE, Method, Term, TermBlock
from regdesk.ui.picker.box import Box
from regdesk.ui.picker.editor import Editor
from regdesk.ui.picker.lists import ListedTerm, TermList
from regdesk.ui.picker.slots import Slot, marked_names, term_name
from regdesk.ui.widgets.commands import command, switch
from regdesk.ui.widgets.controls import Button, icon_button, label, literal, tooltip
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import SPACE, Grow, empty, hbox, vbox
from regdesk.ui.widgets.scrolling import lay_out_now, reveal


class BoxField(QWidget):
    def __init__(self, editor: Editor, slot: Slot, declared: option.Option, title: str) -> None:
        super().__init__()
        self._editor = editor
        self.box = Box(slot, title, single=isinstance(declared, option.Variable))
        self.box.dropped.connect(self._dropped)
        self.box.removed.connect(partial(editor.take_out, slot))
        self.box.marked.connect(partial(editor.toggle_mark, slot))
        self.box.curved.connect(self._toggle_curve)
        self.box.entered.connect(partial(editor.aim_at, slot))
        self.box.menu_wanted.connect(self._show_menu)
        self._objection = label(role="error", wrap=True)
        self._objection.hide()
        editor.objected.connect(self._show_objection)
        editor.aimed.connect(self._show_aim)
        editor.edited.connect(self._reveal_if_wanted)

        caption = label(title, "" if declared.group else "caption")
        caption.setToolTip(tooltip(declared.tip))
        self.header = hbox(
            icon_button("put", f"Put into {title}", lambda: editor.put(slot, editor.chosen())),
            Grow(caption),
            spacing=2,
        )
        vbox(self.header, self.box, self._objection, on=self, margins=0, spacing=1)

    def refresh(self) -> None:
        self.box.show_entries([self._entry(t) for t in self.box.slot.terms(self._editor.analysis)])
        self._objection.hide()
        self._show_aim()

    def _entry(self, term: Term) -> ListedTerm:
        data = self._editor.data
        marked = marked_names(self._editor.analysis, data, self.box.slot)
        name, first = term_name(term, data, marked), term.columns[0]
        if any(column not in data for column in term.columns):
            return ListedTerm(term, name, "problem")
        if len(term.columns) > 1:
            return ListedTerm(term, name, "product")
        bare = self._editor.bare_names.get(name, name)
        if reference := self._reference(term):
            tip = f"Each category of {name} is compared with {reference}. Click to change."
            return ListedTerm(
                term, f"{name} (vs {reference})", data[first].kind, tip, has_menu=True, bare=bare
            )
        entry = ListedTerm(term, name, data[first].kind, data[first].label, bare=bare)
        curves = bool(term.spline) if self._can_curve(term) else None
        return replace(
            entry, mark=self._mark(term).lower(), is_marked=first in marked, curves=curves
        )

    def _can_curve(self, term: Term) -> bool:
        declared, data = self.box.slot.declared(self._editor.analysis), self._editor.data
        is_one_variable = len(term.columns) == 1 and term.columns[0] in data
        if not (isinstance(declared, option.Blocks) and is_one_variable):
            return False
        column = data[term.columns[0]]
        return not column.is_category and (bool(term.spline) or len(few_categories(column)) != 2)

    def _toggle_curve(self, term: Term) -> None:
        self._set_curve(term, 0 if term.spline else USUAL_SPLINE)

    def _set_curve(self, term: Term, df: int) -> None:
        name, analysis = self.box.slot.name, self._editor.analysis
        blocks = tuple(block.curving(term.columns[0], df) for block in getattr(analysis, name))
        variable = term_name(term, self._editor.data)
        step = f"Let {variable} curve" if df else f"Keep {variable} straight"
        self._editor.change(step, replace(analysis, **{name: blocks}))

    def _mark(self, term: Term) -> str:
        """The label of the mark that this term can take, if any."""
        marks, data = self.box.slot.marks(self._editor.analysis), self._editor.data
        if not marks or len(term.columns) > 1 or term.columns[0] not in data:
            return ""
        (name, declared), column = marks, data[term.columns[0]]
        if declared.accepts.objection(column):
            return ""
        # A 0 or 1 has nothing to gain from a log, though one that it has can still be taken off.
        is_idle = name == "logged" and len(few_categories(column)) == 2
        is_on = column.id in getattr(self._editor.analysis, name)
        return "" if is_idle and not is_on else declared.label

    def _reference(self, term: Term) -> str | None:
        declared = self.box.slot.declared(self._editor.analysis)
        if isinstance(declared, option.Blocks) and len(term.columns) == 1:
            return self._editor.references.get(term.columns[0])
        return None

    def _show_aim(self) -> None:
        self.box.mark_as_next(self._editor.next_slot() == self.box.slot)

    def _reveal_if_wanted(self) -> None:
        """After an edit, the box that still lacks a variable must be on the screen."""
        is_lacking = self.isVisible() and self.box.is_next and not self.box.entries
        if is_lacking and still_needed(self._editor.analysis):
            lay_out_now()
            reveal(self)

    def _show_objection(self, slot: Slot, why: str) -> None:
        self._objection.setText(why)
        self._objection.setVisible(slot == self.box.slot)

    def _dropped(self, source: TermList, place: int | None) -> None:
        taken_from = source.slot if isinstance(source, Box) else None
        self._editor.put(self.box.slot, source.chosen(), place, taken_from)

    def _show_menu(self, term: Term, where: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (reference := self._reference(term)) and term.columns[0] in self._editor.data:
            for name in self._editor.data[term.columns[0]].categories.names:
                choose = partial(self._set_reference, term, name)
                text = literal(f"Compare with {name}")
                menu.addAction(switch(menu, text, choose, is_on=name == reference))
            menu.addSeparator()
        if mark := self._mark(term):
            toggle = partial(self.box.marked.emit, term)
            menu.addAction(switch(menu, mark, toggle, is_on=self._entry(term).is_marked))
        if self._can_curve(term):
            curves = menu.addMenu("Let it curve")
            for df in (0, *SPLINES):
                choose_df = partial(self._set_curve, term, df)
                curves.addAction(
                    switch(curves, _curve_name(df), choose_df, is_on=df == term.spline)
                )
        menu.addAction(command(menu, "Take out", lambda: self.box.removed.emit([term])))
        menu.popup(where)

    def _set_reference(self, term: Term, name: str) -> None:
        slot, analysis = self.box.slot, self._editor.analysis
        terms = [replace(t, reference=name) if t == term else t for t in slot.terms(analysis)]
        self._editor.change(f"Compare with {name}", slot.holding(analysis, terms))


class BlocksField(QWidget):
    def __init__(self, editor: Editor, name: str, declared: option.Blocks) -> None:
        super().__init__()
        self._editor, self._name, self._declared = editor, name, declared
        self._fields: list[BoxField] = []
        self._methods: list[Method] = []
        self._boxes = vbox()

        add = Button("Block", self._add_block, "link")
        add.setToolTip(tooltip("Add a block, to see what more predictors add to the earlier ones."))
        self._products = Button("Interaction or power", lambda: None, "link")
        menu = QMenu(self._products)
        menu.aboutToShow.connect(partial(self._offer_products, menu))
        self._products.setMenu(menu)
        for adder in (add, self._products):
            adder.setIcon(icon("add"))
        vbox(self._boxes, hbox(add, self._products, SPACE), on=self, margins=0, spacing=3)

    @property
    def _blocks(self) -> tuple[TermBlock, ...]:
        return tuple(getattr(self._editor.analysis, self._name))

    def refresh(self) -> None:
        methods = [block.method for block in self._blocks]
        if methods != self._methods:
            self._methods = methods
            empty(self._boxes)
            self._fields = [self._block_field(number) for number in range(len(methods))]
        for field in self._fields:
            field.refresh()
        self._products.setEnabled(bool(self._predictors()))

    def _block_field(self, number: int) -> BoxField:
        several = len(self._methods) > 1
        title = self._declared.label + (f", block {number + 1}" if several else "")
        field = BoxField(self._editor, Slot(self._name, number), self._declared, title)
        method = Button(f"{self._methods[number].title()} ▾", lambda: None, "link")
        method.setAccessibleName(f"Method of {title}")
        method.setToolTip(tooltip("How this block's predictors get into the model."))
        menu = QMenu(method)
        for each in Method:
            menu.addAction(command(menu, each.title(), partial(self._set_method, number, each)))
        method.setMenu(menu)
        field.header.addWidget(method)
        method.setVisible(self._declared.stepwise or self._methods[number] is not Method.ENTER)
        if several:
            remove = partial(self._remove_block, number)
            field.header.addWidget(icon_button("close", f"Remove block {number + 1}", remove))
        self._boxes.addWidget(field)
        return field

    def _set_blocks(self, step: str, blocks: list[TermBlock]) -> None:
        self._editor.change(step, replace(self._editor.analysis, **{self._name: tuple(blocks)}))

    def _add_block(self) -> None:
        self._editor.aim_at(None)
        self._set_blocks("Add a block", [*self._blocks, TermBlock()])

    def _remove_block(self, number: int) -> None:
        blocks = [block for place, block in enumerate(self._blocks) if place != number]
        self._set_blocks(f"Remove block {number + 1}", blocks)

    def _set_method(self, number: int, method: Method) -> None:
        blocks = list(self._blocks)
        blocks[number] = replace(blocks[number], method=method)
        self._set_blocks(f"Use the {method} method", blocks)

    def _terms(self) -> list[Term]:
        terms = (term for block in self._blocks for term in block.terms)
        return [term for term in terms if all(c in self._editor.data for c in term.columns)]

    def _predictors(self) -> list[Column]:
        return [self._editor.data[t.columns[0]] for t in self._terms() if len(t.columns) == 1]

    def _offer_products(self, menu: QMenu) -> None:
        """Any term times any predictor: that reaches every power and every interaction."""
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        for term in self._terms():
            times = QMenu(literal(f"{term_name(term, self._editor.data)} ×"), menu)
            times.aboutToShow.connect(partial(self._offer_factors, times, term))
            menu.addMenu(times)

    def _offer_factors(self, menu: QMenu, term: Term) -> None:
        menu.clear()
        last = Slot(self._name, len(self._blocks) - 1)
        for column in self._predictors():
            product = Term((*term.columns, column.id))
            is_power = column.id in term.columns
            if not (is_power and column.is_category):
                power = f", giving {term_name(product, self._editor.data)}" if is_power else ""
                add = partial(self._editor.put, last, [product])
                menu.addAction(command(menu, literal(column.name + power), add))


def _curve_name(df: int) -> str:
    if df == USUAL_SPLINE:
        return f"{df + 1} knots (usual)"
    return f"{df + 1} knots" if df else "Straight"
