"""What is doubtful in the data, as notices."""

from collections.abc import Iterator, Sequence

from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.findings import Finding, findings_for
from regdesk.results.actions import Action, RepairData, ShowRows
from regdesk.results.blocks import Level, Notice

OF_THE_DATA = ("finding ", "formula ")
"""How the key of a notice about the data begins."""


def data_warnings(data: Dataset, used: Sequence[ColumnId]) -> list[Notice]:
    """Those about these columns that the user has neither acted on nor dismissed."""
    findings = findings_for(data, used) if used else []
    return [*(notice_of(f) for f in findings if f.serious), *failed_formulas(data, used)]


def failed_formulas(data: Dataset, used: Sequence[ColumnId]) -> Iterator[Notice]:
    for column in (data[column] for column in used):
        reported = f"Where {column.name} could not be calculated, it was treated as missing."
        for i, note in enumerate(column.formula_notes):
            yield Notice(
                f"formula {column.id} {i}",
                f"{column.name}: {note}",
                reported=reported,
                is_fact=True,
            )


def notice_of(finding: Finding) -> Notice:
    actions: list[Action] = [RepairData(repair.label, repair.apply) for repair in finding.repairs]
    if len(finding.rows):
        actions.append(ShowRows("Show", finding.rows))
    level = Level.WARNING if finding.serious else Level.INFO
    key = f"finding {finding.key}"
    reported = finding.reported if finding.serious else ""
    return Notice(key, finding.message, level, tuple(actions), reported=reported, is_fact=True)
