"""The pooled fit, and its coefficients beside those of the complete cases."""

from collections.abc import Iterator
from math import isinf

import numpy as np

from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.headings import DF1, SIG, B, F, cells, error_notes, model_notes, used
from regdesk.analyses.models.imputation.pooled import Pooled
from regdesk.analyses.models.model import Model
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form

_IMPUTED, _COMPLETE = (
    (
        Heading(B.text, side, Form.ESTIMATE),
        Heading("Std. Error", side, Form.ESTIMATE),
        Heading(SIG.text, side, Form.P),
    )
    for side in ("Imputed", "Complete Cases")
)
_FRACTION = Heading("Fraction Missing Info.", form=Form.BOUNDED)
_R_SQUARE = Heading("R Square", form=Form.BOUNDED)
_CHANGE = Heading("R Square Change", form=Form.BOUNDED)
_DF2 = Heading("df2", decimals=1)


def imputation_tables(model: Model) -> Iterator[Table]:
    if isinstance(pooled := model.trusted, Pooled):
        yield _summary(model.conclusions)
        yield _beside(pooled, model.direct)


def _summary(conclusions: Conclusions) -> Table:
    fitted, rows = conclusions.fitted, []
    steps = (step for step in (*fitted.earlier, fitted) if step.predictors)
    for number, (step, change) in enumerate(zip(steps, conclusions.changes, strict=True), 1):
        test = change.test
        row = cells((F, DF1, SIG), test.f, test.df1, test.p)
        row |= {} if isinf(test.df2) else {_DF2: test.df2}
        if step.r_squared is not None and change.share is not None:
            row |= {_R_SQUARE: step.r_squared} | ({_CHANGE: change.share} if fitted.earlier else {})
        rows.append(Row((str(number),), row))
    note = "F is the pooled Wald test of what each model adds." if fitted.earlier else ""
    return Table(
        "pooled summary",
        "Pooled Model Summary",
        ("Model",),
        used((_R_SQUARE, _CHANGE, F, DF1, _DF2, SIG), rows),
        tuple(rows),
        model_notes(fitted),
        (note,) if note else (),
    )


def _beside(pooled: Pooled, complete: Conclusions) -> Table:
    rows: dict[str, dict[Heading, float]] = {}
    for fitted, headings in ((pooled, _IMPUTED), (complete.fitted, _COMPLETE)):
        found = fitted.estimates()
        for parameter, *line in zip(
            fitted.parameters, found.values, found.errors, found.p, strict=True
        ):
            rows.setdefault(parameter.full_label, {}).update(cells(headings, *line))
    fractions = pooled.pool.missing_information(np.eye(len(pooled.parameters)))
    for parameter, fraction in zip(pooled.parameters, fractions.tolist(), strict=True):
        rows[parameter.full_label][_FRACTION] = fraction
    note = (
        f"N = {len(pooled.frame.rows):,} with {len(pooled.digests)} imputations, and "
        f"{len(complete.fitted.frame.rows):,} without."
    )
    return Table(
        "imputed and complete",
        "Imputed and Complete Cases",
        ("",),
        (*_IMPUTED, _FRACTION, *_COMPLETE),
        tuple(Row((label,), row) for label, row in rows.items()),
        model_notes(pooled),
        (note, *error_notes(complete.fitted)),
    )
