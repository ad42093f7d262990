"""Data with gaps: their patterns, multiple imputation, and pooling."""
