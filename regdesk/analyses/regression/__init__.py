"""Linear regression. Importing it is cheap: the arithmetic loads when an analysis is run."""

from regdesk.analyses.regression.options import Regression

__all__ = ["Regression"]
