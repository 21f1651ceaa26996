"""Benchmarks: the speed of pysml relative to R and to Python libraries, from one run."""
