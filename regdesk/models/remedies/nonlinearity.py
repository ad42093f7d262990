"""Nonlinearity: the logs, the square, the spline or the interaction that a model lacks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.formula.names import sources
from regdesk.models.curves import curves_in
from regdesk.models.fitted import Fitted
from regdesk.models.inference import DIFFERENCE
from regdesk.models.model import Model
from regdesk.models.problems import Change, Nonlinearity
from regdesk.models.remedies.search import SAMPLE, Screen, Search, design_effect
from regdesk.models.sensitivity import Shift
from regdesk.models.terms import Term
from regdesk.models.variables import ModelVariable
from regdesk.stats.linear.checks.battery import SHAPES
from regdesk.stats.linear.checks.linearity import NOTABLE
from regdesk.stats.linear.checks.normality import SKEWED, skewness_of
from regdesk.stats.linear.checks.result import Check
from regdesk.stats.linear.search.candidate import OUTCOME
from regdesk.stats.linear.search.outcome import is_rating
from regdesk.stats.linear.search.outliers import confirmed
from regdesk.stats.linear.search.shape import Shape, better_shapes, is_severe, share_of_error
from regdesk.work import Refusal

_CLEAR = 0.012
_LEAST_GAIN, _WORTH_A_TERM = 3.0, 2.0
"""In log likelihood: what a change must gain, and how much more a term must gain than a log."""
_NOTABLE_LOG = 0.01
"""The share of the error that the log of a predictor must remove."""
_MOST_LOGS = 3
_OF_ERRORS = frozenset({Check.VARIANCE, Check.NORMALITY})


@dataclass(frozen=True, eq=False)
class _Trial:
    change: Change
    after: Model
    gain: float
    """In log likelihood, on the outcome's own scale."""
    shapes: Sequence[Shape] = ()
    """From the screen, if that proposed it: its own, and any other that does as well."""
    cured: frozenset[str] = frozenset()

    @property
    def merit(self) -> float:
        return self.gain - _WORTH_A_TERM * (len(self.change.added) + 2 * len(self.change.curved))


def with_nonlinearity(search: Search) -> Search:
    """Refit what the screen proposes, and what the checks point to that the screen cannot see."""
    if search.is_regrouped:
        return search
    trials = list(_screened(search, search.screen)) if search.screen else []
    if not search.is_exact:
        trials = [
            *(trials or _squared(search)),
            *_logged_predictors(search),
            *_logged_outcome(search),
        ]
    if not trials:
        return search
    best = max(trials, key=lambda trial: trial.merit)
    if search.failing - {Check.LINEARITY} and not (search.is_exact or best.cured):
        best = replace(best, cured=_cured(search, best))
    return search.with_problem(_problem(search, best), next(iter(best.shapes), None))


def _trial(search: Search, change: Change, shapes: Sequence[Shape] = ()) -> _Trial | None:
    if not (after := search.model.tried(change, search.checkpoint)):
        return None
    gain = after.fitted.log_likelihood - search.model.checked.log_likelihood
    return _Trial(change, after, gain, shapes)


def _screened(search: Search, screen: Screen) -> Iterator[_Trial]:
    model, start = search.model, screen.shape
    misfits = bool(search.failing) or len(start.outliers) > 0
    shapes = better_shapes(start, _loggable(model.checked, screen), misfits, search.checkpoint)
    if not (shapes and (trial := _trial(search, _change_to(shapes[0], model), shapes))):
        return
    share = share_of_error(trial.gain, model.checked.frame.design.n)
    if screen.is_partial and share < 0.8 * start.model.notable:
        return
    if trial.change.logged or _adds_clearly(search, screen, trial):
        yield replace(trial, cured=search.cured_by(shapes[0]))


def _squared(search: Search) -> Iterator[_Trial]:
    """Try the square of the variable that the check of linearity names."""
    for variable in (variable for variable in _curved(search) if not variable.spline):
        trial = _trial(search, Change(added=(Term((variable.column.id,) * 2),)))
        if trial and trial.gain > _LEAST_GAIN:
            yield trial


def _curved(search: Search) -> list[ModelVariable]:
    named = search.results[Check.LINEARITY].sources if Check.LINEARITY in search.failing else ()
    return [search.model.checked.variables[source] for source in named]


def _logged_predictors(search: Search) -> Iterator[_Trial]:
    """Refit with the log of each skewed predictor, whether or not a square would help.

    A few huge values steer both the test of a square and the screen, which then miss the log.
    """
    fitted, curved = search.model.checked, _curved(search)
    for variable in dict.fromkeys([*curved, *_most_skewed(fitted)]):
        change = Change(logged=(variable.column.id,))
        trial = _trial(search, change) if _has_a_log(variable, fitted) else None
        if not (trial and trial.gain > _LEAST_GAIN):
            continue
        is_clear = trial.gain > _LEAST_GAIN * design_effect(search.model)
        if variable in curved or (
            is_clear and share_of_error(trial.gain, fitted.frame.design.n) > _NOTABLE_LOG
        ):
            yield trial


def _most_skewed(fitted: Fitted) -> list[ModelVariable]:
    """Among many cases refits are slow, and the screen misses no log that matters."""
    if len(fitted.frame.rows) > SAMPLE:
        return []
    powered = {v for term in fitted.terms for v in term.variables if term.variables.count(v) > 1}
    skews = {v: skewness_of(v.values) for v in fitted.variables if v.is_continuous}
    skewed = (v for v, skew in skews.items() if skew > SKEWED and not (v in powered or v.spline))
    return sorted(skewed, key=lambda variable: -skews[variable])[:_MOST_LOGS]


