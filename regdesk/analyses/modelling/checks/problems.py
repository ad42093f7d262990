"""Each problem in words: what is wrong, what its remedy would change, and its buttons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from operator import attrgetter

import numpy as np

from regdesk.analyses.common.case_names import in_sentence
from regdesk.analyses.modelling.checks.caveats import outliers_caveat, overlap_caveat
from regdesk.analyses.modelling.checks.remedies import (
    b_change_words,
    consequences,
    instruction,
    remedy_button,
)
from regdesk.analyses.modelling.words.figures import figures_of, per_words
from regdesk.analyses.modelling.words.phrasing import (
    case_names,
    name_of,
    named_cases,
    noun_of,
    sentence,
    whole_percent,
)
from regdesk.analyses.modelling.words.reported import step_of
from regdesk.analyses.modelling.words.without import without_words
from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.dataset import Dataset
from regdesk.data.edits import replace_column
from regdesk.data.findings.in_numbers import group_codes
from regdesk.data.nouns import group_noun
from regdesk.data.phrases import counted, listed, plural
from regdesk.data.prose import in_prose
from regdesk.models.conclusions import Conclusions
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.fitted import Fitted
from regdesk.models.frame import ModelFrame
from regdesk.models.model import Model
from regdesk.models.problems import (
    Change,
    CodesAsContinuous,
    Collinearity,
    Confounding,
    Leakage,
    Nonlinearity,
    OtherFamily,
    Outliers,
    Pile,
    Problem,
)
from regdesk.models.sensitivity import Shift, largest_move
from regdesk.models.terms import Term
from regdesk.results.actions import Action, ChangeAnalysis, RepairData, SetOptions, ShowRows
from regdesk.results.wording import Number, Words, joined, say
from regdesk.stats.linear.checks.result import Check, CheckResult
from regdesk.stats.linear.search.outcome import OutcomeKind

_MOST_COMPARED = 2_000
_CURES = {
    Check.VARIANCE: "the spread would be even",
    Check.NORMALITY: "the residuals would be normal",
}
_FAMILIES = {
    OutcomeKind.YES_OR_NO: ("logistic", "Logistic regression", "{y} has only two values."),
    OutcomeKind.COUNT: (
        "counts",
        "Count regression",
        "{y} seems to be a count, with many low values and a long tail.",
    ),
    OutcomeKind.RATING: (
        "ordinal",
        "Ordinal regression",
        "{y} seems to be a rating, too coarse or lopsided for a straight line.",
    ),
}
_MISFITS: dict[str, tuple[str, str]] = {
    Check.LINEARITY: (
        "The relation of {y} with {x} is curved.",
        "The relation of {y} with {x} was curved, which the model did not allow for.",
    ),
    Check.VARIANCE: (
        "{y} varies more where it is high.",
        "The variance of {y} grew with its level, so a logarithmic scale may suit it better.",
    ),
    Check.NORMALITY: (
        "{y} has a long tail of high values.",
        "The residuals of {y} were positively skewed, so a logarithmic scale may suit it better.",
    ),
}
_INTERACTS = (
    "The relation of {y} with {x} depends on {w}.",
    "The relation of {y} with {x} depended on {w}, which the model did not allow for.",
)
_REVERSES = (
    "The effect of {x} reverses among cases of the same {z}.",
    "The association with {x} may be confounded: it reversed once {z} was allowed for{figures}.",
)
_REMOVES = (
    "The effect of {x} all but disappears among cases of the same {z}.",
    "The association with {x} may be confounded: it all but disappeared once {z} was allowed "
    "for{figures}.",
)
_PILES = (
    "{y} piles up at a {bound}: {share} of the cases are at {value}.",
    "There was a {bound} in {y}, with {share} of the values at {value}, which can weaken slopes "
    "and mimic a curve or an interaction.",
)
_AT_A_BOUND = (
    "They can go no further, so every effect flattens there. That weakens slopes, and can by "
    "itself make a curve or an interaction."
)
_FAR = ("{who} lies far from the other cases.", "{who} lie far from the other cases.")
_FAR_ONCE_MENDED = (
    "{who} lies far from the other cases, even once the model is mended.",
    "{who} lie far from the other cases, even once the model is mended.",
)
_INFLUENTIAL = (
    "{who} moves the estimates, though no conclusion rests on it.",
    "{who} move the estimates, though no conclusion rests on them.",
)
_DECISIVE = ("{who} changes the result.", "{who} change the result.")
_WITHOUT = "Without it, {effect}.", "Without them, {effect}."
_INFLUENCED = (
    "{who} strongly influenced the estimates, and was kept in the analysis",
    "{who} strongly influenced the estimates, and were kept in the analysis",
)


@dataclass(frozen=True)
class ProblemWords:
    key: str
    what: Words
    """What is wrong, in one sentence. The card repeats it."""
    remedy: Words
    reported: Words
    """For the write-up, in the past tense."""
    actions: tuple[Action, ...] = ()
    is_fact: bool = False
    """As in a Notice."""


@singledispatch
def describe(problem: Problem, diagnosis: Diagnosis) -> ProblemWords:
    """A family's page registers the words for its own problems."""
    raise NotImplementedError(type(problem))


