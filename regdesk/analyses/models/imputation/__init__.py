"""Multiple imputation, once for every family: fill the gaps, fit each copy, and pool the fits."""
