"""Simple slopes and marginal (adjusted) means, as tables and figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.headings import ERROR, EXP_B, SIG, B, N, bounds, cells
from regdesk.analyses.modelling.effect_plots import expected_plot, johnson_neyman_plot
from regdesk.analyses.modelling.tables import (
    error_notes,
    estimate_cells,
    estimate_headings,
    model_table,
)
from regdesk.analyses.modelling.words.interactions import region_words
from regdesk.data.cells import Mask
from regdesk.models.conclusions import Conclusions
from regdesk.models.fitted import Fitted
from regdesk.models.inference import DIFFERENCE, PER_CENT
from regdesk.models.interactions import MOST_SLOPES, Interaction, johnson_neyman, moderations
from regdesk.models.margins import marginal_means, pairwise
from regdesk.models.variables import ModelVariable
from regdesk.results.blocks import Block, Panel
from regdesk.results.figure import Figure
from regdesk.results.table import Heading, Row, Table
from regdesk.results.wording import Form, say

ADJUSTED_MEAN = Heading("Adjusted Mean", form=Form.ESTIMATE)
OBSERVED_MEAN = Heading("Observed Mean", form=Form.ESTIMATE)

_HELD = "Other numbers are held at their means, and other categories at their shares of the cases."
_PAIRS = "I against J. Sig. and the intervals allow for the number of pairs (Bonferroni)."
_MOST_PLOTS = 6


def simple_slopes(conclusions: Conclusions, figures: tuple[Figure, ...] | None) -> Iterator[Block]:
    """`figures` take the place of the usual ones under the table."""
    fitted = conclusions.fitted
    if not (found := moderations(fitted)):
        return
    rows, notes = [], [*error_notes(fitted)]
    for moderation in found:
        labels, slopes = moderation.slopes(fitted)
        lines = zip(labels, estimate_cells(conclusions, slopes), strict=True)
        rows += [Row((slope.label, slope.at.label), row) for slope, row in lines]
        if len(fitted.variables) > 1 + len(moderation.moderators):
            notes.append(_HELD)
        if len(labels) == MOST_SLOPES:
            notes.append(f"At most {MOST_SLOPES} lines of an interaction are shown.")
        if any(term.variables.count(moderation.focal) > 1 for term in fitted.terms):
            notes.append(f"{moderation.focal.name} has a curve: its slope is taken at its mean.")
    table = model_table(fitted, "Simple Slopes", estimate_headings(conclusions), rows, *notes)
    yield replace(table, stubs=("Predictor", "Where"))
    plots = (figure for each in found for figure in moderation_figures(conclusions, each))
    yield Panel("slope plots", "", tuple(plots)[:_MOST_PLOTS] if figures is None else figures)


def moderation_figures(conclusions: Conclusions, moderation: Interaction) -> Iterator[Figure]:
    """The lines, and then the Johnson-Neyman plot if there is one."""
    fitted, focal = conclusions.fitted, moderation.focal
    names = " and ".join(variable.own.name for variable in moderation.moderators)
    key = " ".join(str(variable.column.id) for variable in (focal, *moderation.moderators))
    shaded = say("Each line has its {level} interval.", level=level_words(conclusions.confidence))
    yield Figure(
        f"simple slopes {key}",
        f"Simple slopes: {focal.own.name} by {names}",
        partial(expected_plot, conclusions, moderation),
        shaded if conclusions.is_tested else "",
    )
    if conclusions.is_tested and (region := johnson_neyman(fitted, moderation, conclusions.level)):
        yield Figure(
            f"johnson-neyman {key}",
            f"Johnson-Neyman: {region.focal.own.name} by {region.moderator.own.name}",
            partial(johnson_neyman_plot, region, conclusions.level),
            region_words(region),
        )


def adjusted_means(conclusions: Conclusions) -> Iterator[Block]:
    fitted = conclusions.fitted
    categories = [variable for variable in fitted.variables if variable.is_category]
    if not categories:
        return
    rows = [row for variable in categories for row in _mean_rows(conclusions, variable)]
    headings = (ADJUSTED_MEAN, ERROR, *bounds(conclusions.confidence), OBSERVED_MEAN, N)
    notes = [_HELD, *error_notes(fitted)]
    if fitted.gives_chances:
        notes.append("Each mean is a chance, from 0 to 1.")
    elif fitted.gives_ratios:
        notes.append(f"Each is the {fitted.expected_name()}.")
    elif fitted.effect is PER_CENT:
        notes.append("Under a logarithm, each is a geometric mean, which is near the median.")
    yield model_table(fitted, "Adjusted Means", headings, rows, *notes)
    yield from _pairs(conclusions, categories)
    caption = say(
        "With {level} intervals, which can overlap although categories differ.",
        level=level_words(conclusions.confidence),
    )
    for variable in categories[:_MOST_PLOTS]:
        build = partial(expected_plot, conclusions, Interaction(variable, ()))
        title = f"Adjusted means: {variable.name}"
        yield Figure(f"adjusted means {variable.column.id}", title, build, caption)


def _pairs(conclusions: Conclusions, categories: Sequence[ModelVariable]) -> Iterator[Table]:
    """Compare the adjusted means on the scale of the fit, or as its ratios."""
    fitted, rows = conclusions.fitted, []
    size = EXP_B if fitted.effect.is_ratio else B
    limits = bounds(conclusions.confidence, size.text)
    for variable, equation in product(categories, fitted.equations):
        for pair, test in pairwise(fitted, variable, conclusions.level, equation).items():
            row = cells((B, ERROR, SIG), test.value, test.se, test.p)
            values = np.array([test.value, test.low, test.high])
            if fitted.effect.is_ratio:
                values = np.exp(np.minimum(values, 700))
            labels = (variable.name, *filter(None, [equation]), *(variable.levels[i] for i in pair))
            rows.append(Row(labels, row | cells((size, *limits), *values)))
    if rows:
        headings = dict.fromkeys((B, ERROR, SIG, size, *limits))
        table = model_table(
            fitted, "Pairs of Categories", headings, rows, _PAIRS, *error_notes(fitted)
        )
        yield replace(table, stubs=(*table.stubs[:-2], "(I)", "(J)"))


def _mean_rows(conclusions: Conclusions, variable: ModelVariable) -> Iterator[Row]:
    fitted = conclusions.fitted
    headings = (ADJUSTED_MEAN, *bounds(conclusions.confidence), OBSERVED_MEAN, N)
    found = marginal_means(fitted, variable)
    for index, name in enumerate(variable.levels):
        for expected in found:
            observed = _observed_mean(fitted, variable.values == index, expected.category)
            means = np.array([expected.values, *expected.interval(conclusions.level)])
            row = cells(headings, *means[:, index], observed, variable.counts[index])
            if np.isnan(observed):
                del row[OBSERVED_MEAN]
            if fitted.effect is DIFFERENCE:
                row[ERROR] = float(expected.linked.errors[index])
            category = (expected.category,) if expected.category else ()
            yield Row((variable.name, name, *category), row)


def _observed_mean(fitted: Fitted, members: Mask, category: str) -> float:
    outcome, mass = fitted.frame.outcome, fitted.frame.design.mass
    values = (outcome.values if outcome.unlogged else fitted.observed)[members]
    if outcome.is_category and category:
        values = (values == outcome.levels.index(category)) * 1.0
    weights = fitted.frame.trials * (1.0 if mass is None else mass)
    mean = np.average(values, weights=weights[members])
    return float(outcome.to_own(np.asarray(mean)))