@describe.register
def _leakage(problem: Leakage, diagnosis: Diagnosis) -> ProblemWords:
    model, variable = diagnosis.model, problem.variable
    x, y = name_of(variable), name_of(model.frame.outcome)
    what = f"{x} follows exactly from {y}, so as a predictor it shows nothing."
    if problem.is_computed:
        what = f"{x} is computed from {y}, so as a predictor it shows nothing."
    effect = consequences(problem.shift)
    return ProblemWords(
        f"leakage {variable.column.id}",
        what,
        say("Without it, {effect}.", effect=effect) if effect else "",
        f"The predictor {x} seemed to be derived from {y} itself, so its slope shows nothing.",
        (remedy_button(Change(removed=(variable.column.id,)), model),),
    )


@describe.register
def _codes(problem: CodesAsContinuous, diagnosis: Diagnosis) -> ProblemWords:
    column = problem.column
    answers = {"Treat as categories": Kind.NOMINAL, "Keep as an amount": column.kind}
    effect = consequences(problem.shift)
    reported = "The slope of {name} is a trend across its codes, which may stand for groups."
    if effect:
        reported = "With {name} as a categorical predictor, {effect}."
    return ProblemWords(
        f"finding kind:{column.id}",
        f"{column.name} is fitted as an amount, but its numbers seem to stand for groups.",
        say("As categories, {effect}.", effect=effect or "each group would have its own estimate"),
        say(reported, name=in_prose(column.name), effect=effect),
        tuple(_settling(label, column, kind) for label, kind in answers.items()),
        is_fact=True,
    )


def _settling(label: str, column: Column, kind: Kind) -> RepairData:
    def settled(data: Dataset) -> Dataset:
        now = data[column.id]
        return replace_column(data, replace(now, kind=kind, settled=now.settled | {"kind"}))

    return RepairData(label, settled)


@describe.register
def _confounding(problem: Confounding, diagnosis: Diagnosis) -> ProblemWords:
    add = remedy_button(Change(added=(Term((problem.confounder.id,)),)), diagnosis.model)
    conclusions, variable = diagnosis.model.conclusions, problem.variable
    term = next((t for t in conclusions.fitted.terms if t.variables == (variable,)), None)
    figures: Words = ""
    if term and len(own := conclusions.fitted.indices[term]) == 1:
        step = step_of(conclusions.fitted, own[0])
        after = problem.after.times(step.units if step else 1)
        figures = figures_of(conclusions, after, per_words(conclusions.fitted, own[0]))
    return replace(confounding_words(problem, figures), actions=(add,))


def confounding_words(problem: Confounding, figures: Words = "") -> ProblemWords:
    """`figures` are of the slope with the confounder in the model."""
    x, z = in_prose(problem.variable.name), in_prose(problem.confounder.name)
    what, reported = _REVERSES if problem.reverses else _REMOVES
    remedy = say(
        "Allowing for it, {change}. Add it, unless it is an effect of {x} or of the outcome.",
        change=b_change_words(x, problem.before, problem.after),
        x=x,
    )
    return ProblemWords(
        "confounder", say(what, x=x, z=z), remedy, say(reported, x=x, z=z, figures=figures)
    )


