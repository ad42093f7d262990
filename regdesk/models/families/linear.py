"""Least squares as a family: from a frame, block by block, to the fit at each step."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from regdesk.claims import Remedy, RemedyKind
from regdesk.models.coding import Predictor, indices_by_term
from regdesk.models.families.fixed_effects import FixedEffectsModel
from regdesk.models.families.linear_fit import LinearCases, LinearModel, Step, linear
from regdesk.models.frame import ModelFrame
from regdesk.models.model import Family, Model, Results
from regdesk.models.problems import Problem
from regdesk.models.refusals import check_enough_cases
from regdesk.models.remedies.collinearity import collinearity_check
from regdesk.models.sensitivity import Shift
from regdesk.models.terms import Method
from regdesk.stats.linear.case_statistics import case_statistics
from regdesk.stats.linear.checks.battery import check_residuals
from regdesk.stats.linear.checks.predictors import enough_cases
from regdesk.stats.linear.checks.result import Check, CheckResult, Pattern, Verdict
from regdesk.stats.linear.fit import fit_columns
from regdesk.stats.linear.inference import classical_vcov, working_model
from regdesk.stats.linear.search.outcome import OutcomeKind
from regdesk.stats.linear.selection import Group, Move, Rules, admitted, flat, steps
from regdesk.stats.sandwich import hc3
from regdesk.work import Checkpoint, Refusal, stage, unwatched

_Aliases = dict[int, tuple[int, ...]]
_Move = tuple[int, Method, Move]
"""With its block's number and method."""

_NOT_UNRELATED = (
    "That does not show that they are unrelated to the outcome. Set the method to Enter to see "
    "them all."
)


ZERO_MEAN = "Residuals average zero"


class NoConstant(Problem):
    """The data do not head for the origin, where a model with no constant must pass."""


class FewCases(Problem):
    """The sample is small for the number of predictors."""


