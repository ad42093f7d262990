"""The checks that every likelihood model gets."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

import numpy as np

from regdesk.analyses.common.case_names import full_name
from regdesk.analyses.common.evidence import p_words
from regdesk.analyses.generalized.examination import Exam
from regdesk.analyses.generalized.fitted import CategoricalModel, LikelihoodModel
from regdesk.analyses.generalized.plots import cook_figure, residuals_by
from regdesk.analyses.models.advice.cause import INFLUENCE, OUTLIERS, SHAPE
from regdesk.analyses.models.checks import CheckResult
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Rows
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import Action, SetOptions, ShowRows
from regdesk.results.conclusions import Advice, Basis, Remedy
from regdesk.results.wording import Form, Number, say
from regdesk.stats.estimates import FTest
from regdesk.stats.likelihood.score_tests import likeliest_bend
from regdesk.stats.linear.checks.finding import Pattern, Verdict, corrected, judged
from regdesk.stats.linear.checks.unusual import SEVERE_PULL
from regdesk.work import Checkpoint

UNUSUAL, ENOUGH = "Unusual cases", "Enough cases"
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


@dataclass(frozen=True)
class Bend:
    result: CheckResult
    variable: ModelVariable | None = None


def linearity(exam: Exam, checkpoint: Checkpoint) -> Bend:
    """Would the square of some number improve the fit?"""
    fitted = exam.fitted
    scale = "log odds" if fitted.frame.spec.categorical else "log of the expected count"
    numbers = [v for v in fitted.variables if v.is_continuous][:_MOST_CURVED]

    def result(verdict: Verdict, meaning: str, **more: object) -> CheckResult:
        return CheckResult(SHAPE, "Linearity", verdict, meaning, badge="Shape", **more)  # type: ignore[arg-type]

    if not numbers:
        return Bend(result(Verdict.OK, "Only an amount can bend, and there is none."))
    if fitted.separation:
        return Bend(result(Verdict.NOT_CHECKED, "A bend cannot be judged under separation."))
    place, test = likeliest_bend(fitted.fit, [v.values for v in numbers], checkpoint)
    verdict, p = misfit_verdict(exam, test, len(numbers)) if test.df1 else (Verdict.OK, nan)
    variable = numbers[place]
    evidence = say("{name}²: {p}", name=variable.name, p=p_words(p)) if test.df1 else ""
    figure = residuals_by(exam, variable)
    if verdict is Verdict.OK:
        meaning = f"No bend that matters: the {scale} can be taken as a straight line."
        return Bend(result(verdict, meaning, evidence=evidence, figure=figure))
    curved = f"The relation of {fitted.frame.outcome.name} with {variable.own.name} is curved."
    return Bend(result(verdict, curved, evidence=evidence, figure=figure, caveat=curved), variable)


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
    least = Number(float(exam.surprise.min()), Form.P, relation=True)
    evidence = say("Least likely outcome: chance {least}", least=least)
    if not len(exam.outliers):
        meaning = "No outcome is stranger than chance would give among so many cases."
        return CheckResult(OUTLIERS, "Outliers", Verdict.OK, meaning, evidence, UNUSUAL)
    said = f"The model finds the outcome of {case_names(exam, exam.outliers)} all but impossible."
    actions = case_actions(exam, exam.outliers)
    return CheckResult(OUTLIERS, "Outliers", Verdict.LOOK, said, evidence, UNUSUAL, actions)


def influence(exam: Exam) -> CheckResult:
    most = float(np.nanmax(exam.cook, initial=0))
    evidence = say("Largest Cook's distance {most}", most=Number(most))
    verdict, meaning, actions = Verdict.OK, "No single case moves the results much.", ()
    if len(exam.pulling):
        verdict = Verdict.PROBLEM if most > 2 * SEVERE_PULL else Verdict.LOOK
        meaning = f"The results lean on {case_names(exam, exam.pulling)}."
        actions = case_actions(exam, exam.pulling)  # type: ignore[assignment]
    figure = cook_figure(exam)
    return CheckResult(INFLUENCE, "Influence", verdict, meaning, evidence, UNUSUAL, actions, figure)


def case_names(exam: Exam, places: Rows) -> str:
    frame = exam.fitted.frame
    return listed((full_name(frame.case_name, int(row)) for row in frame.rows[places]), most=3)


def case_actions(exam: Exam, places: Rows) -> tuple[Action, ...]:
    rows = tuple(exam.fitted.frame.rows[places].tolist())
    return SetOptions("Compare with and without", {"without": rows}), ShowRows("Show", rows)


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
    caveat = f"With only {has}, the estimates are imprecise." * (verdict is Verdict.PROBLEM)
    advice = Advice(Remedy.FEW_CASES)
    label = "Events per predictor"
    return CheckResult(
        "events", label, verdict, meaning, evidence, ENOUGH, caveat=caveat, advice=advice
    )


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
        codes, names = (outcome.values > 0).astype(np.intp), ["", "above 0"]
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