@describe.register
def _other_family(problem: OtherFamily, diagnosis: Diagnosis) -> ProblemWords:
    outcome, predicted = diagnosis.model.checked.frame.outcome, diagnosis.cases.predicted
    (low, high), (name, title, what) = outcome.limits, _FAMILIES[problem.outcome]
    slack, ceiling = 1e-9 * (high - low), np.inf if problem.outcome is OutcomeKind.COUNT else high
    outside = int(np.count_nonzero((predicted < low - slack) | (predicted > ceiling + slack)))
    reading, value = "", "value"
    if problem.outcome is OutcomeKind.YES_OR_NO:
        scale = "" if high - low == 1 else f", times {outcome.column.spelled(high - low)}"
        first, second, value = outcome.column.name_of(high), outcome.column.name_of(low), "chance"
        reading = f"Each B is a difference in the chance of {first} rather than {second}{scale}."
    impossible = f"The model predicts an impossible {value} for {counted(outside, 'case')}."
    return ProblemWords(
        "family",
        say(what, y=outcome.name),
        joined(reading, impossible if outside else "", f"{title} is the usual choice."),
        f"The outcome was treated as continuous, though {title.lower()} may suit it better.",
        (ChangeAnalysis(f"Use {title.lower()}", name),),
    )


@describe.register
def _pile(problem: Pile, diagnosis: Diagnosis) -> ProblemWords:
    fitted = diagnosis.model.checked
    outcome = fitted.frame.outcome.own
    fields: dict[str, Words] = {
        "y": name_of(outcome),
        "bound": "ceiling" if problem.is_ceiling else "floor",
        "share": (whole_percent(problem.share),),
        "value": outcome.column.spelled(problem.value),
    }
    what, reported = (say(template, **fields) for template in _PILES)
    exposed = [term.name for term in fitted.terms if term.is_product or term.is_curve]
    doubt = f"So read {listed(exposed, 3)} with care." if exposed else ""
    rows = fitted.frame.rows[outcome.values == problem.value]
    return ProblemWords(
        "bound", what, joined(_AT_A_BOUND, doubt), reported, (ShowRows("Show their rows", rows),)
    )


@describe.register
def _nonlinearity(problem: Nonlinearity, diagnosis: Diagnosis) -> ProblemWords:
    model, (best, *others) = diagnosis.model, problem.changes
    what, reported = _nonlinearity_words(problem, model)
    cures = [words for check, words in _CURES.items() if check in problem.explains][:1]
    effect = consequences(problem.shift, *cures) or "the model would fit better"
    remedy = joined(
        say("If you {fix}, {effect}.", fix=instruction(best, model), effect=effect),
        "Some curve would remain." if problem.remains else "",
        *(f"It does about as well to {instruction(other, model)}." for other in others),
    )
    buttons: list[Action] = [remedy_button(change, model) for change in problem.changes]
    if column := _curved_codes(best, model.frame):
        # Codes for groups bend as readily as a rating does, and only the user can tell which it is.
        doubt = f"If the numbers in {column.name} stand for groups, treat it as categories."
        remedy = joined(doubt, remedy)
        buttons.insert(0, _settling("Treat as categories", column, Kind.NOMINAL))
    return ProblemWords("shape", what, remedy, reported, tuple(buttons))


def _curved_codes(change: Change, frame: ModelFrame) -> Column | None:
    """The variable that a remedy would bend, if it has only a few whole numbers."""
    bent = (frame.data[column] for column in _bent_by(change) if column != frame.spec.dependent)
    return next((c for c in bent if "kind" not in c.settled and group_codes(c)), None)


def _bent_by(change: Change) -> list[ColumnId]:
    powers = (term.columns[0] for term in change.added if len(set(term.columns)) == 1)
    return [*change.logged, *powers, *dict(change.curved)]


def _nonlinearity_words(problem: Nonlinearity, model: Model) -> tuple[Words, ...]:
    """Return what is wrong, for the notice and for the write-up."""
    change, as_fitted = problem.changes[0], model.frame.outcome
    outcome = as_fitted.name if as_fitted.unlogged else model.checked.explained
    variables = {variable.column.id: variable for variable in model.checked.variables}
    curved = [column for column in _bent_by(change) if column in variables]
    if change.added and not curved:
        factors = (variables[column] for column in change.added[0].columns)
        x, w = sorted(factors, key=attrgetter("is_category"))
        return tuple(
            say(template, y=outcome, x=in_prose(x.name), w=in_prose(w.name))
            for template in _INTERACTS
        )
    amounts = [column for column, variable in variables.items() if variable.is_continuous]
    along = [in_prose(variables[c].name) for c in dict.fromkeys(curved or amounts or variables)]
    predictors = listed(along) if len(along) <= 3 else "its predictors"
    return tuple(say(template, y=outcome, x=predictors) for template in _MISFITS[problem.shows_in])


