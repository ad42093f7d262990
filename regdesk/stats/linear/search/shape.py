"""Nonlinearity: logs, squares, splines and products, compared by likelihood (Box and Cox, 1964).

Two models are compared on the cases that are outliers in neither. So a curve that a handful of
cases make gains nothing, and a curve that an outlier hides is seen.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, islice
from math import expm1, log

import numpy as np

from regdesk.stats.design import Floats, Indices
from regdesk.stats.linear.checks.linearity import SEVERE
from regdesk.stats.linear.search.candidate import (
    OUTCOME,
    Candidate,
    Product,
    log_f_upper,
    logarithm,
    orthonormal,
)
from regdesk.stats.linear.search.outliers import (
    OutlierGroup,
    likeliest_outliers,
    off_any_curve,
    set_apart,
)
from regdesk.stats.splines import spline_basis
from regdesk.work import Checkpoint

LEVEL = 0.01
"""The corrected p that a change needs."""
_WORTH_A_LOG = 2
"""Unless the largest outcome is this many times the smallest, its log is nearly a line."""
_ENOUGH = 0.9
"""Once this share of the error is gone, what is left of a curve is not worth another term."""
_WORTH_A_SPLINE = 0.1
"""The share of the error that a spline must remove, if something else has been changed already."""
_MOST_STEPS, _MOST_TERMS = 4, 2
_MOST_CURVED, _MOST_CROSSED = 30, 8
"""Of many predictors, only the strongest are tried."""
_NOTABLE_INFLATION = 1.5
"""Less than this is mostly the noise of its own estimate."""
_PLAIN_GAIN = 7.0
"""In log likelihood: a p of about .0002."""
_SLACK = 0.02
_CASES_PER_COLUMN = 4
_VALUES_FOR_A_SPLINE = 6
_FREER = {0: 3, 2: 3, 3: 5, 4: 6}
"""From the degrees of freedom of a source's spline, or 0 for none, to those worth trying next."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A model, and how it was reached from the user's."""

    model: Candidate
    logged: tuple[int, ...] = ()
    added: tuple[Product, ...] = ()
    curved: tuple[int, ...] = ()

    @property
    def changed(self) -> bool:
        return bool(self.logged or self.added or self.curved)

    @property
    def extras(self) -> set[Product]:
        """Its new terms, with each new spline counted as a square."""
        return {*self.added, *((j, j) for j in self.curved)}

    @cached_property
    def suspects(self) -> OutlierGroup:
        return OutlierGroup() if self.model.is_working else likeliest_outliers(self.model)

    @cached_property
    def outliers(self) -> Indices:
        return off_any_curve(self.model, set_apart(self.model, self.suspects))

    @cached_property
    def score(self) -> float:
        """The log likelihood of all the cases, plus the evidence for any outliers."""
        return self.log_likelihood(OutlierGroup().indices) + self.suspects.evidence

    @property
    def predicts_the_impossible(self) -> bool:
        """Whether it predicts below 0 for an outcome that is never negative."""
        model = self.model
        is_positive = not (model.is_working or OUTCOME in self.logged) and model.outcome.min() >= 0
        return bool(is_positive and model.predicted.min() < -_SLACK * model.outcome.std())

    def log_likelihood(self, without: Indices) -> float:
        model = self.model.without(without)
        jacobian = -float(model.outcome.sum()) if OUTCOME in self.logged else 0
        return jacobian - model.n / 2 * log(model.residual_ss)

    def logging(self, numbers: tuple[int, ...]) -> "Shape":
        return replace(self, model=self.model.logging(numbers), logged=(*self.logged, *numbers))

    def adding(self, terms: tuple[Product, ...]) -> "Shape":
        return replace(self, model=self.model.adding(terms), added=(*self.added, *terms))

    def curving(self, number: int, df: int) -> "Shape":
        added = tuple(term for term in self.added if term != (number, number))
        curved = tuple(dict.fromkeys([*self.curved, number]))
        return Shape(self.model.curving(number, df), self.logged, added, curved)


@dataclass(frozen=True, eq=False)
class _Step:
    """Logs of predictors, more terms, or a spline."""

    looks: int
    """How many steps of its kind are tried."""
    logged: tuple[int, ...] = ()
    terms: tuple[Product, ...] = ()
    least_share: float = 0.0
    """Of the error, if it must remove more than any change must."""
    spline: tuple[int, int] | None = None
    """A source, and its degrees of freedom."""

    def columns(self, model: Candidate) -> Floats:
        if self.spline:
            return model.curving(*self.spline).columns_of(self.spline[:1])
        logs = [(logarithm(model.values_of(j)) * model.roots)[:, None] for j in self.logged]
        return np.hstack([*logs, *map(model.columns_of, self.terms)])

    def taken(self, shape: Shape) -> Shape:
        if self.spline:
            return shape.curving(*self.spline)
        return shape.logging(self.logged) if self.logged else shape.adding(self.terms)


def better_shapes(
    start: Shape, loggable: frozenset[int], misfits: bool, checkpoint: Checkpoint
) -> list[Shape]:
    """Return the best shape, if any is better, and perhaps another term that does as well.

    Unless the model is curved or `misfits` in another way, the outcome is left as it is.
    """
    singles = _worth_taking(start, list(_steps(start, loggable)))
    best = plain = _improved(start, start, loggable, checkpoint) if singles else start
    outcome = start.model.outcome
    is_wide = outcome.max() > _WORTH_A_LOG * outcome.min()
    if OUTCOME in loggable and (singles or (misfits and is_wide)):
        logged = _improved(start.logging((OUTCOME,)), start, loggable, checkpoint)
        best = _better_scale(start, plain, logged)
    if best is start or _made_by_outliers(start, best):
        return []
    nearly = 0.7 * gain_of(start, best)
    # A power says what the log of its predictor says, only less simply.
    covered = {*best.extras, *((j, j) for j in best.logged)}
    others = (s for s in singles.values() if s.added and s.added[0] not in covered)
    good = (s for s in others if gain_of(start, s) > nearly and not s.predicts_the_impossible)
    return [best, *islice(good, 1)]


def is_severe(start: Shape, best: Shape) -> bool:
    gain = gain_of(start, best)
    return gain > _PLAIN_GAIN and share_of_error(gain, start.model.n) > SEVERE


def _made_by_outliers(start: Shape, best: Shape) -> bool:
    """Whether far cases are the story, and the change is slight or mainly serves to reach them."""
    gain = gain_of(start, best)
    reaches = len(best.outliers) < len(start.outliers) and bool(best.curved or not best.logged)
    dominate = len(start.outliers) > 0 and start.suspects.evidence > 3 * gain
    return dominate and (reaches or gain < _PLAIN_GAIN)


def _better_scale(start: Shape, plain: Shape, logged: Shape) -> Shape:
    """Choose between the plain outcome and its log.

    A log that needs a new term is no fix. One that spares a term need not beat that term.
    """
    rival = start if plain.predicts_the_impossible else plain
    if not set(chain(*logged.extras)) <= set(chain(plain.logged, *plain.extras)):
        if not plain.changed:
            return plain
        logged = start.logging(logged.logged)
    elif len(logged.extras) < len(plain.extras):
        rival = start.logging(plain.logged) if plain.logged else start
    return logged if _margin(rival, logged, _Step(len(logged.logged))) > 0 else plain


def _can_curve(model: Candidate, number: int) -> bool:
    values = model.values_of(number)
    inner = (values > values.min()) & (values < values.max())
    return (number == OUTCOME or not model.sources[number].is_category) and bool(inner.any())


def _improved(shape: Shape, start: Shape, loggable: frozenset[int], check: Checkpoint) -> Shape:
    for _ in range(_MOST_STEPS):
        check(0)
        enough = shape.changed and share_of_error(gain_of(start, shape), shape.model.n) > _ENOUGH
        steps = [step for step in _steps(shape, loggable) if step.logged or not enough]
        if not (found := _worth_taking(shape, steps)):
            break
        best = next(iter(found))
        simpler = next((step for step in found if step.logged), best)
        # A log is preferred to another term if it leaves no need of that term.
        needed = simpler is not best and _worth_taking(found[simpler], [best])
        shape = found[best if needed else simpler]
    return shape


def _steps(shape: Shape, loggable: frozenset[int]) -> Iterator[_Step]:
    model = shape.model
    plain = sorted({t[0] for t in model.terms if len(t) == 1}, key=lambda j: -_strength(model, j))
    curved = [j for j in plain[:_MOST_CURVED] if _can_curve(model, j)]
    powered = {term[0] for term in model.terms if len(term) > 1 and len(set(term)) == 1}
    powered |= model.splines.keys()
    positive = tuple(j for j in curved if j in loggable - powered and j not in shape.logged)
    yield from (_Step(len(curved), logged=(j,)) for j in positive)
    if OUTCOME in shape.logged and 1 < len(positive) <= 3:
        yield _Step(len(curved), logged=positive)  # A power law.
    if len(shape.extras) >= _MOST_TERMS:
        return
    for j in curved:
        if j not in powered:
            yield _Step(len(curved), terms=((j, j),))
        if (df := _freer_spline(model, j)) and (j in powered or not shape.changed):
            least = _WORTH_A_SPLINE if shape.changed and j not in shape.curved else 0.0
            looks = len(curved) * (1 if j in powered else 2)
            yield _Step(looks, least_share=least, spline=(j, df))
    pairs = [pair for pair in combinations(sorted(plain[:_MOST_CROSSED]), 2) if not model.has(pair)]
    yield from (_Step(len(pairs), terms=(pair,)) for pair in pairs)


def _freer_spline(model: Candidate, number: int) -> int:
    """Return the df of a spline that could follow the source's line, square or spline; or 0."""
    df, values = _FREER.get(model.splines.get(number, 0), 0), model.values_of(number)
    has_more = any(term.count(number) > 1 and len(term) > 2 for term in model.terms)
    if not df or has_more:
        return 0
    return df if len(np.unique(values)) >= _VALUES_FOR_A_SPLINE and spline_basis(values, df) else 0


