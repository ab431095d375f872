"""Inert grammar data, and the passes that make it from a model."""
