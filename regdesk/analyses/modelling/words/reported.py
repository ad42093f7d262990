"""A model's values as an APA 7 table reports them. The paragraphs quote the same ones."""

from collections.abc import Iterator
from math import isnan, nan

import numpy as np

from regdesk.analyses.modelling.tables import error_notes
from regdesk.analyses.modelling.words.sizes import Increment, increment_of
from regdesk.claims import Estimate
from regdesk.data.phrases import listed
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import CONSTANT, Fitted
from regdesk.results.model_set import ModelSet, ReportedModel, share_of_variance
from regdesk.results.wording import Form, Number


def model_set(conclusions: Conclusions) -> ModelSet:
    """The steps side by side or, where the outcome has several equations, those."""
    fitted, spec = conclusions.fitted, conclusions.fitted.frame.spec
    if len(fitted.equations) > 1:
        steps = [_reported(conclusions, equation, False) for equation in fitted.equations]
    else:
        # A constant belongs with the raw coefficients, and its ratio means little.
        has_constant = not (conclusions.is_restated or fitted.effect.is_ratio or fitted.in_levels)
        earlier = (Conclusions(each, conclusions.confidence) for each in fitted.earlier)
        steps = [_reported(step, None, has_constant) for step in (*earlier, conclusions)]
    at_means = "Lower-order terms are given at the mean of the variables in their products."
    return ModelSet(
        fitted.kind.partition(" ")[2].title(),
        fitted.frame.outcome.name,
        tuple(steps),
        round(fitted.frame.design.n, 6),
        fitted.frame.rows,
        conclusions.confidence,
        fitted.effect.ratio_symbol,
        fitted.effect.full_name or fitted.effect.name,
        (*([at_means] if conclusions.at_means else []), *_notes(fitted), *error_notes(fitted)),
        weights=spec.frequency if spec.weights is None else spec.weights,
    )


def _notes(fitted: Fitted) -> Iterator[str]:
    """The weights, what ratios are of, and which way round a variable of two numbers runs."""
    if frequency := fitted.frame.frequency:
        yield f"Cases are weighted by {frequency.name}."
    if groups := listed(each.column.name for each in fitted.frame.groups):
        yield f"All figures are within each {groups}."
    for name in (variable.own.name for variable in fitted.variables if variable.spline):
        yield f"{name} is a restricted cubic spline; its rows compare the curve at two knots."
    if fitted.effect.is_ratio and len(fitted.equations) == 1:
        yield f"Ratios are of {fitted.subject()}."
    for own in (variable.own for variable in fitted.variables if variable.is_two_valued):
        if not own.is_category and all(end in own.column.value_labels for end in own.limits):
            codes = (f"{own.column.spelled(e)} = {own.column.category_of(e)}" for e in own.limits)
            yield f"{own.name}: {', '.join(codes)}."


def _reported(conclusions: Conclusions, equation: str | None, has_constant: bool) -> ReportedModel:
    fitted, terms, betas = conclusions.fitted, {}, {}
    standardizing = (
        np.full(len(fitted.parameters), nan) if fitted.r_squared is None else fitted.betas
    )
    for index, parameter in enumerate(fitted.parameters):
        is_constant = has_constant and parameter.label == CONSTANT
        if equation in (None, parameter.equation) and (parameter.predictor or is_constant):
            step = step_of(fitted, index)
            label = f"{parameter.label} (per {step.step})" if step else parameter.label
            terms["Constant" if is_constant else label] = term = reported_term(conclusions, index)
            is_knot = parameter.predictor and parameter.predictor.term.is_curve
            if not (isnan(standardizing[index]) or is_knot):
                betas[label] = term.value * standardizing[index]
    is_first = equation is None or equation == fitted.equations[0]
    measures = {
        name: share_of_variance(value) if is_share else Number(value, Form.ESTIMATE)
        for name, (value, is_share) in (fitted.glance if is_first else {}).items()
    }
    name = " vs. ".join(filter(None, (equation, fitted.singled_out))) if equation else ""
    return ReportedModel(terms, betas, fitted.r_squared, measures, name)


def step_of(fitted: Fitted, index: int) -> Increment | None:
    """A ratio for one dollar of income rounds to 1.00, so it is given per 1,000."""
    predictor = fitted.parameters[index].predictor
    if predictor is None or not fitted.effect.is_ratio:
        return None
    variable = predictor.factors[0][0]
    if any(term.is_product and variable in term.variables for term in fitted.terms):
        return None
    increment = increment_of(predictor.factors[0])
    return increment if increment.step else None


def reported_term(conclusions: Conclusions, index: int) -> Estimate:
    step = step_of(conclusions.fitted, index)
    return conclusions.estimates[index].times(step.units if step else 1)
