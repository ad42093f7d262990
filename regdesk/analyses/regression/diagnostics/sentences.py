"""What each finding means, in words for a first-year student."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from regdesk.analyses.common.case_names import in_sentence
from regdesk.data.phrases import listed
from regdesk.stats.linear.checks import spread
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict
from regdesk.stats.linear.checks.normality import tests_hold
from regdesk.stats.linear.checks.residuals import Check

SMALL_SAMPLE = 50
Findings = Mapping[Check, Diagnostic]


@dataclass(frozen=True)
class Names:
    outcome: str
    sources: tuple[str, ...]
    case: Callable[[int], str]
    """From a place among the cases used."""

    def cases(self, places: tuple[int, ...], count: float = 0) -> str:
        """Up to three by name, and more by their number."""
        count = max(count, len(places))
        names = (in_sentence(self.case(place)) for place in sorted(places))
        return listed(names) if count <= 3 else f"{count:,.0f} cases"


_ALL_CLEAR = {
    Check.LINEARITY: "No sign of a curve",
    Check.VARIANCE: "No sign of unequal spread",
    Check.NORMALITY: "No sign that the residuals depart from a bell curve",
    Check.INDEPENDENCE: "No sign that neighbouring rows are alike",
    Check.OUTLIERS: "No case is further from its prediction than chance would put it",
    Check.INFLUENCE: "No single case has too large a say in the results",
}
_HINT = "Only a hint of trouble, such as chance often gives among so many checks"
_SLIGHT = {
    Check.LINEARITY: "There is a trace of a curve, too slight to matter.",
    Check.VARIANCE: "The spread differs a little, but not enough to matter.",
    Check.NORMALITY: "The residuals are not exactly normal, but near enough.",
    Check.INDEPENDENCE: "Neighbouring rows are faintly related, too faintly to matter.",
    Check.OUTLIERS: "The largest residuals are a little large, too little to matter here.",
}
_CANNOT_FAIL = {
    Check.LINEARITY: "The model only compares groups, so there is no line that could bend.",
    Check.VARIANCE: "There are no groups or values whose spread could be compared.",
}
_NOT_CHECKED = {
    Pattern.PERFECT_FIT: "The model fits every case exactly, so there are no residuals to check.",
    Pattern.TOO_FEW: "There are too few cases to tell.",
    Pattern.NO_ORDER: "With frequency weights, the rows are not single cases in an order.",
    Pattern.SORTED: "The rows are sorted by {outcome}, which makes neighbours alike in any data.",
    Pattern.FIXES_SLOPE: "The slope rests on one case, which leaves nothing to compare it with.",
}
_TROUBLE = {
    Pattern.BEND: "The relation between {outcome} and {source} bends, and the model misses it.",
    Pattern.WAVE: "The relation between {outcome} and {source} is S-shaped, and the model "
    "misses it.",
    Pattern.OFF_ORIGIN: "The data do not head for the origin, where a model with no constant "
    "must pass.",
    Pattern.WIDENS: "The residuals spread more widely at higher values of {source}.",
    Pattern.NARROWS: "The residuals spread more widely at lower values of {source}.",
    Pattern.UNEVEN: "The spread of the residuals changes with {source}.",
    Pattern.RIGHT_SKEW: "The residuals are lopsided, with a long tail of high values{harm}.",
    Pattern.LEFT_SKEW: "The residuals are lopsided, with a long tail of low values{harm}.",
    Pattern.HEAVY_TAILS: "Large residuals are more common than a bell curve allows{harm}.",
    Pattern.FLAT: "The residuals are flatter than a bell curve, or fall into clumps{harm}.",
    Pattern.RUNS: "Neighbouring rows have similar residuals, as repeated or clustered "
    "measurements do, so p-values are probably too small.",
    Pattern.ZIGZAG: "The residuals zigzag from row to row, so the cases may not be independent "
    "and p-values may be off.",
    Pattern.FAR: "{cases} {lies} much further from the predicted {outcome} than chance would "
    "allow.",
    Pattern.PULLS: "{cases} {changes} the results far more than the other cases do.",
    Pattern.FIXES_SLOPE: "{cases} alone {decides} a slope: no other case can confirm it, and "
    "the model fits there whatever the outcome.",
    Pattern.ALONE_IN_GROUP: "{cases} {has} a category to {itself}, so that category's "
    "coefficient rests on a single case.",
}
_VERBS = {
    "lies": "lie",
    "changes": "change",
    "decides": "decide",
    "has": "have",
    "itself": "themselves",
}
_APPEARANCE = {
    Check.LINEARITY: "The seeming curve",
    Check.VARIANCE: "The seeming change in spread",
    Check.NORMALITY: "The departure from a bell curve",
}
_CAVEATS = {
    Check.LINEARITY: "The residuals showed a curve that the model did not allow for.",
    Check.VARIANCE: "The spread of the residuals was unequal.",
    Check.NORMALITY: "The residuals were not normally distributed.",
    Check.INDEPENDENCE: "The residuals of neighbouring rows were related.",
    Check.OUTLIERS: "The model predicted {cases} very poorly.",
    Check.INFLUENCE: "The results depended heavily on {cases}.",
    Check.CASES: "The sample was small for a model of this size.",
}


def explain(check: Check, found: Findings, names: Names, n: float) -> str:
    return re.sub(r"^row(?= \d)", "Row", _explanation(check, found, names, n))


def _explanation(check: Check, found: Findings, names: Names, n: float) -> str:
    finding = found[check]
    if check is Check.CASES:
        return _on_cases(finding)
    if finding.verdict is Verdict.NOT_CHECKED:
        return _NOT_CHECKED[finding.pattern].format(outcome=names.outcome)
    if finding.pattern is Pattern.BY_CHANCE:
        return (
            f"{names.cases(finding.cases)} has a large say because its predictor values are "
            "unusual, but it agrees with the other cases as well as chance would have it."
        )
    if finding.blamed:
        pronoun = "it" if len(finding.cases) == 1 else "them"
        culprits = names.cases(finding.cases)
        return f"{_APPEARANCE[check]} comes from {culprits} alone, and is gone without {pronoun}."
    return _trouble(check, finding, names, n) if finding.fails else _all_clear(check, finding, n)


def caveat(check: Check, finding: Diagnostic, names: Names, n: float) -> str:
    """A failed check in one sentence, for the write-up."""
    if check is Check.NORMALITY and tests_hold(finding.size, finding.second, n):
        return "The residuals were not normal, which matters little at this sample size."
    return _CAVEATS[check].format(cases=culprits_of(check, finding, names))


def culprits_of(check: Check, finding: Diagnostic, names: Names) -> str:
    return names.cases(finding.cases, finding.second if check is Check.OUTLIERS else 0)


def _all_clear(check: Check, finding: Diagnostic, n: float) -> str:
    if finding.pattern is Pattern.SLIGHT:
        return _SLIGHT[check]
    if finding.pattern is Pattern.CANNOT_FAIL:
        return _CANNOT_FAIL[check]
    if check is Check.VARIANCE and finding.size >= spread.NOTABLE:
        return "The spread varies, but no more than chance or a stray case could explain."
    clear = _HINT if finding.p < 0.05 and check in _SLIGHT else _ALL_CLEAR[check]
    if check is Check.INDEPENDENCE:
        return f"{clear}; the rest depends on how the data were collected."
    hidden = n < SMALL_SAMPLE and check in _APPEARANCE
    return clear + (", though so few cases could show little." if hidden else ".")


def _trouble(check: Check, finding: Diagnostic, names: Names, n: float) -> str:
    harmless = check is Check.NORMALITY and tests_hold(finding.size, finding.second, n)
    return _TROUBLE[finding.pattern].format(
        outcome=names.outcome,
        source=names.sources[finding.sources[0]] if finding.sources else "the prediction",
        harm=", which affects predictions for single cases more than p-values"
        if harmless
        else ", so p-values and intervals may be off",
        cases=culprits_of(check, finding, names),
        **(_VERBS if len(finding.cases) > 1 else {verb: verb for verb in _VERBS}),
    )


def _on_cases(finding: Diagnostic) -> str:
    if finding.verdict is Verdict.PROBLEM:
        return "With so few cases, a model of this size would fit almost any data well."
    if finding.fails:
        return "There are few cases for a model of this size, so another sample may differ a lot."
    if finding.size < 10:
        return "Enough to fit the model, though textbooks ask for 10 to 15 per predictor."
    return "Enough to fit the model; a small effect may still need more to be detected."
