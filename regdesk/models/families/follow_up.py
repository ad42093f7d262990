"""A survival model's outcome: how long each case was followed, and whether it had the event."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, inf, log10

import numpy as np

from regdesk.data.cells import Rows
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed, row_list
from regdesk.data.sample import distinct_entries
from regdesk.models.frame import ModelFrame
from regdesk.models.grouping import clusters_of
from regdesk.models.refusals import UnusableRole, WrongFamily
from regdesk.models.terms import MOST_OUTCOME_CATEGORIES
from regdesk.models.variables import numbers_of
from regdesk.stats.missing.variable import IncompleteVariable
from regdesk.stats.survival.cox import Hazards
from regdesk.stats.survival.kaplan_meier import KaplanMeier
from regdesk.stats.survival.risk_sets import RiskSets
from regdesk.work import Refusal

_UNIT = re.compile(r"(?<![a-z])(second|minute|hour|day|week|month|year)s?(?![a-z])")


class WhichEvent(Refusal):
    """The status does not say by itself which of its values is the event."""

    def __init__(self, message: str, *choices: str) -> None:
        super().__init__(message)
        self.choices = choices


@dataclass(frozen=True, eq=False)
class FollowUp:
    time: Column
    status: Column
    event: str
    """The category of the status that is the event. Cases with any other are censored."""
    strata: Column | None
    sets: RiskSets

    @classmethod
    def of(
        cls,
        frame: ModelFrame,
        status_id: ColumnId,
        event: str | None,
        strata_id: ColumnId | None,
        efron: bool,
    ) -> "FollowUp":
        """Raises Refusal for times or a status that cannot be read so."""
        time, status, rows = frame.outcome.column, frame.data[status_id], frame.rows
        strata = None if strata_id is None else frame.data[strata_id]
        _check_parts(frame, status, strata)
        _check_times(frame)
        event = _event_of(status, rows, event)
        frequencies = frame.design.frequencies
        mass = np.ones(len(rows)) if frequencies is None else frequencies
        sets = _risk_sets(time, status, event, strata, rows)
        if not sets.event.any():
            others = (name for name in status.categories.names if name != event)
            raise WhichEvent(
                f"No case used has {status.name} = {event}, so there is no event to study. Check "
                "the filter and the missing values, or choose another value as the event.",
                *others,
            )
        return cls(time, status, event, strata, replace(sets, mass=mass, efron=efron))

    @property
    def event_name(self) -> str:
        return f"{self.status.name} = {self.event}"

    @property
    def events(self) -> float:
        return float(self.sets.events.sum())

    @cached_property
    def curve(self) -> KaplanMeier:
        return KaplanMeier.of(self.sets)

    def spelled(self, time: float) -> str:
        """A time as the data have it, but to four digits at most after its whole part."""
        decimals = max(3 - floor(log10(time or 1)), 0)
        return np.format_float_positional(round(time, decimals), trim="-")

    def when(self, time: float) -> str:
        """As in "270 days" or, where the column's name gives no unit, "Time = 270"."""
        if unit := _UNIT.search(self.time.name.lower()):
            return f"{self.spelled(time)} {unit[1] if time == 1 else unit[1] + 's'}"
        return f"{self.time.name} = {self.spelled(time)}"

    def horizon(self, asked: float | None) -> float:
        """Return the time by which to give chances: if none is asked, a round and typical one."""
        first, last = float(self.sets.times.min()), float(self.sets.time.max())
        if asked is None:
            typical = _rounded(float(np.median(self.sets.time)))
            return min(max(typical, first), last)
        if not first <= asked <= last:
            raise UnusableRole(
                f"Nothing is known of the chance by {self.when(asked)}: the first event is at "
                f"{self.spelled(first)}, and no case was followed beyond {self.spelled(last)}.",
                "horizon",
            )
        return asked

    def after_share(self, share: float) -> float:
        """Return a round time by which about this share of the events had happened."""
        times, weights = self.sets.times, self.sets.weights
        return _rounded(float(np.quantile(times, share, weights=weights, method="inverted_cdf")))

    def periods(self, split: float | None) -> dict[str, RiskSets]:
        """The risk sets before and after a split, by name. With none, the name is empty."""
        if split is None:
            return {"": self.sets}
        periods = {
            f"up to {self.when(split)}": self.sets.between(-inf, split),
            f"after {self.when(split)}": self.sets.between(split, inf),
        }
        for name in (name for name, sets in periods.items() if not sets.event.any()):
            raise UnusableRole(
                f"No event happens {name}, so the time cannot be split there.", "split"
            )
        return periods

    def for_imputing(self, data: Dataset, rows: Rows) -> dict[ColumnId, IncompleteVariable]:
        """The event, and the cumulative hazard in place of the time (White and Royston, 2009)."""
        strata = data[self.strata.id] if self.strata else None
        sets = _risk_sets(data[self.time.id], data[self.status.id], self.event, strata, rows)
        found = {
            self.time.id: IncompleteVariable(Hazards(sets, np.zeros(len(rows))).expected),
            self.status.id: IncompleteVariable(sets.count),
        }
        if strata and sets.strata is not None:
            if sets.strata.max() >= MOST_OUTCOME_CATEGORIES:
                raise Refusal(f"{strata.name} makes too many strata to impute within them.")
            found[strata.id] = IncompleteVariable(
                sets.strata.astype(float), bool(sets.strata.any())
            )
        return found


