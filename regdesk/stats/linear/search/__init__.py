"""The search for what a linear model lacks: each candidate is fitted, and checked again."""
