"""A model fitted to each filled copy of the data, and pooled by Rubin's rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from regdesk.data.cells import Floats, Mask
from regdesk.data.column import ColumnId
from regdesk.models.fitted import CaseDiagnostics, Fitted, LinearPredictor, Measure
from regdesk.models.frame import ModelFrame
from regdesk.models.grouping import Clusters
from regdesk.models.imputation.copies import Imputer, imputed_sample
from regdesk.models.inference import EffectKind, Estimator, Inference, VcovReason
from regdesk.models.model import Model
from regdesk.models.vcov import VcovChoice
from regdesk.stats.estimates import Vcov, VcovKind
from regdesk.stats.missing.pooling import COPIES_FOR_DF, Pool, pooled_r_squared
from regdesk.work import Checkpoint, Refusal, stage, unwatched

_FEWEST, _MOST = 20, 100
_MOST_CELLS = 20_000_000
"""At about 200 bytes each, that is 4 GB."""


@dataclass(frozen=True, eq=False)
class _Digest:
    """What pooling needs of a fit, so that its copy of the data can be let go."""

    coefficients: Floats
    vcovs: tuple[Vcov, ...]
    """Its one covariance, or the rivals of which the most cautious is taken."""
    r_squared: float | None
    betas: Floats
    residual_sd: float
    shares: Mapping[str, float]
    """The measures of fit that run from 0 to 1, such as Nagelkerke's R²."""
    related: tuple["_Digest", ...]

    @classmethod
    def of(cls, fit: Fitted, keeps_df: bool) -> "_Digest":
        """Only a few copies keep their df, since Satterthwaite's take as much memory as data."""
        return cls(
            fit.coefficients,
            tuple(part if keeps_df else Vcov(part.root) for part in fit.vcov.parts),
            fit.r_squared,
            fit.betas,
            fit.residual_sd,
            {name: measure.value for name, measure in fit.glance.items() if measure.is_share},
            tuple(cls.of(other, keeps_df) for other in _related(fit)),
        )


def _related(fit: Fitted) -> tuple[Fitted, ...]:
    """Return the fits of earlier blocks and of a series in levels, which are pooled too."""
    return (*fit.earlier, fit.in_levels) if fit.in_levels else fit.earlier


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled(Fitted):
    """The pooled fit. What cannot be pooled, such as its wording, comes from the first copy's."""

    first: Fitted
    pools: Sequence[Pool]
    """One for each rival covariance."""
    digests: Sequence[_Digest]
    imputer: Imputer

    @classmethod
    def of(cls, first: Fitted, digests: Sequence[_Digest], imputer: Imputer) -> "Pooled":
        draws = np.array([digest.coefficients for digest in digests])
        pools = [Pool(draws, part) for part in zip(*(d.vcovs for d in digests), strict=True)]
        related = [
            cls.of(other, [digest.related[i] for digest in digests], imputer)
            for i, other in enumerate(_related(first))
        ]
        return cls(
            frame=imputer.over_own_data(first.frame),
            columns=first.columns,
            parameters=first.parameters,
            coefficients=pools[0].coefficients,
            vcov=first.vcov.of_parts([pool.vcov for pool in pools]),
            earlier=tuple(related[: len(first.earlier)]),
            in_levels=related[-1] if first.in_levels else None,
            is_series_in_doubt=first.is_series_in_doubt,
            first=first,
            pools=pools,
            digests=digests,
            imputer=imputer,
        )

    @property
    def missing_information(self) -> Floats:
        """Each coefficient's fraction, under the rival covariance where it is least."""
        each = np.eye(len(self.parameters))
        return np.asarray(np.min([pool.missing_information(each) for pool in self.pools], axis=0))

    @property
    def own_groups(self) -> tuple[Clusters, ...]:
        return self.first.own_groups

    @property
    def kind(self) -> str:
        return self.first.kind

    @property
    def inference(self) -> Inference:
        return replace(self.first.inference, imputations=len(self.digests))

    def diagnostics(self, checkpoint: Checkpoint) -> CaseDiagnostics:
        return self.first.diagnostics(checkpoint)

    @property
    def effect(self) -> EffectKind:
        return self.first.effect

    def subject(self, equation: str = "") -> str:
        return self.first.subject(equation)

    def expected_name(self, category: str = "") -> str:
        return self.first.expected_name(category)

    @property
    def gives_chances(self) -> bool:
        return self.first.gives_chances

    @property
    def cluster_method(self) -> str:
        return self.first.cluster_method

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
    def glance(self) -> Mapping[str, Measure]:
        return {
            name: Measure(float(np.mean([d.shares[name] for d in self.digests])), is_share=True)
            for name in self.digests[0].shares
        }


def obstacle_to_imputing(model: Model) -> str:
    """Say why this model cannot be imputed; empty if it can."""
    if model.fitted.gives_ratios:
        return "Imputation is not offered within matched sets, where it exaggerates odds ratios."
    if len(model.frame.rows) * len(model.frame.predictors) > _MOST_CELLS:
        return (
            f"Imputation takes at most {_MOST_CELLS:,} values (cases times coefficients). Use "
            "fewer predictors, or a sample of the cases."
        )
    if not model.frame.selects:
        return ""
    return (
        "Imputation cannot be combined with stepwise, forward or backward selection. Set the "
        "method to Enter."
    )


def incomplete_cases(frame: ModelFrame) -> Mask:
    """Tell, for each row that imputation would keep, whether it lacks a value."""
    return ~frame.sample.used[imputed_sample(frame).rows]


def impute(
    model: Model,
    count: int | None = None,
    auxiliary: Sequence[ColumnId] = (),
    checkpoint: Checkpoint = unwatched,
) -> Model:
    """Return the model with conclusions from all the cases. Raises Refusal if it cannot."""
    if obstacle := obstacle_to_imputing(model):
        raise Refusal(obstacle)
    # White, Royston and Wood (2011): as many as the percentage of cases that are incomplete.
    count = int(count or np.clip(ceil(100 * incomplete_cases(model.frame).mean()), _FEWEST, _MOST))
    is_classical = model.vcov_choice.needed.kind is VcovKind.CLASSICAL
    if model.frame.spec.trials is not None and is_classical:
        # An imputed value's error is shared by all the trials of its row.
        model = replace(model, vcov_choice=VcovChoice(VcovKind.CR2_BY_ROW, VcovReason.IMPUTED_ROWS))
    imputer = Imputer(model, auxiliary)
    fits = _fits(imputer, count, checkpoint)
    first = next(fits)
    digests, labels = [_Digest.of(first, keeps_df=True)], [p.full_label for p in first.parameters]
    for fitted in fits:
        if [p.full_label for p in fitted.parameters] != labels:
            raise Refusal(
                "The imputed copies do not all give the same coefficients to pool, as happens "
                "when a category is very rare. Merge it with another."
            )
        digests.append(_Digest.of(fitted, keeps_df=len(digests) < COPIES_FOR_DF))
    return model.reporting(Pooled.of(first, digests, imputer))


def _fits(imputer: Imputer, count: int, checkpoint: Checkpoint) -> Iterator[Fitted]:
    for done, copy in enumerate(imputer.frames(count, checkpoint), 1):
        model = imputer.complete.refit(copy, stage(checkpoint, done / count, done / count))
        if model.reported.estimator is Estimator.FIRTH:
            raise Refusal("Imputation cannot be combined with Firth's correction.")
        yield model.reported
