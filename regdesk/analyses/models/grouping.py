"""Looks among all the file's columns for one that puts the cases into groups that are alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.frame import ModelFrame
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.vocabulary import name_has
from regdesk.stats.dependence import Likeness, likeness, tamed, trend_p
from regdesk.work import Checkpoint

_FEWEST_GROUPS, _FEWEST_ASSIGNED, _FEWEST_NAMED_GROUPS = 10, 8, 5
_P_NAMED, _P_OTHER = 0.01, 0.005
"""Each is shared among the columns of its kind."""
_P_ASSIGNED = 0.35
"""Where whole groups were treated alike, a likeness too slight to prove makes false findings."""
_NOTABLE = 1.2
"""A design effect that moves a standard error by a tenth."""
_GLANCE = 3_000


@dataclass(frozen=True, eq=False)
class Clusters:
    column: Column
    codes: Rows
    """Each case's group, counted from 0. A case with none is a group of its own."""
    lone: int = 0
    """How many cases have none."""

    @cached_property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def named(self) -> int:
        """The groups that the column names, without the cases that have none."""
        return self.count - self.lone


def clusters_of(column: Column, rows: Rows) -> Clusters:
    cells = column.cells
    keys = cells.codes[rows].astype(np.intp)
    known = ~column.missing[rows]
    if not column.is_category:
        known |= keys >= 0  # Among numbered groups, 12a is a name and not a gap.
    if (numbered := known & (keys < 0)).any():
        keys[numbered] = len(cells.words) + _ranks(cells.numbers[rows][numbered])
    lone = int(np.count_nonzero(~known))
    keys[~known] = keys.max() + 1 + np.arange(lone)
    return Clusters(column, np.cumsum(np.bincount(keys) > 0)[keys] - 1, lone)


def find_clusters(fitted: Fitted, checkpoint: Checkpoint) -> tuple[Clusters, Likeness] | None:
    frame = fitted.frame
    columns = [column for column in frame.data.columns if _could_group(column, fitted)]
    if not columns or not (sets := [tamed(each) for each in fitted.residual_sets()]):
        return None
    tried = {True: 0, False: 0}
    found: list[tuple[Clusters, Likeness]] = []
    for done, column in enumerate(columns):
        checkpoint(done / len(columns))
        clusters = clusters_of(column, frame.rows)
        if _has_many_groups(clusters, fitted):
            tried[_names_units(column)] += 1
            numbers = _group_numbers(clusters, frame.rows)
            alike = min((likeness(r, clusters.codes, numbers) for r in sets), key=lambda a: a.p)
            # The categories' residuals add up to nothing, so one of them is no further look.
            alike = replace(alike, p=alike.p * max(len(sets) - 1, 1))
            if alike.p < _P_ASSIGNED and alike.design_effect >= _NOTABLE:
                found.append((clusters, alike))

    def is_clear(clusters: Clusters, alike: Likeness) -> bool:
        named = _names_units(clusters.column)
        limit = _P_NAMED if named else _P_OTHER
        if alike.p * tried[named] >= limit and _carries_a_predictor(clusters, fitted):
            limit = _P_ASSIGNED if named or clusters.column.is_category else _P_ASSIGNED / 3
        if alike.p * tried[named] >= limit:
            return False
        if not frame.spec.categorical and _is_band(clusters, frame.outcome.values):
            return False
        if frame.spec.categorical and not named and _decides(clusters, frame.outcome.values):
            return False
        return not (_is_amount(clusters, frame) or _is_position(clusters, fitted))

    return _best([pair for pair in found if is_clear(*pair)], sets[0])


def larger_clusters(fitted: Fitted, inner: Clusters, residuals: Floats) -> Clusters | None:
    """A grouping of these groups within which they are alike, as classes are within schools."""
    frame = fitted.frame
    found = (clusters_of(c, frame.rows) for c in frame.data.columns if _could_group(c, fitted))
    many = (clusters for clusters in found if _has_many_groups(clusters, fitted))
    return next((outer for outer in many if _holds_alike_groups(outer, inner, residuals)), None)


def _could_group(column: Column, fitted: Fitted) -> bool:
    """A name or a code, judged at a glance, since there may be thousands of columns."""
    frame, spec = fitted.frame, fitted.frame.spec
    if column.id in (spec.dependent, spec.weights, spec.frequency, *spec.needed):
        return False
    if column.kind is Kind.ORDINAL or column.formula:
        return False
    used = next((v for v in fitted.variables if v.column.id == column.id), None)
    if used and (used.is_category or not _names_units(column)):
        return False
    if column.is_category:
        return not name_has(column.name, "amounts") or _names_units(column)
    first = column.cells.numbers[frame.rows[:_GLANCE]]
    if column.kind is Kind.DATE or (first[~np.isnan(first)] % 1).any():
        return False
    return _names_units(column) or not name_has(column.name, "amounts")


