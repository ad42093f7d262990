"""Exploratory factor analysis of a correlation matrix."""
