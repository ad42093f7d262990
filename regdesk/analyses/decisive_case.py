"""The warning that one case makes or breaks a correlation."""

import math
from collections.abc import Callable

from regdesk.analyses.association import bounded
from regdesk.data.cells import Rows
from regdesk.results.actions import ExcludeRows, ShowRows
from regdesk.results.blocks import Notice
from regdesk.results.figure import row_number
from regdesk.results.wording import joined, say
from regdesk.stats.cloud import Cloud, DecisiveCase


def decisive_case_notice(
    cloud: Cloud, case: DecisiveCase, rows: Rows, both: str, case_name: Callable[[int], str]
) -> Notice:
    """`both` names the pair, as in “Age and Income”."""
    row, without = int(rows[case.place]), case.r_without
    name = case_name(row)
    if without * cloud.r < 0 and min(abs(without), abs(cloud.r)) >= 0.1:
        effect = "reverses"
    else:
        effect = "weakens" if abs(without) > abs(cloud.r) else "inflates"
    found = say(
        "One outlier, {case}, {effect} the correlation of {both}: *r* is {r} with it and "
        "{without} without it.",
        case=f"row {row + 1}" if name == row_number(row) else f"{name} (row {row + 1})",
        effect="makes" if math.isnan(without) else effect,
        both=both,
        r=bounded(cloud.r),
        without=bounded(without),
    )
    words = joined(found, "Check it for a slip. If it is genuine, report both figures.")
    actions = (ShowRows("Show", (row,)), ExcludeRows(f"Exclude row {row + 1}", (row,)))
    return Notice(f"decisive case {both}", words, actions=actions)
