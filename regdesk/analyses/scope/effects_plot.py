"""Every group's effects in one plot, for models whose fits cannot be drawn on common axes."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.modelling.beside import Effect, effects_in_any
from regdesk.analyses.modelling.coefficient_plot import MOST_EFFECTS, effects_plot, short_label
from regdesk.data.cells import Floats
from regdesk.models.conclusions import Conclusions
from regdesk.results.figure import Figure, Plot
from regdesk.results.wording import joined, say


def effects_figure(groups: Mapping[str, Conclusions], by: str) -> Figure | None:
    """None if the models have only curves, whose coefficients compare with no other's."""
    found = effects_in_any(groups.values())
    effects = [e for e in found if not any(v.spline for v in e.term.variables)]
    if not effects:
        return None
    first = next(iter(groups.values()))
    interval = say("Lines are {level} intervals.", level=level_words(first.confidence))
    caption = joined(
        "" if first.fitted.effect.is_ratio else "All groups are standardized by the same SDs.",
        interval if first.is_tested else "",
        f"Only the first {MOST_EFFECTS} are shown." if len(effects) > MOST_EFFECTS else "",
    )
    title = f"Effects on {first.fitted.frame.outcome.name} for each {by}"
    plot = partial(_plot, groups, effects[:MOST_EFFECTS])
    return Figure("group effects plot", title, plot, caption)


def _plot(groups: Mapping[str, Conclusions], effects: list[Effect]) -> Plot:
    kind = next(iter(groups.values())).fitted.effect
    scales = np.array([1.0 if kind.is_ratio else _common_beta(e, groups) for e in effects])
    series = {name: _limits(own, effects) * scales for name, own in groups.items()}
    return effects_plot(kind, [short_label(effect.parameter) for effect in effects], series)


def _limits(conclusions: Conclusions, effects: list[Effect]) -> Floats:
    """Return three rows: the effects, and their lower and upper limits. NaN where it lacks one."""
    found = (conclusions.by_parameter.get(effect.parameter.full_label) for effect in effects)
    return np.array([(e.value, e.low, e.high) if e else (np.nan,) * 3 for e in found]).T


def _common_beta(effect: Effect, groups: Mapping[str, Conclusions]) -> float:
    """Each group's own SDs would make equal effects look unequal, so take their average."""
    betas = [
        beta
        for own in groups.values()
        for parameter, beta in zip(own.fitted.parameters, own.fitted.betas, strict=True)
        if parameter.full_label == effect.parameter.full_label
    ]
    return float(np.mean(betas))
