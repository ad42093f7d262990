"""Ordinal regression. Importing it is cheap: the arithmetic loads when an analysis is run."""

from regdesk.analyses.ordinal.options import Ordinal

__all__ = ["Ordinal"]
