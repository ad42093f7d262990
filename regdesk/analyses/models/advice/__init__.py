"""Advice that is tried before it is offered, for any family of models."""
