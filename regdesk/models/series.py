"""A model of one series, in time order: with its trend, its seasons and one lag of everything."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import nan

import numpy as np

from regdesk.data.cells import Cells, Floats, Mask, Rows
from regdesk.data.column import Column, Kind
from regdesk.models.fitted import Fitted
from regdesk.models.frame import ModelFrame, frame_of
from regdesk.models.study import Study
from regdesk.models.terms import Term, TermBlock
from regdesk.stats.estimates import FTest, Vcov, VcovKind, most_cautious
from regdesk.stats.sandwich import newey_west
from regdesk.work import Checkpoint, Refusal, unwatched, watched

Refit = Callable[[ModelFrame, Checkpoint], Fitted]

_FEWEST_DF = 5
_DAYS_A_YEAR = 365


def takes_lags(fitted: Fitted, study: Study) -> bool:
    """Whether the outcome is an amount, and neither it nor every predictor is time itself."""
    if study.time and study.time.id == fitted.frame.spec.dependent:
        return False
    calendar = _calendar(study, fitted.frame)
    slopes = [parameter.predictor is not None for parameter in fitted.parameters]
    return fitted.is_least_squares and not _of_time(fitted, calendar)[slopes].all()


def in_time_order(fitted: Fitted, study: Study, refit: Refit, checkpoint: Checkpoint) -> Fitted:
    """Return the fit with the slopes that hold once time is allowed for, and their errors.

    An amount gets an autoregressive distributed lag model (Hendry, Pagan and Sargan, 1984). Other
    outcomes take no lag, so they get Newey and West's errors, as the slopes of time itself do.
    """
    fitted = replace(fitted, is_series_in_doubt=study.is_series_in_doubt)
    calendar, is_lagged = _calendar(study, fitted.frame), takes_lags(fitted, study)
    in_levels = _with_newey_west(fitted, study, checkpoint)
    if not fitted.predictors or (fitted.is_least_squares and not is_lagged):
        return in_levels
    controls = [*calendar, *(_lags(fitted, study) if is_lagged else ())]
    kind = VcovKind.LAGGED if is_lagged else VcovKind.NEWEY_WEST
    if not (wider := _with_controls(fitted, controls, refit, checkpoint)):
        return replace(fitted, vcov=Vcov(fitted.vcov.root, nan, kind), in_levels=in_levels)
    wider = wider if is_lagged else _with_newey_west(wider, study, checkpoint)
    of_time = _of_time(fitted, calendar) & is_lagged
    return replace(_combined(in_levels, wider, of_time, kind), in_levels=in_levels)


def seasons_of(study: Study, frame: ModelFrame) -> dict[str, Floats]:
    """Return each case's month, quarter or weekday, where the time column has them."""
    times = study.times(frame.data, frame.rows)
    if not study.time or study.time.kind is not Kind.DATE:
        parts = np.nan_to_num(times % 1, nan=np.nanmin(times % 1)).round(3)
        return {"season": parts} if 1 < len(np.unique(parts)) <= min(12, len(times) / 2) else {}
    days = np.floor(np.nan_to_num(times, nan=np.nanmin(times)))
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) % 12
    found = {"weekday": days % 7} if np.median(np.diff(np.sort(days))) < 2 else {}
    if np.ptp(days) > 1.5 * _DAYS_A_YEAR and np.median(np.diff(np.sort(days))) < _DAYS_A_YEAR:
        found["quarter" if len(np.unique(months)) == 4 else "month"] = months.astype(np.float64)
    return {name: season for name, season in found.items() if np.ptp(season)}


def _calendar(study: Study, frame: ModelFrame) -> list[Floats]:
    """The trend, and a dummy for each season but the first."""
    seasons = seasons_of(study, frame).values()
    dummies = [1.0 * (season == each) for season in seasons for each in np.unique(season)[1:]]
    return [study.times(frame.data, frame.rows), *dummies]


def _order(fitted: Fitted, study: Study) -> Rows:
    frame = fitted.frame
    unwatched(0)
    return np.lexsort((frame.outcome.values, study.times(frame.data, frame.rows)))


