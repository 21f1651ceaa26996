"""The statistics and position adjustments of a layered plot, with the numbers of R's ggplot2.

The functions work on data frames whose columns are aesthetics, and import no plotting library.
"""
