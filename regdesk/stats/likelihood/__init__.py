"""Regression by maximum likelihood: for yes or no, for categories and for counts.

Each case has one or more linear predictors, `eta`. A `Response` says what follows from them,
a `Likelihood` adds that up over the cases, and `newton` climbs it.
"""
