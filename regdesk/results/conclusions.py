"""What an analysis's sentences claim, as values for the JSON."""

from dataclasses import dataclass
from enum import StrEnum

from regdesk.claims import Estimate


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
    term: str
    basis: Basis
    estimate: Estimate
    """On the scale of the fit: log odds, not an odds ratio."""
    claimed: bool
    """Whether a sentence presents it as a finding."""
    group: str = ""
    """Whose it is, where an analysis is run for each group."""
