"""Whether a correlation matrix holds factors, and how many."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from regdesk.stats.design import Floats
from regdesk.stats.estimates import FTest

_SINGULAR = 1e-10


def exact_dependence(correlations: Floats) -> tuple[int, list[int]] | None:
    """Return the first item that is a combination of earlier ones, with those. None if none is."""

    def is_singular_up_to(item: int) -> bool:
        return bool(np.linalg.eigvalsh(correlations[: item + 1, : item + 1])[0] < _SINGULAR)

    item = bisect_left(range(len(correlations)), True, key=is_singular_up_to)
    if item == len(correlations):
        return None
    weights = np.linalg.solve(correlations[:item, :item], correlations[:item, item])
    return item, np.flatnonzero(np.abs(weights) > 1e-4).tolist()


def sampling_adequacy(correlations: Floats) -> tuple[float, Floats]:
    """Return the Kaiser-Meyer-Olkin measure (Kaiser and Rice, 1974), and that of each item."""
    inverse = np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    apart = ~np.eye(len(correlations), dtype=bool)
    shared, specific = (np.sum(r**2 * apart, axis=0) for r in (correlations, partial))
    with np.errstate(invalid="ignore"):  # An item may be exactly unrelated to all the others.
        return float(shared.sum() / (shared + specific).sum()), shared / (shared + specific)


def bartlett_multiplier(n: float, items: int, factors: int = 0) -> float:
    """What turns a fit's discrepancy into a chi-square (Bartlett, 1950)."""
    return n - 1 - (2 * items + 5) / 6 - 2 * factors / 3


def sphericity(correlations: Floats, n: float) -> FTest:
    """Bartlett's test that no two items are correlated."""
    items = len(correlations)
    chi_square = -bartlett_multiplier(n, items) * float(np.linalg.slogdet(correlations)[1])
    return FTest.of_chi_square(chi_square, items * (items - 1) // 2)


def simulated_samples(items: int) -> int:
    """Fewer for many items, whose eigenvalues vary less and cost more."""
    return min(max(20_000 // items, 100), 1000)


@lru_cache(maxsize=32)
def chance_eigenvalues(n: int, items: int) -> Floats:
    """Return the 95th percentile of each eigenvalue in samples of unrelated normal items.

    Bartlett's (1933) decomposition draws a sample's cross-products without its cases, so the time
    does not grow with n.
    """
    random, rank = np.random.default_rng(1), min(items, n - 1)

    def drawn() -> Floats:
        root = np.tril(random.standard_normal((items, rank)))
        np.fill_diagonal(root, np.sqrt(random.chisquare(n - 1 - np.arange(rank))))
        root /= np.linalg.norm(root, axis=1, keepdims=True)
        return np.asarray(np.linalg.eigvalsh(root @ root.T)[::-1], dtype=np.float64)

    return np.quantile([drawn() for _ in range(simulated_samples(items))], 0.95, axis=0)


def parallel_analysis(eigenvalues: Floats, n: float) -> int:
    """Count the eigenvalues, from the largest down, until one is within chance (Horn, 1965)."""
    beyond = eigenvalues > chance_eigenvalues(round(n), len(eigenvalues))
    return int(np.argmin(beyond))
