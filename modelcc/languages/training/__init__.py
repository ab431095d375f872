"""Counting a language from a Universal Dependencies treebank. Needs the `train` extra."""
