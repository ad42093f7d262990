"""What each of the shared checks found, as the write-up has it: with figures, and no row's name."""

from collections.abc import Mapping
from math import isfinite, isnan

import numpy as np

from regdesk.analyses.common.f_tests import test_words
from regdesk.analyses.modelling.words.phrasing import name_of, noun_of, sentence, variable_names
from regdesk.analyses.modelling.words.without import KEPT_OUTLIERS
from regdesk.data.phrases import plural
from regdesk.models.diagnosis import Diagnosis
from regdesk.models.fitted import Fitted
from regdesk.models.inference import VcovReason
from regdesk.results.wording import Form, Number, Words, say
from regdesk.stats.estimates import FTest
from regdesk.stats.linear.checks import predictors
from regdesk.stats.linear.checks.normality import tests_hold
from regdesk.stats.linear.checks.result import LOOK, Check, CheckResult, Pattern

ASSUMPTIONS: Mapping[str, str] = {
    Check.LINEARITY: "linearity",
    Check.VARIANCE: "constant variance",
    Check.NORMALITY: "normality of the residuals",
    Check.OUTLIERS: "outliers",
    Check.INFLUENCE: "influential cases",
    Check.COLLINEARITY: "multicollinearity",
}
_UNEQUAL = "The variance of the residuals was unequal (the largest {size} times the smallest)"
_NOT_NORMAL = "The residuals were not normal (skewness = {size}, kurtosis = {second})"
_CAVEATS: Mapping[str, Mapping[Pattern | None, str]] = {
    Check.LINEARITY: {
        None: "The relation with {source} showed a curve that the model did not allow for.",
        Pattern.OFF_ORIGIN: "The model had no constant, though the data called for one.",
    },
    Check.VARIANCE: {
        None: _UNEQUAL + ", so the standard errors are approximate.",
        Pattern.ALLOWED_FOR: _UNEQUAL + ", which the standard errors allowed for.",
        Pattern.IGNORED: _UNEQUAL + ", which the standard errors did not allow for.",
    },
    Check.NORMALITY: {
        None: _NOT_NORMAL + ", so the tests and intervals are approximate.",
        Pattern.SLIGHT: _NOT_NORMAL + ", which matters little to the tests at this sample size.",
        Pattern.ALLOWED_FOR: _NOT_NORMAL + ", which the bootstrap allowed for.",
    },
    # Where the design is the cause, the sentence on the standard errors tells it.
    Check.INDEPENDENCE: {
        None: "The residuals of neighbouring rows were correlated (Durbin-Watson = {second}), so "
        "the {rows} may not have been independent.",
        Pattern.ALLOWED_FOR: "",
        Pattern.IGNORED: "",
    },
    Check.INFLUENCE: {
        None: "The estimates were strongly influenced by {cases}.",
        Pattern.FIXES_SLOPE: "A slope rested on {cases} alone.",
    },
}
"""By the pattern that was seen. None stands for any other."""
_OF_THE_SPREAD = VcovReason.HETEROSCEDASTICITY, VcovReason.OUTLIER


def caveat_on(diagnosis: Diagnosis, check: str) -> Words:
    """Of a check that fails."""
    result, fitted = diagnosis.results[check], diagnosis.model.checked
    pattern, noun = result.pattern, noun_of(diagnosis.model.reported)
    if check == Check.VARIANCE and diagnosis.model.vcov_choice.needed.reason in _OF_THE_SPREAD:
        return ""  # The sentence on the standard errors gives it as their reason.
    is_harmless = tests_hold(result.size, result.second, fitted.frame.design.n)
    if check == Check.NORMALITY and is_harmless and pattern is not Pattern.ALLOWED_FOR:
        pattern = Pattern.SLIGHT
    if check == Check.OUTLIERS:
        return outliers_caveat(noun.counted(len(result.cases)), len(result.cases), result)
    templates = _CAVEATS[check]
    return say(
        templates.get(pattern, templates[None]),
        source=name_of(fitted.variables[result.sources[0]]) if result.sources else "the predictors",
        size=Number(float(result.size), decimals=1 if check == Check.VARIANCE else None),
        second=Number(float(result.second)),
        cases=noun.counted(len(result.cases)),
        rows=noun.many,
    )


def outliers_caveat(who: str, count: int, result: CheckResult | None) -> Words:
    """With the figure of the check of outliers, if that is what found them."""
    figure: Words = ""
    if result and result.pattern is Pattern.IMPROBABLE:
        least = Number(result.size, Form.P, relation=True)
        figure = say(" (least probable outcome: *p* {least})", least=least)
    elif result and result.pattern is Pattern.FAR and isfinite(result.size):
        figure = say(" (largest studentized residual = {size})", size=Number(result.size))
    return sentence(say(plural(count, *KEPT_OUTLIERS), who=who, figure=figure))


def reported_test(name: str, result: CheckResult, test: FTest, otherwise: str = "") -> Words:
    """A test that a reader looks for, as in "Hosmer-Lemeshow test", whatever its verdict.

    `otherwise` is the clause for a significant test beside a check that is OK for another reason.
    """
    template = "The {name} was not significant, {test}."
    if test.p < 0.05:
        template = "The {name} was significant, {test}."
        if result.pattern is Pattern.SLIGHT:
            template = "The {name} was significant, {test}, though the departure was small."
        elif not result.fails and test.p >= LOOK:
            template = "The {name} gave weak evidence of a departure, {test}."
        elif not result.fails and otherwise:
            template = "The {name} was significant, {test}, though {otherwise}."
    return (
        ""
        if isnan(test.p)
        else say(template, name=name, test=test_words(test), otherwise=otherwise)
    )


def durbin_watson(diagnosis: Diagnosis) -> Words:
    """Only of a series, and in the order of time, which need not be that of the rows."""
    fitted, study = diagnosis.model.checked, diagnosis.model.vcov_choice.needed.study
    is_made = not isnan(diagnosis.tests[Check.INDEPENDENCE].second)
    if not (is_made and study.is_series) or fitted.residuals is None:
        return ""
    in_time = np.argsort(study.times(fitted.frame.data, fitted.frame.rows), kind="stable")
    residuals = fitted.residuals[in_time]
    steps = np.diff(residuals)
    template = "Without allowing for order, the residuals had a Durbin-Watson statistic of {d}."
    return say(template, d=Number(float(steps @ steps / (residuals @ residuals))))


def overlap_caveat(found: CheckResult, fitted: Fitted) -> Words:
    template = "There was collinearity between {names}, which made their separate slopes imprecise."
    if fitted.frame.design.n / found.size > predictors.AMPLE:
        template = (
            "There was collinearity between {names}, though the sample was large enough to tell "
            "their slopes apart."
        )
    return say(template, names=variable_names((fitted.variables[j] for j in found.sources), 12))
