"""Asks what is wrong with a model, in one fixed order for every family."""

from collections.abc import Sequence
from dataclasses import replace

from regdesk.claims import Remedy, RemedyKind
from regdesk.models.frame import frame_of
from regdesk.models.model import Family, Model, Results
from regdesk.models.problems import OtherFamily, Problem, explained_by
from regdesk.models.remedies.bounds import piles
from regdesk.models.remedies.collinearity import collinearity
from regdesk.models.remedies.confounding import (
    with_categorical_confounder,
    with_continuous_confounder,
)
from regdesk.models.remedies.nonlinearity import with_nonlinearity
from regdesk.models.remedies.outliers import with_outliers
from regdesk.models.remedies.predictors import leakage, with_codes
from regdesk.models.remedies.search import SAMPLE, Search, accused_in, screen_of
from regdesk.stats.linear.checks.outliers import HANDFUL, MOST_OUTLIERS
from regdesk.stats.linear.checks.result import Check, Verdict
from regdesk.stats.linear.search.outcome import OutcomeKind, outcome_kind
from regdesk.work import Checkpoint, Refusal

_CLEAR_GAIN = 3.0
"""In log likelihood."""
_MISFITS = frozenset({Check.LINEARITY, Check.VARIANCE, Check.NORMALITY, Check.OUTLIERS})


def find_problems(model: Model, results: Results, checkpoint: Checkpoint) -> tuple[Problem, ...]:
    if leaking := tuple(leakage(model, checkpoint)):
        return leaking
    found = tuple(model.family.problems(model, results, checkpoint))
    if Check.LINEARITY not in (explained := explained_by(found)):
        passed = explained - {problem.shows_in for problem in found}
        left = {c: replace(r, verdict=Verdict.OK) if c in passed else r for c, r in results.items()}
        shared = _in_the_residuals(model, left, checkpoint)
        found = (*(own for own in found if not _follows_from(own, shared)), *shared)
    if not any(isinstance(problem, OtherFamily) for problem in found):
        found += tuple(piles(model.checked))
    if Check.COLLINEARITY in results.keys() - explained_by(found):
        found += tuple(collinearity(model, results[Check.COLLINEARITY], checkpoint))
    return found


def _follows_from(problem: Problem, others: Sequence[Problem]) -> bool:
    """Whether the others' remedies would cure it, as an unusual group goes with its outlier."""
    shares_cases = any(set(other.rows) & set(problem.rows) for other in others)
    return shares_cases or problem.shows_in in explained_by(others)


def _in_the_residuals(
    model: Model, results: Results, checkpoint: Checkpoint
) -> tuple[Problem, ...]:
    search = Search(model, results, checkpoint, None)
    if model.frame.outcome.is_two_valued and (
        other := _other_family(search, OutcomeKind.YES_OR_NO)
    ):
        return (other,)
    screen = screen_of(model, checkpoint, accused_in(results)[:MOST_OUTLIERS])
    search = with_categorical_confounder(with_codes(replace(search, screen=screen)))
    if (kind := _kind_of_outcome(search)) and (other := _other_family(search, kind)):
        return (*search.problems, other)
    return with_outliers(with_continuous_confounder(with_nonlinearity(search))).problems


def _kind_of_outcome(search: Search) -> OutcomeKind | None:
    """Judge the outcome without any outliers, since one mistyped value makes any outcome skewed."""
    if not (search.is_exact and (screen := search.screen)) or search.model.frame.outcome.unlogged:
        return None
    has_outliers = 0 < len(screen.shape.outliers) <= HANDFUL
    misfits = search.failing - search.cured_in(screen.clean) if has_outliers else search.failing
    return outcome_kind(screen.shape.model.outcome, bool(misfits & _MISFITS))


def _other_family(search: Search, kind: OutcomeKind) -> OtherFamily | None:
    rival = search.model.family.rival(kind)
    if not (rival and _suits(rival, kind, search)):
        return None
    remedy = Remedy(RemedyKind.FAMILY, (search.model.frame.outcome.name,))
    explains = _MISFITS | {Check.INFLUENCE}
    return OtherFamily(kind, shows_in=Check.FAMILY, explains=explains, remedies=(remedy,))


def _suits(rival: Family, kind: OutcomeKind, search: Search) -> bool:
    """Whether the rival has a fit and, for counts alone, a likelihood that beats the normal."""
    fitted, is_count = search.model.checked, kind is OutcomeKind.COUNT
    if is_count and (fitted.frame.weights or not fitted.frame.spec.intercept):
        return False
    if len(fitted.frame.rows) > SAMPLE or search.is_regrouped:
        return True  # The outcome's own shape then leaves no doubt.
    spec = replace(fitted.own_spec, categorical=not is_count, weights=None, intercept=True)
    try:
        other = rival.fit(frame_of(spec, fitted.frame.own_data), search.checkpoint)
    except Refusal:
        return False
    return not is_count or other.log_likelihood > fitted.log_likelihood + _CLEAR_GAIN
