"""How a model was set up and tested, for the last paragraph of its write-up."""

from collections.abc import Iterator, Sequence

from regdesk.analyses.modelling.words.changes import changed_words
from regdesk.analyses.modelling.words.inference import method_words
from regdesk.analyses.modelling.words.phrasing import name_of, variable_names
from regdesk.data.phrases import listed
from regdesk.data.prose import in_prose
from regdesk.models.fitted import Fitted
from regdesk.models.model import Model
from regdesk.models.variables import knot_names
from regdesk.results.wording import Words, joined


def methods(model: Model, own: Sequence[Words]) -> Words:
    """`own` are the family's sentences. Imputation is told in the chapter's opening."""
    return joined(
        *_transformations(model.reported),
        *_left_out(model.reported),
        *own,
        "" if model.inference.imputations else method_words(model),
        changed_words(model) if model.is_superseded else "",
    )


def missing_values(model: Model) -> Words:
    return method_words(model) if model.inference.imputations else ""


def _transformations(fitted: Fitted) -> Iterator[str]:
    if logged := [v for v in (fitted.frame.outcome, *fitted.variables) if v.unlogged]:
        names = listed(in_prose(variable.base_name) for variable in logged)
        yield f"The model used the natural logarithm of {names}."
    for variable in (v for v in fitted.variables if v.spline):
        name, knots = name_of(variable), listed(knot_names(variable))
        yield f"The curve of {name} was a restricted cubic spline with knots at {knots}."
    if centred := [variable for variable in fitted.variables if variable.centre]:
        yield f"The model used mean-centred values of {variable_names(centred, 12)}."


def _left_out(fitted: Fitted) -> Iterator[str]:
    frame = fitted.frame
    if absorbed := [frame.predictors[j].name for j in fitted.aliased if frame.is_absorbed(j)]:
        yield f"Comparing within groups allowed for {listed(absorbed, 6)}, with no coefficient."
    if dropped := [frame.predictors[j].name for j in fitted.aliased if not frame.is_absorbed(j)]:
        yield f"No coefficient could be estimated for {listed(dropped)} (constant or redundant)."
    if carriers := [p.name for p in fitted.predictors if fitted.aliased_with(p)]:
        yield f"That part is included in {listed(carriers, 6)}."
