"""The changes that the picker's fields make to the current analysis, each as one undo step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from regdesk.analyses import option
from regdesk.analyses.analysis import Analysis, Job, Sorting, converted, options_of
from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.model_kinds import suited_kind
from regdesk.analyses.validation import is_excused, least_variables
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.models.terms import Term
from regdesk.project.project import ItemId
from regdesk.ui.picker.slots import Slot, put, slots_of, take_out, term_name
from regdesk.ui.state.session import Session
from regdesk.work import Refusal

_OUTCOME = Slot("dependent")


def is_model(kind: type[Analysis]) -> bool:
    """Whether it is one of the kinds of regression that share an outcome and predictors."""
    return kind.job is Job.REGRESSION and {_OUTCOME.name, "blocks"} <= options_of(kind).keys()


def _takes_one(declared: option.Option) -> bool:
    is_usually_one = isinstance(declared, option.Variables) and declared.usually_one
    return is_usually_one or isinstance(declared, option.Variable)


class Editor(QObject):
    objected = Signal(object, str)
    """A slot, and why it would not take what it was given."""
    aimed = Signal()
    """`next_slot` may have changed."""
    edited = Signal()
    design_wanted = Signal()
    condition_wanted = Signal()
    """The user wants to say which cases the analysis is about."""
    switched_on = Signal()
    """An option that may add a table or a plot has been ticked."""

    def __init__(
        self, session: Session, chosen: Callable[[], Sequence[Term]], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.session = session
        self.chosen = chosen
        """What is highlighted in the list of variables."""
        self.references: Mapping[ColumnId, str] = {}
        self.bare_names: dict[str, str] = {}
        self._aim: Slot | None = None
        self._follows: dict[ItemId | None, bool] = {}
        """Whether a new outcome may change a model's kind, where that has been settled."""
        session.opened.connect(self._keep_saved_kinds)
        session.changed.connect(self._forget_deleted)

    @property
    def analysis(self) -> Analysis:
        item = self.session.current_item
        assert item is not None, "the picker shows fields only for a current analysis"
        return item.analysis

    @property
    def data(self) -> Dataset:
        return self.session.data

    def aim_at(self, slot: Slot | None) -> None:
        self._aim = slot
        self.aimed.emit()

    def next_slot(self) -> Slot | None:
        """Where a double-clicked variable goes: the box last used, or the first that lacks one."""
        analysis = self.analysis
        slots = slots_of(analysis)
        if self._aim in slots:
            return self._aim
        main = [(s, s.declared(analysis)) for s in slots if not s.declared(analysis).group]
        if isinstance(analysis, Sorting):
            wanted = (s for s, d in main if least_variables(d) and not is_excused(d, analysis))
            return next((slot for slot in wanted if not slot.terms(analysis)), None)
        main = [(slot, declared) for slot, declared in main if not is_excused(declared, analysis)]
        needed = [(s, d) for s, d in main if least_variables(d) or isinstance(d, option.Blocks)]
        single = [slot for slot, declared in needed if _takes_one(declared)]
        roomy = [slot for slot, _ in needed if slot not in single]
        lacking = [slot for slot in single if not slot.terms(analysis)]
        spare = [slot for slot, _ in main if not slot.terms(analysis)]
        last = [slot for slot, _ in main[-1:]]
        return next(iter([*lacking, *roomy[-1:], *spare, *last]), None)

    def send(self, terms: Sequence[Term]) -> None:
        """Put variables where a double-click sends them."""
        analysis = self.analysis
        if isinstance(analysis, Sorting) and self._aim not in slots_of(analysis):
            for column in (self.data[term.columns[0]] for term in terms):
                analysis = analysis.taking(column, self.data)
            self.change(f"Add {self._names(terms)}", analysis)
            self.aimed.emit()
        elif slot := self.next_slot():
            self.put(slot, terms)

    def change(self, name: str, analysis: Analysis, gesture: object = None) -> None:
        if analysis != self.analysis:
            self.session.edit_analysis(name, analysis, gesture)
            self.edited.emit()

    def set(self, name: str, value: object, gesture: object = None) -> None:
        step = f"Change {options_of(self.analysis)[name].label}"
        self.change(step, replace(self.analysis, **{name: value}), gesture)
        if value is True:
            self.switched_on.emit()

    def put(
        self,
        slot: Slot,
        terms: Sequence[Term],
        place: int | None = None,
        source: Slot | None = None,
    ) -> None:
        try:
            if not terms:
                raise Refusal("Click a variable in the list above first.")
            analysis = self._suited_to(terms[0]) if slot == _OUTCOME else self.analysis
            analysis = put(analysis, self.data, slot, terms, place, source)
        except Refusal as refusal:
            self.objected.emit(slot, str(refusal))
            return
        is_full = _takes_one(slot.declared(analysis))
        self.aim_at(None if is_full or isinstance(analysis, Sorting) else slot)
        self.change(f"{'Move' if source else 'Add'} {self._names(terms)}", analysis)

    def take_out(self, slot: Slot, terms: Sequence[Term]) -> None:
        if slot == _OUTCOME:
            self._follows[self.session.current] = self._kind_follows_outcome()
        self.change(f"Take out {self._names(terms)}", take_out(self.analysis, slot, terms))

    def toggle_mark(self, slot: Slot, term: Term) -> None:
        if marks := slot.marks(self.analysis):
            name, declared = marks
            old, column = getattr(self.analysis, name), term.columns[0]
            new = tuple(c for c in old if c != column) if column in old else (*old, column)
            step = f"{declared.label} {self._names([term])}"
            self.change(
                f"{step} no longer" if column in old else step,
                replace(self.analysis, **{name: new}),
            )

    def choose_kind(self, kind: type[Analysis]) -> None:
        self._follows[self.session.current] = False
        self.change(f"Change to {kind.title.lower()}", converted(self.analysis, kind))
        self.aim_at(None)  # The new kind may have an empty box that it needs.

    def _suited_to(self, outcome: Term) -> Analysis:
        """The analysis as the kind of model for a new outcome, unless its kind is to stay."""
        analysis, column = self.analysis, outcome.columns[0]
        if not is_model(type(analysis)) or column not in self.data:
            return analysis
        box = _OUTCOME.declared(analysis)
        refused = isinstance(box, option.Variable) and box.accepts.objection(self.data[column])
        if refused or self._kind_follows_outcome():
            return converted(analysis, BY_NAME.get(suited_kind(self.data[column]), type(analysis)))
        return analysis

    def _kind_follows_outcome(self) -> bool:
        """False if the user chose the kind, as they did if RegDesk would have picked another."""
        analysis, outcome = self.analysis, getattr(self.analysis, _OUTCOME.name)
        known = self._follows.get(self.session.current)
        if known is not False and outcome in self.data:
            return analysis.name == suited_kind(self.data[outcome])
        return analysis.name == "regression" if known is None else known

    def _keep_saved_kinds(self) -> None:
        """A model that was saved with an outcome keeps its kind when it gets another."""
        items = self.session.project.items
        begun = (item for item in items if getattr(item.analysis, _OUTCOME.name, None) is not None)
        self._follows = {item.id: False for item in begun}

    def _forget_deleted(self) -> None:
        self._follows = {i: f for i, f in self._follows.items() if self.session.project.item(i)}

    def _names(self, terms: Sequence[Term]) -> str:
        return listed((term_name(term, self.data) for term in terms), most=2)