def _strength(model: Candidate, number: int) -> float:
    if len(model.sources) <= _MOST_CROSSED:
        return 0
    columns = model.columns_of((number,))
    columns = columns - columns.mean(axis=0)
    products = model.outcome @ columns
    return float((products**2 / np.maximum(np.square(columns).sum(axis=0), 1e-300)).sum())


def _worth_taking(shape: Shape, steps: list[_Step]) -> dict[_Step, Shape]:
    """Refit the most promising logs and terms, and return those that help, the best first."""
    model = shape.model.without(shape.outliers if len(shape.outliers) else _hiding(shape))
    scores = {step: _score_test(model, step) for step in steps}
    hopeful = sorted((s for s in steps if scores[s][0] > 0), key=lambda s: -scores[s][0])
    shortlist = [s for s in hopeful if s.logged][:3] + [s for s in hopeful if not s.logged][:2]
    after = {step: step.taken(shape) for step in shortlist}
    margins = {step: _margin(shape, after[step], step, scores[step][1]) for step in shortlist}
    return {s: after[s] for s in sorted(shortlist, key=lambda s: -margins[s]) if margins[s] > 0}


def _hiding(shape: Shape) -> Indices:
    """Return a lone suspect that falls short of an outlier, but may hide a curve."""
    suspects = shape.suspects
    return suspects.indices[: int(len(suspects.indices) == 1 and suspects.evidence > 3)]


