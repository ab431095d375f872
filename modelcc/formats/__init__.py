"""Grammars as text: reading NLTK's and Lark's files, and writing EBNF and Lark."""
