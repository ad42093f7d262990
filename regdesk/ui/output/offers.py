"""Carries out what results offer as buttons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from regdesk.analyses.analysis import columns_used, converted, options_of, spelled_out, with_options
from regdesk.analyses.catalogue import BY_NAME
from regdesk.analyses.option import Blocks, Marks, RowSet, Variable, Variables
from regdesk.analyses.scope import WHOLE
from regdesk.data.dataset import Dataset
from regdesk.data.edits import add_numbers
from regdesk.data.ladders.scoring import Scoring
from regdesk.data.phrases import counted, listed
from regdesk.files.formats import OPEN_FILTERS, SAVE_FILTERS
from regdesk.project.project import Item, ItemId, Project
from regdesk.results import actions
from regdesk.results.actions import Action, NewColumn
from regdesk.ui.state.results import RUN_AGAIN, Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Worker
from regdesk.ui.widgets.asking import ask_for_file, ask_where_to_save
from regdesk.ui.widgets.commands import drop_choices
from regdesk.work import Checkpoint, Refusal, stage


class Offers(QObject):
    """Makes the edits itself, and signals what only the window can do."""

    rows_wanted = Signal()
    design_wanted = Signal()
    exclusion_wanted = Signal(object)
    scoring_wanted = Signal(object)
    figure_wanted = Signal(int, object)
    analysis_wanted = Signal(object, object)
    results_coming = Signal(int, str)
    """An analysis, and the option for a set of cases that the button has set, if any."""

    def __init__(self, session: Session, worker: Worker, results: Results, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._worker, self._results, self._window = session, worker, results, window

    def perform(self, item_id: ItemId | None, action: Action, gesture: object = None) -> None:
        """`item_id` is the analysis that offered it, if one did."""
        item = self._session.project.item(item_id)
        if item and self._is_outdated(item, action):
            self._session.remarked.emit("These results are being updated. Try again in a moment.")
            return
        match action:
            case actions.ShowRows():
                self._session.select(action.rows, self)
                self.rows_wanted.emit()
            case actions.ExcludeRows():
                self.exclusion_wanted.emit(action.rows)
            case actions.RepairData(apply=Scoring() as proposed):
                self.scoring_wanted.emit(proposed)
            case actions.RepairData():
                self._session.edit_data(action.step or action.label, action.apply)
            case actions.AddAnalysis():
                added = replace(BY_NAME[action.name](), **action.options)
                # It follows up the analysis that offers it, so it is about the same cases.
                scope = item.scope if item and columns_used(added) else WHOLE
                self.analysis_wanted.emit(added, scope)
            case actions.ChooseAmong():
                self._offer_choices(item_id, action)
            case _ if item:
                self._session.make_current(item.id)
                self._perform_on(item, action, gesture)

    def _is_outdated(self, item: Item, action: Action) -> bool:
        """Whether the button belongs to old results, which stay until the new are drawn."""
        is_stale = self._results.is_stale(item.id)
        if not isinstance(action, actions.SetOptions):
            return is_stale
        declared = {**options_of(spelled_out(item.analysis)), **options_of(item.analysis)}
        if not action.changes.keys() <= declared.keys():
            return True  # the analysis has become one of another kind
        # Sliders and ticks go on working, but an old choice of variables would undo a newer one.
        boxes = Variable | Variables | Blocks | Marks
        return is_stale and any(isinstance(declared[name], boxes) for name in action.changes)

    def _perform_on(self, item: Item, action: Action, gesture: object) -> None:
        match action:
            case actions.SetOptions() if action is RUN_AGAIN:
                self._results.run_again(item.id)
            case actions.SetOptions():
                changed = with_options(item.analysis, action.changes)
                self._session.edit_analysis(action.label, changed, gesture)
                declared = options_of(changed)
                # Another model is read from the top, whatever tables it adds.
                is_same_model = columns_used(changed) == columns_used(item.analysis) and not any(
                    isinstance(declared[name], Blocks | Marks) for name in action.changes
                )
                is_in_a_form = any(isinstance(v, actions.Revision) for v in action.changes.values())
                if gesture is None and is_same_model and not is_in_a_form:
                    sets = (n for n in action.changes if isinstance(declared.get(n), RowSet))
                    self.results_coming.emit(item.id, next(sets, ""))
            case actions.ChangeAnalysis():
                self._change_kind(item, action)
            case actions.AddAnalyses():
                self._add_analyses(item, action)
            case actions.EditDesign():
                self.design_wanted.emit()
            case actions.ShowFigure():
                self.figure_wanted.emit(item.id, action.figure)
            case actions.SaveColumns():
                self._save_columns(action)
            case actions.ExtendFile():
                self._extend_file(action)

    def _change_kind(self, item: Item, action: actions.ChangeAnalysis) -> None:
        other = replace(converted(item.analysis, BY_NAME[action.name]), **action.changes)

        def change(project: Project) -> Project:
            repaired = project.with_data(action.repair(project.data)) if action.repair else project
            return repaired.with_item(replace(item, analysis=other))

        self._session.edit(action.label, change)

    def _offer_choices(self, item_id: ItemId | None, action: actions.ChooseAmong) -> None:
        choices = ((each.label, partial(self.perform, item_id, each)) for each in action.choices)
        drop_choices(self._window, choices, QCursor.pos())

    def _add_analyses(self, item: Item, action: actions.AddAnalyses) -> None:
        def change(project: Project) -> Project:
            project = project.with_data(action.repair(project.data))
            for place, analysis in enumerate(action.analyses, project.items.index(item) + 1):
                added = Item(project.new_item_id(), analysis, scope=item.scope)
                project = project.with_item_at(added, place)
            return project

        self._session.edit(action.label, change)

    def _save_columns(self, action: actions.SaveColumns) -> None:
        session, data = self._session, self._session.data

        def add(columns: Sequence[NewColumn]) -> None:
            def change(now: Dataset) -> Dataset:
                if now is not data:
                    raise Refusal("The data changed meanwhile, so nothing was saved. Try again.")
                return _with_columns(now, columns)

            if session.edit_data(f"Save {counted(len(columns), 'new variable')}", change):
                names = [column.name for column in session.data.columns[len(data.columns) :]]
                session.informed.emit(f"Added to the data: {listed(names)}.")

        job = self._worker.submit(
            action.label, action.make, add, session.refused.emit, cancelled=lambda: None
        )
        session.wait_for(job)

    def _extend_file(self, action: actions.ExtendFile) -> None:
        source = ask_for_file(self._window, "Choose the file of new cases", OPEN_FILTERS)
        stem = f"{source.stem} with predictions" if source else ""
        target = source and ask_where_to_save(self._window, "Save the copy", stem, SAVE_FILTERS)
        if source is None or target is None:
            return
        shown = {c.name: self._results.data[c.id].name for c in self._session.data.columns}
        project = self._session.project

        def extend(checkpoint: Checkpoint) -> str:
            project.protect_data_file(target)
            if target.exists() and target.samefile(source):
                raise Refusal(f"{target.name} holds the new cases. Give the copy another name.")
            return _extend(source, target, action.make, shown, checkpoint)

        self._worker.submit(
            action.label,
            extend,
            self._session.informed.emit,
            self._session.refused.emit,
            cancelled=lambda: None,
            lane=Lane.RESULTS,
        )


def _with_columns(data: Dataset, columns: Sequence[NewColumn]) -> Dataset:
    return add_numbers(data, [(new.name, new.label, new.values) for new in columns])


def _extend(
    source: Path,
    target: Path,
    make: Callable[[Dataset, Checkpoint], Sequence[NewColumn]],
    shown: dict[str, str],
    checkpoint: Checkpoint,
) -> str:
    """`shown` has the name under which the results know each variable."""
    from regdesk.files.reading import read_file
    from regdesk.files.writing import write_file

    imported = read_file(source, checkpoint=stage(checkpoint, 0, 0.3))
    data = imported.data
    renamed = tuple(replace(c, name=shown.get(c.name, c.name)) for c in data.columns)
    columns = make(replace(data, columns=renamed), stage(checkpoint, 0.3, 0.5))
    write_file(_with_columns(data, columns), target, stage(checkpoint, 0.5, 1))
    news = f"Saved {target.name}, with {listed(new.name for new in columns)} added."
    return " ".join([news, *imported.messages])
