"""How well a scale's items hang together among the cases in use."""

import math
from dataclasses import dataclass

import numpy as np

from regdesk.analyses.common.cases import Counted, counted_cases, require_cases
from regdesk.analyses.reliability.items import Scale, taking_out
from regdesk.data.cells import Floats
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import listed
from regdesk.results.actions import Redirection
from regdesk.stats.factors.suitability import parallel_analysis
from regdesk.stats.reliability import ItemCovariance, OneFactor
from regdesk.stats.scores import varies
from regdesk.work import Refusal

_LARGEST_ANSWER = 1e100


@dataclass(frozen=True, eq=False)
class Consistency:
    scale: Scale
    cases: Counted
    covariance: ItemCovariance
    factor: OneFactor | None
    confidence: float
    omega_interval: tuple[float, float]

    @property
    def alpha_interval(self) -> tuple[float, float]:
        return self.covariance.alpha_interval(self.confidence / 100)

    @property
    def omega(self) -> float:
        return self.factor.omega if self.factor else math.nan

    @property
    def has_omega(self) -> bool:
        """Whether there is an omega, and it is not a Heywood case."""
        return self.factor is not None and not self.factor.is_heywood

    @property
    def dimensions(self) -> int:
        """How many things the items measure, by parallel analysis. Reversing changes nothing."""
        return parallel_analysis(self.covariance.eigenvalues, independent_n(self.cases))


def consistency_of(scale: Scale, data: Dataset, confidence: float) -> Consistency:
    cases, answers = complete_answers(scale, data)
    covariance, interval = ItemCovariance.of(answers, cases.counts), (math.nan, math.nan)
    if factor := OneFactor.of(covariance):
        interval = factor.omega_interval(answers, cases.counts, confidence / 100)
    return Consistency(scale, cases, covariance, factor, confidence, interval)


def complete_answers(scale: Scale, data: Dataset) -> tuple[Counted, Floats]:
    """Return the cases that answered every item, as in SPSS, and a column for each keyed item."""
    unread = np.logical_or.reduce([np.isnan(item.given) for item in scale.items])
    ids = [column.id for column in scale.columns]
    cases = counted_cases(data, ids, data.weight, {"with an answer that is no number": unread})
    require_cases(cases.sample, 3, "A scale needs")
    answers = np.array([scale.keyed(item)[cases.sample.rows] for item in scale.items]).T
    if flat := [c for c, own in zip(scale.columns, answers.T, strict=True) if not varies(own)]:
        raise Redirection(
            f"Every case gave the same answer to {listed(column.name for column in flat)}, which "
            "tells nothing about anyone.",
            taking_out(flat, ids),
        )
    if max(answers.max(), -answers.min()) > _LARGEST_ANSWER or cases.count.n < 3:
        raise Refusal("These values are too large, or their weights too small, to be answers.")
    return cases, answers


def independent_n(cases: Counted) -> float:
    """The size of the sample, in which a survey's row is one person, whatever its weight."""
    return len(cases.sample.rows) if cases.has_survey_weights else cases.count.n
