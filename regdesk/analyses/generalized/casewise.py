"""Each case's figures: the list of unusual ones, and the columns that can be saved."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from regdesk.analyses.generalized.examination import Exam, Examination
from regdesk.analyses.generalized.fitted import CategoricalModel
from regdesk.analyses.models.headings import model_notes
from regdesk.data.cells import Floats
from regdesk.results.actions import NewColumn, ShowRows
from regdesk.results.blocks import Block, Role, Text
from regdesk.results.figure import row_number
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form
from regdesk.stats.linear.checks.unusual import NOTABLE_PULL, largest

OBSERVED, CHANCE = Heading("Observed"), Heading("Chance of It", form=Form.P)
_MOST_LISTED = 20


class Statistic(NamedTuple):
    keyword: str
    """Its name in the command line's --cases."""
    stem: str
    """The start of its name as a saved column."""
    label: str
    values: Floats
    heading: Heading | None = None
    """Its column in the casewise list, if it has one."""


def category_statistics(exam: Examination[CategoricalModel]) -> Iterator[Statistic]:
    for j, name in enumerate(exam.fitted.categories):
        yield Statistic(
            f"EST{j + 1}", f"EST{j + 1}", f"Estimated Probability of {name}", exam.means[j]
        )
    yield Statistic("ACP", "ACP", "Estimated Probability of the Actual Category", exam.chances[1])


def _influence(exam: Exam) -> Iterator[Statistic]:
    cook = Heading("Cook's Distance", form=Form.ESTIMATE)
    yield Statistic("COOK", "COO", "Cook's Distance", exam.influence.cook, cook)
    yield Statistic("LEVER", "LEV", "Leverage Value", exam.influence.leverage, Heading("Leverage"))


def columns_of(exam: Exam, own: Iterable[Statistic], saved: bool) -> list[NewColumn]:
    """`own` are the family's statistics."""
    quantile = Statistic("QRESID", "QRE", "Quantile Residual", exam.quantile_residuals)
    return [
        NewColumn(
            f"{s.stem}_1" if saved else s.keyword, s.label, exam.fitted.frame.by_row(s.values)
        )
        for s in (*own, quantile, *_influence(exam))
    ]


def casewise_list(exam: Exam, own: Iterable[Statistic]) -> Block:
    frame, rare = exam.fitted.frame, exam.fitted.rare
    rule = f"an outcome with a chance under {rare:g}, or a Cook's distance above {NOTABLE_PULL:g}"
    # How many times its limit each case is, on its worse measure.
    excess = np.fmax(rare / np.maximum(exam.surprise, 1e-300), exam.cook / NOTABLE_PULL)
    unusual = np.flatnonzero(excess > 1)
    if not len(unusual):
        return Text("casewise", f"No case has {rule}.", Role.ASIDE, title="Casewise List")
    places = largest(excess, _MOST_LISTED, 1)
    shown = {s.heading: s.values[places] for s in chain(own, _influence(exam)) if s.heading}
    shown[CHANCE] = exam.surprise[places]
    rows = []
    for line, row in enumerate(frame.rows[places].tolist()):
        name = frame.case_name(row)
        cells: dict[Heading, Value] = {OBSERVED: frame.outcome.column.text(row)}
        cells |= {heading: float(values[line]) for heading, values in shown.items()}
        rows.append(Row((str(row + 1) if name == row_number(row) else name,), cells, case=row))
    notes = [f"Listed for {rule}. Unusual does not mean wrong."]
    if len(rows) < len(unusual):
        notes.append(f"Only the {len(rows)} most extreme of {len(unusual):,} are shown.")
    return Table(
        "casewise",
        "Casewise List",
        ("Case",),
        (OBSERVED, *shown),
        tuple(rows),
        model_notes(exam.fitted),
        tuple(notes),
        sortable=True,
        actions=(ShowRows("Show them all", frame.rows[unusual]),) if len(unusual) > 1 else (),
    )
