"""The results with and without some cases, side by side, and whether a conclusion changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regdesk.analyses.common.case_names import full_name, in_sentence
from regdesk.analyses.modelling.tables import error_notes, model_notes
from regdesk.analyses.modelling.words.phrasing import case_names, exclude_button, noun_of
from regdesk.analyses.modelling.words.without import without_words
from regdesk.claims import Estimate, Remedy
from regdesk.data.phrases import listed, plural
from regdesk.models.conclusions import Conclusions
from regdesk.models.model import Model
from regdesk.models.sensitivity import Shift, Turn, changed_conclusions, stated_tests, turn
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Block, Level, Notice, Role, Text
from regdesk.results.table import Heading, Row, Table, Value
from regdesk.results.wording import Form, Number, Reading, Words, joined, say
from regdesk.work import Checkpoint, Refusal

_SIDES = tuple(
    (Heading("Estimate", side, Form.ESTIMATE), Heading("Sig.", side, Form.P))
    for side in ("All Cases", "Without")
)
CHANGE = Heading("What changes", is_reading=True)
_CLOSE = SetOptions("Close the comparison", {"without": ()})
_KEY = "comparison"


@dataclass(frozen=True)
class ComparisonSummary(Text):
    written: Words = ""
    """The same, as the write-up has it."""
    rows: tuple[int, ...] = ()


class _TurnWords(NamedTuple):
    cell: str
    clause: str


_TURNS = {
    Turn.GAINED: _TurnWords("Becomes significant", "{name} becomes significant"),
    Turn.LOST: _TurnWords("Is no longer significant", "{name} is no longer significant"),
    Turn.REVERSED: _TurnWords("Changes sign", "{name} changes sign"),
    Turn.UNTESTED: _TurnWords("Can no longer be tested", "{name} can no longer be tested"),
}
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
        return () if done else (Notice(_KEY, words, Level.INFO, (_CLOSE,), is_fact=True),)
    which = f"the {len(rows):,} chosen cases"
    if len(rows) <= 3:
        which = listed(in_sentence(full_name(case_names(frame), row)) for row in rows)
    try:
        shift = model.without(rows, checkpoint)
    except Refusal as refusal:
        words = f"Without {which} the model cannot be fitted. {refusal}"
        some = noun_of(model.reported).counted(len(rows))
        reported = f"In a sensitivity analysis without {some}, the model could not be fitted."
        return (Notice(_KEY, words, Level.WARNING, (_CLOSE,), reported=reported, is_fact=True),)
    return tuple(_side_by_side(shift, rows, which))


def written_comparison(compared: Iterable[Block], advice: Iterable[Remedy]) -> Words:
    """Nothing, if it is the very comparison that a check has made and reports."""
    made = {frozenset(remedy.rows) for remedy in advice}
    summaries = (block for block in compared if isinstance(block, ComparisonSummary))
    return joined(*(each.written for each in summaries if frozenset(each.rows) not in made))


def _side_by_side(shift: Shift[Conclusions], rows: tuple[int, ...], which: str) -> Iterator[Block]:
    whole, rest = shift.before, shift.after
    before, after = _results(whole), _results(rest)
    summary = _summary(which, shift)
    some = noun_of(whole.fitted).counted(len(rows))
    template = "In a sensitivity analysis without {some}, {result}."
    written = say(template, some=some, result=without_words(shift))
    yield ComparisonSummary(f"{_KEY} words", summary, Role.READING, written=written, rows=rows)
    notes: list[Words] = [f"Without: {which}.", *error_notes(rest.fitted)]
    if whole.fitted.earlier:
        notes.append("Both columns use the predictors of the last model.")
    notes.append(
        (Reading("Exclude a case only for a reason that you can report, not for a better result."),)
    )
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
            *(_row(key, before.get(key), after.get(key), rest.level) for key in before | after),
        ),
        model_notes(whole.fitted),
        tuple(notes),
        actions=(exclude_button(rows), _CLOSE),
    )


def _results(conclusions: Conclusions) -> dict[_Label, Estimate]:
    fitted, overall = conclusions.fitted, conclusions.overall
    if fitted.r_squared is None:
        whole = {(_WHOLE, "Chi-square"): Estimate(overall.chi_square, p=overall.p)}
    else:
        whole = {(_WHOLE, "R Square"): Estimate(fitted.r_squared, p=overall.p)}
    return whole | {("B", label): b for label, b in conclusions.by_parameter.items()}


def _row(label: _Label, before: Estimate | None, after: Estimate | None, level: float) -> Row:
    cells: dict[Heading, Value] = {}
    form = Form.BOUNDED if label[1] == "R Square" else Form.ESTIMATE
    for (estimate, p), result in zip(_SIDES, (before, after), strict=True):
        if result:
            cells |= {estimate: Number(result.value, form), p: result.p}
    change = _change(before, after, level)
    return Row(label, cells | ({CHANGE: change} if change else {}))


def _change(before: Estimate | None, after: Estimate | None, level: float) -> str:
    if before is None:
        return "Is new, as the old reference category has no cases left"
    if after is None:
        return "Can no longer be estimated"
    if found := turn(before, after, level):
        return _TURNS[found].cell
    return "Shifts by over 1 Std. Error" if _shifts(before, after) else ""


def _shifts(before: Estimate, after: Estimate) -> bool:
    return abs(after.value - before.value) > before.se


def _summary(which: str, shift: Shift[Conclusions]) -> Words:
    before, after = shift.before.fitted.r_squared, shift.after.fitted.r_squared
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
    if turns := changed_conclusions(shift):
        changes = (_TURNS[found].clause.format(name=name) for name, found in turns.items())
        template = plural(
            len(turns),
            "**A conclusion changes:** {changes}. Report both results.",
            "**Conclusions change:** {changes}. Report both results.",
        )
        return joined(fit, say(template, changes=listed(changes, most=6)))
    same = "**No conclusion changes:** the same predictors are significant, in the same direction."
    if not shift.before.is_tested:
        same = "**No conclusion changes:** no claim of significance is made either way."
    moved = listed((name for name, pair in shift.pairs(stated_tests).items() if _shifts(*pair)), 6)
    sizes = f"The size of B shifts by more than a standard error for {moved}." if moved else ""
    return joined(fit, say(same), sizes)
