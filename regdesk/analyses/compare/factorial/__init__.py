"""Designs with several factors, covariates or repeated measurements, and their page."""
