"""The Casewise Diagnostics table: the unusual cases, and why each is listed."""

from collections.abc import Iterator

import numpy as np

from regdesk.analyses.common.case_names import full_name
from regdesk.analyses.common.units import place_cell
from regdesk.analyses.models.headings import model_notes
from regdesk.analyses.regression.diagnostics.exhibit import Exhibit
from regdesk.analyses.regression.diagnostics.textbook import as_typed
from regdesk.data.cells import Mask
from regdesk.results.actions import ShowRows
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.figure import row_number
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.linear.checks.textbook import endless_deleted
from regdesk.stats.linear.checks.unusual import NOTABLE_PULL, largest

MOST_LISTED = 20
OBSERVED, PREDICTED = Heading("Observed"), Heading("Predicted Value")
STANDARDIZED, DELETED = Heading("Std. Residual"), Heading("Stud. Deleted Residual")
COOK, LEVERAGE = Heading("Cook's Distance", form=Form.ESTIMATE), Heading("Leverage")
WHY = Heading("Why it is listed")
_HEADINGS = (OBSERVED, PREDICTED, STANDARDIZED, DELETED, COOK, LEVERAGE, WHY)


def casewise_diagnostics(exhibit: Exhibit) -> Iterator[Block]:
    model, options, fit = exhibit.model, exhibit.options, exhibit.model.fit
    if fit.perfect or fit.df < 2:
        return
    cases, deleted = model.cases, endless_deleted(exhibit.subject)
    pull = min(options.cook_cutoff, NOTABLE_PULL)
    remote = max(3 * fit.parameters / fit.n, 0.2)
    reasons = {
        "fixes its own fit": cases.leverage >= 1,
        "moves the results": cases.cooks > pull,
        "far above its prediction": deleted > options.deleted_cutoff,
        "far below its prediction": deleted < -options.deleted_cutoff,
        "unusual predictor values": (cases.leverage > remote) & (cases.leverage < 1),
    }
    is_accused = np.zeros(len(deleted), dtype=bool)
    is_accused[list(exhibit.accused)] = True
    reasons["named in a finding"] = is_accused & ~np.any(list(reasons.values()), axis=0)
    unusual = np.flatnonzero(np.any(list(reasons.values()), axis=0))
    rules = say(
        "a studentized deleted residual beyond ±{far}, a Cook's distance above {pull} or a "
        "leverage above {remote}",
        far=as_typed(options.deleted_cutoff),
        pull=as_typed(pull),
        remote=Number(remote),
    )
    if not len(unusual):
        words = say("No case has {rules}.", rules=rules)
        yield Text("casewise", words, Role.ASIDE, title="Casewise Diagnostics")
        return
    # How many times its limit each case is, on its worst measure.
    excess = np.fmax(abs(deleted[unusual]) / options.deleted_cutoff, cases.cooks[unusual] / pull)
    listed = unusual[largest(np.where(np.isnan(excess), np.inf, excess), MOST_LISTED)]
    notes: list[Words] = [say("Listed for {rules}. Unusual does not mean wrong.", rules=rules)]
    if len(listed) < len(unusual):
        notes.append(f"Only the {len(listed)} most extreme of {len(unusual):,} are shown.")
    yield Table(
        "casewise",
        "Casewise Diagnostics",
        ("Case",),
        _HEADINGS,
        tuple(_row(exhibit, place, reasons) for place in listed.tolist()),
        model_notes(model),
        tuple(notes),
        sortable=True,
        actions=(ShowRows("Show them all", model.frame.rows[unusual]),) if len(unusual) > 1 else (),
    )


def _row(exhibit: Exhibit, place: int, reasons: dict[str, Mask]) -> Row:
    model, cases, row = exhibit.model, exhibit.model.cases, int(exhibit.model.frame.rows[place])
    cells: dict[Heading, Value] = {
        OBSERVED: place_cell(float(model.fit.design.outcome[place]), model.frame.outcome.column, 0),
        PREDICTED: place_cell(float(cases.predicted[place]), model.frame.outcome.column, 2),
        STANDARDIZED: float(cases.standardized[place]),
        DELETED: float(cases.studentized_deleted[place]),
        COOK: float(cases.cooks[place]),
        LEVERAGE: float(cases.leverage[place]),
        WHY: "; ".join(why for why, holds in reasons.items() if holds[place]).capitalize(),
    }
    name = full_name(model.frame.case_name, row)
    return Row((str(row + 1) if name == row_number(row) else name,), cells, case=row)