def _lags(fitted: Fitted, study: Study) -> Iterator[Floats]:
    """Yield each column as it was one case before, and a dummy that sets the first case aside."""
    design, order = fitted.frame.design, _order(fitted, study)
    before = np.empty_like(order)
    before[order] = np.roll(order, 1)
    yield 1.0 * (np.arange(len(order)) == order[0])
    yield design.outcome[before]
    yield from (design.columns[j][before] for j in fitted.columns)


def _of_time(fitted: Fitted, calendar: list[Floats]) -> Mask:
    """Tell, for each parameter, whether it is made of nothing but the trend and the seasons."""
    dated = ~np.isnan(calendar[0])
    columns = np.column_stack([column[dated] - column[dated].mean() for column in calendar])

    def follows(values: Floats) -> bool:
        centred = values[dated] - values[dated].mean()
        left = centred - columns @ np.linalg.lstsq(columns, centred)[0]
        return bool(left @ left <= 1e-4 * (centred @ centred))

    clocks = {variable for variable in fitted.variables if follows(variable.own.values)}
    predictors = (parameter.predictor for parameter in fitted.parameters)
    return np.array([p is not None and clocks >= {*p.term.variables} for p in predictors])


def _with_newey_west(fitted: Fitted, study: Study, checkpoint: Checkpoint) -> Fitted:
    if not (model := fitted.working_model()):
        return fitted
    ordered = model.by_rows().taking(_order(fitted, study))
    return replace(fitted, vcov=newey_west(ordered, checkpoint))


def _with_controls(
    fitted: Fitted, controls: list[Floats], refit: Refit, checkpoint: Checkpoint
) -> Fitted | None:
    """Refit with more columns, each centred. None if the series is too short for them."""
    frame, data, spec = fitted.frame, fitted.frame.own_data, fitted.own_spec
    terms = list(spec.blocks[0].terms)
    for values in watched(controls, unwatched):
        cells = Cells.of_numbers(frame.by_row(values - np.nanmean(values)))
        data = data.with_column(column := Column(data.new_id(), "", Kind.SCALE, cells))
        terms.append(Term((column.id,)))
    try:
        wider = frame_of(replace(spec, blocks=(TermBlock(tuple(terms)),)), data, checkpoint)
        found = refit(wider, checkpoint).with_finite_estimates()
    except Refusal:
        return None
    labels = {parameter.full_label for parameter in found.parameters}
    has_all = all(p.full_label in labels for p in fitted.parameters if p.predictor)
    return found if has_all and len(wider.rows) - len(found.parameters) >= _FEWEST_DF else None


@dataclass(frozen=True, eq=False)
class _EitherDf:
    of_time: Mask
    in_levels: float
    lagged: float

    def each(self, contrasts: Floats) -> Floats:
        return np.where(contrasts[:, self.of_time].any(axis=1), self.in_levels, self.lagged)

    def joint(self, contrasts: Floats, wald: float) -> FTest:
        return FTest(wald / len(contrasts), len(contrasts), float(self.each(contrasts).min()))


def _combined(in_levels: Fitted, wider: Fitted, of_time: Mask, kind: VcovKind) -> Fitted:
    """Take each parameter from the wider model, but for those of time and any that it lacks."""
    labels = [parameter.full_label for parameter in wider.parameters]
    picks = np.array([[p.full_label == label for label in labels] for p in in_levels.parameters])
    kept = of_time | ~picks.any(axis=1)
    coefficients = np.where(kept, in_levels.coefficients, picks @ wider.coefficients)
    if of_time.any() and in_levels.frame.spec.intercept:
        design = in_levels.frame.design
        means = [design.mean(design.columns[j]) for j in in_levels.columns]
        coefficients[0] = design.mean(design.outcome) - coefficients[1:] @ means
    df = _EitherDf(of_time, *(float(np.min(each.estimates().df)) for each in (in_levels, wider)))
    rivals = [
        Vcov(np.hstack([kept[:, None] * a.root, ~kept[:, None] * (picks @ b.root)]), df, kind)
        for a, b in product(in_levels.vcov.parts, wider.vcov.parts)
    ]
    return replace(in_levels, coefficients=coefficients, vcov=most_cautious(rivals, kind))
