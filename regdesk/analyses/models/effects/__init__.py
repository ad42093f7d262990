"""A model seen from one variable at a time: its slopes, its means and its plots."""
