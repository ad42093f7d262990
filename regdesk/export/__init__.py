"""Whole reports: Word, PDF, HTML and Excel."""
