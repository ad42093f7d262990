"""Data ▸ Weight cases: which variable says how many cases each row stands for."""

from dataclasses import replace

from PySide6.QtWidgets import QInputDialog, QWidget

from regdesk.data.column import Kind
from regdesk.ui.data.jobs import DataJobs

_OFF = "(Do not weight cases)"


def choose_weight(jobs: DataJobs, window: QWidget) -> None:
    data = jobs.session.data
    columns = [c for c in data.columns if c.kind is Kind.SCALE or c.id == data.weight]
    choices = {_OFF: None, **{column.name: column.id for column in columns}}
    name, is_accepted = QInputDialog.getItem(
        window,
        "Weight cases",
        "In every analysis, count each row as many times as it says in:",
        list(choices),
        list(choices.values()).index(data.weight),
        editable=False,
    )
    if is_accepted and (weight := choices[name]) != data.weight:
        step = "Stop weighting cases" if weight is None else f"Weight cases by {name}"
        jobs.edit_data(step, 0, lambda data, _: replace(data, weight=weight))
