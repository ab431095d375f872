"""Parsing from objects instead of text: the way through a grammar that gives an element."""
