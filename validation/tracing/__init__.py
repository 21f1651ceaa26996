"""Fits that R made while it was traced, replayed in pysml and compared."""
