"""What a family's checks hand to the page."""

from dataclasses import dataclass

from regdesk.results.blocks import Badge, Block
from regdesk.results.conclusions import Advice
from regdesk.results.figure import Figure
from regdesk.results.wording import Words


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[Block, ...] = ()
    """What needs attention, right under the answer. In a hurried run it may hold a Pending."""
    badges: tuple[Badge, ...] = ()
    lead_plots: tuple[Figure, ...] = ()
    """The residuals and influence, to stand beside the fit."""
    checks: tuple[Block, ...] = ()
    """The card and the unusual cases, which fold away."""
    plots: tuple[Block, ...] = ()
    further: tuple[Block, ...] = ()
    """More sections, each opening with its own Fold."""
    caveats: tuple[Words, ...] = ()
    """What the checks left open, as sentences for the write-up."""
    advice: tuple[Advice, ...] = ()
    """Most important first. The page adds any of the basis's and of lost cases that it lacks."""
