"""Differential fuzzing: generated R programs, run in R and as ports on several data sets."""
