"""The R language: its syntax tree, parser and deparser, and its names in Python."""
