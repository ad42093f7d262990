"""Are the residuals lopsided, or their tails too heavy or too light, for a normal curve?"""

from math import asinh, cbrt, log, sqrt

from regdesk.stats.distributions import normal_two_sided
from regdesk.stats.linear.checks.finding import Diagnostic, Pattern, corrected, judged
from regdesk.stats.linear.checks.subject import Subject

FEWEST = 8
SKEWED, HEAVY, FLAT = 0.6, 1.0, -1.0
_FEWEST_FOR_KURTOSIS = 20


def normality(subject: Subject) -> Diagnostic:
    """Its size is the skewness, and its second figure the excess kurtosis."""
    n = subject.n
    deviations = subject.residuals - subject.mean(subject.residuals)
    squares = deviations**2
    variance = max(subject.mean(squares), 1e-30)
    skewness = subject.mean(squares * deviations) / variance**1.5
    kurtosis = subject.mean(squares**2) / variance**2 - 3
    tests = [skewness_z(skewness, n)]
    tests += [kurtosis_z(kurtosis, n)] if n >= _FEWEST_FOR_KURTOSIS else []
    p = corrected(normal_two_sided(max(map(abs, tests))), len(tests))

    # Heavy tails make the skewness of a sample erratic, so it must be large beside them to count.
    skewed = abs(skewness) >= SKEWED
    if skewed and skewness**2 > kurtosis / 6:
        pattern = Pattern.RIGHT_SKEW if skewness > 0 else Pattern.LEFT_SKEW
    else:
        pattern = Pattern.HEAVY_TAILS if kurtosis > 0 else Pattern.FLAT
    notable = skewed or not FLAT < kurtosis < HEAVY
    verdict, pattern = judged(p, notable, not tests_hold(skewness, kurtosis, n), pattern)
    return Diagnostic(verdict, pattern, skewness, p, kurtosis)


def tests_hold(skewness: float, kurtosis: float, n: float) -> bool:
    """Whether there are cases enough for the coefficients to be nearly normal all the same."""
    return n > max(100 * skewness**2, 25 * kurtosis)


def skewness_z(skewness: float, n: float) -> float:
    """D'Agostino's transformation to a standard normal."""
    y = skewness * sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    beta = 3 * (n**2 + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w_squared = sqrt(2 * (beta - 1)) - 1
    if w_squared - 1 < 1e-9:
        return y
    return asinh(y * sqrt((w_squared - 1) / 2)) / sqrt(log(w_squared) / 2)


def kurtosis_z(kurtosis: float, n: float) -> float:
    """Anscombe and Glynn's transformation to a standard normal."""
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    x = (kurtosis + 6 / (n + 1)) / sqrt(variance)
    lean = 6 * (n**2 - 5 * n + 2) / ((n + 7) * (n + 9))
    lean *= sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / lean * (2 / lean + sqrt(1 + 4 / lean**2))
    # The formula breaks down for residuals flatter than it can describe, which are surely flat.
    base = max(1 + x * sqrt(2 / (a - 4)), 1e-9)
    return (1 - 2 / (9 * a) - cbrt((1 - 2 / a) / base)) / sqrt(2 / (9 * a))
