"""What several analyses use: their cases and groups, and common phrases and charts."""
