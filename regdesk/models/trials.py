"""An outcome that is so many out of a total, read as the share of successes."""

import numpy as np

from regdesk.data.cells import Floats, Mask, Rows, has_fractions
from regdesk.data.column import Column
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import row_list
from regdesk.data.vocabulary import pattern_of, plain
from regdesk.models.refusals import UnusableRole
from regdesk.models.terms import Specification, not_numbers
from regdesk.models.variables import numbers_of
from regdesk.work import Refusal

_ROUNDING = 0.051
"""How far a share that was given to one decimal can be from the true one."""
_MOST_TRIALS = 1e12


class MayBePerCent(UnusableRole):
    """The outcome is no count of its total, and never passes 100."""


def shares_of(spec: Specification, data: Dataset, rows: Rows) -> Floats:
    """Return the share of each row's trials that are successes: a whole number of them."""
    assert spec.trials is not None
    outcome, total = data[spec.dependent], data[spec.trials]
    trials, values = _trials(outcome, total, rows), numbers_of(outcome, rows)
    _refuse(values < 0, rows, f"{outcome.name} is negative in {{rows}}.")
    if whole := 100 if spec.in_per_cent else is_share(outcome):
        _refuse(values > whole, rows, f"{outcome.name} is above 100% in {{rows}}.")
        successes = (values / whole * trials).round()
        is_off = np.abs(successes / trials - values / whole) > _ROUNDING
        fault = (
            f"In {{rows}}, no whole number out of {total.name} gives the share in {outcome.name}."
        )
        _refuse(is_off, rows, fault)
    else:
        _check_counts(outcome, total, rows)
        successes = values
    if not np.ptp(shares := successes / trials):
        raise Refusal(
            f"{outcome.name} is {shares[0]:.0%} of {total.name} in every row used, so there is "
            "nothing to predict. Choose another outcome, or check the filter."
        )
    return shares


def is_share(outcome: Column) -> bool:
    """The whole column decides, since a few of its rows may hold nothing but 0 and 1."""
    values = outcome.values[~outcome.missing]
    return bool(values.max() <= 1 and has_fractions(values))


def _trials(outcome: Column, total: Column, rows: Rows) -> Floats:
    if total.id == outcome.id:
        raise UnusableRole(
            f"{total.name} is the outcome, so it cannot also be the total.", "trials"
        )
    if total.is_category:
        raise UnusableRole(not_numbers(total), "trials")
    trials = numbers_of(total, rows)
    fault = f"{total.name} is zero or negative in {{rows}}, and nothing can be out of that."
    _refuse(trials <= 0, rows, fault)
    fault = f"{total.name} must count the trials, and cannot be such a count in {{rows}}."
    _refuse((trials != trials.round()) | (trials > _MOST_TRIALS), rows, fault)
    return trials


def _check_counts(outcome: Column, total: Column, rows: Rows) -> None:
    values, trials = numbers_of(outcome, rows), numbers_of(total, rows)
    kind = MayBePerCent if values.max() <= 100 else UnusableRole
    if kind is MayBePerCent and pattern_of("names", "per_cents").search(plain(outcome.name)):
        raise MayBePerCent(
            f"By its name, {outcome.name} is in per cent, and no count out of {total.name}. "
            "Say so, or rename it if it is a count.",
            "trials",
        )
    fault = f"{outcome.name} is neither a count nor a share from 0 to 1 in {{rows}}."
    _refuse(values != values.round(), rows, fault, kind)
    fault = f"{outcome.name} is more than {total.name} in {{rows}}, so it cannot be out of it."
    _refuse(values > trials, rows, fault, kind)


def _refuse(
    is_wrong: Mask, rows: Rows, fault: str, kind: type[UnusableRole] = UnusableRole
) -> None:
    if len(wrong := rows[is_wrong]):
        before, _, after = fault.partition("{rows}")
        advice = "Correct the values, or exclude those cases."
        raise kind(f"{before}{row_list(wrong)}{after} {advice}", "trials", wrong)
