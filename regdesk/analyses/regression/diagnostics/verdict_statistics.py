"""The figure that each verdict rests on."""

from math import isnan

from regdesk.analyses.common.evidence import p_words
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict
from regdesk.stats.linear.checks.residuals import Check

_TEMPLATES = {
    Check.LINEARITY: "Curve explains {percent} of the error",
    Check.VARIANCE: "Widest spread {root} times the narrowest",
    Check.NORMALITY: "Skewness {size}, kurtosis {second}",
    Check.INDEPENDENCE: "Durbin-Watson {second}",
    Check.OUTLIERS: "Largest deleted residual {size}",
    Check.INFLUENCE: "Largest Cook's *D* {estimate}",
    Check.CASES: "{each} cases per predictor",
}


def statistic_behind(check: Check, finding: Diagnostic) -> Words:
    """Empty where there is none."""
    if finding.verdict is Verdict.NOT_CHECKED or finding.pattern is Pattern.CANNOT_FAIL:
        return ""
    if finding.pattern in (Pattern.FIXES_SLOPE, Pattern.ALONE_IN_GROUP):
        return "Leverage 1"
    if check is Check.OUTLIERS and isnan(finding.size):
        return "The other cases fit exactly"
    template = _TEMPLATES[check]
    if finding.pattern is Pattern.OFF_ORIGIN or (check is Check.LINEARITY and not finding.second):
        template = template.replace("Curve", "A constant")
    size = float(finding.size)
    figure = say(
        template,
        size=Number(size),
        root=Number(abs(size) ** 0.5, decimals=1),
        second=Number(float(finding.second)),
        estimate=Number(size, Form.ESTIMATE),
        percent=Number(100 * size, Form.PERCENT),
        each=Number(size, Form.COUNT) if size >= 10 else Number(size, decimals=1),
    )
    if finding.blamed:
        figure = joined("With all cases:", figure)
    if isnan(finding.p) or check is Check.INFLUENCE:
        return figure
    return joined(figure, p_words(finding.p), between=", ")