def _carries_a_predictor(clusters: Clusters, fitted: Fitted) -> bool:
    """Whether one is the same throughout each group, as a treatment given to whole classes is."""
    member = np.zeros(clusters.count, dtype=np.intp)
    member[clusters.codes] = np.arange(len(clusters.codes))
    peers = member[clusters.codes[:_GLANCE]]
    others = (v for v in fitted.variables if v.column.id != clusters.column.id)
    return any((v.values[:_GLANCE] == v.values[peers]).all() for v in others)


def _names_units(column: Column) -> bool:
    return name_has(column.name, "units", at_end=True)


def _has_many_groups(clusters: Clusters, fitted: Fitted) -> bool:
    sizes = np.bincount(clusters.codes)
    shared, n = sizes[sizes > 1], len(clusters.codes)
    named = _names_units(clusters.column)
    if len(shared) < (_FEWEST_NAMED_GROUPS if named else _FEWEST_ASSIGNED) or shared.sum() < n / 4:
        return False
    if named:
        return True
    is_many = len(shared) >= _FEWEST_GROUPS or _carries_a_predictor(clusters, fitted)
    return is_many and sizes.max() < 0.4 * n


def _is_position(clusters: Clusters, fitted: Fitted) -> bool:
    """First, second, third child or visit: each number has fewer cases than the one before."""
    if clusters.column.is_category or clusters.count > 50:
        return False
    sizes = np.bincount(clusters.codes)
    starts_low = np.nanmin(clusters.column.values[fitted.frame.rows], initial=np.inf) <= 1
    return bool(starts_low and (np.diff(sizes) <= 0).all() and sizes[-1] < sizes[0] / 3)


def _group_numbers(clusters: Clusters, rows: Rows) -> Floats | None:
    """Each group's number, if the column could be an amount."""
    if clusters.column.is_category or _names_units(clusters.column):
        return None
    numbers = np.zeros(clusters.count)
    numbers[clusters.codes] = clusters.column.values[rows]
    return np.nan_to_num(numbers, nan=float(np.nanmean(numbers)))


def _is_amount(clusters: Clusters, frame: ModelFrame) -> bool:
    """An amount's values are commonest in the middle, or go with the outcome. A code's do not."""
    numbers, sizes = _group_numbers(clusters, frame.rows), np.bincount(clusters.codes)
    if numbers is None or sizes.std() < 0.3 * sizes.mean():
        return False
    if len(sizes) < 40 and np.mean(sizes == 1) > 0.2 and np.ptp(numbers) > 1.2 * len(sizes):
        return True  # A few scattered numbers, some of which happen to recur.
    means = np.bincount(clusters.codes, frame.outcome.values) / sizes
    distances = np.abs(numbers - np.average(numbers, weights=sizes))
    return min(trend_p(distances, np.sqrt(sizes)), trend_p(numbers, means)) < 0.005


def _is_band(clusters: Clusters, outcome: Floats) -> bool:
    """Whether the groups were cut from the outcome, so that their ranges do not overlap."""
    steps = np.diff(clusters.codes[np.lexsort((clusters.codes, outcome))])
    means = np.bincount(clusters.codes, outcome) / np.bincount(clusters.codes)
    varies_within = not np.allclose(outcome, means[clusters.codes])
    return varies_within and int(np.count_nonzero(steps)) < clusters.count


def _decides(clusters: Clusters, outcome: Floats) -> bool:
    """Whether the outcome was made from the column, as pass or fail is from a mark."""
    of_group = np.zeros(clusters.count)
    of_group[clusters.codes] = outcome
    changes = np.count_nonzero(np.diff(of_group))
    return bool((of_group[clusters.codes] == outcome).all() and changes <= outcome.max())


def _best(
    found: list[tuple[Clusters, Likeness]], residuals: Floats
) -> tuple[Clusters, Likeness] | None:
    """The clearest grouping or, where its groups are alike within larger ones, those."""

    def merit(pair: tuple[Clusters, Likeness]) -> float:
        # A school's size marks out its pupils nearly as well as its name does.
        column = pair[0].column
        return pair[1].evidence * (1.5 if _names_units(column) else 1.25**column.is_category)

    best = max(found, key=merit, default=None)
    for outer in sorted(found, key=lambda pair: -pair[0].count):
        if best and _holds_alike_groups(outer[0], best[0], residuals):
            best = outer
    return best


def _holds_alike_groups(outer: Clusters, inner: Clusters, residuals: Floats) -> bool:
    parents = np.zeros(inner.count, dtype=np.intp)
    parents[inner.codes] = outer.codes
    is_name = outer.column.is_category or _names_units(outer.column)
    if not is_name or outer.count >= inner.count or (parents[inner.codes] != outer.codes).any():
        return False
    means = np.bincount(inner.codes, residuals) / np.bincount(inner.codes)
    return likeness(means, parents).p < 0.05


def _ranks(numbers: Floats) -> Rows:
    """Codes for distinct numbers. Small whole ones serve as they are, which needs no sorting."""
    shifted = numbers - numbers.min()
    if shifted.max() < 4 * len(numbers) and not (shifted % 1).any():
        return np.asarray(shifted, dtype=np.intp)
    return np.unique(numbers, return_inverse=True)[1]
