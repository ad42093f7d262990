"""Least squares: the fit, its refinement, selection, case statistics and residual checks."""
