"""The validation harness: runs each case in R and in pysml, compares them and writes the report."""
