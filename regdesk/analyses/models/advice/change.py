"""A change to a model: tried by refitting it, offered as a button, and told in words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import floor, isnan, log10

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.models.conclusions import Conclusions
from regdesk.analyses.models.fitted import Fitted
from regdesk.analyses.models.model import Model
from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.data.column import ColumnId, Kind
from regdesk.data.phrases import listed, product_name
from regdesk.results.actions import SetOptions
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.work import Checkpoint, Refusal

_NOTABLE_R_SQUARED = 0.01
_NOTABLE_AIC = 2.0
_MOST_DECIMALS = 6


@dataclass(frozen=True)
class Change:
    logged: tuple[ColumnId, ...] = ()
    added: tuple[Term, ...] = ()
    removed: tuple[ColumnId, ...] = ()
    as_categories: tuple[ColumnId, ...] = ()
    without: tuple[int, ...] = ()
    """Rows of the data."""

    def tried(self, model: Model, checkpoint: Checkpoint) -> Conclusions | None:
        """On all the model's cases and on its basis. None if the changed model has no fit."""
        frame = model.checked.frame
        spec = replace(frame.spec, logged=self._logs(model), blocks=self._blocks(model))
        for column in self.as_categories:
            grouped = replace(frame.data[column], kind=Kind.NOMINAL)
            frame = replace(frame, data=frame.data.with_column(grouped))
        try:
            return model.refit(frame.changed(spec, self.without, checkpoint), checkpoint)
        except Refusal:
            return None

    def action(self, model: Model) -> SetOptions:
        """For logs, terms and removals, which are all options of the analysis."""
        changes: dict[str, object] = {"logged": self._logs(model)} if self.logged else {}
        if self.added or self.removed:
            changes["blocks"] = self._blocks(model)
        label = self.instruction(model)
        return SetOptions(label[0].upper() + label[1:], changes)

    def instruction(self, model: Model) -> str:
        """As in "log Wages, and add Age²"."""
        data = model.frame.data
        parts = {
            "log": [data[column].name for column in self.logged],
            "add": [product_name(data[column].name for column in t.columns) for t in self.added],
            "take out": [data[column].name for column in self.removed],
        }
        return ", and ".join(f"{verb} {listed(names)}" for verb, names in parts.items() if names)

    def advice(self, model: Model) -> Iterator[Advice]:
        """For logs, powers and interactions."""
        data = model.frame.data
        if self.logged:
            yield Advice(Remedy.LOG, tuple(data[column].name for column in self.logged))
        for columns in dict.fromkeys(tuple(dict.fromkeys(term.columns)) for term in self.added):
            kind = Remedy.POWER if len(columns) == 1 else Remedy.INTERACTION
            yield Advice(kind, tuple(data[column].name for column in columns))

    def _logs(self, model: Model) -> tuple[ColumnId, ...]:
        return (*model.frame.spec.logged, *self.logged)

    def _blocks(self, model: Model) -> tuple[TermBlock, ...]:
        blocks = list(model.frame.spec.blocks)
        for column in self.removed:
            blocks = [block.without(column) for block in blocks]
        blocks = [block for block in blocks if block.terms]
        for term in self.added:
            _insert(term, blocks)
        return tuple(blocks)


def _insert(term: Term, blocks: list[TermBlock]) -> None:
    """A power goes right after the lower ones, and anything else at the end."""
    lower = [
        (number, place + 1)
        for number, block in enumerate(blocks)
        for place, other in enumerate(block.terms)
        if set(other.columns) == set(term.columns)
    ]
    number, place = lower[-1] if lower else (len(blocks) - 1, len(blocks[-1].terms))
    terms = blocks[number].terms
    if blocks[number].method == Method.ENTER:
        blocks[number] = replace(blocks[number], terms=(*terms[:place], term, *terms[place:]))
    else:
        # A stepwise block might never let it in.
        blocks.append(TermBlock((term,)))


def consequences(before: Conclusions, after: Conclusions, *others: Words) -> Words:
    """A clause on what would differ, with any `others` first. Empty if nothing would."""
    *most, last = [*filter(None, (*others, _fit(before, after), *_turns(before, after)))] or [""]
    return joined(joined(*most, between=", "), last, between=", and ")


def would_be(after: float, before: float) -> Words:
    """Of a coefficient: both to the same decimals, and the larger to two digits at least."""
    decimals = max(2, 1 - floor(log10(max(abs(after), abs(before)) or 1)))
    first, second = (
        Number(float(b), Form.ESTIMATE, decimals if decimals <= _MOST_DECIMALS else None)
        for b in (after, before)
    )
    return say("would be {after}, not {before}", after=first, before=second)


def _fit(before: Conclusions, after: Conclusions) -> Words:
    old, new = before.fitted.r_squared, after.fitted.r_squared
    if old is None or new is None:
        return _lower_aic(before.fitted, after.fitted)
    shown = Number(new, Form.BOUNDED, 3 if new > 0.99 else None)
    if before.fitted.frame.outcome.name != after.fitted.frame.outcome.name:
        return say("*R*² would be {after} on the log scale", after=shown)
    if abs(new - old) < _NOTABLE_R_SQUARED:
        return ""
    return say("*R*² would be {after}, not {before}", after=shown, before=bounded(old))


def _lower_aic(before: Fitted, after: Fitted) -> Words:
    added = len(after.parameters) - len(before.parameters)
    drop = 2 * (after.log_likelihood - before.log_likelihood - added)
    if len(before.frame.rows) != len(after.frame.rows) or not drop > _NOTABLE_AIC:
        return ""
    return say("the fit would be better (AIC lower by {drop})", drop=Number(drop, decimals=0))


def _turns(before: Conclusions, after: Conclusions) -> Iterator[str]:
    was, then = _significant(before), _significant(after)
    turned = [column for column in was if then.get(column, was[column]) != was[column]]
    for lost, words in ((True, "would no longer be"), (False, "would become")):
        if names := [before.fitted.frame.data[c].name for c in turned if was[c] == lost]:
            yield f"{listed(names, most=3)} {words} significant"


def _significant(conclusions: Conclusions) -> dict[ColumnId, bool]:
    ps = {variable.column.id: p for variable, p in conclusions.p_by_variable.items()}
    return {column: conclusions.is_clear(p) for column, p in ps.items() if not isnan(p)}
