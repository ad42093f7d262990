"""Case statistics as new columns of the data, under SPSS's names."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from regdesk.analyses.regression.model import LinearModel
from regdesk.data.cells import Floats
from regdesk.results.actions import NewColumn, SaveColumns
from regdesk.results.blocks import CaseValues
from regdesk.stats.linear.case_statistics import CaseStatistics
from regdesk.work import Checkpoint, watched


class _Statistic(NamedTuple):
    keyword: str
    """Its name in the command line's --cases."""
    stem: str
    """The start of its name as a saved column."""
    label: str
    of: Callable[[CaseStatistics], Floats]


_USUAL = (
    ("PRED", "PRE", "Unstandardized Predicted Value", "predicted"),
    ("RESID", "RES", "Unstandardized Residual", "residuals"),
    ("ZPRED", "ZPR", "Standardized Predicted Value", "standardized_predicted"),
    ("ZRESID", "ZRE", "Standardized Residual", "standardized"),
    ("SRESID", "SRE", "Studentized Residual", "studentized"),
    ("SDRESID", "SDR", "Studentized Deleted Residual", "studentized_deleted"),
    ("COOK", "COO", "Cook's Distance", "cooks"),
    ("LEVER", "LEV", "Centered Leverage Value", "centred_leverage"),
)
_FURTHER = (
    ("SEPRED", "SEP", "Standard Error of Predicted Value", "predicted_error"),
    ("DRESID", "DRE", "Deleted Residual", "deleted"),
    ("ADJPRED", "ADJ", "Adjusted Predicted Value", "adjusted_predicted"),
    ("MAHAL", "MAH", "Mahalanobis Distance", "mahalanobis"),
    ("DFFIT", "DFF", "DFFIT", "dffit"),
    ("SDFIT", "SDF", "Standardized DFFIT", "standardized_dffit"),
    ("COVRATIO", "COV", "COVRATIO", "covariance_ratio"),
)
_UNWEIGHTED_ONLY = ("ZPRED", "ZRESID")


def case_values(model: LinearModel) -> CaseValues:
    def make() -> list[NewColumn]:
        return [NewColumn(s.keyword, s.label, _values(model, s)) for s in _statistics(model)]

    return CaseValues("case values", make)


def save_actions(model: LinearModel) -> tuple[SaveColumns, ...]:
    def make(count: int | None, checkpoint: Checkpoint) -> list[NewColumn]:
        wanted = [one for one in list(_statistics(model))[:count] if _applies(model, one)]
        return [
            NewColumn(f"{statistic.stem}_1", statistic.label, _values(model, statistic))
            for statistic in watched(wanted, checkpoint)
        ]

    return (
        SaveColumns("Save predictions and residuals", partial(make, len(_USUAL))),
        SaveColumns("Save all case statistics", partial(make, None)),
    )


def _statistics(model: LinearModel) -> Iterator[_Statistic]:
    for keyword, stem, label, member in (*_USUAL, *_FURTHER):
        yield _Statistic(keyword, stem, label, attrgetter(member))
    for keyword, stem, label, method in (
        ("DFBETA", "DFB", "DFBETA", CaseStatistics.dfbeta),
        ("SDBETA", "SDB", "Standardized DFBETA", CaseStatistics.standardized_dfbeta),
    ):
        for i, name in enumerate(model.last.labels):
            number = i + 1 - model.fit.intercepts
            of = partial(method, coefficient=i)
            yield _Statistic(f"{keyword}{number}", f"{stem}{number}", f"{label} {name}", of)


def _applies(model: LinearModel, statistic: _Statistic) -> bool:
    return not (model.frame.weights and statistic.keyword in _UNWEIGHTED_ONLY)


def _values(model: LinearModel, statistic: _Statistic) -> Floats:
    if _applies(model, statistic):
        return model.frame.by_row(statistic.of(model.cases))
    return np.full(model.frame.data.row_count, np.nan)
