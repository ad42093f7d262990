"""Why a linear model fails its checks, and what would mend it, asked in a fixed order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regdesk.analyses.common.evidence import bounded
from regdesk.analyses.models.advice.cause import FAMILY, INFLUENCE, NORMALITY, OVERLAP, SHAPE, Cause
from regdesk.analyses.models.advice.change import consequences
from regdesk.analyses.models.advice.groups import with_codes, with_confounder
from regdesk.analyses.models.advice.inquiry import Inquiry, opened
from regdesk.analyses.models.advice.leakage import leaks
from regdesk.analyses.models.advice.overlap import overlaps
from regdesk.analyses.models.advice.shape import with_shape
from regdesk.analyses.models.advice.strays import with_strays
from regdesk.analyses.regression.diagnostics.examination import Examination
from regdesk.analyses.regression.diagnostics.sentences import explain
from regdesk.analyses.regression.tables.strength import bias_warning
from regdesk.data.phrases import counted
from regdesk.results.actions import ChangeAnalysis, SetOptions
from regdesk.results.conclusions import Advice, Remedy
from regdesk.results.wording import joined, say
from regdesk.stats.linear.checks.finding import LOOK, Pattern
from regdesk.stats.linear.checks.residuals import Check
from regdesk.stats.linear.checks.unusual import STRAYS
from regdesk.stats.linear.search.candidate import Candidate
from regdesk.stats.linear.search.outcome import OutcomeKind, outcome_kind
from regdesk.stats.linear.search.recheck import failing_checks
from regdesk.stats.linear.search.strays import HANDFUL
from regdesk.work import Checkpoint, Refusal, unwatched

_FAMILIES = {
    OutcomeKind.YES_OR_NO: ("logistic", "Logistic regression"),
    OutcomeKind.COUNT: ("counts", "Count regression"),
    OutcomeKind.RATING: ("ordinal", "Ordinal regression"),
}
_CLEAR_GAIN = 3.0
"""In log likelihood."""
_OF_ERRORS = frozenset(c.key for c in (Check.VARIANCE, Check.NORMALITY, Check.OUTLIERS))


def linear_causes(exam: Examination, checkpoint: Checkpoint = unwatched) -> tuple[Cause, ...]:
    if leaking := tuple(leaks(exam.model, checkpoint)):
        return leaking
    causes = _in_the_residuals(exam, checkpoint)
    if not any(OVERLAP in cause.explains for cause in causes):
        causes += tuple(overlaps(exam.model, checkpoint))
    return (*causes, *_few_cases(exam))


def _in_the_residuals(exam: Examination, checkpoint: Checkpoint) -> tuple[Cause, ...]:
    fitted, outcome = exam.fitted, exam.fitted.frame.outcome
    if outcome.is_two_valued:
        return (_other_family(exam, OutcomeKind.YES_OR_NO),)
    if fitted.fit.perfect:
        return ()
    if exam.found[Check.LINEARITY].pattern is Pattern.OFF_ORIGIN:
        return tuple(_constant(exam, checkpoint))
    if not (inquiry := _opened(exam, checkpoint)):
        return ()
    start, inquiry = inquiry.shape, with_confounder(with_codes(inquiry))
    kind = _kind_of_outcome(inquiry)
    if kind and (kind is not OutcomeKind.COUNT or _counts_fit_better(inquiry)):
        return (*inquiry.causes, _other_family(exam, kind))
    if exam.found[Check.INFLUENCE].pattern is Pattern.FIXES_SLOPE:
        return inquiry.causes
    return with_strays(with_shape(inquiry), start, _beyond_chance(exam)).causes


def _beyond_chance(exam: Examination) -> tuple[int, ...]:
    """A case with a large say is worth a look in any event, but advice needs evidence."""
    findings = (exam.found[check] for check in (Check.INFLUENCE, Check.OUTLIERS))
    return tuple(dict.fromkeys(c for f in findings if f.fails and f.p < 2 * LOOK for c in f.cases))


def _opened(exam: Examination, checkpoint: Checkpoint) -> Inquiry | None:
    design = exam.fitted.fit.design
    inquiry = opened(exam.model, design.outcome, design.weights, checkpoint, exam.accused[:STRAYS])
    if inquiry is None:
        return None
    checks = [c for c, found in exam.found.items() if found.fails and c is not Check.CASES]
    if inquiry.is_sample:
        # The rows of a sample are not neighbours.
        checks = [check for check in checks if check is not Check.INDEPENDENCE]

    def recheck(candidate: Candidate) -> frozenset[str]:
        return frozenset(check.key for check in failing_checks(candidate, checks))

    return replace(inquiry, failing=frozenset(check.key for check in checks), recheck=recheck)


def _kind_of_outcome(inquiry: Inquiry) -> OutcomeKind | None:
    """Judged without any strays, since one mistyped value makes any outcome skewed."""
    if inquiry.model.frame.outcome.unlogged:
        return None
    has_strays = 0 < len(inquiry.shape.strays) <= HANDFUL
    misfits = inquiry.failing - inquiry.cured_in(inquiry.clean) if has_strays else inquiry.failing
    return outcome_kind(inquiry.shape.model.outcome, bool(misfits & {*_OF_ERRORS, SHAPE}))


def _counts_fit_better(inquiry: Inquiry) -> bool:
    """Among more cases than a sample holds, the outcome's own shape leaves no doubt."""
    from regdesk.analyses.counts.family import LogLinear  # Seldom needed, and slow to load.

    fitted = inquiry.model.checked
    if fitted.frame.weights or not fitted.frame.spec.intercept:
        return False
    if inquiry.is_sample or inquiry.is_regrouped:
        return True
    try:
        counts = LogLinear().fit(fitted.frame_without(()), inquiry.checkpoint)
    except Refusal:
        return False
    return counts.log_likelihood > fitted.log_likelihood + _CLEAR_GAIN


