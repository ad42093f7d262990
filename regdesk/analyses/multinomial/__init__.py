"""Multinomial regression. Importing it is cheap: the arithmetic loads when an analysis is run."""

from regdesk.analyses.multinomial.options import Multinomial

__all__ = ["Multinomial"]
