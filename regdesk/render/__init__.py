"""Lays results out, and writes them as HTML, text and JSON."""