def _other_family(exam: Examination, kind: OutcomeKind) -> Cause:
    outcome, predicted = exam.fitted.frame.outcome, exam.fitted.cases.predicted
    (low, high), (name, title) = outcome.limits, _FAMILIES[kind]
    slack, ceiling = 1e-9 * (high - low), np.inf if kind is OutcomeKind.COUNT else high
    outside = int(np.count_nonzero((predicted < low - slack) | (predicted > ceiling + slack)))
    reading, value = "", "value"
    if kind is OutcomeKind.YES_OR_NO:
        caveat, value = f"{outcome.name} has only two values.", "chance"
        scale = "" if high - low == 1 else f", times {outcome.column.spelled(high - low)}"
        first, second = outcome.column.name_of(high), outcome.column.name_of(low)
        reading = f"Each B is a difference in the chance of {first} rather than {second}{scale}."
    elif kind is OutcomeKind.COUNT:
        caveat = f"{outcome.name} seems to be a count, with many low values and a long tail."
    else:
        caveat = f"{outcome.name} seems to be a rating, too coarse or lopsided for a straight line."
    impossible = f"The model predicts an impossible {value} for {counted(outside, 'case')}."
    return Cause(
        FAMILY,
        joined(caveat, reading, impossible if outside else "", f"{title} is the usual choice."),
        (ChangeAnalysis(f"Use {title.lower()}", name),),
        (Advice(Remedy.FAMILY, (outcome.name,)),),
        frozenset({*_OF_ERRORS, SHAPE, INFLUENCE}),
        caveat,
        FAMILY,
        reported=f"{outcome.name} was analysed as an amount, though {title.lower()} may suit it.",
    )


def _constant(exam: Examination, checkpoint: Checkpoint) -> Iterator[Cause]:
    model, frame = exam.model, exam.fitted.frame
    try:
        after = model.refit(frame.changed(replace(frame.spec, intercept=True)), checkpoint)
    except Refusal:
        return
    caveat = explain(Check.LINEARITY, exam.found, exam.names, exam.fitted.fit.n)
    effect = consequences(model.conclusions, after) or "the model would fit better"
    words = joined(caveat, say("With a constant, {effect}.", effect=effect))
    reported = "The model had no constant, though the data do not head for the origin."
    action = SetOptions("Include the constant", {"intercept": True})
    explains = frozenset({SHAPE, NORMALITY, Check.INDEPENDENCE.key})
    yield Cause("constant", words, (action,), (), explains, caveat, SHAPE, reported=reported)


def _few_cases(exam: Examination) -> Iterator[Cause]:
    if not exam.found[Check.CASES].fails:
        return
    fitted, fit = exam.fitted, exam.fitted.fit
    predictors = counted(fit.k, "predictor")
    caveat = f"{fit.n:,.0f} cases are few for {predictors}."
    words = say(
        "{caveat} Chance alone would give an *R*² of about {chance}, and another sample may "
        "differ a lot.",
        caveat=caveat,
        chance=bounded(fit.k / (fit.n - fit.intercepts)),
    )
    is_said = any(bias_warning(fitted, exam.model.conclusions.level))
    yield Cause(
        "few cases",
        "" if is_said else words,
        advice=(Advice(Remedy.FEW_CASES),),
        explains=frozenset({Check.CASES.key}),
        caveat=caveat,
        reported=f"The sample was small for {predictors}, so the estimates may not generalize.",
    )
