"""Causes that lie in groups: codes fitted as amounts, and a category that was left out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.models.advice.cause import CODES, CONFOUNDER, SHAPE, Cause
from regdesk.analyses.models.advice.change import Change, consequences, would_be
from regdesk.analyses.models.advice.inquiry import Inquiry
from regdesk.analyses.models.advice.leakage import is_computed_from
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.variables import ModelVariable
from regdesk.analyses.option import Term
from regdesk.data.cells import Floats, Rows
from regdesk.data.column import Column, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.data.findings.in_numbers import names_groups
from regdesk.results.actions import RepairData
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Words, joined, say
from regdesk.stats.linear.search import groups
from regdesk.stats.linear.search.shape import Shape

_KEEP = "Keep as an amount"


def with_codes(inquiry: Inquiry) -> Inquiry:
    model = inquiry.model
    jumping = set(groups.codes_as_amounts(inquiry.clean))
    for number, variable in enumerate(model.checked.variables):
        column = variable.column
        if variable.is_category or variable.unlogged or "kind" in column.settled:
            continue
        named = names_groups(column.name) and groups.could_be_codes(variable.values[inquiry.places])
        if not (named or number in jumping) or column.kind is Kind.DATE:
            continue
        if after := Change(as_categories=(column.id,)).tried(model, inquiry.checkpoint):
            shape = Shape(groups.as_categories(inquiry.shape.model, number))
            cause = _codes_cause(inquiry, column, after, shape, number in jumping)
            inquiry = inquiry.finding(cause, shape if number in jumping else inquiry.shape)
    return inquiry


def _codes_cause(
    inquiry: Inquiry, column: Column, after: Conclusions, shape: Shape, jumps: bool
) -> Cause:
    caveat = f"{column.name} is fitted as an amount, but its numbers seem to stand for groups."
    effect = consequences(inquiry.model.conclusions, after) or "no conclusion would change"
    return Cause(
        f"finding kind:{column.id}",
        joined(caveat, say("As categories, {effect}.", effect=effect)),
        (_settling("Treat as categories", column, Kind.NOMINAL), _settling(_KEEP, column)),
        (Advice(Remedy.CATEGORIES, (column.name,)),),
        inquiry.cured_by(shape) | {SHAPE} if jumps else frozenset(),
        caveat,
        SHAPE if jumps else CODES,
        reported=f"{column.name} was fitted as an amount, though it seemed to stand for groups.",
    )


def _settling(label: str, column: Column, kind: Kind | None = None) -> RepairData:
    """Either way the question is not asked again."""

    def settled(data: Dataset) -> Dataset:
        now = data[column.id]
        changed = replace(now, kind=kind or now.kind, settled=now.settled | {"kind"})
        return replace_column(data, changed)

    return RepairData(label, settled)


def with_confounder(inquiry: Inquiry) -> Inquiry:
    """The category must do its work both with and without any strays."""
    model, shape = inquiry.model, inquiry.shape
    unused, clean = list(_unused_categories(inquiry)), inquiry.clean
    outcome = model.checked.frame.outcome
    found = []
    for column, codes in unused:
        inquiry.checkpoint(0)
        effect = groups.confounding(clean, np.delete(codes, shape.strays), len(unused))
        if not effect or groups.is_banded(outcome.values[inquiry.places], codes):
            continue
        if clean is shape.model or groups.confounding(shape.model, codes, len(unused)):
            found.append((effect, column, codes))
    found.sort(key=lambda each: (not each[0].reverses, each[0].p))
    for effect, column, codes in found[:3]:
        change = Change(added=(Term((column.id,)),))
        if not (after := change.tried(model, inquiry.checkpoint)):
            continue
        variable = model.checked.variables[effect.source]
        mended = Shape(groups.with_category(shape.model, codes))
        verb = "reverses" if effect.reverses else "all but disappears"
        caveat = f"The effect of {variable.name} {verb} among cases of the same {column.name}."
        words = joined(
            caveat,
            _slopes(model.conclusions, after, variable, column),
            f"Add {column.name}, unless it is itself an effect of {variable.name}.",
        )
        did = "reversed" if effect.reverses else "all but disappeared"
        cause = Cause(
            CONFOUNDER,
            words,
            (change.action(model),),
            (Advice(Remedy.ADD, (column.name,)),),
            inquiry.cured_by(mended),
            caveat,
            CONFOUNDER,
            grave=effect.reverses,
            reported=f"The slope of {variable.name} {did} once {column.name} was allowed for.",
        )
        return inquiry.finding(cause, mended)
    return inquiry


def _slopes(
    before: Conclusions, after: Conclusions, variable: ModelVariable, added: Column
) -> Words:
    def slopes(conclusions: Conclusions) -> Iterator[float]:
        for term, indices in conclusions.fitted.indices.items():
            if term.term.columns == (variable.column.id,):
                yield float(conclusions.effects.values[indices[0]])

    new, old = next(slopes(after), None), next(slopes(before), None)
    if new is None or old is None:
        return ""
    would = would_be(new, old)
    return say("With {added} in the model its *B* {would}.", added=added.name, would=would)


def _unused_categories(inquiry: Inquiry) -> Iterator[tuple[Column, Floats]]:
    """Each with the sample's groups, counted from 0."""
    frame = inquiry.model.checked.frame
    spec, rows = frame.spec, frame.rows[inquiry.places]
    used = {spec.dependent, spec.weights, spec.frequency, *spec.needed}
    used |= {c for block in spec.blocks for term in block.terms for c in term.columns}
    clusters = inquiry.model.grounds.needed.cluster
    for column in frame.data.columns:
        if column.id in used or column is clusters:
            continue
        codes = _groups_of(column, rows)
        if codes is not None and not is_computed_from(column, spec.dependent, frame.data):
            yield column, codes


def _groups_of(column: Column, rows: Rows) -> Floats | None:
    """Judged first at a glance, since there may be thousands of columns."""
    cells, most = column.cells, groups.MOST_GROUPS if column.is_category else 2
    if not column.is_category and len(set(cells.numbers[rows[:8]].tolist())) > most + 1:
        return None
    numbers, words = cells.numbers[rows], cells.codes[rows]
    distinct, codes = np.unique(np.where(words < 0, numbers, 1e9 + words), return_inverse=True)
    gaps = np.isnan(distinct[codes]).mean()
    count = len(distinct) - (gaps > 0)
    if gaps > 0.1 or not 2 <= count <= min(most, len(rows) // 4):
        return None
    return codes.astype(np.float64)
