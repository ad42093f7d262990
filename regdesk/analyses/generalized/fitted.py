"""A maximum likelihood fit as a fitted model."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import expm1
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from regdesk.analyses.generalized.profiles import Profiles
from regdesk.analyses.generalized.separation import Separation
from regdesk.analyses.models.fitted import EffectScale, Fitted, LinearPredictor
from regdesk.data.cells import Floats, Mask
from regdesk.results.conclusions import Basis
from regdesk.results.table import Value
from regdesk.results.wording import Form, Number
from regdesk.stats.estimates import Estimates, FTest, Vcov
from regdesk.stats.likelihood.cases import slope_scores, working_model
from regdesk.stats.likelihood.fit import LikelihoodFit
from regdesk.stats.sandwich import WorkingModel
from regdesk.work import Checkpoint

_NUDGE = 1e-5
_ENOUGH = 20_000


@dataclass(frozen=True, eq=False, kw_only=True)
class LikelihoodModel(Fitted):
    fit: LikelihoodFit
    null: LikelihoodFit
    """With no predictors."""
    separation: Separation | None = None
    profiles: Profiles | None = None
    """Where the tests, and perhaps the intervals, follow the likelihood and are not Wald's."""

    rare: ClassVar[float] = 0.025
    """The chance below which an outcome is listed as unusual."""

    @abstractmethod
    def chances(self, means: Floats, outcome: Floats) -> tuple[Floats, Floats]:
        """From the fitted values: each case's chance of a lower outcome, and of its own."""

    def surprise(self, means: Floats, below: Floats, own: Floats) -> Floats:
        """The chance of an outcome at least as far out as the case's own, on its side."""
        return np.minimum(below + own, np.maximum(1 - below, own))

    @property
    def finite(self) -> LikelihoodFit:
        """The fit whose residuals and leverages mean something."""
        return self.separation.firth.fit if self.separation else self.fit

    @property
    def log_likelihood(self) -> float:
        return self.fit.log_likelihood

    @property
    def pseudo_r_squared(self) -> tuple[float, float, float]:
        """Cox and Snell's, Nagelkerke's and McFadden's."""
        n, null = self.frame.design.n, self.null.log_likelihood
        gain = max(self.log_likelihood - null, 0.0)
        cox_snell = -expm1(-2 * gain / n)
        return cox_snell, cox_snell / -expm1(2 * null / n), -gain / null

    @property
    def glance(self) -> Mapping[str, Value]:
        return {"Nagelkerke R²": Number(self.pseudo_r_squared[1], Form.BOUNDED)}

    def trusted(self, checkpoint: Checkpoint) -> Fitted:
        if self.separation is None:
            return self
        firth = self.separation.firth.fit
        return replace(
            self,
            coefficients=firth.coefficients,
            vcov=Vcov(firth.root),
            basis=Basis.FIRTH,
            own_basis=self.separation.own_basis,
            profiles=self.separation.profiles,
            earlier=tuple(earlier.trusted(checkpoint) for earlier in self.earlier),
        )

    def estimates(self, contrasts: Floats | None = None) -> Estimates:
        wald = super().estimates(contrasts)
        if self.profiles is None:
            return wald
        rows = np.eye(len(self.parameters)) if contrasts is None else contrasts
        return self.profiles.estimates(wald, rows, self.vcov.kind)

    def joint(self, contrasts: Floats) -> FTest:
        wald = super().joint(contrasts)
        return self.profiles.joint(wald, contrasts, self.vcov.kind) if self.profiles else wald

    def own_test(self, smaller: Fitted | None) -> FTest | None:
        if self.basis is Basis.FIRTH:
            return None
        return self.fit.against(smaller.fit if isinstance(smaller, LikelihoodModel) else self.null)

    def working_model(self) -> WorkingModel:
        return working_model(self.finite)

    @property
    def has_residuals(self) -> bool:
        return True

    @cached_property
    def residuals(self) -> Floats:
        return slope_scores(self.finite)[0]

    def is_remote(self, rows: Floats) -> Mask:
        distances = np.square(self.fit.likelihood.whitened(rows)).sum(axis=0)
        return np.asarray(distances > self._far * (1 + 1e-6))

    @cached_property
    def _far(self) -> float:
        """A squared distance from the centre that hardly any case passes."""
        cases = self.fit.likelihood.block(slice(0, min(len(self.frame.rows), _ENOUGH)))
        distances = np.sort(np.square(cases).sum(axis=0))
        return float(distances[max(len(distances) - 2 - len(distances) // 1000, 0)])


@dataclass(frozen=True, eq=False, kw_only=True)
class CategoricalModel(LikelihoodModel):
    categories: tuple[str, ...]
    """The outcome's, as the fit counts them."""

    @property
    def scale(self) -> EffectScale:
        return EffectScale.ODDS_RATIO

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        """Each case's place in `categories`."""
        return self.fit.likelihood.design.outcome.astype(np.int8)

    @cached_property
    def totals(self) -> Floats:
        """How many cases each category has."""
        return np.bincount(self.codes, self.frame.design.frequencies).astype(np.float64)

    def shares(self, means: Floats) -> Floats:
        """From fitted values to a row of chances for each category."""
        return means

    def chances(self, means: Floats, outcome: Floats) -> tuple[Floats, Floats]:
        shares, cells = self.shares(means), (outcome.astype(np.intp), np.arange(len(outcome)))
        return (shares.cumsum(axis=0) - shares)[cells], shares[cells]

    def linear_predictors(self, rows: Floats) -> Iterable[LinearPredictor]:
        """The log odds of each category against all the others, so that limits stay in 0 to 1."""
        likelihood = self.fit.likelihood
        eta = likelihood.eta(self.coefficients, rows.T)
        slopes = np.array(list(self._slopes_of_log_odds(eta)))
        for j, values in enumerate(self._log_odds(eta)):
            gradient = likelihood.each_gradient_from(slopes[:, j], rows.T)
            yield LinearPredictor(values, gradient, expit, self.categories[j])

    def _slopes_of_log_odds(self, eta: Floats) -> Iterator[Floats]:
        for nudge in np.eye(len(eta))[:, :, None] * _NUDGE:
            yield (self._log_odds(eta + nudge) - self._log_odds(eta - nudge)) / (2 * _NUDGE)

    def _log_odds(self, eta: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            shares = np.maximum(self.fit.likelihood.response.means(eta), 1e-300)
        return np.log(shares) - np.log((1 - np.eye(len(shares))) @ shares)


def by_likelihood(fitted: Fitted) -> LikelihoodModel:
    assert isinstance(fitted, LikelihoodModel)
    return fitted
