"""Adds a second file to the sheet: its variables by a key, or its rows at the end."""
