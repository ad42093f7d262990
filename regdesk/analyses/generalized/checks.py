"""The checks that every likelihood model gets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import nan

import numpy as np

from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.generalized.examination import Exam
from regdesk.analyses.generalized.fitted import CategoricalModel, LikelihoodModel
from regdesk.analyses.generalized.plots import cook_figure, residuals_by
from regdesk.analyses.models.advice.cause import INFLUENCE, OUTLIERS, SHAPE
from regdesk.analyses.models.advice.strays import case_actions, named_cases
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Rows
from regdesk.data.phrases import counted, listed
from regdesk.results.conclusions import Advice, Basis, Remedy
from regdesk.results.wording import Form, Number, say
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.score_tests import likeliest_bend
from regdesk.stats.linear.checks.finding import Pattern, Verdict, corrected, judged
from regdesk.work import Checkpoint

UNUSUAL, ENOUGH = "Unusual cases", "Predictors"
_NOTABLE_MISFIT, _SEVERE_MISFIT = 0.005, 0.02
"""Chi-square for each case, beyond what chance gives."""
_FEW_EACH, _TOO_FEW_EACH = 10, 5
_MOST_CURVED = 30


def misfit_verdict(exam: Exam, test: FTest, looks: int = 1) -> tuple[Verdict, float]:
    """With its p, corrected for the looks taken and for errors that are not classical."""
    fitted = exam.fitted
    honest = FTest.of_chi_square(test.chi_square / exam.inflation, test.df1)
    # Where the outcome is rare, the deviance is a better measure of the evidence than n is.
    size = (test.chi_square - test.df1) / min(
        fitted.frame.design.n, -2 * fitted.null.log_likelihood
    )
    p = corrected(honest.p, looks)
    return judged(p, size > _NOTABLE_MISFIT, size > _SEVERE_MISFIT, Pattern.BEND)[0], p


def linearity(exam: Exam, checkpoint: Checkpoint) -> tuple[CheckResult, ModelVariable | None]:
    """Would the square of some amount improve the fit? With that amount, if so."""
    fitted = exam.fitted
    numbers = [v for v in fitted.variables if v.is_continuous][:_MOST_CURVED]
    result = partial(CheckResult, SHAPE, "Linearity", badge="Shape")
    if not numbers:
        return result(Verdict.OK, "Only an amount can bend, and there is none."), None
    if fitted.separation:
        return result(Verdict.NOT_CHECKED, "A bend cannot be judged under separation."), None
    place, test = likeliest_bend(fitted.fit, [v.values for v in numbers], checkpoint)
    verdict, p = misfit_verdict(exam, test, len(numbers)) if test.df1 else (Verdict.OK, nan)
    variable = numbers[place]
    evidence = say("Adding {name}²: {p}", name=variable.name, p=p_words(p)) if test.df1 else ""
    figure = residuals_by(exam, variable)
    if verdict is Verdict.OK:
        return result(verdict, "No bend that matters was missed.", evidence, figure=figure), None
    meaning, caveat = (curved(fitted, variable, verb) for verb in ("is", "was"))
    return result(verdict, meaning, evidence, figure=figure, caveat=caveat), variable


def curved(fitted: LikelihoodModel, variable: ModelVariable, verb: str) -> str:
    return f"The relation of {fitted.frame.outcome.name} with {variable.own.name} {verb} curved."


def independence(exam: Exam) -> CheckResult:
    grounds = exam.model.grounds
    needed = grounds.needed
    if needed.basis not in (Basis.CLUSTERED, Basis.SERIAL):
        meaning = "No column shows groups of cases that are alike. The rest is the study's design."
        return CheckResult("independence", "Independence", Verdict.OK, meaning)
    found = (
        needed.because or f"cases are grouped by {needed.cluster.name if needed.cluster else ''}"
    )
    allowed = "ignore that" if grounds.overruled else "allow for that"
    meaning_words = say("Here {found}. The sentences {allowed}.", found=found, allowed=allowed)
    verdict = Verdict.PROBLEM if grounds.overruled else Verdict.LOOK
    return CheckResult("independence", "Independence", verdict, meaning_words, allowed_for=True)


def outliers(exam: Exam) -> CheckResult:
    frame, least = exam.fitted.frame, Number(float(exam.surprise.min()), Form.P, relation=True)
    result = CheckResult(
        OUTLIERS,
        "Outliers",
        Verdict.OK,
        "No outcome is stranger than chance would give among so many cases.",
        say("Least likely outcome: chance {least}", least=least),
        UNUSUAL,
    )
    if not (rows := frame.rows[exam.outliers].tolist()):
        return result
    meaning = f"{named_cases(frame, rows)}: the model finds the outcome all but impossible."
    return replace(result, verdict=Verdict.LOOK, meaning=meaning, actions=case_actions(frame, rows))


def influence(exam: Exam) -> CheckResult:
    frame, most = exam.fitted.frame, float(np.nanmax(exam.influence.cook, initial=0))
    result = CheckResult(
        INFLUENCE,
        "Influence",
        Verdict.OK,
        "No single case moves the results much, beside the errors that they rest on.",
        say("Largest Cook's distance {most}", most=Number(most)),
        UNUSUAL,
        figure=cook_figure(exam),
    )
    if not (rows := frame.rows[exam.pulling].tolist()):
        return result
    meaning = f"{named_cases(frame, rows)} {'moves' if len(rows) == 1 else 'move'} the estimates."
    return replace(result, verdict=Verdict.LOOK, meaning=meaning, actions=case_actions(frame, rows))


def enough_cases(fitted: LikelihoodModel, informative: float, who: str) -> CheckResult:
    """`who` describes the cases that carry the information, as in "with Passed = No"."""
    each = informative / len(fitted.columns)
    has = (
        f"{counted(round(informative), 'case')} {who}, for {counted(len(fitted.columns), 'slope')}"
    )
    verdict, meaning = Verdict.OK, f"There are {has}: enough."
    if each < _FEW_EACH:
        verdict = Verdict.PROBLEM if each < _TOO_FEW_EACH else Verdict.LOOK
        meaning = (
            f"There are only {has}. With under {_FEW_EACH} for each, ratios come out too large"
        )
        meaning += " and imprecise. Use fewer predictors, or merge rare categories."
    evidence = say("{each} for each slope", each=Number(each, decimals=1))
    caveat = f"With only {has}, the estimates were imprecise." * (verdict is Verdict.PROBLEM)
    advice = Advice(Remedy.FEW_CASES)
    label = "Events per predictor"
    return CheckResult(
        "events", label, verdict, meaning, evidence, ENOUGH, caveat=caveat, advice=advice
    )


def enough_in_rarest(fitted: CategoricalModel) -> CheckResult:
    rarest = int(fitted.totals.argmin())
    who = f"with {fitted.frame.outcome.name} = {fitted.categories[rarest]}"
    return enough_cases(fitted, fitted.totals[rarest], who)


def empty_cells(fitted: LikelihoodModel) -> CheckResult:
    empty = list(_empty_cells(fitted))
    verdict, meaning = Verdict.OK, "No group of cases lacks an outcome that the model needs."
    if empty:
        verdict = Verdict.LOOK
        meaning = f"No case has {listed(empty, most=3)}."
    if fitted.separation:
        verdict = Verdict.LOOK
        found = meaning if empty else f"{fitted.separation.cause}."
        meaning = f"{found} Firth's estimates allow for that."
    evidence = counted(len(empty), "empty cell")
    return CheckResult("cells", "Empty cells", verdict, meaning, evidence, ENOUGH, allowed_for=True)


def _empty_cells(fitted: LikelihoodModel) -> Iterator[str]:
    outcome = fitted.frame.outcome
    if isinstance(fitted, CategoricalModel):
        codes, names = fitted.codes, [f"= {name}" for name in fitted.categories]
    else:
        codes, names = (outcome.values > 0).astype(np.int8), ["", "above 0"]
    for variable in (v for v in fitted.variables if not v.is_continuous):
        groups, levels = _groups(variable)
        cells = np.bincount(groups * len(names) + codes, minlength=len(levels) * len(names))
        for level, answer in np.argwhere(cells.reshape(len(levels), -1) == 0):
            if names[answer]:
                yield f"{outcome.name} {names[answer]} with {variable.own.name} = {levels[level]}"


def _groups(variable: ModelVariable) -> tuple[Rows, tuple[str, ...]]:
    if variable.is_category:
        return variable.values.astype(np.intp), variable.levels
    own = variable.own
    return (own.values > own.limits[0]).astype(np.intp), tuple(map(own.column.name_of, own.limits))
