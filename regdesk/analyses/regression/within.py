"""What changes on a linear regression's page when the cases are compared within groups."""

from dataclasses import replace
from itertools import chain

from regdesk.analyses.modelling.checks.cases import CaseColumn
from regdesk.analyses.modelling.coefficient_plot import COEFFICIENT_PLOT
from regdesk.analyses.modelling.effect_plots import fit_figure
from regdesk.analyses.modelling.page import FamilyResults
from regdesk.analyses.modelling.words.equation import equation_words
from regdesk.data.nouns import group_noun
from regdesk.data.phrases import counted, listed
from regdesk.models.families.fixed_effects import FixedEffectsModel
from regdesk.models.model import Model
from regdesk.results.figure import Figure
from regdesk.results.wording import joined


def within_groups(results: FamilyResults, model: Model) -> FamilyResults:
    fitted, groups = model.fitted, model.reported.frame.groups
    assert isinstance(fitted, FixedEffectsModel)
    names = listed(each.column.name for each in groups)
    nouns = ((each, group_noun(fitted.frame.data, each.column)) for each in groups)
    counts = listed(f"{g.column.name} ({counted(g.count, n.one, n.many)})" for g, n in nouns)
    predicted = f"Predicted {fitted.frame.outcome.name} in an average {names}"
    level = CaseColumn("FIXED", "FIX_1", f"Fixed Effect of {names}", lambda: fitted.levels)
    return replace(
        results,
        equation=equation_words(model.predicting.fitted, predicted),
        fit=_fit(model, names),
        reading=f"Every comparison is within the same {groups[0].column.name}, so whatever never "
        "changes within one is allowed for, whether it was measured or not.",
        methods=(
            f"The model had fixed effects for {counts}.",
            *results.methods,
        ),
        columns=lambda checkpoint: chain(results.columns(checkpoint), [level]),
    )


def _fit(model: Model, names: str) -> Figure | None:
    figure = fit_figure(model.predicting)
    if figure is None or figure.key == COEFFICIENT_PLOT:
        return figure
    moved = f"All is shown at the level of an average {names}."
    return replace(figure, caption=joined(figure.caption, moved))
