"""Calls that only drive the parser: finding sentences in free text, and checking a model."""
