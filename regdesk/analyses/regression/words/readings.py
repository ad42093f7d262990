"""The sentences that only least squares needs: its constant, its accuracy and its methods."""

from collections.abc import Iterator

from regdesk.analyses.models.words.equation import sum_words
from regdesk.analyses.models.words.phrasing import at_zero, estimate, whole_percent
from regdesk.analyses.option import Method
from regdesk.analyses.regression.family import LeastSquares
from regdesk.analyses.regression.model import LinearModel
from regdesk.analyses.regression.tables.strength import population
from regdesk.data.column import Kind
from regdesk.data.phrases import listed
from regdesk.results.blocks import Role, Text
from regdesk.results.wording import Form, Number, Words, joined, say


def constant_words(model: LinearModel) -> Words:
    outcome = model.frame.outcome
    if not model.fit.intercepts:
        if any(term.every_level for term in model.terms):
            return "There is no constant: each category has a starting level of its own instead."
        return f"There is no constant, so {outcome.name} is 0 when every predictor is 0."
    outside = any(
        not v.is_category and not v.limits[0] <= v.centre <= v.limits[1] for v in model.variables
    )
    constant, is_date = model.fit.coefficients[0], outcome.column.kind is Kind.DATE
    return say(
        "**The constant**, {b}{date}, is the expected {y} where {where}{anchor}.",
        b=estimate(constant),
        date=f" ({outcome.column.spelled(round(constant))})" if is_date else "",
        y=outcome.name,
        where=at_zero(model.variables),
        anchor=". No case is like that" if outside else "",
    )


def strength_reading(model: LinearModel, level: float) -> Text:
    return Text("reading strength", joined(*_strength(model, level)), Role.READING)


def standardized_equation(model: LinearModel) -> Text:
    parts = (
        (Number(float(beta), Form.BOUNDED, 3), say("*z*({name})", name=predictor.name))
        for beta, predictor in zip(model.fit.betas, model.predictors, strict=True)
    )
    words = say("Predicted *z*({y}) = {sum}", y=model.frame.outcome.name, sum=sum_words(parts))
    return Text("standardized equation", words, Role.EQUATION, "In standard scores")


def methods(rules: LeastSquares, model: LinearModel) -> Iterator[Words]:
    frame = model.frame
    if frame.weights:
        yield f"Cases were weighted by {frame.weights.name} (weighted least squares)."
    if not model.fit.intercepts:
        yield say("The model had no constant, so *R*² is uncentred.")
    if frame.selects:
        used = dict.fromkeys(b.method.value for b in frame.blocks if b.method is not Method.ENTER)
        limits = (
            (Method.BACKWARD, "entry at *p* ≤ {p}", rules.entry),
            (Method.FORWARD, "removal at *p* ≥ {p}", rules.removal),
        )
        criteria = (say(t, p=Number(p, Form.P)) for other, t, p in limits if {*used} != {other})
        yield say(
            "Predictors were chosen by {methods} selection ({criteria}), so *R*² is optimistic.",
            methods=listed(used),
            criteria=joined(*criteria, between=", "),
        )


def _strength(model: LinearModel, level: float) -> Iterator[Words]:
    fit, outcome = model.fit, model.frame.outcome.name
    if fit.perfect:
        yield f"The equation gives {outcome} without any error."
        return
    if found := population(model, model.last, level):
        fairer = say(
            "about {share} of the variance is a fair guess", share=whole_percent(found.unbiased)
        )
        guess = fairer if found.unbiased > 0 else "the model may well account for nothing"
        yield say("In the population, {guess}.", guess=guess)
    if not model.frame.weights:
        yield say(
            "Predictions of {y} typically miss by about {s}; predicting {baseline} for every case, "
            "which is what *F* compares the model with, would miss by about {sd}.",
            y=outcome,
            s=estimate(fit.s),
            baseline="the mean" if fit.intercepts else "zero",
            sd=estimate((fit.total_ss / (fit.n - fit.intercepts)) ** 0.5),
        )