@describe.register
def _outliers(problem: Outliers, diagnosis: Diagnosis) -> ProblemWords:
    frame, shift, rows = diagnosis.model.checked.frame, problem.shift, problem.rows
    who = problem.group or named_cases(frame, rows)
    form = partial(plural, 1 if problem.group else len(rows))
    what, effect = _FAR, consequences(shift, _largest_move(shift))
    if problem.only_once_mended:
        what, effect = _FAR_ONCE_MENDED, ""
    elif problem.change_the_result:
        what = _DECISIVE
    elif problem.is_influential:
        what = _INFLUENTIAL
    check = form(
        "Check it for a mistake or a special circumstance.",
        "Check them for a mistake or a special circumstance.",
    )
    return ProblemWords(
        f"strays {problem.group}".strip(),
        say(form(*what), who=who),
        joined(say(form(*_WITHOUT), effect=effect) if effect else "", check),
        _reported_outliers(problem, diagnosis, sway=what in (_DECISIVE, _INFLUENTIAL)),
        case_actions(frame, rows, problem.group),
    )


def _reported_outliers(problem: Outliers, diagnosis: Diagnosis, sway: bool) -> Words:
    """They are kept, and the result without them stands beside the result with them."""
    count = 1 if problem.group else len(problem.rows)
    who = _how_many(problem, diagnosis.model.direct.fitted)
    said = outliers_caveat(
        who, count, None if problem.group else diagnosis.tests.get(Check.OUTLIERS)
    )
    if sway:
        said = sentence(plural(count, *_INFLUENCED).format(who=who))
    if not problem.shift:
        return said
    return joined(said, say(plural(count, *_WITHOUT), effect=without_words(problem.shift)))


def _how_many(problem: Outliers, fitted: Fitted) -> str:
    """A chapter counts them, and names none."""
    data = fitted.frame.data
    if problem.group and fitted.own_groups:
        return group_noun(data, fitted.own_groups[0].column).counted(1)
    return noun_of(fitted).counted(len(problem.rows))


def case_actions(frame: ModelFrame, rows: Sequence[int], group: str = "") -> tuple[Action, ...]:
    which = group or plural(len(rows), in_sentence(case_names(frame)(rows[0])), "these cases")
    compare = SetOptions(f"Compare without {which}", {"without": tuple(sorted(rows))})
    label = "Show its rows" if group else plural(len(rows), "Show its row", "Show their rows")
    show = ShowRows(label, rows)
    return (compare, show) if len(rows) <= _MOST_COMPARED else (show,)


def _largest_move(shift: Shift[Conclusions] | None) -> Words:
    if not (shift and (slope := largest_move(shift)[1]) and slope.predictor):
        return ""
    estimates = shift.pairs(attrgetter("by_parameter"))[slope.full_label]
    return b_change_words(slope.predictor.name, *estimates)


@describe.register
def _collinearity(problem: Collinearity, diagnosis: Diagnosis) -> ProblemWords:
    model, found = diagnosis.model, diagnosis.tests[Check.COLLINEARITY]
    what = f"{overlap_words(found, model.checked)}, so their separate slopes are imprecise."
    reported = overlap_caveat(found, model.checked)
    if not problem.shift:
        remedy = "Combine them into one score, or keep the one that your question is about."
        return ProblemWords("overlap", what, remedy, reported)
    inflation = say(
        "the largest VIF would be {after}, not {before}",
        after=Number(problem.vif_after, decimals=1),
        before=Number(found.size, decimals=1),
    )
    without = say(
        "Without {names}, {effect}.",
        names=listed(variable.name for variable in problem.dispensable),
        effect=consequences(problem.shift, inflation),
    )
    change = Change(removed=tuple(variable.column.id for variable in problem.dispensable))
    return ProblemWords("overlap", what, without, reported, (remedy_button(change, model),))


def overlap_words(found: CheckResult, fitted: Fitted) -> str:
    worst, *others = (fitted.variables[source].name for source in found.sources)
    return f"{worst} largely repeats {listed(others, most=3)}"