def _rounded(time: float) -> float:
    return float(f"{time:.2g}")


def _risk_sets(
    time: Column, status: Column, event: str, strata: Column | None, rows: Rows
) -> RiskSets:
    has_event = status.categories.codes[rows] == status.categories.names.index(event)
    codes = clusters_of(strata, rows).codes if strata else None
    return RiskSets(numbers_of(time, rows), has_event, np.ones(len(rows)), codes)


def _check_parts(frame: ModelFrame, status: Column, strata: Column | None) -> None:
    time, *predictors = frame.column_ids
    if status.id == time:
        raise Refusal(f"{status.name} is the time, so it cannot also be the status.")
    if status.id in predictors:
        raise Refusal(
            f"{status.name} says who had the event, so it is part of the outcome. Take it out of "
            "the predictors."
        )
    if strata and strata.id in (time, status.id):
        message = f"{strata.name} is part of the outcome, so it cannot also make the strata."
        raise UnusableRole(message, "strata")


def _check_times(frame: ModelFrame) -> None:
    time = frame.outcome
    if time.column.kind is Kind.DATE:
        raise Refusal(
            f"{time.name} holds dates, and the time must be a length of time. Compute the end date "
            "less the start date as a new variable (Data menu), and use that."
        )
    if len(rows := frame.rows[time.values < 0]):
        raise UnusableRole(
            f"{time.name} is negative in {row_list(rows)}, and a length of time cannot be. Correct "
            "those values, or exclude those cases.",
            "",
            rows,
        )


def _event_of(status: Column, rows: Rows, asked: str | None) -> str:
    if (count := distinct_entries(status, rows)) > MOST_OUTCOME_CATEGORIES:
        raise WrongFamily(
            f"{status.name} has {count:,} different values, and a status needs one for the event "
            "and one for none. Choose the variable that says who had the event. If all did, a "
            "linear regression will do.",
            "regression",
        )
    if asked is not None:
        return asked
    every = status.categories
    used = [every.names[code] for code in np.flatnonzero(np.bincount(every.codes[rows]))]
    if len(used) > 2:
        raise WhichEvent(
            f"{status.name} has {len(used)} values ({listed(used, 6)}). Which is the event? Cases "
            "with any other will count as censored. If several are events, recode them as one "
            "(Data menu).",
            *used,
        )
    if len(used) == 1:
        raise WhichEvent(
            f"{status.name} is {used[0]} in every case used. Unless that is the event, there is no "
            "event to study: check the filter, or choose another status.",
            *used,
        )
    return used[-1]
