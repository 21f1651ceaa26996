"""Verification of a port: its values and printed output against those of the R script."""
