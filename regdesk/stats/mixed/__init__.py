"""The linear mixed model with one level of grouping, fitted from sums over each group."""
