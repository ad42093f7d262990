"""What a model's sentences claim and what its buttons offer, as values."""

from dataclasses import dataclass
from enum import StrEnum


class Basis(StrEnum):
    """What a conclusion's test and interval rest on."""

    CLASSICAL = "classical"
    ROBUST = "robust"
    CLUSTERED = "clustered"
    SERIAL = "serial"
    BOOTSTRAP = "bootstrap"
    SELECTED = "selected"
    FIRTH = "firth"
    IMPUTED = "imputed"


@dataclass(frozen=True)
class Conclusion:
    """On the scale of the fit: log odds, not an odds ratio. What is not claimed is None."""

    term: str
    basis: Basis
    b: float | None = None
    se: float | None = None
    df: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None


class Remedy(StrEnum):
    CASES = "cases"
    LOG = "log"
    POWER = "power"
    INTERACTION = "interaction"
    ADD = "add"
    CLUSTERS = "clusters"
    SERIAL = "serial"
    ROBUST = "robust"
    BOOTSTRAP = "bootstrap"
    CATEGORIES = "categories"
    FAMILY = "family"
    COLLINEARITY = "collinearity"
    FEW_CASES = "few-cases"
    MISSING = "missing"


@dataclass(frozen=True)
class Advice:
    """Something that was done, or is offered."""

    kind: Remedy
    variables: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    """Of the data, counted from 0."""
