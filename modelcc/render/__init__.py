"""Results and models as text and as pictures."""
