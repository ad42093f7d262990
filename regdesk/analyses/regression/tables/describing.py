"""The variables and the residuals, described: SPSS's three tables of plain statistics."""

from collections.abc import Iterator
from math import nan, sqrt

import numpy as np

from regdesk.analyses.common.headings import MAXIMUM, MEAN, MINIMUM, SD, N
from regdesk.analyses.common.units import size_cell, without_rounding_error
from regdesk.analyses.modelling.tables import model_notes, model_table
from regdesk.data.cells import Floats
from regdesk.models.families.linear_fit import LinearModel
from regdesk.results.blocks import Level, Notice
from regdesk.results.table import Heading, Row, RowCells, Table
from regdesk.results.wording import Form, Number
from regdesk.stats.distributions import t_two_sided
from regdesk.work import Checkpoint

_MOST_CORRELATED = 50


def descriptive_statistics(model: LinearModel, checkpoint: Checkpoint) -> Table:
    frame, design, rows = model.frame, model.frame.design.unabsorbed, []
    named = [(frame.outcome.name, frame.outcome)]
    named += [(predictor.name, predictor.term.variables[0]) for predictor in frame.predictors]
    for (name, variable), values in zip(named, (design.outcome, *design.columns), strict=True):
        checkpoint(1)
        mean = design.mean(values)
        sd = sqrt(design.mean((values - mean) ** 2) * design.total_mass / (design.n - 1))
        row: RowCells = {MEAN: size_cell(without_rounding_error(mean, sd), variable.column, 2)}
        row[SD] = size_cell(sd if values.min() < values.max() else 0.0, variable.column, 3)
        rows.append(Row((name,), row | {N: design.n}))
    title = "Descriptive Statistics"
    return Table.of("descriptives", title, rows, title_notes=_weight_notes(model))


def correlations(model: LinearModel) -> Table | Notice:
    qr, count = model.frame.qr, len(model.frame.predictors)
    if count > _MOST_CORRELATED:
        words = f"The table of correlations is shown for up to {_MOST_CORRELATED} predictors."
        return Notice("correlations", words, Level.INFO, is_fact=True)
    order = [count, *range(count)]
    names = [model.frame.outcome.name, *(predictor.name for predictor in model.frame.predictors)]
    columns = qr.correlation_root[:, order] * [1 if qr.varies(j) else nan for j in order]
    r = np.clip(columns.T @ columns, -1, 1)
    np.fill_diagonal(r, r.diagonal().round())
    df = model.fit.total_df - 1
    p = t_two_sided(r * np.sqrt(df / np.maximum(1 - r**2, 1e-300)), df) / 2
    np.fill_diagonal(p, nan)
    parts = (
        ("Pearson Correlation", r, Form.BOUNDED),
        ("Sig. (1-tailed)", p, Form.P),
        ("N", np.full_like(r, model.fit.n), Form.COUNT),
    )
    headings = tuple(Heading(name, named=True) for name in names)
    rows = tuple(
        Row((part, name), {h: Number(x, form) for h, x in zip(headings, line, strict=True)})
        for part, matrix, form in parts
        for name, line in zip(names, matrix.tolist(), strict=True)
    )
    notes = _weight_notes(model)
    if model.frame.groups:
        notes += ("Within groups: the differences between them are taken out.",)
    if not model.fit.intercepts:
        notes += ("Measured about zero, because there is no constant.",)
    return Table("correlations", "Correlations", ("", ""), headings, rows, notes)


def residuals_statistics(model: LinearModel, checkpoint: Checkpoint) -> Table:
    headings = (MINIMUM, MAXIMUM, MEAN, SD)
    rows, outcome = [], model.frame.outcome.column
    for label, values, more in _case_rows(model):
        checkpoint(1)
        *figures, n = _summary(values, model.fit.design.frequencies)
        row: RowCells = {N: n}
        for heading, figure in zip(headings, figures, strict=True):
            decimals = 3 if heading is SD else more
            row[heading] = size_cell(figure, outcome, decimals) if more else figure
        rows.append(Row((label,), row))
    note = "Std. Predicted Value and Std. Residual are not computed under precision weights."
    note = note if model.frame.weights else ""
    return model_table(model, "Residuals Statistics", (*headings, N), rows, note)


def _case_rows(model: LinearModel) -> Iterator[tuple[str, Floats, int]]:
    """Each with its decimals beyond the outcome's, or 0 if it is not in the outcome's units."""
    cases = model.cases
    yield "Predicted Value", cases.predicted, 2
    if not model.frame.weights:
        yield "Std. Predicted Value", cases.standardized_predicted, 0
    yield "Standard Error of Predicted Value", cases.predicted_error, 3
    yield "Adjusted Predicted Value", cases.adjusted_predicted, 2
    yield "Residual", cases.residuals, 3
    if not model.frame.weights:
        yield "Std. Residual", cases.standardized, 0
    yield "Stud. Residual", cases.studentized, 0
    yield "Deleted Residual", cases.deleted, 3
    yield "Stud. Deleted Residual", cases.studentized_deleted, 0
    yield "Mahal. Distance", cases.mahalanobis, 0
    yield "Cook's Distance", cases.cooks, 0
    yield "Centered Leverage Value", cases.centred_leverage, 0


def _summary(values: Floats, frequencies: Floats | None) -> tuple[float, ...]:
    """The least, the greatest, the mean, the SD and the count of the values that are defined."""
    known = ~np.isnan(values)
    values, counts = values[known], None if frequencies is None else frequencies[known]
    if not len(values):
        return nan, nan, nan, nan, 0.0
    n = float(len(values) if counts is None else counts.sum())
    mean = float(np.average(values, weights=counts))
    sd = sqrt(np.average((values - mean) ** 2, weights=counts) * n / (n - 1)) if n > 1 else nan
    return float(values.min()), float(values.max()), without_rounding_error(mean, sd), sd, n


def _weight_notes(model: LinearModel) -> tuple[str, ...]:
    return model_notes(model)[-1:] if model.frame.weights else ()
