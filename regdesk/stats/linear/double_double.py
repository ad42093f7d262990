"""Double-double arithmetic: a number as the sum of two floats, good to about 30 digits.

It needs nothing but ordinary floats, so it gives the same digits on Windows, which has no
long double.
"""

from typing import NamedTuple

import numpy as np

from regdesk.stats.design import Floats

_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


class DoubleDouble(NamedTuple):
    head: Floats
    tail: Floats

    @classmethod
    def of(cls, values: Floats) -> "DoubleDouble":
        return cls(values, np.zeros_like(values))

    @classmethod
    def as_typed(cls, values: Floats) -> "DoubleDouble":
        """Each number as the decimal of up to 15 digits that was rounded to it, if there is one.

        A float holds 1.11111 only to 16 digits, and an ill-conditioned fit magnifies the rest.
        """
        size = np.floor(np.log10(np.maximum(np.abs(values), 1e-30)))
        shift = _POWERS_OF_TEN[np.clip(14 - size, 0, 22).astype(np.intp)]
        shifted = exact_product(values, shift)
        digits = np.rint(shifted.head)
        lost = (digits - shifted.head - shifted.tail) / shift
        return cls(values, np.where(digits / shift == values, lost, 0.0))

    def plus(self, other: "DoubleDouble") -> "DoubleDouble":
        total = exact_sum(self.head, other.head)
        return exact_sum(total.head, total.tail + self.tail + other.tail)

    def times(self, other: "DoubleDouble") -> "DoubleDouble":
        product = exact_product(self.head, other.head)
        cross = self.head * other.tail + self.tail * other.head
        return exact_sum(product.head, product.tail + cross)

    def dot(self, other: "DoubleDouble") -> "DoubleDouble":
        """The matrix product, to 28 digits of each row's and column's largest entry.

        Both are cut into slices so short that BLAS multiplies them without rounding (Ozaki's
        scheme).
        """
        bits = (52 - self.head.shape[1].bit_length()) // 2
        a1, a2, a3 = _slices(self, bits, axis=1)
        b1, b2, b3 = _slices(other, bits, axis=0)
        leading = exact_sum(a1 @ b1, a1 @ b2 + a2 @ b1)
        rest = a1 @ b3 + a2 @ (b2 + b3) + a3 @ other.head
        return exact_sum(leading.head, leading.tail + rest)


def exact_sum(a: Floats, b: Floats) -> DoubleDouble:
    total = a + b
    from_b = total - a
    return DoubleDouble(total, (a - (total - from_b)) + (b - from_b))


def exact_product(a: Floats, b: Floats) -> DoubleDouble:
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return DoubleDouble(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    upper = spread - (spread - values)
    return upper, values - upper


def _slices(matrix: DoubleDouble, bits: int, axis: int) -> tuple[Floats, Floats, Floats]:
    """The first `bits` bits, the next as many, and all the rest."""
    _, exponent = np.frexp(np.abs(matrix.head).max(axis=axis, keepdims=True))
    # Adding a large number and taking it away again rounds off everything below its last bit.
    large = np.ldexp(1.5, exponent + 52 - bits)
    first = (matrix.head + large) - large
    rest = matrix.head - first
    large = np.ldexp(large, -bits)
    second = (rest + large) - large
    return first, second, (rest - second) + matrix.tail
