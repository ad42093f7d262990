"""A model fitted to each filled copy of the data, and pooled by Rubin's rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from regdesk.analyses.common.lost_cases import Gaps
from regdesk.analyses.models.basis import Grounds, resting_on
from regdesk.analyses.models.fitted import EffectScale, Family, Fitted, LinearPredictor, OwnBasis
from regdesk.analyses.models.frame import ModelFrame
from regdesk.analyses.models.imputation.copies import columns_of, filled_frames, rows_to_keep
from regdesk.analyses.models.options import ImputationOptions
from regdesk.analyses.models.variables import ModelVariable
from regdesk.data.cells import Floats, Mask
from regdesk.data.phrases import counted, listed
from regdesk.results.actions import SetOptions
from regdesk.results.blocks import Level, Notice
from regdesk.results.conclusions import Basis
from regdesk.results.table import Value
from regdesk.results.wording import Form, Number
from regdesk.stats.estimates import Vcov
from regdesk.stats.missing.pooling import Pool, pooled_r_squared
from regdesk.work import Checkpoint, Refusal, stage

IMPUTATION = "imputation"
_FEWEST, _MOST = 20, 100
_STOP = SetOptions("Use complete cases", {"impute": False})


@dataclass(frozen=True, eq=False)
class _Digest:
    """What pooling needs of a fit, so that its copy of the data can be let go."""

    coefficients: Floats
    vcov: Vcov
    r_squared: float | None
    betas: Floats
    residual_sd: float
    shares: Mapping[str, float]
    """The measures of fit that run from 0 to 1, such as Nagelkerke's R²."""

    @classmethod
    def of(cls, fit: Fitted) -> "_Digest":
        shares = {
            name: value.value
            for name, value in fit.glance.items()
            if isinstance(value, Number) and value.form is Form.BOUNDED
        }
        return cls(fit.coefficients, fit.vcov, fit.r_squared, fit.betas, fit.residual_sd, shares)


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled(Fitted):
    """Its frame's variables are those of the first copy, but its data are the user's own."""

    first: Fitted
    pool: Pool
    digests: Sequence[_Digest]

    @classmethod
    def of(cls, first: Fitted, frame: ModelFrame, digests: Sequence[_Digest]) -> "Pooled":
        pool = Pool(np.array([d.coefficients for d in digests]), [d.vcov for d in digests])
        return cls(
            frame=frame,
            columns=first.columns,
            parameters=first.parameters,
            coefficients=pool.coefficients,
            vcov=pool.vcov,
            basis=Basis.IMPUTED,
            first=first,
            pool=pool,
            digests=digests,
        )

    @property
    def kind(self) -> str:
        return self.first.kind

    @property
    def scale(self) -> EffectScale:
        return self.first.scale

    def subject(self, equation: str = "") -> str:
        return self.first.subject(equation)

    def expected_name(self, category: str = "") -> str:
        return self.first.expected_name(category)

    @property
    def observed(self) -> Floats:
        return self.first.observed

    @property
    def singled_out(self) -> str:
        return self.first.singled_out

    def is_remote(self, rows: Floats) -> Mask:
        return self.first.is_remote(rows)

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        return replace(self.first, coefficients=self.coefficients).linear_predictors(rows)

    @property
    def r_squared(self) -> float | None:
        each = [digest.r_squared for digest in self.digests]
        return None if None in each else pooled_r_squared(np.array(each))

    @property
    def betas(self) -> Floats:
        return np.asarray(np.mean([digest.betas for digest in self.digests], axis=0))

    @property
    def residual_sd(self) -> float:
        return float(np.sqrt(np.mean([digest.residual_sd**2 for digest in self.digests])))

    @property
    def glance(self) -> Mapping[str, Value]:
        return {
            name: Number(float(np.mean([d.shares[name] for d in self.digests])), Form.BOUNDED)
            for name in self.digests[0].shares
        }


def obstacle_to(direct: Fitted, grounds: Grounds) -> str:
    """Why this model cannot be imputed, as a sentence; empty if it can."""
    other = _incompatible(direct.frame, grounds)
    return f"Imputation cannot be combined with {other}." if other else ""


def _incompatible(frame: ModelFrame, grounds: Grounds) -> str:
    if frame.selects:
        return "stepwise, forward or backward selection. Set the method to Enter"
    if weights := frame.weights or frame.frequency:
        return f"weights ({weights.name})"
    if grounds.cluster:
        return f"cases grouped by {grounds.cluster.name}, as it takes each case by itself"
    if grounds.basis is Basis.SERIAL:
        return "a time series, as it takes each case by itself"
    return ""


