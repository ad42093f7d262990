"""What a fit's estimates are, and what their tests and intervals rest on."""

from dataclasses import dataclass
from enum import Enum, auto

from regdesk.stats.estimates import VcovKind


@dataclass(frozen=True)
class EffectKind:
    """How a coefficient is read. A family with another kind of effect makes its own."""

    name: str
    article: str = "a"
    ratio_symbol: str = ""
    """Of exp(B), where that is what is reported."""
    verbs: tuple[str, str] = ("is", "was")
    """What `Fitted.subject` takes, in the present and in the past."""
    full_name: str = ""
    """What the symbol stands for, if that is more than the name."""

    @property
    def is_ratio(self) -> bool:
        return bool(self.ratio_symbol)


DIFFERENCE = EffectKind("difference", verbs=("is on average", "was"))
PER_CENT = EffectKind("difference", verbs=("is typically", "was"))
"""In a logged outcome."""
ODDS_RATIO = EffectKind("odds ratio", "an", "OR", ("are", "were"))
RATE_RATIO = EffectKind("rate ratio", "a", "IRR", full_name="incidence rate ratio")


class Estimator(Enum):
    USUAL = auto()
    """The family's own: least squares, maximum likelihood or REML."""
    FIRTH = auto()


@dataclass(frozen=True)
class Inference:
    estimator: Estimator = Estimator.USUAL
    vcov: VcovKind = VcovKind.CLASSICAL
    """Under imputation, that of each imputed copy."""
    imputations: int = 0
    after_selection: bool = False
    """The data chose the predictors, so nothing is tested."""


class VcovReason(Enum):
    """What calls for other standard errors than the classical."""

    GROUPS = auto()
    UNEQUAL_SLOPES = auto()
    """A slope that a mixed model holds equal differs by group, or a finding would fail if so."""
    SERIES = auto()
    FEW_CASES = auto()
    CURVE_ENDS = auto()
    """A finding about a spline holds only if the spread is equal all along it."""
    SURVEY_WEIGHTS = auto()
    HETEROSCEDASTICITY = auto()
    OUTLIER = auto()
    IMPRECISE_WEIGHTS = auto()
    OVERDISPERSION = auto()
    UNEVEN_DISPERSION = auto()
    IMPUTED_ROWS = auto()
    EXTRA_BINOMIAL = auto()
    MAY_BE_EXTRA_BINOMIAL = auto()
    """Pearson's test is not clear, but a finding holds only if there is no overdispersion."""


@dataclass(frozen=True)
class Separation:
    """Terms that predict some cases' outcomes without fail (Albert and Anderson, 1984)."""

    terms: tuple[str, ...]
    each_alone: bool
    profiled: float
    """The share of the slopes that have profile-likelihood intervals. The rest have Wald's."""
