"""Randomly generated cases: generation, evaluation, shrinking and storage."""
