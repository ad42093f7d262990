"""Rows with more or fewer cells than there are names, whose values may have slipped a column."""

from collections import Counter
from dataclasses import dataclass, replace

from regdesk.data.phrases import counted, quoted
from regdesk.files.imported import Decisions, Misread
from regdesk.files.table.heading import TableHead
from regdesk.files.text.dialect import SEPARATORS

TOO_LONG = "more entries than there are names, so they may be in the wrong columns"
TOO_SHORT = "fewer entries than the other rows, so they may be in the wrong columns"
CUT_OFF = "the file ends part-way through it, and may have been cut short"


@dataclass(frozen=True)
class Widths:
    named: int
    """How many columns may hold entries."""
    usual: int
    """How many cells a row has, counting any that trailing separators add."""
    separator: str

    def even_out(self, rows: list[list[str]]) -> dict[int, int]:
        """Give every row the usual length, and return the true length of those that are odd."""
        odd = {}
        for place, row in enumerate(rows):
            if len(row) == self.named == self.usual:
                continue
            length = _filled_length(row)
            if length > self.named:
                odd[place] = length
                row[self.named - 1 :] = [self.separator.join(row[self.named - 1 : length])]
            elif length and len(row) < self.named:
                odd[place] = len(row)
            row[self.usual :] = []
            row += [""] * (self.usual - len(row))
        return odd


def fit_names(
    rows: list[list[str]], heading: TableHead, separator: str, decisions: Decisions
) -> tuple[TableHead, Widths]:
    """How wide the table is, judged from its first rows."""
    cases = [row for row in rows[heading.first_case_row :] if _filled_length(row)]
    usual = Counter(map(len, cases)).most_common(1)[0][0] if cases else 1
    if heading.names_row is None:
        return heading, Widths(usual, usual, separator)
    named = len(heading.names)
    if separator == " " and usual < named and all(len(row) < named for row in cases):
        decisions.assume(
            "names not used, since spaces within them hide their columns", serious=True
        )
        return replace(heading, names=(), labels=()), Widths(usual, usual, separator)
    long = [row for row in cases if _filled_length(row) > named]
    if 2 * len(long) <= len(cases):
        return heading, Widths(named, max(named, usual), separator)
    alike = all(len(row) == usual for row in long)
    if alike and usual == named + 1 and _has_row_names(long, separator):
        # R writes no name over its row names.
        decisions.assume("the first column holds row names, and has no name itself", serious=True)
        shifted = replace(heading, names=("", *heading.names), labels=("", *heading.labels))
        return shifted, Widths(usual, usual, separator)
    raise Misread(
        f"Row {heading.names_row + 1} has {counted(named, 'name')}, but most rows have more "
        f"entries, such as {quoted(separator.join(long[0]), 60)}. Perhaps "
        f"{SEPARATORS.get(separator, 'separators')} also stand inside numbers or text. Choose "
        "another separator or row of names in Import settings, or save it as an Excel workbook."
    )


def faulty_rows(
    odd: dict[int, int], widths: Widths, count: int, ends_mid_line: bool
) -> dict[int, str]:
    """Why each of the odd rows cannot be trusted."""
    faults = {row: TOO_LONG for row, length in odd.items() if length > widths.named}
    short = [row for row, length in odd.items() if length < widths.named]
    # Some programs leave off the separators before empty cells at the end of a row. With
    # nothing but spaces between entries, there is no telling which of them is the empty one.
    if widths.separator == " ":
        faults |= dict.fromkeys(short, TOO_SHORT)
    if ends_mid_line and short == [count - 1]:
        faults[count - 1] = CUT_OFF
    return faults


def _has_row_names(rows: list[list[str]], separator: str) -> bool:
    firsts = [row[0] for row in rows]
    if len(set(firsts)) < len(firsts):
        return False
    # An ID and one column of decimal commas, split in two, look much the same.
    split_number = any(all(row[c].isdecimal() for row in rows) for c in range(2, len(rows[0])))
    has_points = any("." in cell for row in rows for cell in row)
    return separator != "," or has_points or not split_number


def _filled_length(row: list[str]) -> int:
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length
