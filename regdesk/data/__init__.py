"""The user's table in memory: columns, formulas, filters and edits."""
