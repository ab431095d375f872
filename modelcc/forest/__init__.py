"""The packed forest, and what is computed on it: best readings, counts, sums and objects."""
