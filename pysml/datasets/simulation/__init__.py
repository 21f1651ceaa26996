"""Simulated problems, on a generator that reproduces the draws of R's mlbench."""
