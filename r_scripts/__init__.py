"""All R code of the harness, read through importlib.resources."""
