"""Fixed effects: a dummy for every group of one or two groupings, none of which is ever formed.

What is left of the outcome and the predictors once the dummies are taken out has the same slopes
and residuals as the model with the dummies (Frisch and Waugh, 1933; Lovell, 1963).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_Floats = NDArray[np.float64]
_Codes = NDArray[np.intp]

_ROUNDING = 1e-10
"""The share of a column's spread below which nothing of it is left."""
_MOST_DUMMIES, _MOST_CELLS = 1_000, 5_000_000


@dataclass(frozen=True, eq=False)
class Absorbed:
    groupings: tuple[_Codes, ...]
    """Each row's group, counted from 0."""
    mass: _Floats | None = None
    """Each row's weight. A group may have none at all."""

    def residuals(self, values: _Floats) -> _Floats:
        """Return what the dummies leave of a column. It is exactly 0 if that is only rounding."""
        centred = values - values[0]
        left = self._demeaned(centred, self._larger)
        if self._is_crossed:
            smaller = self.groupings[1 - self._larger]
            effects = self._solve(self._sums(left, 1 - self._larger))
            left -= self._demeaned(effects[smaller], self._larger)
        return left if left @ left > _ROUNDING**2 * (centred @ centred) else np.zeros(len(left))

    def means(self, values: _Floats, grouping: int = 0) -> _Floats:
        """Return, for each row, the mean of its group."""
        return (self._sums(values, grouping) * self._inverses[grouping])[self.groupings[grouping]]

    @cached_property
    def counts(self) -> list[int]:
        """The number of groups in each grouping."""
        return [int(np.count_nonzero(inverse)) for inverse in self._inverses]

    @cached_property
    def rank(self) -> int:
        """The degrees of freedom that the dummies take, the constant's included."""
        return self.counts[self._larger] + (int(self._free.sum()) if self.groupings[1:] else 0)

    @cached_property
    def leverage(self) -> _Floats:
        """The dummies' share in the hat value of a case of weight 1."""
        shares = [inverse[c] for inverse, c in zip(self._inverses, self.groupings, strict=True)]
        if not self._is_crossed:
            return shares[self._larger]
        if self.crossing_basis is not None:
            return np.asarray(shares[0] + np.square(self.crossing_basis).sum(axis=1))
        # Exact for a balanced panel, and near enough for any other that is so large.
        weights = 1.0 if self.mass is None else self.mass
        return np.asarray(shares[0] + shares[1] - weights * shares[0] * shares[1])

    @property
    def crossing_df(self) -> int:
        """How many directions of the second grouping's dummies cut across the first's groups."""
        lies_within = self.rank == self.counts[-1]
        return 0 if lies_within else self.rank - self.counts[0]

    @cached_property
    def crossing_basis(self) -> _Floats | None:
        """Orthonormal columns for those directions, or None if they are too many to form."""
        second, count = self.groupings[-1], len(self._inverses[-1])
        if not self.crossing_df:
            return np.empty((len(second), 0))
        if count > _MOST_DUMMIES or count * len(second) > _MOST_CELLS:
            return None
        dummies = np.array([self._demeaned(1.0 * (second == group), 0) for group in range(count)])
        sizes, directions = np.linalg.eigh(self._weighted(dummies) @ dummies.T)
        kept = slice(-self.crossing_df, None)
        return np.asarray(dummies.T @ (directions[:, kept] / np.sqrt(sizes[kept])))

    @property
    def _is_crossed(self) -> bool:
        return self.rank > self.counts[self._larger]

    @cached_property
    def _larger(self) -> int:
        return int(np.argmax(self.counts))

    @cached_property
    def _inverses(self) -> list[_Floats]:
        """1 over each group's weight, or 0 if it has none."""
        sizes = (np.bincount(codes, self.mass) for codes in self.groupings)
        return [1 / np.where(size > 0, size, np.inf) for size in sizes]

    def _weighted(self, values: _Floats) -> _Floats:
        return values if self.mass is None else values * self.mass

    def _sums(self, values: _Floats, grouping: int) -> _Floats:
        return np.asarray(np.bincount(self.groupings[grouping], self._weighted(values)), np.float64)

    def _demeaned(self, values: _Floats, grouping: int) -> _Floats:
        return values - self.means(values, grouping)

    @cached_property
    def _cells(self) -> "csr_array":
        """The weight that each group of the smaller grouping shares with each of the larger."""
        from scipy.sparse import csr_array

        larger, smaller = self.groupings[self._larger], self.groupings[1 - self._larger]
        cells = csr_array((self._weighted(np.ones(len(larger))), (smaller, larger)))
        cells.eliminate_zeros()
        return cells

    @cached_property
    def _free(self) -> NDArray[np.bool_]:
        """The smaller grouping's groups, less one of each set that the cases link together."""
        from scipy.sparse import block_array
        from scipy.sparse.csgraph import connected_components

        cells = self._cells
        graph = block_array([[None, cells], [cells.T, None]], format="csr", dtype=np.float64)
        linked = connected_components(graph, directed=False)[1][: cells.shape[0]]
        free = np.ones(len(linked), dtype=bool)
        free[np.unique(linked, return_index=True)[1]] = False
        return free

    @cached_property
    def _solve(self) -> Callable[[_Floats], _Floats]:
        """From a column's sums over the smaller grouping to its effects, by conjugate gradients."""
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import aslinearoperator, cg

        cells, inverse = self._cells[self._free], self._inverses[self._larger]
        sizes = cells.sum(axis=1)
        shared = aslinearoperator(cells * inverse) @ aslinearoperator(cells.T)
        normal, scaling = aslinearoperator(diags_array(sizes)) - shared, diags_array(1 / sizes)

        def solve(sums: _Floats) -> _Floats:
            effects = np.zeros(len(sums))
            effects[self._free] = cg(normal, sums[self._free], rtol=1e-16, M=scaling)[0]
            return effects

        return solve