@dataclass(frozen=True)
class LeastSquares(Family):
    entry: float = 0.05
    removal: float = 0.10
    robust: bool = False
    """SPSS's tables themselves then have HC3 errors."""

    def fit(self, frame: ModelFrame, checkpoint: Checkpoint = unwatched) -> LinearModel:
        self._check_rules(frame)
        aliased: _Aliases = {j: () for j in range(len(frame.predictors)) if not frame.qr.varies(j)}
        moves = list(self._moves(frame, aliased, stage(checkpoint, 0, 0)))
        if frame.predictors:
            self._check_something_entered(moves)
        else:
            moves = [(1, Method.ENTER, Move(()))]
        largest = max(len(flat(move.model)) for *_, move in moves)
        check_enough_cases(frame.sample, frame.design, largest)
        fitted = tuple(self._steps(frame, moves, checkpoint))
        ends = {step.block: step.number for step in fitted if step.predictors}
        kind = FixedEffectsModel if frame.groups else LinearModel
        earlier = (kind.after(frame, fitted[:end], aliased) for end in [*ends.values()][:-1])
        return kind.after(frame, fitted, aliased, tuple(earlier))

    def checks(self, model: Model, cases: LinearCases, checkpoint: Checkpoint) -> Results:
        fitted, tests = linear(model.checked), check_residuals(cases.for_checks(checkpoint))
        curved = tests.pop(Check.LINEARITY)
        results: dict[str, CheckResult] = {Check.LINEARITY: curved}
        if not fitted.fit.perfect:
            results[ZERO_MEAN] = _zero_mean(fitted, curved)
        results.update(tests.items())
        results[Check.COLLINEARITY] = collinearity_check(fitted)
        results[Check.CASES] = enough_cases(fitted.fit)
        return results

    def problems(self, model: Model, results: Results, checkpoint: Checkpoint) -> Iterator[Problem]:
        if results[Check.LINEARITY].pattern is Pattern.OFF_ORIGIN:
            with suppress(Refusal):
                after = model.refit(model.checked.frame.changed(intercept=True), checkpoint)
                explains = frozenset({Check.LINEARITY, Check.NORMALITY, Check.INDEPENDENCE})
                shift = Shift(model.direct, after.direct)
                yield NoConstant(shows_in=Check.LINEARITY, explains=explains, shift=shift)
        if results[Check.CASES].fails:
            remedy = Remedy(RemedyKind.FEW_CASES)
            yield FewCases(explains=frozenset({Check.CASES}), remedies=(remedy,))

    def rival(self, outcome: OutcomeKind) -> Family:
        # These are seldom needed, and slow to load.
        from regdesk.models.families.categorical import Logit, ProportionalOdds
        from regdesk.models.families.counts import LogLinear

        if outcome is OutcomeKind.COUNT:
            return LogLinear()
        return Logit() if outcome is OutcomeKind.YES_OR_NO else ProportionalOdds()

    def _moves(
        self, frame: ModelFrame, aliased: _Aliases, checkpoint: Checkpoint
    ) -> Iterator[_Move]:
        """Columns that are found to be redundant on the way join `aliased`."""
        qr, by_term = frame.qr, indices_by_term(frame.predictors)
        model: tuple[Group, ...] = ()
        for number, block in enumerate(frame.blocks, 1):
            own = [js for term, js in by_term.items() if term.block == number]
            goes_in_whole = block.method in (Method.ENTER, Method.BACKWARD)
            if goes_in_whole:
                aliased |= qr.aliased([*flat(model), *(j for js in own for j in js)], checkpoint)
            groups = tuple(filter(None, (tuple(j for j in js if j not in aliased) for js in own)))
            if block.method is Method.BACKWARD:
                groups = admitted(qr, model, groups, checkpoint)
            if groups and goes_in_whole:
                model += groups
                yield number, Method.ENTER, Move(model, entered=groups)
            if block.method is not Method.ENTER:
                rules = Rules(
                    None if block.method is Method.BACKWARD else self.entry,
                    None if block.method is Method.FORWARD else self.removal,
                )
                for move in steps(qr, model, groups, rules, checkpoint):
                    model = move.model
                    yield number, block.method, move

    def _steps(
        self, frame: ModelFrame, moves: Sequence[_Move], checkpoint: Checkpoint
    ) -> Iterator[Step]:
        def named(groups: Sequence[Group]) -> tuple[Predictor, ...]:
            return tuple(frame.predictors[j] for j in flat(groups))

        for number, (block, method, move) in enumerate(moves, 1):
            share = stage(checkpoint, (number - 1) / len(moves), number / len(moves))
            share(0)
            fit = fit_columns(frame.qr, flat(move.model), stage(share, 0, 0.3))
            is_last = number == len(moves)
            cases = case_statistics(fit, stage(share, 0.3, 1)) if is_last or self.robust else None
            vcov = classical_vcov(fit)
            if self.robust and cases and fit.parameters:
                vcov = hc3(working_model(cases), stage(share, 1, 1))
            changed, kept = (named(move.entered), named(move.removed)), cases if is_last else None
            yield Step(number, block, method, fit, vcov, named(move.model), *changed, kept)

    def _check_rules(self, frame: ModelFrame) -> None:
        if any(b.method is Method.STEPWISE for b in frame.blocks) and self.entry >= self.removal:
            raise Refusal(
                f"The p-value to enter ({self.entry:g}) must be below the p-value to remove "
                f"({self.removal:g}), or a predictor could go in and out for ever."
            )

    def _check_something_entered(self, moves: Sequence[_Move]) -> None:
        if not moves:
            why = f"No predictor was entered: none reaches p ≤ {self.entry:g}."
            raise Refusal(f"{why} {_NOT_UNRELATED}")
        if not moves[-1][2].model:
            why = f"Every predictor was removed: none keeps p below {self.removal:g}."
            raise Refusal(f"{why} {_NOT_UNRELATED}")


def _zero_mean(fitted: LinearModel, curved: CheckResult) -> CheckResult:
    mean = 0.0 if fitted.fit.intercepts else fitted.fit.design.mean(fitted.cases.residuals)
    if curved.pattern is Pattern.OFF_ORIGIN and not curved.blamed:
        return CheckResult(curved.verdict, curved.pattern, mean, needs_remedy=False)
    pattern = Pattern.CANNOT_FAIL if fitted.fit.intercepts else Pattern.NONE
    return CheckResult(Verdict.OK, pattern, mean)
