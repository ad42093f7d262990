"""A study's plan, with the one figure found that was left open."""

from dataclasses import dataclass
from enum import StrEnum
from math import asin, pi, sin, sqrt

from regdesk.analyses.power import MOST_CASES, Power
from regdesk.results.actions import Redirection, SetOptions
from regdesk.stats import power as tests
from regdesk.work import Refusal

USUAL_POWER = 0.8


class Sought(StrEnum):
    N = "How many I need"
    POWER = "The power"
    EFFECT = "The smallest effect"


@dataclass(frozen=True)
class EffectScale:
    symbol: str
    conventions: tuple[float, float, float]
    """Cohen's (1988) small, medium and large."""
    is_signed: bool = True


_D = (0.2, 0.5, 0.8)
_F_SQUARED = EffectScale("f²", (0.02, 0.15, 0.35), is_signed=False)
_SCALES = {
    "t": EffectScale("d", _D),
    "paired": EffectScale("dz", _D),
    "anova": EffectScale("f", (0.1, 0.25, 0.4), is_signed=False),
    "correlation": EffectScale("r", (0.1, 0.3, 0.5)),
    "regression": _F_SQUARED,
    "change": _F_SQUARED,
    "proportions": EffectScale("h", _D),
}


@dataclass(frozen=True)
class Plan:
    options: Power
    test: tests.Test
    sought: Sought
    effect: float
    n: int
    wanted: float
    """The power that was asked for or, if it was sought, that was found."""

    @property
    def scale(self) -> EffectScale:
        return _SCALES[self.options.test]

    @property
    def power(self) -> float:
        """Whole cases give a little more than was asked for."""
        return self.test.power(self.effect, self.n)

    @property
    def other_share(self) -> float:
        """The second of two proportions: on the other side of the first, if it must be."""
        start = arcsine(self.options.baseline / 100)
        angle = start + self.effect if 0 <= start + self.effect <= pi else start - self.effect
        return sin(angle / 2) ** 2


def arcsine(share: float) -> float:
    """Cohen's h is the difference between two of these."""
    return 2 * asin(sqrt(share))


def plan_for(options: Power) -> Plan:
    """What is not given is the usual power and then, if need be, a medium effect."""
    effect, n, power = options.effect, options.n, options.power
    if None not in (effect, n, power):
        raise Refusal("Give two of the effect size, the number of cases and the power, not all.")
    test, scale = _test_for(options), _SCALES[options.test]
    if effect is not None and options.effect_symbol not in ("", scale.symbol):
        effect = scale.conventions[1]
    if n is not None and n < test.fewest:
        raise _refusal(f"This test needs at least {test.fewest:,} cases.")
    if effect is not None:
        _check_effect(effect, test, scale)
    if effect is not None and n is not None:
        return Plan(options, test, Sought.POWER, effect, n, test.power(effect, n))

    power = power or USUAL_POWER
    if power <= options.alpha:
        raise _refusal("The power must be above the significance level, which chance alone gives.")
    if n is not None:
        if (effect := test.detectable_effect(n, power)) is None:
            raise _refusal(f"No effect is large enough for {n:,} cases to reach that power.")
        return Plan(options, test, Sought.EFFECT, effect, n, power)
    effect = scale.conventions[1] if effect is None else effect
    if (n := test.sample_size(effect, power, MOST_CASES)) is None:
        raise _refusal(f"So small an effect needs more than {MOST_CASES:,} cases.")
    return Plan(options, test, Sought.N, effect, n, power)


def _test_for(options: Power) -> tests.Test:
    alpha, predictors = options.alpha, options.predictors
    match options.test:
        case "t":
            return tests.IndependentMeans(alpha=alpha, ratio=options.ratio)
        case "paired":
            return tests.PairedMeans(alpha=alpha)
        case "anova":
            return tests.OneWay(alpha=alpha, groups=options.groups)
        case "correlation":
            return tests.Correlation(alpha=alpha)
        case "proportions":
            start = arcsine(options.baseline / 100)
            widest = max(start, pi - start)
            return tests.Proportions(alpha=alpha, ratio=options.ratio, largest_effect=widest)
    tested = options.tested if options.test == "change" else predictors
    if tested > predictors:
        raise Refusal("“Predictors in all” must count the tested ones too, so it cannot be fewer.")
    return tests.Regression(alpha=alpha, predictors=predictors, tested=tested)


def _check_effect(effect: float, test: tests.Test, scale: EffectScale) -> None:
    if effect == 0:
        raise _refusal("No study can detect an effect of 0. Give the smallest that would matter.")
    if abs(effect) > test.largest_effect or (effect < 0 and not scale.is_signed):
        raise _refusal(f"An effect of {scale.symbol} = {effect:g} is not possible in this test.")


def _refusal(message: str) -> Redirection:
    """The sliders go with the results, so there must be a way back to them."""
    return Redirection(message, SetOptions("Start again", dict.fromkeys(("effect", "n", "power"))))
