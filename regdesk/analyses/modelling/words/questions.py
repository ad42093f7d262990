"""A question on a model's structure in the user's terms, with a button for each answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, singledispatch

from regdesk.data.column import Column, ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.data.phrases import counted, quoted
from regdesk.models.questions import (
    Censoring,
    Exposure,
    Identifier,
    MatchedSets,
    OtherSlopeWithin,
    Question,
    Topic,
    Trials,
)
from regdesk.models.terms import Specification, TermBlock
from regdesk.results.actions import Action, ChangeAnalysis, RepairData, SetOptions
from regdesk.results.blocks import OpenQuestion
from regdesk.results.wording import Emphasis, joined

_LONGEST_NAME, _LONGEST_ANSWER = 70, 20
_WITHIN = "Compare within each {groups}?"


@dataclass(frozen=True)
class _Wording:
    seen: str
    asked: str
    if_so: str
    reported: str
    """For the write-up."""
    yeses: tuple[Action, ...]
    no: str = "No"


def question_notice(
    question: Question,
    spec: Specification,
    data: Dataset,
    repair: Callable[[Dataset], Dataset] | None = None,
) -> OpenQuestion:
    """`repair` is what a regression needs done to the data, where `spec` is not one's own."""
    words = _wording(question, spec, _named(data[spec.dependent]))
    yeses = (replace(a, repair=repair) if isinstance(a, ChangeAnalysis) else a for a in words.yeses)
    is_of_outcome = question.topic in (Topic.STATUS, Topic.TOTAL)
    decline = partial(
        _declined, question.topic, spec.dependent if is_of_outcome else question.column.id
    )
    return OpenQuestion(
        "open question",
        joined(words.seen, (Emphasis(words.asked, bold=True),), words.if_so),
        actions=(*yeses, RepairData(words.no, decline, f"Answer no to “{words.asked}”")),
        reported=words.reported,
        remedies=question.remedies,
    )


def _named(column: Column) -> str:
    """A name that is a phrase or a question would be lost in our own."""
    is_phrase = len(column.name.split()) > 2 or "?" in column.name
    return quoted(column.name, _LONGEST_NAME) if is_phrase else column.name


def _declined(topic: Topic, column: ColumnId, data: Dataset) -> Dataset:
    return replace_column(data, topic.declined_for(data[column]))


def _yes(
    label: str, kind: str, question: Question, spec: Specification, **roles: object
) -> ChangeAnalysis:
    """Keep the predictors, but for the column that now plays another part."""
    blocks = (TermBlock(block.without(question.column.id).terms) for block in spec.blocks)
    unlogged = {question.column.id, *([] if kind == "regression" else [spec.dependent])}
    kept = {
        "dependent": spec.dependent,
        "blocks": tuple(block for block in blocks if block.terms),
        "logged": tuple(column for column in spec.logged if column not in unlogged),
    }
    return ChangeAnalysis(label, kind, kept | roles)


def _within(
    label: str, is_logistic: bool, question: Question, spec: Specification
) -> ChangeAnalysis:
    kind = "logistic" if is_logistic else "regression"
    return _yes(label, kind, question, spec, within=(question.column.id,))


@singledispatch
def _wording(question: Question, spec: Specification, y: str) -> _Wording:
    raise NotImplementedError(type(question))


@_wording.register
def _censoring(question: Censoring, spec: Specification, y: str) -> _Wording:
    status = question.column
    survival = partial(_yes, kind="survival", question=question, spec=spec, status=status.id)
    strata = spec.within[0] if spec.within else None

    def label(value: str) -> str:
        shown = value if value.isdigit() else quoted(value, _LONGEST_ANSWER)
        return f"Yes, the event is {shown} ({counted(question.counts[value], 'row')})"

    return _Wording(
        f"The outcome, {y}, looks like a wait for an event that some cases have not had.",
        f"Does {_named(status)} say who had the event?",
        "If so, the others’ times are cut short (censored), which takes a survival analysis.",
        f"{y} may hold censored times, if {_named(status)} says who had the event.",
        tuple(survival(label(name), event=name, strata=strata) for name in question.counts),
    )


@_wording.register
def _trials(question: Trials, spec: Specification, y: str) -> _Wording:
    total = question.column
    seen = f"{y} is never more than {_named(total)}."
    if question.is_share:
        seen = f"As a share of {_named(total)}, {y} always comes to a whole number."
    return _Wording(
        seen,
        f"Is {y} out of {_named(total)}?",
        "If so, it takes a logistic regression, which keeps the share between 0 and 100%.",
        f"{y} may be out of {_named(total)}, which the model did not allow for.",
        (_yes("Yes", "logistic", question, spec, trials=total.id, per_cent=question.per_cent),),
    )


@_wording.register
def _exposure(question: Exposure, spec: Specification, y: str) -> _Wording:
    exposure = question.column
    return _Wording(
        f"The outcome, {y}, looks like a count, and the rows differ widely in {_named(exposure)}.",
        f"Count {y} per {_named(exposure)}?",
        "If so, rates are compared, and no row stands out for its size alone.",
        f"{y} may need to be counted per {_named(exposure)}, which the model did not do.",
        (_yes("Yes", "counts", question, spec, exposure=exposure.id),),
    )


@_wording.register
def _matched_sets(question: MatchedSets, spec: Specification, y: str) -> _Wording:
    sets = _named(question.column)
    return _Wording(
        f"The {question.count:,} sets of {sets} seem matched: nearly all have the same mix of {y}.",
        _WITHIN.format(groups=sets),
        "Ignoring the matching makes effects look weaker than they are.",
        f"The cases may be matched by {sets}, which the model did not allow for.",
        (_within("Yes", True, question, spec),),
    )


@_wording.register
def _other_slope(question: OtherSlopeWithin, spec: Specification, y: str) -> _Wording:
    groups, x = _named(question.column), _named(question.predictor)
    return _Wording(
        f"The effect of {x} is far different within the same {groups} than over all the rows.",
        _WITHIN.format(groups=groups),
        f"That leaves out whatever sets one {groups} apart from another.",
        f"The effect of {x} on {y} depended on whether cases were compared within each {groups}.",
        (_within("Yes", question.is_logistic, question, spec),),
        "No, compare all rows",
    )


@_wording.register
def _identifier(question: Identifier, spec: Specification, y: str) -> _Wording:
    name = _named(question.column)
    blocks = tuple(block.without(question.column.id) for block in spec.blocks)
    words = _Wording(
        f"{name} is among the predictors as an amount, with {question.count:,} different values.",
        f"Is {name} only an ID?",
        "If so, its slope means nothing.",
        f"{name} was fitted as an amount, though it seemed to be an ID.",
        (SetOptions("Yes, take it out", {"blocks": blocks}),),
        "No, it is an amount",
    )
    if not question.can_absorb:
        return words
    return replace(
        words,
        seen=f"{name} seems only to number {question.count:,} groups, so its slope means nothing.",
        asked=_WITHIN.format(groups=name),
        if_so=f"That leaves out whatever sets one {name} apart from another.",
        yeses=(
            _within("Yes", question.is_logistic, question, spec),
            SetOptions("No, take it out", {"blocks": blocks}),
        ),
    )
