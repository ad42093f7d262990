"""The linear mixed model as a family, with the checks of its groups."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from regdesk.claims import Remedy, RemedyKind
from regdesk.data.column import ColumnId
from regdesk.models.coding import Factor, Predictor
from regdesk.models.families.linear_fit import LinearCases
from regdesk.models.families.mixed_fit import MixedModel, mixed, slope_columns
from regdesk.models.fitted import CONSTANT, Parameter
from regdesk.models.frame import ModelFrame
from regdesk.models.grouping import Clusters, clusters_of
from regdesk.models.model import Family, Model, Results
from regdesk.models.problems import Problem
from regdesk.models.refusals import UnusableRole
from regdesk.models.remedies.collinearity import collinearity_check
from regdesk.models.remedies.outliers import decisive_cases
from regdesk.stats.linear.checks.battery import SHAPES, check_residuals
from regdesk.stats.linear.checks.result import LOOK, Check, CheckResult, Pattern, Verdict, corrected
from regdesk.stats.mixed.fit import Obstacle, fit_mixed, obstacle_in, slope_p
from regdesk.stats.mixed.influence import outlying_group
from regdesk.stats.mixed.specification import contextual_effects
from regdesk.stats.mixed.sums import GroupSums, group_sums
from regdesk.work import Checkpoint, Refusal, unwatched

ENOUGH_GROUPS, EQUAL_SLOPES = "Enough groups", "Equal slopes"
WITHIN_BETWEEN, INFLUENTIAL_GROUPS = "Within and between", "Influential groups"
_FEWEST_GROUPS = 10
_WORTH_A_FIT = 0.1
_PASSED = CheckResult(Verdict.OK, Pattern.NONE)
_OBSTACLES = {
    Obstacle.NO_CASES_WITHIN: (
        "The groups of {group} are too small: each needs more than {least}, or its own {own} "
        "cannot be told from chance. If each row holds several measurements, first use "
        "Data ▸ Stack columns."
    ),
    Obstacle.NO_RESIDUAL: (
        "Within each {group}, {outcome} does not vary, or is predicted exactly. A mixed model "
        "needs an outcome that was measured on each case, and not once for each group."
    ),
    Obstacle.FLAT_SLOPE: (
        "{slope} does not vary within the groups of {group}, so it has no slope of its own in each."
    ),
    Obstacle.GROUPS_ABSORBED: (
        "The predictors already give each {group} its own {own}, which leaves the mixed model "
        "nothing to estimate. Take {group}, or what stands for it, out of the predictors."
    ),
}


@dataclass(frozen=True)
class RandomEffects(Family):
    group: ColumnId
    slope: ColumnId | None = None

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> MixedModel:
        groups, slope = clusters_of(frame.data[self.group], frame.rows), self._slope_in(frame)
        design = frame.design.with_columns(frame.columns_by_block[-1])
        sums = group_sums(design, groups.codes, slope_columns(slope, frame), checkpoint)
        _check(frame, groups, slope, sums)

        def step(columns: tuple[int, ...]) -> MixedModel:
            fit = fit_mixed(sums.with_columns(range(len(columns))), checkpoint=checkpoint)
            own = (frame.predictors[j] for j in columns)
            return MixedModel(
                frame=frame,
                columns=columns,
                parameters=(Parameter(CONSTANT), *(Parameter(p.label, p) for p in own)),
                coefficients=fit.coefficients,
                vcov=fit.vcov,
                fit=fit,
                groups=groups,
                slope=slope,
            )

        *earlier, last = map(step, frame.columns_by_block)
        return replace(last, earlier=tuple(earlier))

    def checks(self, model: Model, cases: LinearCases, checkpoint: Checkpoint) -> Results:
        fitted, tests = mixed(model.checked), check_residuals(cases.for_checks(checkpoint))
        results = {ENOUGH_GROUPS: _enough_groups(fitted.groups)}
        if fitted.lacks_a_random_slope:
            results[EQUAL_SLOPES] = _equal_slopes(fitted, checkpoint)
        if fitted.varying:
            results[WITHIN_BETWEEN] = _within_and_between(fitted, checkpoint)
        results.update((check, tests[check]) for check in SHAPES)
        results[Check.OUTLIERS] = replace(
            tests[Check.OUTLIERS].at_most_a_look(), needs_remedy=False
        )
        results[INFLUENTIAL_GROUPS] = _influential_groups(fitted)
        if len(fitted.variables) > 1:
            results[Check.COLLINEARITY] = collinearity_check(fitted)
        return results

    def problems(self, model: Model, results: Results, checkpoint: Checkpoint) -> Iterator[Problem]:
        fitted, result = mixed(model.checked), results[INFLUENTIAL_GROUPS]
        if result.pattern in (Pattern.INFLUENTIAL, Pattern.FAR):
            members = np.flatnonzero(fitted.groups.codes == result.detail).tolist()
            if problem := decisive_cases(model, members, INFLUENTIAL_GROUPS, checkpoint):
                yield replace(problem, group=fitted.group_name(result.detail), grave=True)

    def _slope_in(self, frame: ModelFrame) -> Predictor | None:
        if self.slope is None:
            return None
        own = [p for p in frame.predictors if p.term.term.columns == (self.slope,)]
        if own and own[0].term.is_curve:
            # The groups share the curve, and each tilts it by a straight slope of its own.
            return Predictor(own[0].term, (Factor(own[0].term.variables[0], None),))
        if len(own) != 1:
            raise UnusableRole(
                "A slope for each group needs an amount, or a variable with two categories, and "
                f"{frame.data[self.slope].name} has {len(own) + 1}.",
                "slope",
            )
        return own[0]


def _check(frame: ModelFrame, groups: Clusters, slope: Predictor | None, sums: GroupSums) -> None:
    group = groups.column.name
    if groups.count < 2:
        raise Refusal(f"All the cases used have the same {group}. A mixed model needs several.")
    if obstacle := obstacle_in(sums):
        words = _OBSTACLES[obstacle].format(
            group=group,
            outcome=frame.outcome.name,
            slope=slope.term.name if slope else "",
            least="two cases" if slope else "one case",
            own="line" if slope else "level",
        )
        raise UnusableRole(words, "slope") if slope else Refusal(words)


def _enough_groups(groups: Clusters) -> CheckResult:
    if groups.count >= _FEWEST_GROUPS:
        return _PASSED
    remedy = Remedy(RemedyKind.FEW_CASES, (groups.column.name,))
    return CheckResult(Verdict.PROBLEM, Pattern.TOO_FEW, remedy=remedy)


def _equal_slopes(fitted: MixedModel, checkpoint: Checkpoint) -> CheckResult:
    """Screen each predictor for a random slope, and fit the likeliest, which is the detail.

    Its size is how many times as large that predictor's standard error would be.
    """
    screened = fitted.equal_slope_ps
    slope = min(screened, key=lambda predictor: screened[predictor])
    worth_it = corrected(screened[slope], len(screened)) < _WORTH_A_FIT
    if not (worth_it and (freer := fitted.with_slopes(checkpoint, fitted.slope, slope))):
        return _PASSED
    p = corrected(slope_p(fitted.fit, freer), len(screened))
    index = 1 + fitted.predictors.index(slope)
    before, after = (np.linalg.norm(fit.root[index]) for fit in (fitted.fit, freer))
    growth = float(after / before)
    if p >= 0.05 or growth < 1.1:
        return CheckResult(Verdict.OK, Pattern.SLIGHT, growth, p)
    verdict = Verdict.PROBLEM if growth > 1.2 else Verdict.LOOK
    remedy = Remedy(RemedyKind.INTERACTION, (slope.term.name, fitted.groups.column.name))
    return CheckResult(verdict, Pattern.UNEVEN, growth, p, remedy=remedy, detail=slope)


def _within_and_between(fitted: MixedModel, checkpoint: Checkpoint) -> CheckResult:
    """Its size is the slope within groups, its second figure that between, its detail whose."""
    mixing = (p for p, share in fitted.varying.items() if share > 0.01 and not p.term.is_curve)
    indices = [fitted.predictors.index(predictor) for predictor in mixing]
    if not (found := contextual_effects(fitted.fit, indices, checkpoint)):
        return CheckResult(Verdict.OK, Pattern.CANNOT_FAIL)
    index = min(found, key=lambda j: found[j].p)
    effect, predictor = found[index], fitted.predictors[index]
    p = corrected(effect.p, len(found))
    if not (p < LOOK and abs(effect.between - effect.within) > 0.3 * abs(effect.within)):
        return replace(_PASSED, p=p)
    remedy = Remedy(RemedyKind.ADD, (predictor.name,))
    figures = effect.within, p, effect.between
    return CheckResult(Verdict.PROBLEM, Pattern.UNEVEN, *figures, remedy=remedy, detail=predictor)


def _influential_groups(fitted: MixedModel) -> CheckResult:
    """Its size is the largest Cook's distance of a group, and its detail the group concerned."""
    cooks, size = np.nan_to_num(fitted.cooks, nan=np.inf), len(fitted.parameters)
    worst = int(cooks.argmax())
    result = partial(CheckResult, Verdict.LOOK, size=float(cooks[worst]))
    if np.isinf(cooks[worst]):
        return result(Pattern.FIXES_SLOPE, detail=worst)
    # The squared shift, in standard errors. Chance passes this in about 3 sound models of 100.
    if cooks[worst] * size > 1 + (15 + 3 * size) / fitted.groups.count:
        return result(Pattern.INFLUENTIAL, detail=worst)
    if (outlying := outlying_group(fitted.fit, LOOK)) is not None:
        return result(Pattern.FAR, detail=outlying)
    return replace(_PASSED, size=float(cooks[worst]))
