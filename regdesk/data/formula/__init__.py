"""Formulas in Excel's manner. They are parsed into a tree and never run as Python."""
