"""The tables of SPSS's MIXED, with the intraclass correlation and R²."""

from collections.abc import Iterator
from math import log, nan, sqrt

import numpy as np

from regdesk.analyses.common.headings import (
    CHI_SQUARE,
    DF,
    ERROR,
    ESTIMATE,
    SIG,
    VALUE,
    F,
    T,
    bounds,
    cells,
)
from regdesk.analyses.modelling.tables import OWN_DF, TERM_TESTS, model_notes, model_table
from regdesk.models.conclusions import Conclusions
from regdesk.models.families.mixed_fit import MixedModel, mixed
from regdesk.models.fitted import CONSTANT
from regdesk.results.table import Heading, Noted, Row, RowCells, Table
from regdesk.results.wording import Form

_SD = Heading("Std. Deviation", form=Form.ESTIMATE)
_GROUPS, _PARAMETERS, _NUMERATOR = (
    Heading(text, form=Form.COUNT) for text in ("Groups", "Number of Parameters", "Numerator df")
)
_DENOMINATOR = Heading("Denominator df", decimals=1)
_ICC = Heading("Intraclass Correlation", form=Form.BOUNDED)
_MARGINAL = Heading("Marginal R Square", form=Form.BOUNDED)
_CONDITIONAL = Heading("Conditional R Square", form=Form.BOUNDED)
_CORRELATION = Heading("Correlation", form=Form.BOUNDED)
_DEVIANCE = Heading("-2 Log Likelihood")
_STRUCTURE, _SUBJECTS = map(Heading, ("Covariance Structure", "Subject Variables"))
_REDUNDANT = "At the edge of what is possible, so it has no standard error."


def main_tables(conclusions: Conclusions) -> Iterator[Table]:
    fitted = mixed(conclusions.fitted)
    yield _summary(fitted)
    if fitted.earlier:
        yield _comparison(fitted)
    yield _covariance_parameters(fitted)
    if fitted.terms:
        yield _type_three(conclusions)
    yield _fixed_effects(conclusions)


def _summary(fitted: MixedModel) -> Table:
    fit, headings = fitted.fit, (_GROUPS, _ICC, _MARGINAL, _CONDITIONAL)
    figures = cells(headings, fitted.groups.count, fit.intraclass_correlation, *fit.r_squared)
    note = "The groups' variance is averaged over the cases." if fitted.slope else ""
    rows, title = [Row((fitted.groups.column.name,), figures)], "Model Summary"
    return model_table(fitted, title, headings, rows, note, key="summary", stub="Grouped by")


def _comparison(fitted: MixedModel) -> Table:
    rows, before = [], None
    for number, step in enumerate(map(mixed, (*fitted.earlier, fitted)), 1):
        count = len(step.parameters) + _covariance_count(step)
        row = cells(
            (_MARGINAL, _PARAMETERS, _DEVIANCE), step.fit.r_squared[0], count, step.ml.deviance
        )
        if test := step.own_test(before):
            row |= cells((CHI_SQUARE, DF, SIG), test.chi_square, test.df1, test.p)
        rows.append(Row((str(number),), row))
        before = step
    note = "Compared by maximum likelihood. The other tables are of the last model, by REML."
    return model_table(fitted, "Model Comparison", rows[-1].cells, rows, note, stub="Model")


def _covariance_parameters(fitted: MixedModel) -> Table:
    fit, (residual_error, errors) = fitted.fit, fitted.fit.component_errors
    is_singular = fit.rank < len(errors)

    def row(label: str, index: tuple[int, int]) -> Row:
        value = float(fit.covariance[index])
        own: RowCells = {ESTIMATE: Noted(value, _REDUNDANT) if is_singular else value}
        own[ERROR] = nan if is_singular else float(errors[index])
        own |= {_SD: sqrt(value)} if index[0] == index[1] else {_CORRELATION: fitted.correlation}
        return Row((label,), own)

    residual = fit.residual_variance
    rows = [
        Row(("Residual",), cells((ESTIMATE, ERROR, _SD), residual, residual_error, sqrt(residual))),
        row("Intercept", (0, 0)),
    ]
    note = f"Intercept is the variance between the groups of {fitted.groups.column.name}"
    if fitted.slope:
        rows += row("Slope", (1, 1)), row("Covariance", (1, 0))
        note += f" where {fitted.slope.name} is 0, and Slope that of their slopes"
    title, headings = "Estimates of Covariance Parameters", (ESTIMATE, ERROR, _SD, _CORRELATION)
    key = "covariance parameters"
    return model_table(fitted, title, headings, rows, f"{note}.", key=key, stub="Parameter")