def _logged_outcome(search: Search) -> Iterator[_Trial]:
    """A working response has no log, so that is tried on the family itself, and checked again."""
    fitted = search.model.checked
    outcome, misfits = fitted.frame.outcome, search.failing & set(SHAPES)
    if not (misfits and fitted.effect is DIFFERENCE and _has_a_log(outcome, fitted)):
        return
    trial = _trial(search, Change(logged=(outcome.column.id,)))
    if not trial or share_of_error(trial.gain, fitted.frame.design.n) < NOTABLE:
        return
    cured = _cured(search, trial)
    # A log also draws in one wild value, which is no reason for it.
    is_own_cure = any(not search.results[check].blamed for check in cured & misfits)
    if trial.gain > _LEAST_GAIN and (is_own_cure or Check.OUTLIERS in cured):
        yield replace(trial, cured=cured)


def _cured(search: Search, trial: _Trial) -> frozenset[str]:
    """Run the family's checks again, and return those that failed and now pass."""
    failed = [check for check, result in search.results.items() if result.fails]
    after, checkpoint = trial.after, search.checkpoint
    again = after.family.checks(after, after.checked.diagnostics(checkpoint), checkpoint)
    return frozenset(check for check in failed if check in again and not again[check].fails)


def _problem(search: Search, best: _Trial) -> Nonlinearity:
    model, change = search.model, best.change
    others = (_change_to(shape, model) for shape in best.shapes[1:])
    changes = (change, *(other for other in others if search.tried(other)))
    logs_outcome, cured = model.frame.spec.dependent in change.logged, best.cured
    adds = bool(change.added or change.curved)
    only_mends_errors = logs_outcome and not adds and bool(cured & _OF_ERRORS)
    is_nonlinear = not only_mends_errors or len(changes) > 1 or Check.LINEARITY in search.failing
    is_nonlinear &= adds or any(v.is_continuous for v in model.checked.variables)
    of_errors = Check.VARIANCE if Check.VARIANCE in cured else Check.NORMALITY
    return Nonlinearity(
        changes,
        remains=(search.is_exact or logs_outcome) and Check.LINEARITY in search.failing - cured,
        shows_in=Check.LINEARITY if is_nonlinear else of_errors,
        explains=cured | {Check.LINEARITY} if is_nonlinear else cured,
        remedies=tuple(remedy for each in changes for remedy in each.remedies(model.frame.data)),
        shift=Shift(model.direct, best.after.direct),
        grave=bool(
            search.screen and best.shapes and is_severe(search.screen.shape, best.shapes[0])
        ),
    )


def _adds_clearly(search: Search, screen: Screen, trial: _Trial) -> bool:
    """Test the new terms on the errors in use, and without outliers that may hide them."""
    shape, after = trial.shapes[0], trial.after.direct
    if trial.after.vcov_choice.study.is_series:
        # A missed curve is itself a run, and the search has allowed for any that is left.
        return True
    if len(outliers := confirmed(shape.model, shape.outliers)):
        with suppress(Refusal):
            rows = after.fitted.frame.rows[screen.sample[outliers]].tolist()
            after = trial.after.without(rows, search.checkpoint).after
    fitted, added = after.fitted, {term.columns for term in trial.change.added}
    own = [i for term, found in fitted.indices.items() if term.term.columns in added for i in found]
    tests = [fitted.joint(fitted.picking(own))] if own else []
    tests += [
        c.bend() for c in curves_in(after) if c.variable.column.id in dict(trial.change.curved)
    ]
    # Few clusters can leave a joint test undefined, which is no evidence either way.
    return any(not test.p > _CLEAR for test in tests)


def _loggable(fitted: Fitted, screen: Screen) -> frozenset[int]:
    candidate = screen.shape.model
    variables = {
        j: v for j, v in enumerate(fitted.variables) if not candidate.sources[j].is_category
    }
    if not candidate.is_working:
        variables[OUTCOME] = fitted.frame.outcome
    able = (number for number, variable in variables.items() if _has_a_log(variable, fitted))
    return frozenset(able if candidate.intercept else ())


def _has_a_log(variable: ModelVariable, fitted: Fitted) -> bool:
    if variable.unlogged or variable.centre or variable.column.kind is not Kind.SCALE:
        return False
    low = variable.limits[0]
    # Adding 1 to make room for zeros would swamp small values.
    is_positive = low > 0 or (low == 0 and float(np.median(variable.values)) >= 2)
    return is_positive and not _is_rated(variable.column, fitted.frame.data)


def _is_rated(column: Column, data: Dataset) -> bool:
    """Whether it is a rating, or a score that was computed from ratings alone."""
    values = column.values[~column.missing]
    if len(values) and is_rating(values):
        return True
    items = [data[source] for source in sources(column.formula) if source in data]
    return bool(items) and all(_is_rated(item, data) for item in items)


def _change_to(shape: Shape, model: Model) -> Change:
    ids = {j: variable.column.id for j, variable in enumerate(model.checked.variables)}
    ids[OUTCOME] = model.frame.spec.dependent
    added = tuple(Term(tuple(ids[j] for j in term)) for term in shape.added)
    curved = tuple((ids[j], shape.model.splines[j]) for j in shape.curved)
    return Change(tuple(ids[j] for j in shape.logged), added, curved=curved)
