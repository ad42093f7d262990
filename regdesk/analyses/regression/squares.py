"""The ANOVA table in pictures."""

from collections.abc import Iterator
from dataclasses import replace

from regdesk.analyses.common.least_squares import LeastSquaresPictures
from regdesk.analyses.modelling.words.phrasing import case_names
from regdesk.models.families.linear_fit import LinearModel
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block
from regdesk.results.figure import Axis, Plot, Points
from regdesk.results.table import Table


def pictured(anova: Table, model: LinearModel, wanted: bool) -> Iterator[Block]:
    """The table, with its last model's pictures or the offer of them."""
    if not (model.fit.intercepts and model.fit.k and model.fit.regression_ss > 0):
        yield anova
    elif not wanted:
        offer = SetOptions("Picture these sums", {"plot_squares": True})
        yield replace(anova, actions=(*anova.actions, offer))
    else:
        pictures = _pictures(model)
        yield from (anova, pictures.sums())
        if model.fit.k == 1:
            yield pictures.trial()


def _pictures(model: LinearModel) -> LeastSquaresPictures:
    """Several predictors make a straight line only against the predicted values themselves."""
    frame, predicted = model.frame, model.cases.predicted
    if frame.groups:
        predicted = frame.design.outcome - model.cases.residuals
    name, x = f"Predicted {frame.outcome.name}", predicted
    if model.fit.k == 1:
        name, x = model.last.predictors[0].name, frame.design.columns[model.fit.columns[0]]
    cases = Points(x, frame.design.outcome, frame.rows)
    scatter = Plot(Axis(name), Axis(frame.outcome.name), (cases,), case_names(frame))
    return LeastSquaresPictures(scatter, predicted, frame.design.mass)
