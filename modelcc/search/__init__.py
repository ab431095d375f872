"""Finds the readings of a forest whose model has hooks or references, exactly and in order."""
