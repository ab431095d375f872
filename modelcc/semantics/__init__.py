"""What one whole tree means: its references resolved, and its hooks run."""
