"""The results with and without some cases, side by side, and whether a conclusion changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.case_names import full_name, in_sentence
from regdesk.analyses.common.evidence import bounded, p_words
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.headings import error_notes, model_notes
from regdesk.analyses.models.model import Model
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
    form: Form = Form.ESTIMATE


@dataclass(frozen=True)
class ComparisonSummary(Text):
    written: Words = ""
    """The same, as the write-up has it."""


_Label = tuple[str, str]
_WHOLE = "Model"


def comparison(model: Model, asked: tuple[int, ...], checkpoint: Checkpoint) -> tuple[Block, ...]:
    if not asked:
        return ()
    frame = model.frame
    rows = tuple(frame.rows[np.isin(frame.rows, asked)].tolist())
    if not rows:
        # Once they have been excluded, the comparison has done its work.
        words = "The cases chosen for comparison are not among those that this model uses."
        done = set(asked) <= set(frame.data.excluded)
        return () if done else (Notice(_KEY, words, Level.INFO, (_CLOSE,)),)
    which = f"the {len(rows):,} chosen cases"
    if len(rows) <= 3:
        which = listed(in_sentence(full_name(frame.case_name, row)) for row in rows)
    before = model.direct
    try:
        after = model.refit(before.fitted.frame_without(rows, checkpoint), checkpoint)
    except Refusal as refusal:
        words = f"Without {which} the model cannot be fitted. {refusal}"
        return (Notice(_KEY, words, Level.WARNING, (_CLOSE,)),)
    return tuple(_side_by_side(before, after, rows, which))


def _side_by_side(
    whole: Conclusions, rest: Conclusions, rows: tuple[int, ...], which: str
) -> Iterator[Block]:
    before, after = _results(whole), _results(rest)
    alpha = 1 - whole.level
    changes = {key: _change(before.get(key), after.get(key), alpha) for key in before | after}
    summary, written = _summary(which, whole, rest, changes), _written(which, whole, rest)
    yield ComparisonSummary(f"{_KEY} words", summary, written=written)
    exclude = ExcludeRows("Exclude this case" if len(rows) == 1 else "Exclude these cases", rows)
    notes = [f"Without: {which}.", *error_notes(rest.fitted)]
    if whole.fitted.earlier:
        notes.append("Both columns use the predictors of the last model.")
    notes.append("Exclude a case only for a reason that you can report, not for a better result.")
    counts = {
        heading: Number(round(side.fitted.frame.design.n, 6), Form.COUNT)
        for (heading, _), side in zip(_SIDES, (whole, rest), strict=True)
    }
    yield Table(
        _KEY,
        "With and Without",
        ("", ""),
        (*_SIDES[0], *_SIDES[1], CHANGE),
        (
            Row((_WHOLE, "N"), counts),
            *(_row(key, before.get(key), after.get(key), said) for key, said in changes.items()),
        ),
        model_notes(whole.fitted),
        tuple(notes),
        actions=(exclude, _CLOSE),
    )


def _results(conclusions: Conclusions) -> dict[_Label, _Result]:
    fitted, effects, overall = conclusions.fitted, conclusions.effects, conclusions.overall
    if fitted.r_squared is None:
        found = {(_WHOLE, "Chi-square"): _Result(overall.chi_square, overall.p)}
    else:
        found = {(_WHOLE, "R Square"): _Result(fitted.r_squared, overall.p, form=Form.BOUNDED)}
    errors = fitted.vcov.estimates(effects.values, conclusions.contrasts).errors
    lines = zip(fitted.parameters, effects.values, effects.p, errors, strict=True)
    for parameter, b, p, error in lines:
        found["B", parameter.full_label] = _Result(float(b), float(p), float(error))
    return found


def _row(label: _Label, before: _Result | None, after: _Result | None, change: str) -> Row:
    cells: dict[Heading, Value] = {}
    for (estimate, p), result in zip(_SIDES, (before, after), strict=True):
        if result:
            cells |= {estimate: Number(result.value, result.form), p: result.p}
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


def _summary(
    which: str, whole: Conclusions, rest: Conclusions, changes: dict[_Label, str]
) -> Words:
    before, after = whole.fitted.r_squared, rest.fitted.r_squared
    fit: Words = f"The model was fitted again without {which}."
    if before is not None and after is not None:
        fit = say(
            "Without {which}, *R*² is {after}; with all cases it is {before}.",
            which=which,
            after=Number(after, Form.BOUNDED, 3),
            before=Number(before, Form.BOUNDED, 3),
        )
    if after == 1 and before != 1:
        return joined(fit, "The other cases fit the model exactly.")
    constants = {p.full_label for p in whole.fitted.parameters if not p.predictor}
    named = {
        "the model as a whole" if group == _WHOLE else label: change
        for (group, label), change in changes.items()
        if change and label not in constants
    }
    if decisive := [f"{name} {change}" for name, change in named.items() if change != _SHIFTS]:
        opening = "**A conclusion changes:**" if len(decisive) == 1 else "**Conclusions change:**"
        return joined(fit, say(opening), f"{listed(decisive, most=6)}. Report both results.")
    same = "the same predictors are significant, in the same direction"
    if not whole.claims:
        same = "no claim of significance is made either way"
    fit = joined(fit, say("**No conclusion changes:** {same}.", same=same))
    if named:
        shift = f"The size of B shifts by more than a standard error for {listed(named, most=6)}."
        return joined(fit, shift)
    return fit


def _written(which: str, whole: Conclusions, rest: Conclusions) -> Words:
    """By whole terms, as the write-up's other sentences are."""
    before, after = ({t.name: each.p_of(t) for t in each.fitted.terms} for each in (whole, rest))
    changes = [
        say(
            "{name} {change}, {p}",
            name=name,
            change="became significant" if rest.is_clear(p) else "was no longer significant",
            p=p_words(p),
        )
        for name, p in after.items()
        if not np.isnan(p + before.get(name, np.nan))
        if rest.is_clear(p) != whole.is_clear(before[name])
    ]
    same = "the same predictors were significant" if whole.claims else "no tests were made"
    share = rest.fitted.r_squared
    return say(
        "In a sensitivity analysis without {which}, {fit}{outcome}.",
        which=which,
        fit="" if share is None else say("*R*² was {share} and ", share=bounded(share)),
        outcome=joined(*changes[:4], between="; ") or same,
    )