def _type_three(conclusions: Conclusions) -> Table:
    """As in SPSS, a term is averaged over its categorical moderators, but not continuous ones."""
    fitted, headings = conclusions.fitted, (_NUMERATOR, _DENOMINATOR, F, SIG)
    amounts = (sum(not v.is_category for v in p.term.variables) for p in fitted.predictors)
    degrees = np.array([0, *amounts])
    contrasts = conclusions.contrasts * (degrees[:, None] == degrees)
    tests = ((term, fitted.joint(contrasts[own])) for term, own in fitted.indices.items())
    rows = tuple(Row((term.name,), cells(headings, t.df1, t.df2, t.f, t.p)) for term, t in tests)
    at_zero = "Beside a power or an interaction, a term is tested where the amounts in it are 0."
    notes = (at_zero,) if (contrasts != conclusions.contrasts).any() else ()
    title = "Type III Tests of Fixed Effects"
    return Table(TERM_TESTS, title, ("Source",), headings, rows, model_notes(fitted), notes)


def _fixed_effects(conclusions: Conclusions) -> Table:
    fitted, found = conclusions.fitted, conclusions.fitted.estimates()
    headings = (ESTIMATE, ERROR, OWN_DF, T, SIG, *bounds(conclusions.confidence))
    columns = found.values, found.errors, np.asarray(found.df), found.t, found.p
    lines = zip(fitted.parameters, *columns, *found.interval(conclusions.level), strict=True)
    rows = tuple(Row((parameter.label,), cells(headings, *line)) for parameter, *line in lines)
    title = "Estimates of Fixed Effects"
    return Table("fixed effects", title, ("Parameter",), headings, rows, model_notes(fitted))


def model_dimension(fitted: MixedModel) -> Table:
    fixed = {CONSTANT: 1} | {term.name: len(own) for term, own in fitted.indices.items()}
    count = _covariance_count(fitted)
    random: RowCells = {
        _STRUCTURE: "Unstructured" if fitted.slope else "Identity",
        _PARAMETERS: count - 1,
        _SUBJECTS: fitted.groups.column.name,
    }
    effects = f"Intercept + {fitted.slope.term.name}" if fitted.slope else "Intercept"
    rows = (
        *(Row(("Fixed Effects", name), {_PARAMETERS: size}) for name, size in fixed.items()),
        Row(("Random Effects", effects), random),
        Row(("Residual", ""), {_PARAMETERS: 1}),
        Row(("Total", ""), {_PARAMETERS: len(fitted.parameters) + count}),
    )
    return Table("dimension", "Model Dimension", ("", ""), tuple(random), rows, model_notes(fitted))


def information_criteria(fitted: MixedModel) -> Table:
    k, n = _covariance_count(fitted), fitted.fit.profile.df
    penalties = {
        "-2 Restricted Log Likelihood": 0,
        "Akaike's Information Criterion (AIC)": 2 * k,
        "Hurvich and Tsai's Criterion (AICC)": 2 * k * n / (n - k - 1) if n > k + 1 else nan,
        "Bozdogan's Criterion (CAIC)": k * (log(n) + 1),
        "Schwarz's Bayesian Criterion (BIC)": k * log(n),
    }
    rows = tuple(Row((name,), {VALUE: fitted.fit.deviance + p}) for name, p in penalties.items())
    note = "Smaller is better. Compare only models with the same predictors and cases."
    return model_table(fitted, "Information Criteria", (VALUE,), rows, note, key="criteria")


def _covariance_count(fitted: MixedModel) -> int:
    return 4 if fitted.slope else 2
