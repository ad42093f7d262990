"""The results with and without some cases, side by side, and whether a conclusion changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.analyses.regression.fitting import refit_without
from regdesk.analyses.regression.headings import ROBUST_NOTE, model_notes
from regdesk.analyses.regression.model import CONSTANT, Model
from regdesk.data.phrases import listed
from regdesk.results.actions import ExcludeRows, SetOptions
from regdesk.results.blocks import Block, Level, Notice, Text
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.work import Checkpoint, Refusal

_SIDES = tuple(
    (Heading("Estimate", side, Form.ESTIMATE), Heading("Sig.", side, Form.P))
    for side in ("All Cases", "Without")
)
CHANGE = Heading("What changes")
_CLOSE = SetOptions("Close the comparison", {"without": ()})
_KEY = "comparison"


@dataclass(frozen=True)
class _Result:
    value: float
    p: float
    error: float = np.nan


def comparison(exam: Examination, checkpoint: Checkpoint) -> Iterator[Block]:
    model, asked = exam.model, exam.options.without
    if not asked:
        return
    places = np.flatnonzero(np.isin(model.rows, asked))
    rows = tuple(model.rows[places].tolist())
    if not rows:
        # Once they have been excluded, the comparison has done its work.
        if not set(asked) <= set(model.data.excluded):
            words = "The cases chosen for comparison are not among those that this model uses."
            yield Notice(_KEY, words, Level.INFO, (_CLOSE,))
        return
    which = (
        exam.names.cases(tuple(places.tolist()))
        if len(rows) <= 3
        else f"the {len(rows):,} chosen cases"
    )
    try:
        other = refit_without(model, rows, checkpoint)
    except Refusal as refusal:
        words = f"Without {which} the model cannot be fitted. {refusal}"
        yield Notice(_KEY, words, Level.WARNING, (_CLOSE,))
        return
    before, after = _results(model), _results(other)
    alpha = 1 - exam.options.level
    changes = {
        label: _change(before.get(label), after.get(label), alpha) for label in before | after
    }
    yield Text(f"{_KEY} words", _summary(which, model, other, changes))
    exclude = ExcludeRows("Exclude this case" if len(rows) == 1 else "Exclude these cases", rows)
    notes = [f"Without: {which}.", *([ROBUST_NOTE] if other.inference.robust else [])]
    if len(model.steps) > 1:
        notes.append(f"Both columns use the predictors of model {model.last.number}.")
    notes.append("Exclude a case only for a reason that you can report, not for a better result.")
    counts = {
        e: Number(m.fit.n, Form.COUNT) for (e, _), m in zip(_SIDES, (model, other), strict=True)
    }
    yield Table(
        _KEY,
        "With and Without",
        ("", ""),
        (*_SIDES[0], *_SIDES[1], CHANGE),
        (
            Row(("Model", "N"), counts),
            *(_row(key, before.get(key), after.get(key), said) for key, said in changes.items()),
        ),
        model_notes(model),
        tuple(notes),
        actions=(exclude, _CLOSE),
    )


_Label = tuple[str, str]
_WHOLE = ("Model", "R Square")


def _results(model: Model) -> dict[_Label, _Result]:
    estimates = model.inference.coefficients
    overall = model.inference.overall
    each = zip(model.last.labels, estimates.values, estimates.p, estimates.errors, strict=True)
    return {
        _WHOLE: _Result(model.fit.r_squared, overall.p),
        **{("B", label): _Result(*map(float, figures)) for label, *figures in each},
    }


def _row(label: _Label, before: _Result | None, after: _Result | None, change: str) -> Row:
    cells: dict[Heading, Value] = {}
    for (estimate, p), result in zip(_SIDES, (before, after), strict=True):
        if result:
            form = Form.BOUNDED if label == _WHOLE else Form.ESTIMATE
            cells |= {estimate: Number(result.value, form), p: result.p}
    return Row(label, cells | ({CHANGE: change.capitalize()} if change else {}))


_SHIFTS = "shifts by over 1 Std. Error"


def _change(before: _Result | None, after: _Result | None, alpha: float) -> str:
    if before is None:
        return "is new, as the old reference category has no cases left"
    if after is None:
        return "can no longer be estimated"
    if np.isnan(before.p) != np.isnan(after.p):
        return "can no longer be tested" if np.isnan(after.p) else "can now be tested"
    was, is_now = before.p < alpha, after.p < alpha
    turns = before.value * after.value < 0
    if was != is_now:
        change = "becomes significant" if is_now else "is no longer significant"
        return f"changes sign and {change}" if turns else change
    if turns and is_now:
        return "changes sign"
    return _SHIFTS if abs(after.value - before.value) > before.error else ""


def _summary(which: str, model: Model, other: Model, changes: dict[_Label, str]) -> Words:
    fit = say(
        "Without {which}, *R*² is {after}; with all cases it is {before}.",
        which=which,
        after=Number(other.fit.r_squared, Form.BOUNDED, 3),
        before=Number(model.fit.r_squared, Form.BOUNDED, 3),
    )
    if other.fit.perfect and not model.fit.perfect:
        return joined(fit, "The other cases fit the model exactly.")
    named = {
        "the model as a whole" if label == _WHOLE else label[1]: change
        for label, change in changes.items()
        if change and label[1] != CONSTANT
    }
    if decisive := [f"{name} {change}" for name, change in named.items() if change != _SHIFTS]:
        opening = "**A conclusion changes:**" if len(decisive) == 1 else "**Conclusions change:**"
        return joined(fit, say(opening), f"{listed(decisive, most=6)}. Report both results.")
    same = say(
        "**No conclusion changes:** the same predictors are significant, in the same direction."
    )
    if named:
        shift = f"The size of B shifts by more than a standard error for {listed(named, most=6)}."
        return joined(fit, same, shift)
    return joined(fit, same)
