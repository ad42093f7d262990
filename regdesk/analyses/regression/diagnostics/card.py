"""A linear model's checks as the page shows them, in step with its basis and its findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan

from regdesk.analyses.common.evidence import percent
from regdesk.analyses.models.advice.cause import Cause
from regdesk.analyses.models.advice.strays import case_actions
from regdesk.analyses.models.checks import CheckResult, overlap_check
from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.analyses.regression.diagnostics.sentences import Findings, caveat, explain
from regdesk.analyses.regression.diagnostics.textbook import as_typed
from regdesk.analyses.regression.diagnostics.verdict_statistics import statistic_behind
from regdesk.results.actions import Action, SetOptions, ShowRows
from regdesk.results.conclusions import Advice, Basis, Remedy
from regdesk.results.wording import Form, Number, Words, joined, say
from regdesk.stats.linear.checks import textbook
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, Verdict
from regdesk.stats.linear.checks.residuals import SHAPES, Check
from regdesk.stats.linear.checks.unusual import STRAYS

_BADGES = {
    Check.LINEARITY: "Shape",
    Check.VARIANCE: "Spread",
    Check.NORMALITY: "Normality",
    Check.INDEPENDENCE: "Independence",
    Check.OUTLIERS: "Unusual cases",
    Check.INFLUENCE: "Unusual cases",
    Check.CASES: "Predictors",
}
_ROBUST_TO_SPREAD = (Basis.ROBUST, Basis.CLUSTERED, Basis.SERIAL)
_WORTH_A_BOOTSTRAP = 20_000
"""With more cases it takes long, and gives the intervals that are already shown."""


def settled(exam: Examination, causes: Sequence[Cause] | None) -> Findings:
    """A curve, a funnel or a long tail that is made by a few stray cases is none.

    Until fixes have been tried, the checks' own suspicions stand.
    """
    found = dict(exam.found)
    for check in SHAPES:
        if not found[check].fails:
            continue
        if causes is not None:
            rows = [r for c in causes if check.key in c.explains for a in c.advice for r in a.rows]
            if rows or any(check.key in cause.explains for cause in causes):
                places = tuple(exam.fitted.frame.rows.searchsorted(rows).tolist())
                found[check] = replace(found[check], cases=places, blamed=bool(places))
        if found[check].blamed:
            found[check] = replace(found[check], verdict=Verdict.OK)
    return found


def check_results(
    exam: Examination, found: Findings, cutoff: float, bootstrap: bool
) -> Iterator[CheckResult]:
    """`cutoff` is the textbook's, for a severe deleted residual."""
    results = {check: _as_found(check, found, exam) for check in found}
    yield results[Check.LINEARITY]
    yield from _zero_mean(exam, results[Check.LINEARITY])
    yield _spread(results[Check.VARIANCE], exam)
    yield _normality(results[Check.NORMALITY], exam, bootstrap)
    yield _independence(results[Check.INDEPENDENCE], exam)
    yield _outliers(results[Check.OUTLIERS], exam, cutoff)
    yield results[Check.INFLUENCE]
    yield overlap_check(exam.fitted)
    yield results[Check.CASES]


def _as_found(check: Check, found: Findings, exam: Examination) -> CheckResult:
    finding, frame = found[check], exam.fitted.frame
    result = CheckResult(
        check.key,
        check.value,
        finding.verdict,
        explain(check, found, exam.names, exam.fitted.fit.n),
        statistic_behind(check, finding),
        _BADGES[check],
        caveat=caveat(check, finding, exam.names, exam.subject.n) if finding.fails else "",
    )
    if not (finding.fails and finding.cases):
        return result
    rows = frame.rows[list(finding.cases)]
    tails = (found[Check.VARIANCE], found[Check.NORMALITY])
    if finding.pattern in (Pattern.FAR, Pattern.PULLS) and any(tail.fails for tail in tails):
        # Whether far cases are strays, or only part of a tail or a funnel, the search will say.
        result = replace(result, verdict=Verdict.LOOK, allowed_for=True)
    if len(rows) > STRAYS:
        return replace(result, actions=(ShowRows("Show their rows", rows),))
    advice = Advice(Remedy.CASES, rows=tuple(sorted(rows.tolist())))
    return replace(result, actions=case_actions(frame, advice.rows), advice=advice)


def _zero_mean(exam: Examination, linearity: CheckResult) -> Iterator[CheckResult]:
    fit = exam.fitted.fit
    if fit.perfect:
        return
    mean = 0.0 if fit.intercepts else fit.design.mean(exam.fitted.cases.residuals)
    evidence = say("Mean residual {mean}", mean=Number(float(mean), Form.ESTIMATE))
    verdict, meaning = Verdict.OK, "Without a constant it need not be 0, but it is near enough."
    if fit.intercepts:
        meaning = (
            "The constant makes it so in any data. Whether it is 0 at low and high predictions "
            "alike is checked under Linearity."
        )
    elif exam.found[Check.LINEARITY].pattern is Pattern.OFF_ORIGIN:
        verdict, meaning = linearity.verdict, "Without a constant, nothing holds it at 0."
    label = "Residuals average zero"
    yield CheckResult("mean", label, verdict, meaning, evidence, linearity.badge, allowed_for=True)


