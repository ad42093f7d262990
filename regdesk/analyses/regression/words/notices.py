"""What is odd about a model that could still be fitted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from regdesk.analyses.option import Method, Term, TermBlock
from regdesk.analyses.regression.model import Model, places_by_term
from regdesk.analyses.regression.options import Regression
from regdesk.analyses.regression.variables import two_valued
from regdesk.data.phrases import counted, listed, product_name, row_list
from regdesk.results.actions import Action, SetOptions, ShowRows
from regdesk.results.blocks import Level, Notice
from regdesk.results.wording import Form, Number, say
from regdesk.stats.linear.selection import LEAST_TOLERANCE

_ID_NAME = re.compile(
    r"(?i:^(case|subject|participant|respondent|row|record)?[\W_]*(id|no|nr|num|number)?\.?$)"
    r"|(?i:[\W_]id$)|[a-z]I[Dd]$"
)
_MOST_SAID = 5


def notices(options: Regression, model: Model) -> Iterator[Notice]:
    for find in (
        _constant,
        _redundant,
        _lost_reference,
        _nearly_redundant,
        _perfect,
        _not_robust,
        _numbered_cases,
        _two_valued_outcome,
        _missing_parts,
        _selection,
        _weighting,
    ):
        yield from find(options, model)


def _constant(_: Regression, model: Model) -> Iterator[Notice]:
    constant = [model.candidates[j] for j, others in model.aliased.items() if not others]
    if constant:
        names = listed(predictor.name for predictor in constant)
        has, it = ("has", "it was") if len(constant) == 1 else ("have", "they were")
        yield Notice(
            "constant",
            f"{names} {has} no variation among the {counted(len(model.rows), 'case')} used, so "
            f"{it} left out of the model.",
        )


def _redundant(options: Regression, model: Model) -> Iterator[Notice]:
    found = [(model.candidates[j], others) for j, others in model.aliased.items() if others]
    for number, (predictor, others) in enumerate(found[:_MOST_SAID]):
        names = listed((model.candidates[j].name for j in others), most=20)
        words = (
            f"{predictor.name} was left out: among the cases used it can be worked out exactly "
            f"from {names}, so their separate parts cannot be told apart."
        )
        if number == _MOST_SAID - 1 and (rest := found[_MOST_SAID:]):
            words += f" The same goes for {listed((p.name for p, _ in rest), most=100)}."
        amounts = (v for v in predictor.term.variables if not v.is_category and not v.is_two_valued)
        centre = _centring(options) if predictor.term.is_product and any(amounts) else ()
        if centre:
            words += " Where values lie far from zero, centring may let it in."
        yield Notice(f"redundant {number}", words, actions=centre)


def _lost_reference(_: Regression, model: Model) -> Iterator[Notice]:
    for term in places_by_term(model.candidates):
        variable, asked = term.variables[0], term.term.reference
        if term.is_category and asked is not None and asked not in variable.levels:
            yield Notice(
                f"reference {variable.column.id}",
                f"No case used is in the category {asked} of {variable.name}, so the others are "
                f"compared with {variable.levels[variable.reference]} instead.",
            )


def _nearly_redundant(options: Regression, model: Model) -> Iterator[Notice]:
    fit = model.fit
    if fit.vif.max() * LEAST_TOLERANCE <= 1:
        return
    # Each worst column's standardized slopes on the others show which of them it leans on.
    inverse = fit.standardized_root @ fit.standardized_root.T
    worst = np.flatnonzero(fit.vif * LEAST_TOLERANCE > 1)
    leaned_on = (np.abs(inverse[worst]) > 0.05 * fit.vif[worst, None]).any(axis=0)
    involved = [model.predictors[j] for j in np.flatnonzero(leaned_on)]
    words = say(
        "{names} nearly repeat each other (tolerance below {least}), so their separate "
        "coefficients are very uncertain. All were kept and calculated in full, where SPSS would "
        "drop one.",
        names=listed((predictor.name for predictor in involved), most=20),
        least=Number(LEAST_TOLERANCE, Form.BOUNDED, 4),
    )
    products = any(predictor.term.is_product for predictor in involved)
    yield Notice("tolerance", words, actions=_centring(options) if products else ())


def _perfect(_: Regression, model: Model) -> Iterator[Notice]:
    if model.fit.perfect:
        yield Notice(
            "perfect",
            f"This is a perfect fit: the equation gives every case's {model.outcome.name} exactly. "
            "With no error left there is nothing to test, so t, F and Sig. are undefined. Usually "
            "the outcome was calculated from the predictors.",
        )


def _not_robust(options: Regression, model: Model) -> Iterator[Notice]:
    if options.robust and not model.inference.robust:
        rows = model.rows[model.cases.leverage >= 1]
        where = f" ({row_list(rows)})" if len(rows) else ""
        yield Notice(
            "not robust",
            f"Robust (HC3) errors do not exist when a case has a leverage of 1{where}, as the only "
            "case in a category has. The errors shown are classical. Merge that category with "
            "another, or exclude the case.",
            actions=(ShowRows("Show", rows),) if len(rows) else (),
        )


def _numbered_cases(options: Regression, model: Model) -> Iterator[Notice]:
    for variable in model.variables:
        values = variable.values
        if variable.is_category or not _ID_NAME.search(variable.name):
            continue
        if (values == values.round()).all() and np.diff(np.sort(values)).all():
            column = variable.column.id
            blocks = tuple(block.without(column) for block in options.blocks)
            yield Notice(
                f"id {column}",
                f"{variable.name} looks like an ID: a different whole number for each case. It was "
                "fitted as an amount, which means nothing if it only names the cases.",
                actions=(SetOptions("Take it out", {"blocks": blocks}),),
            )


def _two_valued_outcome(options: Regression, model: Model) -> Iterator[Notice]:
    values = model.fit.design.outcome
    if not two_valued(values):
        return
    low, high = float(values.min()), float(values.max())
    predicted = model.cases.predicted
    slack = 1e-9 * (high - low)
    outside = int(np.count_nonzero((predicted < low - slack) | (predicted > high + slack)))
    scale = "" if high - low == 1 else f", times {model.outcome.spelled(high - low)}"
    impossible = f" (it does for {counted(outside, 'case')})" if outside else ""
    words = (
        f"{model.outcome.name} has only two values, so this is a linear probability model: each B "
        f"is a difference in the chance of {model.outcome.name_of(high)} rather than "
        f"{model.outcome.name_of(low)}{scale}. It gives no odds ratios, its residuals cannot be "
        "normal or equally spread, and it can predict impossible chances"
        f"{impossible}. Logistic regression, "
        "which RegDesk does not do, is the usual choice."
    )
    robust = () if options.robust else (SetOptions("Use robust errors", {"robust": True}),)
    yield Notice("two-valued", words, actions=robust)


def _missing_parts(options: Regression, model: Model) -> Iterator[Notice]:
    present = {*model.last.terms, *(model.candidates[j].term for j in model.aliased)}
    known = {tuple(sorted(term.term.columns)) for term in present}
    absent: dict[Term, str] = {}
    for term in model.last.terms:
        for size in range(1, min(len(term.variables), 4)):
            for parts in combinations(term.variables, size):
                if (key := tuple(sorted(part.column.id for part in parts))) not in known:
                    lone = parts[0] if size == 1 and parts[0].is_category else None
                    reference = lone.levels[lone.reference] if lone else None
                    absent[Term(key, reference)] = product_name(part.name for part in parts)
    if not absent:
        return
    rest = [
        replace(
            b, terms=tuple(t for t in b.terms if not any(t.columns == a.columns for a in absent))
        )
        for b in options.blocks
    ]
    first = rest.pop(0).terms if rest[0].method == Method.ENTER else ()
    yield Notice(
        "missing parts",
        f"The model has a power or an interaction without {listed(absent.values())}. Its "
        "results then depend on where each scale has its zero, and on the reference category.",
        actions=(
            SetOptions("Add what is missing", {"blocks": (TermBlock((*absent, *first)), *rest)}),
        ),
    )


def _selection(_: Regression, model: Model) -> Iterator[Notice]:
    if not model.selected:
        return
    words = (
        "The data chose these predictors, so their p-values, intervals and R² are optimistic, and "
        "another sample might choose others. Confirm the model on new cases."
    )
    changed = {step.block for step in model.steps}
    for block, method in model.methods.items():
        if method in (Method.STEPWISE, Method.FORWARD) and block not in changed:
            words += f" Nothing in block {block} met the criterion to enter."
    seen = {predictor for step in model.steps for predictor in step.entered}
    barred = [
        predictor.name
        for j, predictor in enumerate(model.candidates)
        if model.methods[predictor.term.block] is Method.BACKWARD
        and predictor not in seen
        and j not in model.aliased
    ]
    if barred:
        words += f" {listed(barred)} could not enter, being nearly a combination of the others."
    yield Notice("selection", words)


def _weighting(_: Regression, model: Model) -> Iterator[Notice]:
    if model.frequency and model.fractional_frequencies:
        yield Notice(
            "fractional",
            f"{model.frequency.name} is not all whole numbers. As in SPSS, its sum is taken as the "
            "number of cases. If these are survey weights, the coefficients are right but their "
            "standard errors ignore the survey's design.",
            Level.INFO,
        )


def _centring(options: Regression) -> tuple[Action, ...]:
    return () if options.centre else (SetOptions("Centre the variables", {"centre": True}),)
