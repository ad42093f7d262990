"""Builds a model block by block, by SPSS's methods: enter, stepwise, forward and backward.

Everything is done on the triangle, so the number of cases costs nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan

import numpy as np

from regdesk.stats.design import Floats, Progress, unwatched
from regdesk.stats.distributions import f_upper
from regdesk.stats.fit import Fit, fit_columns
from regdesk.stats.inference import FTest, Inference
from regdesk.stats.triangle import Triangle, inverse_of, upper

LEAST_TOLERANCE = 1e-4
Group = tuple[int, ...]
"""Columns that enter and leave together, as the dummies of one variable do."""


@dataclass(frozen=True)
class Move:
    model: tuple[Group, ...]
    """What is in the model afterwards."""
    entered: tuple[Group, ...] = ()
    removed: tuple[Group, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """What some columns would do if they alone were added to a model."""

    test: FTest
    tolerance: float
    least_tolerance: float
    """The smallest in the enlarged model."""
    beta: float = nan
    partial: float = nan
    """These two are for a single column."""


@dataclass(frozen=True)
class Rules:
    enter_below: float | None
    """None if nothing may enter; likewise for removal."""
    remove_above: float | None
    needs: Mapping[Group, Sequence[Group]] = field(default_factory=dict)
    """A product is in the model only with its parts, or its meaning would hang on their zeros."""


def steps(
    triangle: Triangle,
    model: tuple[Group, ...],
    block: Sequence[Group],
    rules: Rules,
    progress: Progress = unwatched,
) -> Iterator[Move]:
    """Remove the block's weakest if it is too weak, or else enter its strongest; and repeat."""
    seen = {frozenset(model)}
    while True:
        progress(min(len(seen) / (len(block) + 1), 1))
        fit = fit_columns(triangle, flat(model), refine=False)
        if leaving := _weakest(fit, model, block, rules):
            move = Move(tuple(group for group in model if group != leaving), removed=(leaving,))
        elif entering := _strongest(triangle, fit, model, block, rules):
            move = Move((*model, entering), entered=(entering,))
        else:
            return
        model = move.model
        # Groups of different sizes can chase each other in and out for ever.
        if frozenset(model) in seen:
            return
        seen.add(frozenset(model))
        yield move


def candidates(triangle: Triangle, fit: Fit, groups: Sequence[Group]) -> list[Candidate]:
    inside = triangle.core[:, list(fit.columns)]
    root = fit.standardized_root
    basis = inside @ root
    along = basis.T @ triangle.core
    left = triangle.core - basis @ along
    shares = root @ along
    return [_candidate(fit, left[:, group], shares[:, group], left[:, -1]) for group in groups]


def entry_order(triangle: Triangle, inside: Sequence[int], entering: Sequence[int]) -> list[int]:
    """The order in which SPSS's Enter takes columns: highest tolerance first, ties to the later."""
    r = upper(triangle.core[:, [*inside, *entering]])[len(inside) :, len(inside) :]
    left, waiting, order = r.T @ r, np.ones(len(entering), dtype=bool), []
    for _ in entering:
        tolerances = np.where(waiting, left.diagonal(), -np.inf)
        chosen = int(np.flatnonzero(tolerances >= tolerances.max() - 1e-13)[-1])
        order.append(entering[chosen])
        waiting[chosen] = False
        if tolerances[chosen] > 1e-13:
            left -= np.outer(left[chosen], left[chosen] / tolerances[chosen])
    return order


def flat(groups: Sequence[Group]) -> list[int]:
    return [column for group in groups for column in group]


def _candidate(fit: Fit, own: Floats, shares: Floats, outcome: Floats) -> Candidate:
    """From what the model leaves of the columns and of the outcome, and its slopes for them."""
    count = own.shape[1]
    df = fit.df - count
    undefined = Candidate(FTest(nan, count, df), 0.0, 0.0)
    if count + fit.k >= len(own):
        return undefined
    r = upper(np.column_stack([own, outcome]))
    if np.abs(r.diagonal()[:-1]).min() < 1e-12 * fit.magnification:
        return undefined
    root = inverse_of(r[:-1, :-1])
    own_vif = float(np.square(root).sum(axis=1).max())
    other_vif = float((fit.vif + np.square(shares @ root).sum(axis=1)).max(initial=1))
    tolerances = 1 / own_vif, 1 / max(own_vif, other_vif)
    if fit.perfect or df <= 0:
        return Candidate(undefined.test, *tolerances)
    gained, unexplained = float(r[:-1, -1] @ r[:-1, -1]), float(r[-1, -1] ** 2)
    f = gained / count / (unexplained / df) if unexplained > 1e-25 else np.inf
    if count > 1:
        return Candidate(FTest(f, count, df), *tolerances)
    beta = float(r[0, 1] / r[0, 0])
    partial = np.copysign(np.sqrt(gained / (gained + unexplained)), beta)
    return Candidate(FTest(f, 1, df), *tolerances, beta, partial)


def _weakest(
    fit: Fit, model: tuple[Group, ...], block: Sequence[Group], rules: Rules
) -> Group | None:
    held = {part for group in model for part in rules.needs.get(group, ())}
    free = set(block) - held
    groups = [group for group in model if group in free]
    if rules.remove_above is None or not groups:
        return None
    place = {column: j for j, column in enumerate(fit.columns)}
    if fit.perfect:
        idle = (g for g in groups if all(abs(fit.betas[place[c]]) < 1e-10 for c in g))
        return next(idle, None)
    inference = Inference(fit)
    squares = inference.coefficients.t[fit.first :] ** 2
    f = [
        squares[place[group[0]]]
        if len(group) == 1
        else inference.joint([place[column] for column in group]).f
        for group in groups
    ]
    p = np.nan_to_num(f_upper(f, [len(group) for group in groups], fit.df))
    return groups[int(p.argmax())] if p.max() >= rules.remove_above else None


def _strongest(
    triangle: Triangle, fit: Fit, model: tuple[Group, ...], block: Sequence[Group], rules: Rules
) -> Group | None:
    if rules.enter_below is None:
        return None
    inside = set(model)
    groups = [g for g in block if g not in inside and inside.issuperset(rules.needs.get(g, ()))]
    # Among many cases several p-values are 0 to the last digit, and then the larger F wins.
    ranked = [
        (p, -candidate.test.f, place)
        for place, candidate in enumerate(candidates(triangle, fit, groups))
        if candidate.least_tolerance >= LEAST_TOLERANCE
        and (p := candidate.test.p) <= rules.enter_below
    ]
    return groups[min(ranked)[-1]] if ranked else None
