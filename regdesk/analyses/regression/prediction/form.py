"""The form for predicting a new case, with its answer, its profile plots and the kept cases."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from regdesk.analyses.common.evidence import level_words
from regdesk.analyses.common.units import amount
from regdesk.analyses.option import Case
from regdesk.analyses.regression.headings import ERROR, bounds, cells, model_notes
from regdesk.analyses.regression.model import Model
from regdesk.analyses.regression.options import Regression
from regdesk.analyses.regression.prediction.forecasts import (
    Forecast,
    filled_in,
    for_other_data,
    forecast,
    rows_without_outcome,
)
from regdesk.analyses.regression.scenarios import sweep
from regdesk.analyses.regression.tables.effects import dots_with_intervals, variable_axis
from regdesk.analyses.regression.variables import Variable, value_text
from regdesk.data.column import Kind
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import Action, ExtendFile, SaveColumns, SetOptions
from regdesk.results.blocks import Block, Chooser, Controls, Notice, Panel, Slider, Text
from regdesk.results.figure import Axis, Band, Figure, Handle, Layer, Line, Plot, Points, Tone
from regdesk.results.table import Heading, Noted, Row, Table, Value
from regdesk.results.wording import Emphasis, Form, Words, say

PREDICTED = Heading("Predicted Value", form=Form.ESTIMATE)

OPEN_FORM = SetOptions("Predict a new case", {"predict": True})
_MOST_PROFILES = 24


@dataclass(frozen=True, eq=False)
class NewCase:
    model: Model
    values: Mapping[Variable, float]
    """One for each field of the form; NaN for a category that the model does not know."""

    @classmethod
    def of(cls, model: Model, case: Case) -> "NewCase":
        """What the case does not say is typical."""
        given = dict(case)
        fields = (*model.variables, *filter(None, [model.weight_variable]))
        return cls(model, {v: _value(v, given.get(v.column.id)) for v in fields})

    @property
    def stored(self) -> Case:
        return tuple(
            (v.column.id, v.levels[int(value)] if v.is_category else float(value))
            for v, value in self.values.items()
            if not math.isnan(value)
        )

    def forecast(self, along: Variable | None = None) -> Forecast:
        """For this case, or for it with one variable swept over its range."""
        setting = {v: np.array([self.values[v]]) for v in self.model.variables}
        if along:
            setting[along] = sweep(along, self.values[along])
        weight = self.values[self.model.weight_variable] if self.model.weight_variable else 1.0
        return forecast(self.model, setting, weight if weight > 0 else math.nan)

    def changing(self, variable: Variable) -> Callable[[float | str], Action]:
        def changed(value: float | str) -> Action:
            value = value if isinstance(value, str) else float(value)
            case = tuple((dict(self.stored) | {variable.column.id: value}).items())
            return SetOptions("Change the case to predict", {"new_case": (case,)})

        return changed


def prediction(options: Regression, model: Model) -> Iterator[Block]:
    if options.predict:
        asked = options.new_case[0] if options.new_case else ()
        case = NewCase.of(model, NewCase.of(model, asked).stored)
        found = case.forecast()
        yield _form(options, case)
        yield Text("prediction words", _answer(options, case, found))
        if unknown := _unknown(model, asked):
            unknown.append("The form shows the most frequent category instead.")
        if doubts := [*unknown, *_doubts(case, found)]:
            yield Notice("extrapolation", " ".join(doubts))
        yield _profiles(options, case)
        yield _table(options, model, "Prediction", [("New case", case.stored, ())])
    if kept := options.kept_cases:
        lines = []
        for i, stored in enumerate(kept):
            remove = SetOptions("Remove", {"kept_cases": kept[:i] + kept[i + 1 :]})
            lines.append((str(i + 1), stored, (remove,)))
        yield _table(options, model, "Kept Predictions", lines)


def _value(variable: Variable, given: float | str | None) -> float:
    if variable.is_category:
        if given is None:
            return float(variable.counts.argmax())
        name = given if given in variable.levels else variable.column.name_of(given)
        return float(variable.levels.index(name)) if name in variable.levels else math.nan
    if given is not None and not isinstance(given, str):
        return float(given)
    low, high = variable.limits
    if variable.is_two_valued:
        return low if variable.mean <= (low + high) / 2 else high
    return min(max(round(variable.mean, _decimals(variable)), low), high)


def _decimals(variable: Variable) -> int:
    """Those that the data have, but no more than a slider can reach."""
    reachable = max(math.ceil(-math.log10(variable.span / 200)), 0)
    shown = variable.column.display_decimals
    return min(shown, reachable) if shown < 6 and variable.span >= 10.0**-shown else reachable


def _form(options: Regression, case: NewCase) -> Controls:
    model = case.model
    inputs: list[Slider | Chooser] = []
    for variable, value in case.values.items():
        changed = case.changing(variable)
        if variable.is_category:
            inputs.append(
                Chooser(variable.name, value_text(variable, value), variable.levels, changed)
            )
        else:
            label = variable.name + " (weight)" * (variable is model.weight_variable)
            dates = variable.column.kind is Kind.DATE
            inputs.append(
                Slider(label, value, *variable.limits, changed, _decimals(variable), dates)
            )
    actions: list[Action] = [
        SetOptions("Keep this prediction", {"kept_cases": (*options.kept_cases, case.stored)}),
        SetOptions("Typical values", {"new_case": ()}),
    ]
    if empty := len(rows_without_outcome(model)):
        label = f"Predict the {counted(empty, 'row')} with no {model.outcome.name}"
        actions.append(SaveColumns(label, partial(filled_in, model, options.confidence)))
    other = partial(for_other_data, model, options.confidence)
    actions += [ExtendFile("Predict another file…", other), SetOptions("Close", {"predict": False})]
    return Controls("prediction form", "Predict a new case", tuple(inputs), tuple(actions))


def _answer(options: Regression, case: NewCase, found: Forecast) -> Words:
    outcome = case.model.outcome.name
    if math.isnan(found.means.values[0]):
        return f"{outcome} cannot be predicted for this case."
    mean_low, mean_high = found.means.interval(options.level)
    low, high = found.individuals.interval(options.level)
    figures = {
        "value": found.means.values,
        "mean_low": mean_low,
        "mean_high": mean_high,
        "low": low,
        "high": high,
    }
    spread = float(found.means.errors[0])
    return say(
        "{y} {value}. With {level} confidence, the mean of all such cases lies "
        "between {mean_low} and {mean_high}, and one such case between {low} and {high}. The "
        "second interval is wider because individuals scatter about their mean. In the plots, the "
        "first is shaded and the second dashed.",
        y=Emphasis(f"Predicted {outcome}:", bold=True),
        level=level_words(options.confidence),
        **{name: amount(float(v[0]), case.model.outcome, spread) for name, v in figures.items()},
    )


def _unknown(model: Model, case: Case) -> list[str]:
    given = dict(case)
    return [
        f"No fitted case has {v.name} = {given[v.column.id]}."
        for v, value in NewCase.of(model, case).values.items()
        if math.isnan(value)
    ]


def _doubts(case: NewCase, found: Forecast) -> list[str]:
    outside = [
        f"{v.name} = {value_text(v, case.values[v])} is outside the data "
        f"({value_text(v, v.limits[0])} to {value_text(v, v.limits[1])})"
        for v, beyond in found.outside.items()
        if beyond[0] and not v.is_category
    ]
    risk = "The model may not hold there, and the intervals do not allow for that."
    if outside:
        return [f"This is an extrapolation: {listed(outside)}.", risk]
    if math.isnan(found.means.values[0]):
        return ["No fitted case has this combination, and the model says nothing of it."]
    if found.remote[0]:
        unusual = "each value occurs in the data, but hardly any case is as unusual a combination"
        return [f"This is an extrapolation: {unusual}.", risk]
    return []


def _table(
    options: Regression,
    model: Model,
    title: str,
    lines: Sequence[tuple[str, Case, tuple[Action, ...]]],
) -> Table:
    figures = (
        PREDICTED,
        ERROR,
        *bounds(options.confidence, "Mean"),
        *bounds(options.confidence, "Individual", kind="Prediction"),
    )
    given, rows = Heading("Values"), []
    for label, stored, actions in lines:
        case = NewCase.of(model, stored)
        unknown, found = _unknown(model, stored), case.forecast()
        ends = (*found.means.interval(options.level), *found.individuals.interval(options.level))
        numbers = [column[0] for column in (found.means.values, found.means.errors, *ends)]
        row: dict[Heading, Value] = {**cells(figures, *numbers), given: _described(case, stored)}
        if doubts := unknown or _doubts(case, found)[:1]:
            row[PREDICTED] = Noted(float(numbers[0]), " ".join(doubts))
        rows.append(Row((label,), row, actions=actions))
    robust = "The interval for the mean is robust (HC3); an individual's assumes equal spread."
    notes = (robust,) if model.inference.robust else ()
    return Table(
        title.lower(), title, ("",), (given, *figures), tuple(rows), model_notes(model), notes
    )


def _described(case: NewCase, stored: Case) -> str:
    given = dict(stored)
    return "; ".join(
        f"{v.name} = {given.get(v.column.id, v.levels[v.counts.argmax()])}"
        if v.is_category
        else f"{v.name} = {v.column.name_of(value)}"
        for v, value in case.values.items()
    )


def _profiles(options: Regression, case: NewCase) -> Panel:
    variables = case.model.variables[:_MOST_PROFILES]
    curves = {variable: case.forecast(variable) for variable in variables}
    # One scale for all, so that a steeper line means a larger difference.
    outcomes = case.model.outcome_limits
    reach = (end for curve in curves.values() for end in curve.individuals.interval(options.level))
    ends = np.concatenate([outcomes, *reach])
    low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
    y = Axis(case.model.outcome.name, limits=(low - (high - low) / 20, high + (high - low) / 20))
    figures = tuple(
        Figure(
            f"profile {v.column.id}", v.name, partial(_profile, case, v, found, y, options.level)
        )
        for v, found in curves.items()
    )
    across = 3 if len(figures) in (3, 5, 6, 9) else min(max(len(figures), 2), 4)
    return Panel("profiles", "Profiles", figures, across)


def _profile(case: NewCase, variable: Variable, found: Forecast, y: Axis, level: float) -> Plot:
    at = case.values[variable]
    x, means = sweep(variable, at), found.means
    # Each category has dashes of its own, since there is nothing between categories.
    marks = (x[:, None] + [-0.25, 0.25, np.nan]).ravel() if variable.is_category else x
    layers: list[Layer] = [
        Line(marks, np.repeat(end, len(marks) // len(x)), dashed=True, colour=Tone.GUIDE)
        for end in found.individuals.interval(level)
    ]
    changed = case.changing(variable)
    if variable.is_category:
        layers += dots_with_intervals(x, means.values, *means.interval(level))
        last = len(variable.levels) - 1
        handle = Handle(at, lambda to: changed(variable.levels[min(max(round(to), 0), last)]))
    else:
        layers += [
            Band(x, *means.interval(level), colour=Tone.FIT),
            Line(x, means.values, colour=Tone.FIT),
        ]
        handle = Handle(at, lambda to: changed(round(to, _decimals(variable))))
    here = Points(np.array([at]), case.forecast().means.values, colour=Tone.ALERT)
    return Plot(variable_axis(variable), y, (*layers, handle, here))
