"""Count regression. Importing it is cheap: the arithmetic loads when an analysis is run."""

from regdesk.analyses.counts.options import Counts

__all__ = ["Counts"]