def _score_test(model: Candidate, step: _Step) -> tuple[float, float]:
    """Return a step's margin by a score test, and how far heteroscedasticity inflates its F."""
    columns = step.columns(model)
    basis = orthonormal(model.unexplained(columns), np.linalg.norm(columns, axis=0))
    count, projection = basis.shape[1], basis.T @ model.residuals
    columns_then = model.n - model.df - 1 + count * (not step.logged)
    if not count or model.df - count < 2 or model.n < _CASES_PER_COLUMN * columns_then:
        return -1, 1
    share = float(projection @ projection) / model.residual_ss
    margin = _evidence(share, count, model.df - count, step) if share >= model.notable else -1
    if margin <= 0:
        return margin, 1
    left, own = model.residuals - basis @ projection, np.square(basis).sum(axis=1)
    variances = left**2 / np.maximum(1 - model.leverage - own, 1e-6)
    gained = np.square(basis @ projection)
    inflation = float(gained @ variances / gained.sum() / (variances.mean() or 1))
    return margin, inflation if inflation > _NOTABLE_INFLATION else 1


def gain_of(before: Shape, after: Shape) -> float:
    """Return the gain in log likelihood, on the cases that are outliers in neither."""
    if after is before:
        return 0
    outliers = np.union1d(before.outliers, after.outliers)
    gain = after.log_likelihood(outliers) - before.log_likelihood(outliers)
    if len(outliers) > len(before.outliers):
        # Nor may a model gain by making outliers of the cases that it suits least.
        gain = min(gain, after.score - before.score)
    return max(gain, 0)


def share_of_error(gain: float, n: float) -> float:
    """The share of the error that goes with a gain in log likelihood."""
    return -expm1(min(-2 * gain / n, 700))


def _margin(before: Shape, after: Shape, step: _Step, inflation: float = 1.0) -> float:
    """Above 0 if the gain in likelihood is beyond chance and large enough to matter."""
    outliers = np.union1d(before.outliers, after.outliers)
    share = share_of_error(gain_of(before, after), after.model.n - len(outliers))
    if share < after.model.notable:
        return -1
    count, df = max(1, before.model.df - after.model.df), after.model.df - len(outliers)
    # Autocorrelated errors mimic a curve, since neighbours are not separate evidence.
    r = min(after.model.without(outliers).autocorrelation, 0.6) if after.model.is_series else 0
    return _evidence(share, count, df, step, inflation * (1 + r) / (1 - r))


def _evidence(share: float, count: int, df: int, step: _Step, inflation: float = 1.0) -> float:
    if share < step.least_share or df < 2:
        return -1
    f = share / max(1 - share, 1e-12) * df / count / inflation
    return log(LEVEL / step.looks) - float(log_f_upper(f, count, df))
