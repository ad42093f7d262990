"""Who is at risk at each event, and the two sums over that which all else is made from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from regdesk.stats.design import Floats, Indices

_SAME_TIME = 1e-12
"""Times that were worked out by subtraction can differ by this share and still be tied."""
_MOST_STEPS, _STEPS_HELD = 10_000, 180_000


class Stretch(NamedTuple):
    """Sets that follow one another, with their steps and the cases whose last set is among them."""

    cases: Indices | slice = slice(None)
    sets: slice = slice(None)
    steps: slice = slice(None)


_WHOLE = Stretch()


@dataclass(frozen=True, eq=False)
class RiskSets:
    """There is one set for each time at which a stratum has an event, in order of both.

    A case is in every set of its stratum up to its own time, even if it is censored just then.
    """

    time: Floats
    event: NDArray[np.bool_]
    mass: Floats
    """How many cases each row stands for."""
    strata: Indices | None = None
    efron: bool = False
    """Whether tied events leave their set little by little (Efron, 1977), or all at its end."""

    def on_rows(self, rows: Indices) -> "RiskSets":
        strata = None if self.strata is None else self.strata[rows]
        return RiskSets(self.time[rows], self.event[rows], self.mass[rows], strata, self.efron)

    def between(self, start: float, end: float) -> "RiskSets":
        """Return the sets of the events after `start` and up to `end`."""
        return self.with_events(self.event & (self.time > start) & (self.time <= end))

    def with_events(self, event: NDArray[np.bool_]) -> "RiskSets":
        """Return the sets of other events at the same times, which are not sorted again."""
        other = replace(self, event=event)
        vars(other)["ticks"] = self.ticks
        return other

    @property
    def count(self) -> Floats:
        """The event as 1 or 0."""
        return self.event.astype(np.float64)

    @cached_property
    def ticks(self) -> Indices:
        """Each case's rank by stratum and then by time. Tied cases share one."""
        distinct, ranks = np.unique(self.time, return_inverse=True)
        ticks = np.r_[0, np.cumsum(np.diff(distinct) > _SAME_TIME * distinct[1:])][ranks]
        if self.strata is None:
            return np.asarray(ticks)
        return np.unique(self.strata * len(distinct) + ticks, return_inverse=True)[1]

    @cached_property
    def last_set(self) -> Indices:
        """The last set that each case is in, counted from 1. It is 0 for a case that is in none."""
        last = np.cumsum(np.bincount(self.ticks, self.event) > 0, dtype=np.intp)[self.ticks]
        if self.strata is None:
            return last
        stratum_of_set = np.full(last.max() + 1, -1)
        stratum_of_set[last[self.event]] = self.strata[self.event]
        return np.where(stratum_of_set[last] == self.strata, last, 0)

    @cached_property
    def events(self) -> Floats:
        """How many events each set has."""
        return self._by_set(self.mass * self.event)

    @cached_property
    def times(self) -> Floats:
        """The time of each step. A set has one step, or under Efron's rule one for each event."""
        return self._by_step(self._of_sets(self.time))

    @cached_property
    def weights(self) -> Floats:
        """How many events each step has."""
        return self._by_step(self.events / self._step_counts)

    @cached_property
    def stretches(self) -> list[Stretch]:
        """Runs of sets, the latest first, each short enough to hold every predictor's sums."""
        starts = np.r_[0, np.cumsum(self._step_counts)]
        bounds = np.unique(np.searchsorted(starts, np.r_[: starts[-1] : _STEPS_HELD, starts[-1]]))
        if len(bounds) <= 2:
            return [_WHOLE]
        return [
            Stretch(
                np.flatnonzero((self.last_set > first) & (self.last_set <= end)),
                slice(first, end),
                slice(starts[first], starts[end]),
            )
            for end, first in pairwise(bounds[::-1])
        ]

    def sums(self, values: Floats) -> Floats:
        """From a value for each case to their sum over those at risk at each step."""
        return self.summing(_WHOLE)(values, 0.0)

    def summing(self, stretch: Stretch) -> Callable[[Floats, float], Floats]:
        """Return `sums` for a stretch's cases and steps. It also takes the next step's sum."""
        cases, sets, steps = stretch
        first = sets.start or 0
        last_set = self.last_set[cases] - first if first else self.last_set[cases]
        goes_on = self.strata is None or self._differencing[1, sets][-1:].any()

        def sums(values: Floats, later: float) -> Floats:
            leaving = np.asarray(np.bincount(last_set, values)[1:], dtype=np.float64)
            leaving[-1:] += later if goes_on else 0.0
            at_risk = self._running(leaving, sets, backward=True)
            if not self._is_gradual:
                return at_risk
            tied = np.bincount(last_set, values * self.event[cases])[1:]
            own = self._set_of_step[steps] - first
            return np.asarray(at_risk[own] - self._gone[steps] * tied[own])

        return sums

    def accumulated(self, values: Floats) -> Floats:
        """From a value for each step to their sum over those at which each case is at risk."""
        totals = self._by_case(self._running(self._over_steps(values)))
        if not self._is_gradual:
            return totals
        return totals - self.event * self._by_case(self._over_steps(values * self._gone))

    def at_own_event(self, values: Floats) -> Floats:
        """From a value for each step to their mean at each case's event, or 0 if it has none."""
        means = self._over_steps(values) / self._step_counts if self._is_gradual else values
        found = self._by_case(means)
        found *= self.event
        return found

    def _by_set(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.last_set, values)[1:], dtype=np.float64)

    def _by_step(self, values: Floats) -> Floats:
        return values[self._set_of_step] if self._is_gradual else values

    def _by_case(self, values: Floats) -> Floats:
        return np.append(0.0, values).take(self.last_set)

    def _of_sets(self, values: Floats | Indices) -> Floats:
        """Pick, for each set, the value that its events share."""
        shared = np.empty(len(self.events))
        shared[self.last_set[self.event] - 1] = values[self.event]
        return shared

    def _over_steps(self, values: Floats) -> Floats:
        if not self._is_gradual:
            return values
        return np.asarray(np.bincount(self._set_of_step, values), dtype=np.float64)

    def _running(self, values: Floats, sets: slice = _WHOLE.sets, backward: bool = False) -> Floats:
        """Running totals that start afresh in each stratum."""
        if self.strata is None:
            return np.cumsum(values[::-1])[::-1] if backward else np.cumsum(values)
        # Subtracting the earlier strata from one long total would lose a small stratum's digits.
        band = self._differencing[:, sets]
        totals = lapack.dtbtrs(band, values, "L", "T" if backward else "N", "U")[0]
        return np.asarray(totals)

    @cached_property
    def _differencing(self) -> Floats:
        """The banded matrix that undoes running totals."""
        assert self.strata is not None
        goes_on = np.diff(self._of_sets(self.strata), append=-1) == 0
        return np.asfortranarray([np.ones(len(goes_on)), -1.0 * goes_on])

    @cached_property
    def _step_counts(self) -> Indices:
        if not self.efron:
            return np.broadcast_to(np.intp(1), len(self.events))
        are_counts = (self.mass == self.mass.round()).all()
        counts = self.events if are_counts else self._by_set(self.count)
        return np.minimum(counts, _MOST_STEPS).astype(np.intp)

    @cached_property
    def _set_of_step(self) -> Indices:
        return np.repeat(np.arange(len(self.events)), self._step_counts)

    @cached_property
    def _is_gradual(self) -> bool:
        return self.efron and len(self._set_of_step) > len(self.events)

    @cached_property
    def _gone(self) -> Floats:
        """The share of its set's events that have left by each step."""
        counts, sets = self._step_counts, self._set_of_step
        return np.asarray(
            (np.arange(len(sets)) - (np.cumsum(counts) - counts)[sets]) / counts[sets]
        )
