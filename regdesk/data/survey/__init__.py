"""Reads a survey service's export, and proposes how to prepare it."""
