"""Logistic regression. Importing it is cheap: the arithmetic loads when an analysis is run."""

from regdesk.analyses.logistic.options import Logistic

__all__ = ["Logistic"]
