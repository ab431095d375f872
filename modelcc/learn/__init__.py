"""Learning probabilities and constraints from examples."""
