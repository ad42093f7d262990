"""How far predictors repeat each other. Each one's VIF is a property of the Fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.linear.fit import Fit
from regdesk.stats.qr import QRFactor, r_factor


@dataclass(frozen=True, eq=False)
class Dimensions:
    """Belsley's decomposition, of columns that are scaled to length 1 and not centred."""

    eigenvalues: Floats
    condition_indices: Floats
    proportions: Floats
    """A row for each dimension, a column for each coefficient."""


def generalized_vif(qr: QRFactor, fit: Fit, predictors: Sequence[int]) -> float:
    """Fox and Monette's, for some of the fit's predictors together. For one, it is the VIF."""
    own = r_factor(qr.correlation_root[:, [fit.columns[j] for j in predictors]])
    inflated = r_factor(fit.standardized_root[list(predictors)].T)
    return float(np.exp(2 * np.log(np.abs(own.diagonal() * inflated.diagonal())).sum()))


def dimensions(qr: QRFactor, fit: Fit) -> Dimensions:
    places = qr.places(fit.columns)[:-1]
    columns = qr.r[:, places] * qr.scales[places]
    if fit.intercepts:
        columns[0, 1:] += columns[0, 0] * fit.centres[:-1]
    columns /= np.linalg.norm(columns, axis=0)
    _, singular, directions = np.linalg.svd(columns, full_matrices=False)
    singular = np.maximum(singular, 1e-17)
    variances = np.square(directions / singular[:, None])
    return Dimensions(singular**2, singular[0] / singular, variances / variances.sum(axis=0))