def _allowed_for(result: CheckResult, meaning: Words) -> CheckResult:
    return replace(result, verdict=Verdict.LOOK, meaning=meaning, allowed_for=True)


def _offering(result: CheckResult, action: Action, remedy: Remedy) -> CheckResult:
    return replace(result, actions=(action,), advice=Advice(remedy))


def _spread(result: CheckResult, exam: Examination) -> CheckResult:
    grounds = exam.model.grounds
    frame = exam.fitted.frame
    is_weighted = frame.weights or frame.spec.rescaled
    is_cause = grounds.needed.basis is Basis.ROBUST and grounds.needed.because and not is_weighted
    if not (result.fails or is_cause):
        return result
    if not (result.fails or grounds.overruled):
        return _allowed_for(result, say("Errors are robust, as {why}.", why=grounds.because))
    if grounds.basis in _ROBUST_TO_SPREAD:
        return _allowed_for(result, "The spread is unequal, and the standard errors allow for it.")
    if grounds.overruled:
        return _allowed_for(result, "The spread is unequal, which classical errors ignore.")
    if grounds.basis is Basis.SELECTED:
        return replace(result, verdict=Verdict.LOOK)
    harm = "Intervals for single cases will be off, and the usual errors may be."
    result = replace(result, meaning=joined(result.meaning, harm))
    return _offering(result, SetOptions("Use robust errors", {"robust": True}), Remedy.ROBUST)


def _normality(result: CheckResult, exam: Examination, bootstrap: bool) -> CheckResult:
    if not result.fails:
        return result
    if bootstrap:
        return _allowed_for(result, "The residuals are not normal; the bootstrap allows for that.")
    basis = exam.model.grounds.basis
    is_heavy = exam.found[Check.NORMALITY].pattern is Pattern.HEAVY_TAILS
    if is_heavy and exam.found[Check.VARIANCE].fails:
        return _allowed_for(result, "The tails are heavy, as unequal spread makes them.")
    if exam.fitted.fit.n > _WORTH_A_BOOTSTRAP or basis not in (Basis.CLASSICAL, Basis.ROBUST):
        # Resampling single cases would undo what the basis allows for.
        return replace(result, verdict=Verdict.LOOK)
    return _offering(result, SetOptions("Bootstrap", {"bootstrap": True}), Remedy.BOOTSTRAP)


def _independence(result: CheckResult, exam: Examination) -> CheckResult:
    """The choice of basis has looked further than this check, so it has the last word."""
    grounds = exam.model.grounds
    needed = grounds.needed
    if needed.basis not in (Basis.CLUSTERED, Basis.SERIAL):
        if exam.found[Check.INDEPENDENCE].pattern is not Pattern.RUNS:
            # A zigzag makes the usual tests too cautious, if anything.
            return _allowed_for(result, result.meaning) if result.fails else result
        meaning = (
            "Neighbouring rows have similar residuals, though not in a way that calls for other "
            "errors. If they belong to groups, name those under “Cases are grouped by”."
        )
        return _allowed_for(result, meaning)
    alike = "Neighbouring rows are alike"
    if needed.cluster:
        alike = f"Cases come in groups by {needed.cluster.name}"
        result = replace(result, evidence=f"{needed.groups:,} groups")
    if not grounds.overruled:
        return _allowed_for(result, f"{alike}, and the standard errors allow for it.")
    ignored = _allowed_for(result, f"{alike}, which classical errors ignore.")
    return replace(ignored, verdict=Verdict.PROBLEM)


def _outliers(result: CheckResult, exam: Examination, cutoff: float) -> CheckResult:
    """With the textbook's count, and the reason if the verdict is at odds with it."""
    finding: Diagnostic = exam.found[Check.OUTLIERS]
    if finding.verdict is Verdict.NOT_CHECKED or isnan(finding.size):
        return result
    excess = textbook.deleted_residuals(exam.subject, exam.fitted.cases.studentized_deleted, cutoff)
    count = say(
        "{count} beyond ±{cutoff}, about {expected} by chance",
        count=Number(excess.count, Form.COUNT),
        cutoff=as_typed(cutoff),
        expected=Number(excess.expected, decimals=0 if excess.expected >= 10 else 1),
    )
    result = replace(result, evidence=joined(result.evidence, count, between="; "))
    if result.fails or not excess.count:
        return result
    why = say("chance puts a case as far out in {share} of samples", share=percent(finding.p))
    if finding.pattern is Pattern.SLIGHT:
        why = say("that moves nothing")
    elif finding.p > 0.5:
        why = say("chance often puts a case as far out")
    meaning = say(
        "Textbooks call a residual beyond ±{cutoff} severe, but among {n} cases {why}.",
        cutoff=as_typed(cutoff),
        n=Number(round(exam.subject.n), Form.COUNT),
        why=why,
    )
    return replace(result, meaning=meaning)