def imputed(
    family: Family,
    direct: Fitted,
    grounds: Grounds,
    options: ImputationOptions,
    checkpoint: Checkpoint,
) -> Pooled | Notice:
    """The model of all the cases, or why there is none."""
    frame = direct.frame
    rows = rows_to_keep(frame)
    lacking = np.any([frame.data[column].missing[rows] for column in columns_of(frame)], axis=0)
    if not (incomplete := int(lacking.sum())):
        return Notice(IMPUTATION, "This model has no gaps to impute.", Level.INFO)
    # White, Royston and Wood's rule: as many as the percentage of cases that are incomplete.
    count = int(options.imputations or np.clip(ceil(100 * lacking.mean()), _FEWEST, _MOST))
    try:
        if obstacle := obstacle_to(direct, grounds):
            raise Refusal(obstacle)
        pooled = _pooled(_fits(family, direct, grounds, options, count, checkpoint), frame)
    except Refusal as refusal:
        words = f"Nothing was imputed, so the results are those of the complete cases. {refusal}"
        return Notice(IMPUTATION, words, actions=(_STOP,))
    return replace(pooled, own_basis=_said(direct, grounds, options, count, incomplete))


def _fits(
    family: Family,
    direct: Fitted,
    grounds: Grounds,
    options: ImputationOptions,
    count: int,
    checkpoint: Checkpoint,
) -> Iterator[Fitted]:
    for done, copy in enumerate(filled_frames(direct, options.auxiliary, count, checkpoint), 1):
        still = stage(checkpoint, done / count, done / count)
        fitted = resting_on(family.fit(copy, still), grounds, still)
        if fitted.basis is Basis.FIRTH:
            raise Refusal("Imputation cannot be combined with Firth's correction.")
        yield fitted


def _pooled(fits: Iterator[Fitted], complete: ModelFrame) -> Pooled:
    first = next(fits)
    steps = (*first.earlier, first)
    digests = [[_Digest.of(step)] for step in steps]
    for fitted in fits:
        if [p.full_label for p in fitted.parameters] != [p.full_label for p in first.parameters]:
            raise Refusal(
                "The imputed copies do not all give the same coefficients to pool, as happens "
                "when a category is very rare. Merge it with another."
            )
        for kept, step in zip(digests, (*fitted.earlier, fitted), strict=True):
            kept.append(_Digest.of(step))
    frame = replace(first.frame, data=complete.data)
    *earlier, last = (Pooled.of(s, frame, kept) for s, kept in zip(steps, digests, strict=True))
    return replace(last, earlier=tuple(earlier))


def _said(
    direct: Fitted, grounds: Grounds, options: ImputationOptions, count: int, incomplete: int
) -> OwnBasis:
    frame = direct.frame
    helpers = [frame.data[c].name for c in options.auxiliary if c not in columns_of(frame)]
    robust = grounds.basis is Basis.ROBUST
    why = (
        f"The sentences rest on {count} imputations{', with robust errors' * robust}, which keep "
        f"{counted(incomplete, 'incomplete case')}. SPSS's tables and the checks are of the "
        f"{len(frame.rows):,} complete ones."
    )
    method = (
        f"Missing values in {counted(incomplete, 'case')} were imputed {count} times by chained "
        f"equations ({listed(_ways(direct))}), from all the variables of the model of "
        f"{frame.outcome.own.name}{f' and from {listed(helpers)}' if helpers else ''}. Estimates"
        f"{' with robust (HC3) standard errors' * robust} were pooled by Rubin's rules, with "
        "Barnard-Rubin degrees of freedom. This assumes that values were missing at random, given "
        "those variables."
    )
    return OwnBasis(why, method, actions=(_STOP,))


def _ways(direct: Fitted) -> list[str]:
    """How the gaps in the model's own variables are filled."""
    frame, is_count = direct.frame, direct.scale is EffectScale.RATE_RATIO
    curved = {v for term in direct.terms if term.is_product or is_count for v in term.variables}

    def way(variable: ModelVariable) -> str:
        if variable in curved:
            return "draws compatible with the model"
        return "predictive mean matching" if variable.is_continuous else "logistic regression"

    gaps, variables = Gaps.of(frame.data, columns_of(frame)), (frame.outcome, *direct.variables)
    return list(dict.fromkeys(way(v) for v in variables if gaps.lacking(frame.data[v.column.id])))
