"""Argument handling, row selection and formatting that the R packages share."""
