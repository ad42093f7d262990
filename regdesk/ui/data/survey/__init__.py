"""Prepare my survey: its page, and the offer of it."""
