"""The table that medical journals ask for: each predictor's crude effect beside its adjusted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from regdesk.analyses.modelling.beside import abbreviations, effects_of
from regdesk.analyses.modelling.tables import error_notes
from regdesk.data.column import ColumnId
from regdesk.data.phrases import listed
from regdesk.models.fitted import Fitted
from regdesk.models.model import Model
from regdesk.models.terms import VcovRequest
from regdesk.models.unadjusted import unadjusted
from regdesk.results.table import Row, RowCells, Table
from regdesk.results.wording import Form, Number, joined, say
from regdesk.work import Checkpoint

INTRODUCTION = "{table} sets each predictor's crude effect beside its adjusted effect."
_CRUDE, _ADJUSTED = "Crude", "Adjusted"


def crude_and_adjusted(
    model: Model, errors: VcovRequest, auxiliary: tuple[ColumnId, ...], checkpoint: Checkpoint
) -> Table:
    whole, fitted, rows = model.conclusions, model.reported, []
    alone = list(unadjusted(model, errors, auxiliary, checkpoint))
    if not whole.is_tested:  # A predictor that the data chose is no better tested by itself.
        alone = [replace(c, fitted=replace(c.fitted, after_selection=True)) for c in alone]
    for effect in effects_of(whole):
        cells: RowCells = {}
        for conclusions in alone:
            cells |= effect.cells(conclusions, _CRUDE, with_p=True)
        rows.append(Row((effect.label,), cells | effect.cells(whole, _ADJUSTED, with_p=True)))
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    note = joined(
        say("*N* = {n} in every model.", n=Number(round(fitted.frame.design.n, 6), Form.COUNT)),
        "A crude effect is that of the predictor alone; an adjusted one allows for all the others.",
        "Lower-order terms are adjusted at the others' means." if whole.at_means else "",
        *_error_notes(fitted, [conclusions.fitted for conclusions in alone]),
        abbreviations(fitted),
    )
    return Table.of(
        "crude and adjusted",
        f"Crude and Adjusted Effects on {fitted.frame.outcome.name}",
        rows,
        note,
        headings=sorted(headings, key=lambda heading: heading.spanner != _CRUDE),
        stubs=("Predictor",),
        apa=True,
    )


def _error_notes(whole: Fitted, alone: Sequence[Fitted]) -> Iterator[str]:
    """A predictor by itself may need other errors than the whole model does."""
    named = {
        f"crude {fitted.variables[0].own.name}": fitted for fitted in alone if fitted.variables
    }
    models = {"adjusted effects": whole, **named}
    for note in dict.fromkeys(note for fitted in models.values() for note in error_notes(fitted)):
        about = [name for name, fitted in models.items() if note in error_notes(fitted)]
        yield note if len(about) == len(models) else f"For {listed(about)}: {note}"
