"""Classification and regression trees (Breiman et al., 1984), with the numbers of R's rpart.

Splits of equal gain are common, and rounding decides between them. Sums are therefore accumulated
in the same order as in R, which the comments state where it matters.
"""
